/* Quotes, variables and substitutions in a word. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/shell/shell.h"

#define LIMIT_TRIMMED_BYTES 1000

typedef struct {
    Shell *shell;
    Strings *words;
    TextBuilder word;
    bool started; /* quotes start a word even when they are empty */
    bool splits;
} Expansion;

static void expand_text(Expansion *expansion, const char *raw, bool quoted, bool keeps_quotes);

static void add_text(Expansion *expansion, const char *text, size_t length) {
    Shell *shell = expansion->shell;
    if (shell_spend(shell, length + 1)) {
        text_append(shell->arena, &expansion->word, arena_format(shell->arena, "%.*s", (int)length, text));
        expansion->started = true;
    }
}

static void end_word(Expansion *expansion) {
    if (expansion->started && shell_spend(expansion->shell, sizeof expansion->word)) {
        ARRAY_PUSH(expansion->shell->arena, expansion->words, text_of(&expansion->word));
    }
    expansion->word = (TextBuilder){0};
    expansion->started = false;
}

static void add_values(Expansion *expansion, Strings values, bool quoted) {
    for (int i = 0; i < values.count && !expansion->shell->failed; i++) {
        if (i && expansion->splits) {
            end_word(expansion);
        } else if (i) {
            add_text(expansion, " ", 1);
        }
        for (const char *rest = values.items[i]; *rest;) {
            size_t length = quoted || !expansion->splits ? strlen(rest) : strcspn(rest, BLANKS);
            if (length) {
                add_text(expansion, rest, length);
            } else {
                end_word(expansion);
            }
            rest += length ? length : strspn(rest, BLANKS);
        }
    }
}

static Strings only(Shell *shell, const char *value) {
    Strings values = {0};
    ARRAY_PUSH(shell->arena, &values, value);
    return values;
}

/* False when it is not set. */
static bool look_up(Shell *shell, const char *name, Strings *values) {
    const Variable *variable = shell_find(shell, name);
    long place = isdigit((unsigned char)name[0]) ? strtol(name, NULL, 10) : 0;
    if (place > 0 && place <= shell->arguments.count) {
        *values = only(shell, shell->arguments.items[place - 1]);
    } else if (variable) {
        *values = variable->values;
    } else if (strcmp(name, "@") == 0 || strcmp(name, "*") == 0) {
        *values = shell->arguments;
    } else if (strcmp(name, "#") == 0) {
        *values = only(shell, arena_format(shell->arena, "%d", shell->arguments.count));
    } else if (shell->script->directives.count && strncmp(name, "SLURM", strlen("SLURM")) == 0) {
        *values = only(shell, shell_mark(shell, UNKNOWN_VALUE, arena_format(shell->arena, "$%s", name)));
    } else {
        return false;
    }
    return true;
}

/* ${value#pattern}, and its kin ##, % and %%. */
static const char *trimmed(Shell *shell, const char *value, const char *operation) {
    bool at_end = operation[0] == '%', longest = operation[1] == operation[0];
    const char *pattern = shell_expand_whole(shell, operation + 1 + longest);
    int length = (int)strlen(value);
    for (int i = 0; i <= length && shell_spend(shell, (size_t)length); i++) {
        int cut = longest ? length - i : i;
        const char *part = at_end ? value + length - cut : arena_format(shell->arena, "%.*s", cut, value);
        if (shell_matches(part, pattern) == TRUTH_YES) {
            return at_end ? arena_format(shell->arena, "%.*s", length - cut, value) : value + cut;
        }
    }
    return value;
}

/* NULL for an operation that is not followed. */
static const char *transformed(Shell *shell, const char *value, const char *operation) {
    if (shell_first_mark(shell, value)) {
        return shell_first_mark(shell, value);
    }
    if (strchr("#%", operation[0]) && strlen(value) < LIMIT_TRIMMED_BYTES) {
        return trimmed(shell, value, operation);
    }
    if (strcmp(operation, ",,") != 0 && strcmp(operation, "^^") != 0) {
        return NULL;
    }
    char *copy = arena_format(shell->arena, "%s", value);
    for (char *c = copy; *c; c++) {
        *c = (char)(operation[0] == ',' ? tolower((unsigned char)*c) : toupper((unsigned char)*c));
    }
    return copy;
}

/* Reads the [index] at `*rest`, if there is one. */
static Strings indexed(Shell *shell, Strings values, const char **rest, bool is_list) {
    const char *index = is_list ? "@" : "0";
    if (**rest == '[' && strchr(*rest, ']')) {
        index = arena_format(shell->arena, "%.*s", (int)strcspn(*rest + 1, "]"), *rest + 1);
        *rest = strchr(*rest, ']') + 1;
    }
    if (strcmp(index, "@") == 0 || strcmp(index, "*") == 0) {
        return values;
    }
    const char *number =
        strcmp(index, "0") == 0 ? index : shell_calculate(shell, shell_expand_whole(shell, index));
    long at = strtol(number, NULL, 10);
    return only(shell, shell_first_mark(shell, number) ? number
                       : at >= 0 && at < values.count  ? values.items[at]
                                                       : "");
}

