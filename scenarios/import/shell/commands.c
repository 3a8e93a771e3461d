/* One command of a script: its assignments, the built-in commands that are followed, and the record of any
 * other. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "scenarios/import/shell/shell.h"
#include "sim/document/foreign_text.h"

#define LIMIT_SOURCED 32

static bool is_among(const char *word, const char *list) {
    size_t length = strlen(word);
    for (; *list; list += strcspn(list, " "), list += *list == ' ') {
        if (strcspn(list, " ") == length && strncmp(list, word, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_assignment(const char *raw) {
    size_t name = lexer_name_length(raw);
    return name && raw[name + (raw[name] == '+')] == '=';
}

/* So that a fault in a flag that travels through variables can name the line where it was written. */
static void remember_flags(Shell *shell, Word raw) {
    for (const char *c = raw.text; *c; c++) {
        raw.line += *c == '\n';
        if (c[0] == '-' && c[1] == '-' && c > raw.text && strchr(BLANKS "\"'(", c[-1])) {
            Word place = {arena_format(shell->arena, "%.*s", (int)strcspn(c, BLANKS "=\"')"), c), raw.line};
            ARRAY_PUSH(shell->arena, &shell->flag_places, place);
        }
    }
}

static int line_of(Shell *shell, const char *word, Word raw) {
    word = script_past_marks(word);
    size_t length = strcspn(word, "= ");
    bool travelled = strncmp(word, "--", 2) == 0 && strncmp(raw.text, "--", 2) != 0;
    for (int i = shell->flag_places.count - 1; travelled && i >= 0 && shell_spend(shell, i % 8 == 0); i--) {
        const Word *place = &shell->flag_places.items[i];
        if (strncmp(place->text, word, length) == 0 && !place->text[length]) {
            return place->line;
        }
    }
    return raw.line;
}

static Strings expand_array(Shell *shell, const char *bracketed, int line) {
    Lexer lexer = {.arena = shell->arena, .cursor = bracketed + 1, .line = line};
    Strings values = {0};
    for (lexer_next(&lexer); lexer.kind == TOKEN_WORD || lexer.kind == TOKEN_OPERATOR; lexer_next(&lexer)) {
        shell->line = lexer.token.line;
        if (lexer.kind == TOKEN_WORD) {
            shell_expand(shell, lexer.token.text, &values);
        }
    }
    return values;
}

static Variable *assign(Shell *shell, Word raw) {
    size_t length = lexer_name_length(raw.text);
    const char *name = arena_format(shell->arena, "%.*s", (int)length, raw.text);
    const char *value = strchr(raw.text, '=') + 1;
    const Variable *old = raw.text[length] == '+' ? shell_find(shell, name) : NULL;
    Strings values = old ? old->values : (Strings){0};
    shell->line = raw.line;
    remember_flags(shell, raw);
    if (value[0] != '(') {
        const char *before = shell_joined(shell, values), *added = shell_expand_whole(shell, value);
        return shell_set_text(shell, name, arena_format(shell->arena, "%s%s", before, added));
    }
    Strings added = expand_array(shell, value, raw.line);
    shell_spend(shell, (size_t)values.count * sizeof(char *));
    for (int i = 0; i < added.count; i++) {
        ARRAY_PUSH(shell->arena, &values, added.items[i]);
    }
    return shell_set(shell, name, values);
}

/* export, local and their kin. */
static void declare(Shell *shell, Words words) {
    bool exports = strcmp(words.items[0].text, "export") == 0;
    for (int i = 1; i < words.count; i++) {
        Word word = words.items[i];
        Variable *variable = is_assignment(word.text) ? assign(shell, word) : shell_find(shell, word.text);
        if (variable && exports) {
            variable->exported = true;
        }
    }
}

static void unset(Shell *shell, const char *name) {
    Variable *variable = shell_find(shell, name);
    if (variable) {
        *variable = shell->variables.items[--shell->variables.count];
    }
}

static Strings after(Strings words, int count) {
    count = count < words.count ? count : words.count;
    return words.count ? (Strings){words.items + count, words.count - count, words.count - count} : words;
}

