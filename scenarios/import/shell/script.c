/* The flow of a script: its branches and loops. */
#include <string.h>

#include "scenarios/import/shell/shell.h"

#define LIMIT_ROUNDS 256 /* of a loop; after them its outcome is open */

static Truth run_statement(Shell *shell, const Statement *statement);

/* Whether the script ends there. In a branch, `exit` guards against what the user will not do. */
static bool run_branch(Shell *shell, Block block, int doubtful_line) {
    int outer = shell->doubtful_line;
    shell->doubtful_line = doubtful_line ? doubtful_line : outer;
    shell_run_block(shell, block);
    shell->doubtful_line = outer;
    bool ends = shell->leaving == LEAVING_SCRIPT;
    shell->leaving = ends || doubtful_line ? LEAVING_NOTHING : shell->leaving;
    return ends;
}

static void run_either(Shell *shell, Truth truth, Block yes, Block no, int line) {
    if (truth != TRUTH_OPEN) {
        run_branch(shell, truth == TRUTH_YES ? yes : no, 0);
        return;
    }
    Variables before = shell_copy_variables(shell);
    bool yes_ends = run_branch(shell, yes, line);
    Variables after_yes = shell->variables;
    shell->variables = before;
    bool no_ends = run_branch(shell, no, yes_ends ? 0 : line);
    if (no_ends && !yes_ends) {
        shell->variables = after_yes;
    } else if (!yes_ends) {
        shell_merge(shell, after_yes, line);
    }
}

/* Whether the loop goes on. */
static bool run_round(Shell *shell, const Statement *loop) {
    shell_run_block(shell, loop->body);
    bool goes_on = shell->leaving <= LEAVING_ROUND;
    shell->leaving = shell->leaving <= LEAVING_LOOP ? LEAVING_NOTHING : shell->leaving;
    return goes_on && !shell->failed;
}

static void run_for(Shell *shell, const Statement *loop) {
    Strings values = {0};
    for (int i = 1; i < loop->words.count; i++) {
        const char *raw = loop->words.items[i].text;
        bool is_pattern = (raw[0] == '{' || strchr(raw, '*')) && !strpbrk(raw, "\"'[");
        shell_expand(shell, is_pattern ? shell_mark(shell, UNKNOWN_VALUE, raw) : raw, &values);
    }
    for (int i = 0; i < values.count; i++) {
        shell_set_text(shell, loop->words.items[0].text, values.items[i]);
        if (shell_first_mark(shell, values.items[i])) {
            run_either(shell, TRUTH_OPEN, loop->body, (Block){0}, loop->line);
        } else if (!run_round(shell, loop)) {
            return;
        }
    }
}

/* `otherwise` holds the step of `for ((;;))`. */
static void run_while(Shell *shell, const Statement *loop) {
    for (int round = 0;; round++) {
        Truth truth = round < LIMIT_ROUNDS ? shell_run_block(shell, loop->condition) : TRUTH_OPEN;
        if (truth == TRUTH_OPEN) {
            run_either(shell, truth, loop->body, (Block){0}, loop->line);
        }
        if (truth != TRUTH_YES || !run_round(shell, loop)) {
            return;
        }
        shell_run_block(shell, loop->otherwise);
    }
}

static Truth run_condition(Shell *shell, const Statement *statement) {
    Strings words = {0};
    for (int i = 0; i < statement->words.count; i++) {
        ARRAY_PUSH(shell->arena, &words, shell_expand_whole(shell, statement->words.items[i].text));
    }
    if (statement->kind == STATEMENT_TEST || !words.count) {
        return shell_test(shell, words);
    }
    if (statement->kind == STATEMENT_ARITHMETIC) {
        const char *value = shell_calculate(shell, words.items[0]);
        return shell_first_mark(shell, value) ? TRUTH_OPEN : strcmp(value, "0") != 0 ? TRUTH_YES : TRUTH_NO;
    }
    Truth truth = TRUTH_NO;
    for (int i = 1; i < words.count; i++) {
        Truth match = shell_matches(words.items[0], words.items[i]);
        truth = match > truth ? match : truth;
    }
    return truth;
}