/* `inside` is what stands between the braces of ${...}, or after a plain $. */
static Strings parameter(Shell *shell, const char *inside, const char *written) {
    bool counts = inside[0] == '#' && inside[1];
    inside += counts;
    size_t length = lexer_name_length(inside) + strspn(inside, "0123456789");
    length = length || !inside[0] ? length : 1;
    const char *name = arena_format(shell->arena, "%.*s", (int)length, inside), *rest = inside + length;
    Strings values = {0};
    bool is_set = look_up(shell, name, &values);
    bool is_list = strchr("@*", name[0]) || strncmp(rest, "[@]", 3) == 0 || strncmp(rest, "[*]", 3) == 0;
    values = indexed(shell, values, &rest, is_list);
    const char *value = shell_joined(shell, values), *operation = rest + (rest[0] == ':');
    bool is_missing = !is_set || (rest[0] == ':' && !value[0]);
    if ((operation[0] == '-' || operation[0] == '=') && is_missing) {
        value = shell_expand_whole(shell, operation + 1);
        strings_add(shell->arena, &shell->script->defaulted, "$%s", name);
        return operation[0] == '=' ? shell_set_text(shell, name, value)->values : only(shell, value);
    }
    if (operation[0] == '+') {
        return only(shell, is_missing ? "" : shell_expand_whole(shell, operation + 1));
    }
    if (!is_set) {
        bool is_variable = isalnum((unsigned char)name[0]) || name[0] == '_';
        return only(shell, shell_mark(shell, is_variable ? UNKNOWN_VARIABLE : UNKNOWN_VALUE,
                                      arena_format(shell->arena, "$%s", name)));
    }
    if (counts && !shell_first_mark(shell, value)) {
        return only(shell, arena_format(shell->arena, "%d", is_list ? values.count : (int)strlen(value)));
    }
    if (strchr("-=?", operation[0])) {
        return values;
    }
    value = transformed(shell, value, rest);
    return only(shell, value ? value : shell_mark(shell, UNKNOWN_VALUE, written));
}

/* What the commands would print, if they are all among the few that are followed. */
static const char *substitution(Shell *shell, const char *commands, const char *written) {
    Shell outer = *shell;
    TextBuilder output = {0};
    shell->variables = shell_copy_variables(shell);
    shell->output = &output;
    Truth known = shell_run_text(shell, commands);
    outer.work = shell->work;
    outer.failed = shell->failed;
    *shell = outer;
    const char *text = text_of(&output);
    size_t length = strlen(text);
    while (length && text[length - 1] == '\n') {
        length--;
    }
    return known == TRUTH_OPEN ? shell_mark(shell, UNKNOWN_VALUE, written)
                               : arena_format(shell->arena, "%.*s", (int)length, text);
}

/* `written` is a whole $name, ${...}, $(...), $((...)) or `...`. */
static Strings dollar(Shell *shell, const char *written) {
    int length = (int)strlen(written);
    if (strncmp(written, "$((", 3) == 0 && length >= 5) {
        const char *expression = arena_format(shell->arena, "%.*s", length - 5, written + 3);
        return only(shell, shell_calculate(shell, shell_expand_whole(shell, expression)));
    }
    int opening = written[0] == '`' ? 1 : 2;
    if (opening == 2 && !strchr("({", written[1])) {
        return parameter(shell, written + 1, written);
    }
    const char *inside = arena_format(shell->arena, "%.*s", length - opening - 1, written + opening);
    return written[opening - 1] == '{' ? parameter(shell, inside, written)
                                       : only(shell, substitution(shell, inside, written));
}

/* 0 when `raw` starts nothing that the shell replaces. */
static size_t dollar_length(const char *raw) {
    if (raw[0] == '`' || (raw[0] == '$' && (raw[1] == '(' || raw[1] == '{'))) {
        return lexer_piece_length(raw);
    }
    size_t name = raw[0] == '$' ? lexer_name_length(raw + 1) : 0;
    return name ? name + 1 : raw[0] == '$' && raw[1] && strchr("0123456789@*#?$!", raw[1]) ? 2 : 0;
}

/* Returns the bytes that it used. */
static size_t expand_piece(Expansion *expansion, const char *raw, bool quoted, bool keeps_quotes) {
    Shell *shell = expansion->shell;
    size_t length = lexer_continuation_length(raw);
    if (length) {
        return length;
    }
    if ((length = dollar_length(raw))) {
        add_values(expansion, dollar(shell, arena_format(shell->arena, "%.*s", (int)length, raw)), quoted);
        return length;
    }
    if (raw[0] == '\\' && raw[1] && (!quoted || strchr(keeps_quotes ? "$`\\" : "$`\\\"", raw[1]))) {
        add_text(expansion, raw + 1, 1);
        return 2;
    }
    length = !quoted && strchr("'\"", raw[0]) ? lexer_piece_length(raw) : 0;
    if (!length) {
        length = 1 + strcspn(raw + 1, "$`\\'\"");
        add_text(expansion, raw, length);
        return length;
    }
    const char *inside = arena_format(shell->arena, "%.*s", (int)length - 2, raw + 1);
    if (raw[0] == '\'') {
        add_text(expansion, inside, length - 2);
    } else {
        expansion->started = expansion->started || !strchr(inside, '@'); /* "${none[@]}" is no word */
        expand_text(expansion, inside, true, false);
    }
    return length;
}

static void expand_text(Expansion *expansion, const char *raw, bool quoted, bool keeps_quotes) {
    Shell *shell = expansion->shell;
    shell->depth++;
    while (*raw && shell_spend(shell, 1)) {
        raw += expand_piece(expansion, raw, quoted, keeps_quotes);
    }
    shell->depth--;
}

void shell_expand(Shell *shell, const char *raw, Strings *words) {
    Expansion expansion = {.shell = shell, .words = words, .splits = true};
    expand_text(&expansion, raw, false, false);
    end_word(&expansion);
}

const char *shell_expand_whole(Shell *shell, const char *raw) {
    Expansion expansion = {.shell = shell};
    expand_text(&expansion, raw, false, false);
    return text_of(&expansion.word);
}

const char *shell_expand_here(Shell *shell, const HereText *here) {
    Expansion expansion = {.shell = shell};
    if (!here->expands) {
        return here->text;
    }
    expand_text(&expansion, here->text, true, true);
    return text_of(&expansion.word);
}
