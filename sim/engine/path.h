/* Time along a chain of tasks, by account. It adds up to the time at which the chain ends.
 *
 * Every event passes a path on, and most add to one account only. So a path is a sum that many share, and its
 * own last stretch; the sum is copied only when a path that shares it needs a second stretch. */
#ifndef SIM_ENGINE_PATH_H
#define SIM_ENGINE_PATH_H

#include "sim/engine/program.h"

typedef struct PathSum {
    int users;
    struct PathSum *next_free;
    Picoseconds ps[ACCOUNT_LIMIT];
} PathSum;

/* Starts as {0}. */
typedef struct {
    PathSum *sum; /* NULL for none */
    Picoseconds last_ps;
    int last_account;
} Path;

typedef struct {
    Arena *arena;
    PathSum *free;
} PathPool;

static inline void path_release(PathPool *pool, PathSum *sum) {
    if (sum && --sum->users == 0) {
        sum->next_free = pool->free;
        pool->free = sum;
    }
}

static inline void path_assign(PathPool *pool, Path *path, const Path *from) {
    if (from->sum) {
        from->sum->users++;
    }
    path_release(pool, path->sum);
    *path = *from;
}

/* Moves the last stretch into the sum, so that those who take the path over can each add one for nothing. */
static inline void path_settle(PathPool *pool, Path *path) {
    if (!path->sum || path->sum->users > 1) {
        PathSum *own = pool->free ? pool->free : ARENA_NEW(pool->arena, PathSum, 1);
        pool->free = own->next_free;
        *own = path->sum ? *path->sum : (PathSum){0};
        own->users = 1;
        path_release(pool, path->sum);
        path->sum = own;
    }
    path->sum->ps[path->last_account] += path->last_ps;
    path->last_ps = 0;
}

static inline void path_add(PathPool *pool, Path *path, int account, Picoseconds ps) {
    if (ps == 0) {
        return;
    }
    if (path->last_ps != 0 && path->last_account != account) {
        path_settle(pool, path);
    }
    path->last_account = account;
    path->last_ps += ps;
}

static inline Picoseconds path_ps(const Path *path, int account) {
    return (path->sum ? path->sum->ps[account] : 0) + (account == path->last_account ? path->last_ps : 0);
}

#endif
