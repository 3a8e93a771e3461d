/* Memory by lifetime: everything in an arena is freed together. All but an array's spare room starts zeroed.
 *
 * Allocation never returns NULL. When memory runs out it unwinds to that arena's innermost
 * arena_guard, which reports an ordinary error. An arena belongs to one thread at a time. */
#ifndef SIM_BASE_ARENA_H
#define SIM_BASE_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "sim/base/error.h"

#define ARENA_LIMIT_BYTES ((size_t)8 << 30)

typedef struct ArenaBlock ArenaBlock;

/* Starts as `Arena arena = {0}`. */
typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t free_bytes;
    size_t held_bytes;
    jmp_buf *on_exhaustion;
} Arena;

typedef bool ArenaWork(Arena *arena, void *context, Error *error);

bool arena_guard(Arena *arena, ArenaWork *work, void *context, Error *error);
/* Runs `work` under a guard in a new arena, and frees that afterwards. */
bool arena_with_scratch(ArenaWork *work, void *context, Error *error);
void arena_free(Arena *arena);
/* Moves everything in `other`, which is left empty, to `arena`. No pointer changes. */
void arena_adopt(Arena *arena, Arena *other);

void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2) __attribute__((returns_nonnull));
char *arena_format_list(Arena *arena, const char *format, va_list arguments) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, (size_t)(count), sizeof(type)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A growing array that starts as {0}. A push may move the items. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
        int capacity;                                                                                        \
    } /* NOLINT(bugprone-macro-parentheses) */
/* Makes room for `more` items, which must be above 0. */
#define ARRAY_RESERVE(arena, array, more)                                                                    \
    ((array)->items =                                                                                        \
         (array)->count <= (array)->capacity - (more)                                                        \
             ? (array)->items                                                                                \
             : arena_grow(arena, (array)->items, &(array)->capacity, more, sizeof *(array)->items))
#define ARRAY_PUSH(arena, array, ...)                                                                        \
    (ARRAY_RESERVE(arena, array, 1), (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

void *arena_grow(Arena *arena, const void *items, int *capacity, int more, size_t size)
    __attribute__((returns_nonnull));

typedef ARRAY(const char *) Strings;

bool strings_hold(const Strings *strings, const char *text);
/* Adds a string unless it is there already. */
void strings_add(Arena *arena, Strings *strings, const char *format, ...) PRINTF_LIKE(3);

#endif
