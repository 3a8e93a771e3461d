/* Text for the screen and JSON for programs. Failed writes to standard output are caught by print_finish. */
#ifndef CLI_TEXT_PRINT_H
#define CLI_TEXT_PRINT_H

#include <stdio.h>

#include "sim/document/tree.h"

#define SCREEN_COLUMNS 100

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD
} Style;

/* Whether colour and progress bars belong on the stream: it is a terminal, and NO_COLOR is not set. */
bool print_is_decorated(FILE *stream);
/* Writes `text` as it is, in its style where the stream is decorated. */
void print_styled(FILE *stream, Style style, const char *text);

/* A copy on one line, without the characters that a terminal would obey. */
const char *print_safe(Arena *arena, const char *text);
/* The columns that UTF-8 text fills. */
int print_width(const char *text);
/* Breaks text into safe lines of at most `columns`, at spaces where it can and at each line feed. */
Strings print_wrap(Arena *arena, const char *text, int columns);

/* A wrapped paragraph. `lead` ("", "  ", "Try: ") starts the first line, and the others are indented as far.
 */
void print_paragraph_to(Arena *arena, FILE *stream, Style style, const char *lead, const char *text);
/* The same on standard output. */
void print_paragraph(Arena *arena, Style style, const char *lead, const char *format, ...) PRINTF_LIKE(4);
/* A blank line, a heading and a bullet for each sentence; nothing when there are none. */
void print_list(Arena *arena, const char *heading, const Strings *lines);
void print_notes(Arena *arena, const char *heading, const Notes *notes);
/* "rigsim: warning: ..." on standard error. */
void print_warning(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Prints the document and releases it. Keys keep their order, and numbers read back exactly. NULL, which is
 * what Jansson gives when it cannot build a value, is an error. */
bool print_json(json_t *document, Error *error);
/* Flushes standard output, and fails if anything written to it was lost. */
bool print_finish(Error *error);

#endif
