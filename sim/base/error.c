#include "sim/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "sim/base/text.h"

const char *const error_kind_names[] = {"none", "input", "unknown-name", "impossible", "system"};

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    /* Formatted aside, so that a message may quote the one it replaces. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);
    memcpy(error->message, message, strlen(message) + 1);
    error->kind = kind;
    error->key[0] = '\0';
    error->line = error->place_bytes = 0;
}
