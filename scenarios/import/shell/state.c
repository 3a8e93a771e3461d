/* A script's variables, and the marks for what is not known. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/shell/shell.h"
#include "sim/document/tree.h"

#define LIMIT_WORK (8 << 20)

bool shell_spend(Shell *shell, size_t work) {
    shell->work += work;
    if (!shell->failed && (shell->work > LIMIT_WORK || shell->depth > 2 * SHELL_LIMIT_DEPTH)) {
        tree_error_set(shell->error, ERROR_INPUT, &(Node){.file = shell->file, .line = shell->line}, NULL,
                       "following the script passes the limit of %d MiB of expanded text, or of %d levels; "
                       "give only the command that trains",
                       LIMIT_WORK >> 20, 2 * SHELL_LIMIT_DEPTH);
        shell->failed = true;
    }
    return !shell->failed;
}

const char *shell_mark(Shell *shell, UnknownKind kind, const char *text) {
    Unknown unknown = {kind, arena_format(shell->arena, "%.60s", text), shell->line};
    shell_spend(shell, sizeof unknown);
    ARRAY_PUSH(shell->arena, &shell->script->unknowns, unknown);
    return arena_format(shell->arena, MARK_START "%d" MARK_END, shell->script->unknowns.count - 1);
}

const Unknown *script_unknown(const Script *script, const char *word) {
    const char *mark = strchr(word, MARK_START[0]);
    long index = mark ? strtol(mark + 1, NULL, 10) : -1;
    return index >= 0 && index < script->unknowns.count ? &script->unknowns.items[index] : NULL;
}

static const char *past_mark(const char *mark) {
    mark += 1 + strspn(mark + 1, "0123456789");
    return mark + (*mark == MARK_END[0]);
}

const char *script_past_marks(const char *word) {
    while (*word == MARK_START[0]) {
        word = past_mark(word);
    }
    return word;
}

const char *shell_first_mark(Shell *shell, const char *text) {
    const char *mark = strchr(text, MARK_START[0]);
    return mark ? arena_format(shell->arena, "%.*s", (int)(past_mark(mark) - mark), mark) : NULL;
}

const char *script_explain(Arena *arena, const Unknown *unknown) {
    if (unknown->kind == UNKNOWN_BRANCH) {
        return arena_format(arena, "the branch on line %d, which the script does not settle", unknown->line);
    }
    char *text = arena_format(arena, "%s on line %d, which %s", unknown->text, unknown->line,
                              unknown->kind == UNKNOWN_VARIABLE ? "the script does not set"
                                                                : "only running the script would tell");
    text_make_printable(text);
    return text;
}

const char *script_shown(Arena *arena, const Script *script, const char *word) {
    TextBuilder shown = {0};
    for (const char *mark = strchr(word, MARK_START[0]); mark; mark = strchr(word, MARK_START[0])) {
        const Unknown *unknown = script_unknown(script, mark);
        text_append(arena, &shown,
                    arena_format(arena, "%.*s%s", (int)(mark - word), word, unknown ? unknown->text : ""));
        word = past_mark(mark);
    }
    text_append(arena, &shown, word);
    return text_of(&shown);
}

static Variable *find_among(Shell *shell, Variables variables, const char *name) {
    shell_spend(shell, (size_t)variables.count / 8);
    for (int i = 0; i < variables.count; i++) {
        if (strcmp(variables.items[i].name, name) == 0) {
            return &variables.items[i];
        }
    }
    return NULL;
}

Variable *shell_find(Shell *shell, const char *name) {
    return find_among(shell, shell->variables, name);
}

Variable *shell_set(Shell *shell, const char *name, Strings values) {
    Variable *variable = shell_find(shell, name);
    if (!variable) {
        ARRAY_PUSH(shell->arena, &shell->variables, (Variable){.name = name});
        variable = &shell->variables.items[shell->variables.count - 1];
    }
    variable->values = values;
    variable->values.capacity = values.count; /* a push to a copy then leaves these items alone */
    return variable;
}

Variable *shell_set_text(Shell *shell, const char *name, const char *value) {
    Strings values = {0};
    ARRAY_PUSH(shell->arena, &values, value);
    return shell_set(shell, name, values);
}

const char *shell_joined(Shell *shell, Strings parts) {
    TextBuilder text = {0};
    for (int i = 0; i < parts.count && shell_spend(shell, strlen(parts.items[i]) + 1); i++) {
        text_append(shell->arena, &text, i ? " " : "");
        text_append(shell->arena, &text, parts.items[i]);
    }
    return text_of(&text);
}

Strings shell_split(Shell *shell, const char *text) {
    Strings words = {0};
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        size_t length = strcspn(text, BLANKS);
        ARRAY_PUSH(shell->arena, &words, arena_format(shell->arena, "%.*s", (int)length, text));
        text += length;
    }
    return words;
}

Variables shell_copy_variables(Shell *shell) {
    Variables copy = {0};
    for (int i = 0; i < shell->variables.count && shell_spend(shell, 1); i++) {
        ARRAY_PUSH(shell->arena, &copy, shell->variables.items[i]);
    }
    return copy;
}

static bool is_flag(Strings words, int at) {
    return at >= words.count || strncmp(script_past_marks(words.items[at]), "--", 2) == 0;
}

/* The words that both start with stay certain, but for a flag whose value differs. */
static Strings merged(Shell *shell, Strings a, Strings b, const char *mark) {
    Strings both[] = {shell_split(shell, shell_joined(shell, a)), shell_split(shell, shell_joined(shell, b))};
    int same = 0;
    while (same < both[0].count && same < both[1].count &&
           strcmp(both[0].items[same], both[1].items[same]) == 0) {
        same++;
    }
    if (same == both[0].count && same == both[1].count) {
        return a;
    }
    while (same && !(is_flag(both[0], same) && is_flag(both[1], same))) {
        same--;
    }
    Strings words = {0}, values = {0};
    for (int side = 0; side < 2; side++) {
        for (int i = side ? same : 0; i < both[side].count; i++) {
            const char *word = both[side].items[i];
            ARRAY_PUSH(shell->arena, &words, arena_format(shell->arena, "%s%s", i < same ? "" : mark, word));
        }
    }
    ARRAY_PUSH(shell->arena, &values, shell_joined(shell, words));
    return a.count > 1 || b.count > 1 ? words : values;
}

void shell_merge(Shell *shell, Variables other, int line) {
    shell->line = line;
    const char *mark = shell_mark(shell, UNKNOWN_BRANCH, "");
    for (int i = 0; i < other.count && !shell->failed; i++) {
        if (!shell_find(shell, other.items[i].name)) {
            shell_set(shell, other.items[i].name, (Strings){0})->exported = other.items[i].exported;
        }
    }
    for (int i = 0; i < shell->variables.count && !shell->failed; i++) {
        const Variable *own = &shell->variables.items[i], *rival = find_among(shell, other, own->name);
        Strings values = rival ? rival->values : (Strings){0};
        if (values.items != own->values.items) {
            shell_set(shell, own->name, merged(shell, own->values, values, mark));
        }
    }
}
