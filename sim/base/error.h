/* Library code never exits: a function that can fail returns false and fills an Error. */
#ifndef SIM_BASE_ERROR_H
#define SIM_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  /* the user can put it right: exit status 2 */
    ERROR_SYSTEM, /* anything else: exit status 1 */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);

/* Both are false, so that `return error_input(...)` reports and fails at once. */
#define error_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define error_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)

#endif
