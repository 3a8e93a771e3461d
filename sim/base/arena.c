#define _DEFAULT_SOURCE /* NOLINT: for madvise */
#include "sim/base/arena.h"

#include <assert.h>
#include <limits.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Under AddressSanitizer each allocation is a block of its own, so that overruns are seen. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BLOCK_BYTES 0
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(BLOCK_BYTES)
#define BLOCK_BYTES 0
#endif
#ifndef BLOCK_BYTES
#define BLOCK_BYTES 65536
#endif

#define HUGE_PAGE_BYTES ((size_t)2 << 20)
#define USUAL_TEXT_BYTES 256
#define FIRST_CAPACITY 4
#define LARGE_ARENA_BYTES ((size_t)4 << 20)
#define LARGE_BLOCK_BYTES ((size_t)16 << 20) /* by which such an arena grows */

struct ArenaBlock {
    ArenaBlock *previous;
    max_align_t data[];
};

static _Noreturn void exhausted(const Arena *arena) {
    assert(arena->on_exhaustion && "memory ran out in an arena with no guard");
    longjmp(*arena->on_exhaustion, 1);
}

/* With thousands of ranks, small pages take longer to fault in and to look up than the work on them. */
static void ask_for_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= 2 * HUGE_PAGE_BYTES) {
        size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
        (void)madvise((char *)memory + skipped, (bytes - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                      MADV_HUGEPAGE);
    }
#else
    (void)memory;
    (void)bytes;
#endif
}

static char *add_block(Arena *arena, size_t bytes, bool zeroed) {
    ArenaBlock *block = NULL;
    if (arena->held_bytes + bytes <= ARENA_LIMIT_BYTES) {
        block = zeroed ? calloc(1, sizeof *block + bytes) : malloc(sizeof *block + bytes);
    }
    if (!block) {
        exhausted(arena);
    }
    ask_for_huge_pages(block, bytes);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->held_bytes += bytes;
    return (char *)block->data;
}

static void *take(Arena *arena, size_t count, size_t size, bool zeroed) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > ARENA_LIMIT_BYTES) {
        exhausted(arena);
    }
    size_t block_bytes = arena->held_bytes < LARGE_ARENA_BYTES ? BLOCK_BYTES : LARGE_BLOCK_BYTES;
    if (bytes > block_bytes / 4 || BLOCK_BYTES == 0) {
        return add_block(arena, bytes, zeroed);
    }
    size_t aligned_bytes = (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    if (aligned_bytes > arena->free_bytes || !arena->next) {
        arena->next = add_block(arena, block_bytes, false);
        arena->free_bytes = block_bytes;
    }
    char *memory = arena->next;
    arena->next += aligned_bytes;
    arena->free_bytes -= aligned_bytes;
    return zeroed ? memset(memory, 0, bytes) : memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    return take(arena, count, size, true);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = take(arena, count, size, false);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_grow(Arena *arena, const void *items, int *capacity, int more, size_t size) {
    if (*capacity > INT_MAX / 2 || more > INT_MAX / 2) {
        exhausted(arena);
    }
    int added = *capacity ? *capacity : FIRST_CAPACITY;
    int grown = *capacity + (more > added ? more : added);
    void *moved = take(arena, (size_t)grown, size, false);
    if (*capacity) {
        memcpy(moved, items, (size_t)*capacity * size);
    }
    *capacity = grown;
    return moved;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char usual[USUAL_TEXT_BYTES]; /* measuring a text costs more than writing it */
    int length = vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    if (size <= sizeof usual) {
        return arena_copy(arena, length < 0 ? "" : usual, size, 1);
    }
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *previous = arena->blocks->previous;
        free(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (Arena){.on_exhaustion = arena->on_exhaustion};
}

void arena_adopt(Arena *arena, Arena *other) {
    ArenaBlock **end = &other->blocks;
    while (*end) {
        end = &(*end)->previous;
    }
    *end = arena->blocks;
    arena->blocks = other->blocks;
    arena->held_bytes += other->held_bytes;
    *other = (Arena){.on_exhaustion = other->on_exhaustion};
}

bool arena_guard(Arena *arena, ArenaWork *work, void *context, Error *error) {
    jmp_buf *outer = arena->on_exhaustion;
    jmp_buf here;
    if (setjmp(here)) {
        arena->on_exhaustion = outer;
        return error_system(error,
                            "out of memory after %.1f GiB; simulate fewer GPUs, or leave simulation.fold on "
                            "and simulation.jitter at 0",
                            (double)arena->held_bytes / (1 << 30));
    }
    arena->on_exhaustion = &here;
    bool succeeded = work(arena, context, error);
    arena->on_exhaustion = outer;
    return succeeded;
}

bool arena_with_scratch(ArenaWork *work, void *context, Error *error) {
    Arena scratch = {0};
    bool succeeded = arena_guard(&scratch, work, context, error);
    arena_free(&scratch);
    return succeeded;
}

bool strings_hold(const Strings *strings, const char *text) {
    for (int i = 0; i < strings->count; i++) {
        if (strcmp(strings->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

void strings_add(Arena *arena, Strings *strings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    if (!strings_hold(strings, text)) {
        ARRAY_PUSH(arena, strings, text);
    }
}