static Truth run_statement(Shell *shell, const Statement *statement) {
    shell->line = statement->line;
    switch (statement->kind) {
    case STATEMENT_COMMAND:
        return shell_run_command(shell, statement);
    case STATEMENT_GROUP:
        return shell_run_block(shell, statement->body);
    case STATEMENT_IF:
        run_either(shell, shell_run_block(shell, statement->condition), statement->body, statement->otherwise,
                   statement->line);
        break;
    case STATEMENT_FOR:
        run_for(shell, statement);
        break;
    case STATEMENT_WHILE:
        run_while(shell, statement);
        break;
    case STATEMENT_FUNCTION:
        ARRAY_PUSH(shell->arena, &shell->functions, statement);
        break;
    default:
        return run_condition(shell, statement);
    }
    return TRUTH_YES;
}

/* `statement` follows && or ||, after something whose outcome is `before`. */
static Truth run_joined(Shell *shell, const Statement *statement, Truth before) {
    Truth needed = statement->joint == JOINT_AND ? TRUTH_YES : TRUTH_NO;
    if (before == TRUTH_YES - needed) {
        return before;
    }
    Variables skipped = before == TRUTH_OPEN ? shell_copy_variables(shell) : shell->variables;
    Truth truth = run_statement(shell, statement);
    truth = statement->negated ? TRUTH_YES - truth : truth;
    if (before == TRUTH_OPEN && shell->leaving == LEAVING_SCRIPT) {
        shell->variables = skipped;
    } else if (before == TRUTH_OPEN) {
        shell_merge(shell, skipped, statement->line);
    }
    shell->leaving =
        before == TRUTH_OPEN || shell->leaving == LEAVING_SCRIPT ? LEAVING_NOTHING : shell->leaving;
    return before == TRUTH_OPEN && truth == needed ? TRUTH_OPEN : truth;
}

Truth shell_run_block(Shell *shell, Block block) {
    static const size_t work_per_statement = 64;
    Truth truth = TRUTH_YES;
    shell->depth++;
    for (int i = 0; i < block.count && !shell->leaving && shell_spend(shell, work_per_statement); i++) {
        const Statement *statement = block.items[i];
        if (statement->joint == JOINT_AND || statement->joint == JOINT_OR) {
            truth = run_joined(shell, statement, truth);
            continue;
        }
        truth = run_statement(shell, statement);
        truth = statement->joint == JOINT_PIPE ? TRUTH_OPEN : statement->negated ? TRUTH_YES - truth : truth;
    }
    shell->depth--;
    return truth;
}

/* Text inside $(...) that cannot be read only leaves its value open. */
Truth shell_run_text(Shell *shell, const char *text) {
    Block block = {0};
    Error unused;
    if (!shell_spend(shell, strlen(text))) {
        return TRUTH_OPEN;
    }
    if (!syntax_parse(shell->arena, shell->file, text, shell->line, &block,
                      shell->output ? &unused : shell->error)) {
        shell->failed = !shell->output;
        return TRUTH_OPEN;
    }
    return shell_run_block(shell, block);
}

static void keep_held_flags(Shell *shell) {
    for (int i = 0; i < shell->variables.count; i++) {
        Strings words = shell_split(shell, shell_joined(shell, shell->variables.items[i].values));
        for (int j = 0; j < words.count && strncmp(script_past_marks(words.items[0]), "--", 2) == 0; j++) {
            ARRAY_PUSH(shell->arena, &shell->script->held_flags, (Word){words.items[j], 0});
        }
    }
}

bool script_follow(Arena *arena, const char *file, const char *text, Strings given, Script *script,
                   Error *error) {
    *script = (Script){0};
    Shell shell = {.arena = arena, .file = file, .script = script, .folder = ".", .line = 1, .error = error};
    char *plain = arena_format(arena, "%s", text);
    for (char *c = strpbrk(plain, MARK_START MARK_END); c; c = strpbrk(c, MARK_START MARK_END)) {
        *c = '?';
    }
    shell_set_text(&shell, "0", file);
    shell_set_text(&shell, "BASH_SOURCE", file);
    shell_read_directives(&shell, plain);
    for (int i = 0; i < given.count; i++) {
        int length = (int)strcspn(given.items[i], "=");
        const char *value = given.items[i] + length + (given.items[i][length] != '\0');
        shell_set_text(&shell, arena_format(arena, "%.*s", length, given.items[i]), value)->exported = true;
    }
    shell_run_text(&shell, plain);
    keep_held_flags(&shell);
    return !shell.failed;
}
