#include "scenarios/import/command_line.h"

#include <ctype.h>
#include <string.h>

#include "sim/document/tree.h"

#define LIMIT_WORDS 10000
#define LIMIT_WORD_BYTES 200 /* longer words are paths or blends, and only their start is shown */

typedef struct {
    Arena *arena;
    const char *cursor;
    int line;
    int words;
    int open_flag;        /* the flag that takes the next word as a value, or -1 */
    const char *assigned; /* the variable whose value starts with the next word, or NULL */
    Strings flag_holders; /* variables that the text itself fills with flags */
    CommandLine *command;
} Scanner;

bool command_line_is_variable(const char *word) {
    return strpbrk(word, "$`") != NULL;
}

static bool starts_flag(const char *text) {
    return text[0] == '-' && text[1] == '-' && isalpha((unsigned char)text[2]);
}

static char advance(Scanner *scanner) {
    scanner->line += *scanner->cursor == '\n';
    return *scanner->cursor++;
}

/* A backslash joins lines even with spaces after it, and means nothing when a paste lost the line break. */
static bool skip_continuation(Scanner *scanner) {
    const char *c = scanner->cursor;
    if (c[0] != '\\' || (c[1] && !isspace((unsigned char)c[1]))) {
        return false;
    }
    scanner->cursor += 1 + strspn(c + 1, " \t");
    if (*scanner->cursor == '\n') {
        advance(scanner);
    }
    return true;
}

/* The length of the piece that the shell would keep whole: quotes, ${...}, $(...) or one character. */
static size_t piece_length(const char *text) {
    if (strchr("'\"`", text[0])) {
        const char stops[] = {text[0], '\n', '\0'};
        size_t inside = strcspn(text + 1, stops);
        return text[1 + inside] == text[0] ? inside + 2 : 1;
    }
    if (text[0] != '$' || (text[1] != '(' && text[1] != '{')) {
        return 1;
    }
    size_t length = 2;
    for (int depth = 1; depth && text[length] && text[length] != '\n'; length++) {
        depth += (strchr("({", text[length]) != NULL) - (strchr(")}", text[length]) != NULL);
    }
    return length;
}

/* Scripts keep flags in quoted strings, so a quote that holds a flag does not join words. */
static bool holds_flag(const char *piece, size_t length) {
    for (size_t i = 1; piece[0] != '$' && piece[0] != '`' && i < length; i++) {
        if ((i == 1 || piece[i - 1] == ' ') && starts_flag(piece + i)) {
            return true;
        }
    }
    return false;
}

static const char *read_word(Scanner *scanner) {
    char word[LIMIT_WORD_BYTES + 1];
    size_t size = 0;
    while (*scanner->cursor && !isspace((unsigned char)*scanner->cursor) &&
           !strchr(";|&<>", *scanner->cursor)) {
        const char *piece = scanner->cursor;
        size_t length = piece_length(piece);
        if (skip_continuation(scanner)) {
            break;
        }
        length = holds_flag(piece, length) ? 1 : length;
        for (size_t i = 0; i < length && size < LIMIT_WORD_BYTES; i++) {
            if (piece[i] != '"' && piece[i] != '\'') {
                word[size++] = piece[i];
            }
        }
        scanner->cursor += length;
        if (size && word[0] != '-' && strchr("=(", word[size - 1]) && starts_flag(scanner->cursor)) {
            break; /* ARGS="--flag or ARGS=(--flag */
        }
    }
    /* The bracket that closes an array of flags. */
    if (size && word[size - 1] == ')' && !memchr(word, '(', size)) {
        size--;
    }
    return arena_format(scanner->arena, "%.*s", (int)size, word);
}

static void add_flag(Scanner *scanner, const char *word) {
    size_t length = strcspn(word, "=");
    char *name = arena_format(scanner->arena, "%.*s", (int)length - 2, word + 2);
    for (char *c = strchr(name, '_'); c; c = strchr(c, '_')) {
        *c = '-';
    }
    Flag flag = {name, word[length] ? word + length + 1 : "", scanner->line, false};
    scanner->open_flag = word[length] ? -1 : scanner->command->flags.count;
    ARRAY_PUSH(scanner->arena, &scanner->command->flags, flag);
}

