/* Names as people type them. */
#ifndef SIM_BASE_NAMES_H
#define SIM_BASE_NAMES_H

#include "sim/base/arena.h"

/* Ignores letter case, and takes '-', '_' and ' ' as the same. */
bool names_equal(const char *a, const char *b);
/* The index of `name` among `count` names by names_equal, or -1. */
int names_find(const char *name, const char *const *names, int count);
/* The end of a message about an unknown name: "did you mean 'x'?", or the choices. */
const char *names_suggest(Arena *arena, const char *name, const char *const *names, int count);
/* The index of the name that `name` most likely misspells, or -1. */
int names_nearest(const char *name, const char *const *names, int count);
/* "a, b or c", cut short when there are many. */
const char *names_join(Arena *arena, const char *const *names, int count);
/* The length of a list that ends in NULL. */
int names_count(const char *const *names);

#endif
