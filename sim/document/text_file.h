/* The one way from a user's file to text. */
#ifndef SIM_DOCUMENT_TEXT_FILE_H
#define SIM_DOCUMENT_TEXT_FILE_H

#include "sim/base/arena.h"

/* What becomes of a byte that is no part of a character. */
typedef enum {
    STRAY_BYTES_REFUSED,
    STRAY_BYTES_MARKED, /* it turns into '?', so that a Latin-1 comment in a script does no harm */
} StrayBytes;

/* `bytes` as UTF-8 with no byte-order mark. They are UTF-16 if they start with its mark, and UTF-8 otherwise.
 */
bool text_decode(Arena *arena, const char *file, const char *bytes, size_t size, StrayBytes strays,
                 char **text, Error *error);
/* Reads and decodes a file, or standard input for "-". */
bool text_file_load(Arena *arena, const char *path, int limit_bytes, StrayBytes strays, char **text,
                    Error *error);

#endif