static bool holds_known_flags(const Scanner *scanner, const char *variable) {
    const char *name = variable + strspn(variable, "${");
    size_t length = strcspn(name, "[}");
    for (int i = 0; i < scanner->flag_holders.count; i++) {
        const char *holder = scanner->flag_holders.items[i];
        if (strlen(holder) == length && strncmp(holder, name, length) == 0) {
            return true;
        }
    }
    return false;
}

static void add_word(Scanner *scanner, const char *word) {
    CommandLine *command = scanner->command;
    Flag *flag = scanner->open_flag < 0 ? NULL : &command->flags.items[scanner->open_flag];
    size_t length = strlen(word);
    const char *assigned = scanner->assigned;
    const char *equals = strchr(word, '=');
    bool opens_value = equals && word[0] != '-' && (!equals[1] || strcmp(equals, "=(") == 0);
    scanner->assigned = opens_value ? arena_format(scanner->arena, "%.*s", (int)(equals - word), word) : NULL;
    if (starts_flag(word)) {
        if (assigned) {
            strings_add(scanner->arena, &scanner->flag_holders, "%s", assigned);
        }
        add_flag(scanner, word);
    } else if (length > 3 && strcmp(word + length - 3, ".py") == 0) {
        command->script = word;
        scanner->open_flag = -1;
    } else if (strncmp(word, "\xE2\x80", 2) == 0 || (word[0] == '-' && isalpha((unsigned char)word[1]))) {
        if (word[0] != '-' || strchr(word + 1, '-')) {
            strings_add(scanner->arena, &command->strays, "%s", word);
        }
        scanner->open_flag = -1;
    } else if (flag && !flag->value[0]) {
        flag->value = word;
    } else if (word[0] == '$') {
        if (!holds_known_flags(scanner, word)) {
            strings_add(scanner->arena, &command->variables, "%s", word);
        }
    } else if (flag && strlen(flag->value) < LIMIT_WORD_BYTES) {
        flag->value = arena_format(scanner->arena, "%s %s", flag->value, word);
    } else if (strchr(word, '=')) {
        strings_add(scanner->arena, &command->environment, "%.*s", (int)strcspn(word, "="), word);
    }
}

static void keep_last_values(Arena *arena, CommandLine *command) {
    int kept = 0;
    for (int i = 0; i < command->flags.count; i++) {
        Flag flag = command->flags.items[i];
        int at = 0;
        while (at < kept && strcmp(command->flags.items[at].name, flag.name) != 0) {
            at++;
        }
        if (at < kept && strcmp(command->flags.items[at].value, flag.value) != 0) {
            strings_add(arena, &command->repeated, "--%s", flag.name);
        }
        command->flags.items[at] = flag;
        kept += at == kept;
    }
    command->flags.count = kept;
}

bool command_line_parse(Arena *arena, const char *file, const char *text, CommandLine *command,
                        Error *error) {
    *command = (CommandLine){0};
    Scanner scanner = {.arena = arena, .cursor = text, .line = 1, .open_flag = -1, .command = command};
    while (*scanner.cursor) {
        char c = *scanner.cursor;
        if (skip_continuation(&scanner)) {
            continue;
        }
        if (c == '#') {
            scanner.cursor += strcspn(scanner.cursor, "\n");
        } else if (isspace((unsigned char)c) || strchr(";|&<>", c)) {
            scanner.open_flag = strchr(" \t", advance(&scanner)) ? scanner.open_flag : -1;
        } else if (++scanner.words > LIMIT_WORDS) {
            return tree_error(error, (&(Node){.file = file, .line = scanner.line}), NULL,
                              "more than %d words; paste only the command that starts training", LIMIT_WORDS);
        } else {
            const char *word = read_word(&scanner);
            bool redirects = *scanner.cursor == '>' && (strcmp(word, "1") == 0 || strcmp(word, "2") == 0);
            if (word[0] && !redirects) {
                add_word(&scanner, word);
            }
        }
    }
    keep_last_values(arena, command);
    return true;
}
