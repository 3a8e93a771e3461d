/* Text that is built piece by piece, and text that came from outside. */
#ifndef SIM_BASE_TEXT_H
#define SIM_BASE_TEXT_H

#include "sim/base/arena.h"

/* Starts as {0}. */
typedef ARRAY(char) TextBuilder;

void text_append(Arena *arena, TextBuilder *builder, const char *text);
const char *text_of(const TextBuilder *builder);
/* "first.second". Keys and kernels are named by the thousand, where printf is too slow. */
const char *text_dotted(Arena *arena, const char *first, const char *second);
/* "a, b, c" */
const char *text_joined(Arena *arena, Strings parts);
/* "1 core", "8 cores" */
const char *text_counted(Arena *arena, double count, const char *noun);

/* The bytes in the UTF-8 character at `text`; 0 at the end, or when it is malformed. */
int text_character_bytes(const char *text);
/* Whether the character at `text` is one that a terminal obeys instead of showing. */
bool text_is_control(const char *text);
/* Turns malformed bytes and control characters, except line feeds, into '?'. */
void text_make_printable(char *text);

#endif
