#include "scenarios/import/shell/lexer.h"

#include <ctype.h>
#include <string.h>

#include "sim/base/text.h"

size_t lexer_continuation_length(const char *text) {
    size_t spaces = text[0] == '\\' ? strspn(text + 1, " \t") : 0;
    return text[0] == '\\' && text[1 + spaces] == '\n' ? spaces + 2 : 0;
}

size_t lexer_name_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length && isdigit((unsigned char)text[length]))) {
        length++;
    }
    return length;
}

static size_t piece_length(const char *text, int depth) {
    if (text[0] == '\\') {
        return text[1] ? 2 : 1;
    }
    if (text[0] == '\'' || text[0] == '`') {
        const char *end = strchr(text + 1, text[0]);
        return end ? (size_t)(end - text) + 1 : 0;
    }
    size_t length = text[0] == '$' && (text[1] == '(' || text[1] == '{') ? 2 : 1;
    char opening = text[length - 1];
    if (length == 1 && opening != '"' && opening != '(') {
        return 1;
    }
    int closing = opening == '(' ? ')' : opening == '{' ? '}' : '"';
    while (text[length] != closing) {
        const char *c = text + length;
        if (!*c || depth > SHELL_LIMIT_DEPTH) {
            return 0;
        }
        bool is_comment = opening == '(' && *c == '#' && strchr(" \t\n(", c[-1]);
        bool is_plain = opening != '(' && (*c == '(' || (opening == '"' && *c == '\''));
        size_t inner = is_comment ? strcspn(c, "\n") : is_plain ? 1 : piece_length(c, depth + 1);
        if (!inner) {
            return 0;
        }
        length += inner;
    }
    return length + 1;
}

size_t lexer_piece_length(const char *text) {
    return piece_length(text, 0);
}

static void advance(Lexer *lexer, size_t length) {
    for (; length; length--) {
        lexer->line += *lexer->cursor++ == '\n';
    }
}

static void read_here_text(Lexer *lexer) {
    HereText *here = lexer->pending;
    const char *start = lexer->cursor, *end = start;
    size_t mark = strlen(here->end);
    while (*lexer->cursor) {
        const char *line = lexer->cursor + strspn(lexer->cursor, " \t");
        size_t length = strcspn(lexer->cursor, "\n");
        advance(lexer, length + (lexer->cursor[length] != '\0'));
        if (strncmp(line, here->end, mark) == 0 && strchr("\n", line[mark + strspn(line + mark, " \t")])) {
            break;
        }
        end = lexer->cursor;
    }
    here->text = arena_format(lexer->arena, "%.*s", (int)(end - start), start);
    lexer->pending = NULL;
}

/* A backslash before a space means nothing between words: a paste has lost the line break there. */
static void skip_blanks(Lexer *lexer) {
    for (;;) {
        const char *c = lexer->cursor;
        size_t length = lexer_continuation_length(c);
        if (*c == '#') {
            length = strcspn(c, "\n");
        } else if (!length) {
            length = (*c != '\n' && isspace((unsigned char)*c)) || (*c == '\\' && strchr(" \t", c[1]));
        }
        if (!length) {
            return;
        }
        advance(lexer, length);
    }
}

static size_t operator_length(const char *text) {
    static const char *const operators[] = {"<<<", "<<-", "&>>", "&&", "||", ";;", ";&", "<<",
                                            ">>",  "&>",  ">&",  "<&", "|&", ">|", ";",  "&",
                                            "|",   "<",   ">",   "(",  ")",  "\n"};
    size_t stream = isdigit((unsigned char)text[0]) && (text[1] == '>' || text[1] == '<');
    if (strncmp(text, "((", 2) == 0 || strncmp(text, "<(", 2) == 0 || strncmp(text, ">(", 2) == 0) {
        return 0;
    }
    for (int i = 0; i < COUNT_OF(operators); i++) {
        if (strncmp(text + stream, operators[i], strlen(operators[i])) == 0) {
            return stream + strlen(operators[i]);
        }
    }
    return 0;
}

/* A bracket belongs to the word in NAME=(...), ((...)) and <(...). */
static bool ends_word(const char *start, const char *c) {
    if (*c == '(') {
        return c > start && !strchr("=<>", c[-1]);
    }
    bool starts_substitution = c == start && c[0] && c[1] == '(';
    return !*c || isspace((unsigned char)*c) || (strchr(";&|<>)", *c) && !starts_substitution) ||
           (c[0] == '\\' && strncmp(c + 1 + strspn(c + 1, " \t"), "--", 2) == 0 && c[1] != '-');
}

void lexer_next(Lexer *lexer) {
    skip_blanks(lexer);
    const char *start = lexer->cursor;
    size_t length = operator_length(start);
    lexer->token.line = lexer->line;
    lexer->kind = length ? TOKEN_OPERATOR : *start ? TOKEN_WORD : TOKEN_END;
    while (lexer->kind == TOKEN_WORD && (!length || !ends_word(start, start + length))) {
        size_t joint = lexer_continuation_length(start + length);
        if (joint && strncmp(start + length + joint, "--", 2) == 0) {
            break;
        }
        size_t piece = joint ? joint : lexer_piece_length(start + length);
        lexer->kind = piece ? TOKEN_WORD : TOKEN_UNCLOSED;
        length += piece;
    }
    lexer->token.text = arena_format(lexer->arena, "%.*s", (int)length, start);
    advance(lexer, length);
    if (*start == '\n' && lexer->pending) {
        read_here_text(lexer);
    }
}