static const char *folder_of(Shell *shell, const char *path) {
    return arena_format(shell->arena, "%s", dirname(arena_format(shell->arena, "%s", path)));
}

/* A file is looked for where the script would be started, and then beside it. */
static Truth source(Shell *shell, const char *path) {
    const char *places[] = {path, arena_format(shell->arena, "%s/%s", folder_of(shell, shell->file), path)};
    struct stat status;
    bool is_on_disk = stat(shell->file, &status) == 0;
    for (int i = 0; is_on_disk && i < COUNT_OF(places) && shell->script->sourced.count < LIMIT_SOURCED; i++) {
        const char *text = NULL, *outer = shell->file;
        if (stat(places[i], &status) != 0 || !S_ISREG(status.st_mode) || strstr(path, "activate")) {
            continue;
        }
        ARRAY_PUSH(shell->arena, &shell->script->sourced, places[i]);
        shell->failed = !foreign_load(shell->arena, places[i], &text, shell->error);
        shell->file = places[i];
        shell->line = 1;
        Truth truth = shell->failed ? TRUTH_OPEN : shell_run_text(shell, text);
        shell->file = outer;
        shell->leaving = LEAVING_NOTHING;
        return truth;
    }
    ARRAY_PUSH(shell->arena, &shell->script->unseen, (Word){path, shell->line});
    return TRUTH_OPEN;
}

/* What a command inside $(...) prints, or NULL when only running it would tell. */
static const char *printed(Shell *shell, Strings words) {
    const char *name = words.items[0], *last = words.items[words.count - 1];
    if (strcmp(name, "echo") == 0) {
        return shell_joined(shell,
                            after(words, words.count > 1 && is_among(words.items[1], "-n -e") ? 2 : 1));
    }
    if (strcmp(name, "expr") == 0) {
        return shell_calculate(shell, shell_joined(shell, after(words, 1)));
    }
    if (strcmp(name, "cd") == 0) {
        shell->folder = last;
        return "";
    }
    return strcmp(name, "dirname") == 0          ? folder_of(shell, last)
           : is_among(name, "realpath readlink") ? last
           : strcmp(name, "pwd") == 0            ? shell->folder
                                                 : NULL;
}

static Truth call(Shell *shell, const Statement *function, Strings arguments) {
    Strings outer = shell->arguments;
    shell->arguments = arguments;
    Truth truth = shell_run_block(shell, function->body);
    shell->arguments = outer;
    shell->leaving = shell->leaving == LEAVING_SCRIPT ? LEAVING_SCRIPT : LEAVING_NOTHING;
    return truth;
}

/* Whether it is one of those that only change the script's own state. */
static bool run_built_in(Shell *shell, Strings words) {
    static const char *const leaving[] = {"", "continue", "break", "return", "exit"};
    const char *name = words.items[0];
    for (int i = LEAVING_ROUND; i <= LEAVING_SCRIPT; i++) {
        shell->leaving = strcmp(name, leaving[i]) == 0 ? (Leaving)i : shell->leaving;
    }
    if (strcmp(name, "shift") == 0) {
        shell->arguments =
            after(shell->arguments, words.count > 1 && strcmp(words.items[1], "2") == 0 ? 2 : 1);
    }
    for (int i = 1; i < words.count && is_among(name, "unset let read"); i++) {
        if (name[0] == 'u') {
            unset(shell, words.items[i]);
        } else if (name[0] == 'l') {
            shell_calculate(shell, words.items[i]);
        } else {
            shell_set_text(shell, words.items[i], shell_mark(shell, UNKNOWN_VALUE, "read"));
        }
    }
    return shell->leaving || is_among(name, "shift unset let true : set echo printf mkdir cd");
}

static void record(Shell *shell, Words words) {
    ScriptCommand command = {.doubtful_line = shell->doubtful_line};
    for (int i = 0; i < shell->launcher.count + words.count && shell_spend(shell, sizeof(Word)); i++) {
        int own = i - shell->launcher.count;
        ARRAY_PUSH(shell->arena, &command.words, own < 0 ? shell->launcher.items[i] : words.items[own]);
    }
    for (int i = 0; i < shell->variables.count && shell_spend(shell, 1); i++) {
        const Variable *variable = &shell->variables.items[i];
        if (variable->exported) {
            ARRAY_PUSH(
                shell->arena, &command.environment,
                arena_format(shell->arena, "%s=%s", variable->name, shell_joined(shell, variable->values)));
        }
    }
    ARRAY_PUSH(shell->arena, &shell->script->commands, command);
}

