/* The words and operators of a shell script. */
#ifndef SCENARIOS_IMPORT_SHELL_LEXER_H
#define SCENARIOS_IMPORT_SHELL_LEXER_H

#include "sim/base/arena.h"

#define SHELL_LIMIT_WORDS 10000
#define SHELL_LIMIT_DEPTH 100 /* of anything that nests */

typedef struct {
    const char *text;
    int line;
} Word;

typedef ARRAY(Word) Words;

/* The lines after `<<END`. */
typedef struct {
    const char *end, *text;
    bool expands;
} HereText;

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_OPERATOR, /* a line break is one */
    TOKEN_UNCLOSED  /* a quote or a bracket that the text does not close */
} TokenKind;

typedef struct {
    Arena *arena;
    const char *cursor;
    int line;
    HereText *pending; /* it starts after the next line break */
    TokenKind kind;
    Word token;
} Lexer;

void lexer_next(Lexer *lexer);
/* The length of the quotes, ${...}, $(...), (...) or escape that `text` starts with, 1 for any other
 * character, and 0 when it is not closed. */
size_t lexer_piece_length(const char *text);
/* The length of the joint between two lines at `text`, or 0. Spaces may follow its backslash. */
size_t lexer_continuation_length(const char *text);
size_t lexer_name_length(const char *text);

#endif
