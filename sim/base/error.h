/* Library code never exits: a function that can fail returns false and fills an Error. */
#ifndef SIM_BASE_ERROR_H
#define SIM_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,        /* the user can put it right, as with the next two: exit status 2 */
    ERROR_UNKNOWN_NAME, /* a key, choice, name or file that no other value would put right */
    ERROR_IMPOSSIBLE,   /* the job is well written, but this cluster or this plan cannot run it */
    ERROR_SYSTEM,       /* rigsim's own failure, which says nothing about the job: exit status 1 */
} ErrorKind;

extern const char *const error_kind_names[];

/* Code goes by its kind and key; the message is only for people. */
typedef struct {
    ErrorKind kind;
    char key[128];   /* dotted; "" when it concerns no one key */
    int line;        /* in the user's file; 0 for none */
    int place_bytes; /* with which the message begins: "job.yaml:3: " */
    char message[1024];
} Error;

static inline bool error_is_users(const Error *error) {
    return error->kind != ERROR_NONE && error->kind != ERROR_SYSTEM;
}

/* For a row of a study, whose label already says what the flags gave it. */
static inline const char *error_without_flag(const Error *error) {
    return error->message + (error->line ? 0 : error->place_bytes);
}

void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);

/* All are false, so that `return error_input(...)` reports and fails at once. */
#define error_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define error_unknown(error, ...) (error_set(error, ERROR_UNKNOWN_NAME, __VA_ARGS__), false)
#define error_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)

#endif