/* `srun ... bash -c TEXT` starts the commands of TEXT. */
static Truth start(Shell *shell, Words words) {
    for (int i = 0; i + 2 < words.count; i++) {
        const char *name = strrchr(words.items[i].text, '/');
        if (is_among(name ? name + 1 : words.items[i].text, "sh bash") &&
            is_among(words.items[i + 1].text, "-c -lc")) {
            Words outer = shell->launcher;
            shell->launcher = outer.count ? outer : (Words){words.items, i, i};
            Truth truth = shell_run_text(shell, words.items[i + 2].text);
            shell->launcher = outer;
            return truth;
        }
    }
    record(shell, words);
    return TRUTH_OPEN;
}

static Truth run_words(Shell *shell, Strings texts, Words words) {
    const char *name = texts.items[0];
    for (int i = shell->functions.count - 1; i >= 0 && shell_spend(shell, 1); i--) {
        if (strcmp(shell->functions.items[i]->words.items[0].text, name) == 0) {
            return call(shell, shell->functions.items[i], after(texts, 1));
        }
    }
    if (is_among(name, "[ test")) {
        Strings condition = after(texts, 1);
        condition.count -= name[0] == '[' && condition.count;
        return shell_test(shell, condition);
    }
    if (strcmp(name, "eval") == 0) {
        return shell_run_text(shell, shell_joined(shell, after(texts, 1)));
    }
    if (is_among(name, "source .") && texts.count > 1) {
        return source(shell, texts.items[1]);
    }
    if (shell->output) {
        const char *text = printed(shell, texts);
        text_append(shell->arena, shell->output,
                    text ? text
                         : shell_mark(shell, UNKNOWN_VALUE, arena_format(shell->arena, "$(%s ...)", name)));
        return text ? TRUTH_YES : TRUTH_OPEN;
    }
    if (is_among(name, "false getopts")) {
        return TRUTH_NO;
    }
    return run_built_in(shell, texts) ? TRUTH_YES : start(shell, words);
}

/* The assignments in front of a command are its environment, and end with it. */
static Truth run_with_environment(Shell *shell, Words assignments, Strings texts, Words words) {
    Variables outer = shell->variables;
    if (assignments.count) {
        shell->variables = shell_copy_variables(shell);
    }
    for (int i = 0; i < assignments.count; i++) {
        assign(shell, assignments.items[i])->exported = true;
    }
    Truth truth = run_words(shell, texts, words);
    shell->variables = assignments.count ? outer : shell->variables;
    return truth;
}

Truth shell_run_command(Shell *shell, const Statement *statement) {
    Words raw = statement->words, words = {0};
    if (raw.count && is_among(raw.items[0].text, "export local declare readonly typeset")) {
        declare(shell, raw);
        return TRUTH_YES;
    }
    int assignments = 0;
    while (assignments < raw.count && is_assignment(raw.items[assignments].text)) {
        assignments++;
    }
    Strings texts = {0};
    for (int i = assignments; i < raw.count; i++) {
        shell->line = raw.items[i].line;
        shell_expand(shell, raw.items[i].text, &texts);
        while (words.count < texts.count) {
            const char *text = texts.items[words.count];
            ARRAY_PUSH(shell->arena, &words, (Word){text, line_of(shell, text, raw.items[i])});
        }
    }
    shell->line = statement->line;
    if (statement->here && statement->target) {
        ScriptFile file = {shell_expand_whole(shell, statement->target),
                           shell_expand_here(shell, statement->here)};
        ARRAY_PUSH(shell->arena, &shell->script->written, file);
    }
    if (texts.count) {
        return run_with_environment(shell, (Words){raw.items, assignments, assignments}, texts, words);
    }
    for (int i = 0; i < assignments; i++) {
        assign(shell, raw.items[i]);
    }
    return TRUTH_YES;
}
