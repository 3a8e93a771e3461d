#include "sim/base/names.h"

#include <string.h>

#include "sim/base/text.h"

#define LONGEST_NAME 63
#define MOST_LISTED 24

static int fold(char c) {
    if (c == '_' || c == ' ') {
        return '-';
    }
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

static bool starts_with(const char *text, const char *start) {
    while (*start && fold(*text) == fold(*start)) {
        text++;
        start++;
    }
    return !*start;
}

bool names_equal(const char *a, const char *b) {
    return starts_with(a, b) && strlen(a) == strlen(b);
}

int names_find(const char *name, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (names_equal(name, names[i])) {
            return i;
        }
    }
    return -1;
}

int names_count(const char *const *names) {
    int count = 0;
    while (names[count]) {
        count++;
    }
    return count;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

/* Letters inserted, dropped, changed or swapped with a neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) && fold(a[i - 2]) == fold(b[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

int names_nearest(const char *name, const char *const *names, int count) {
    int length = (int)strnlen(name, LONGEST_NAME + 1);
    int nearest = -1;
    int nearest_distance = 0;
    for (int i = 0; i < count && length <= LONGEST_NAME; i++) {
        int other_length = (int)strnlen(names[i], LONGEST_NAME);
        int distance = edit_distance(name, length, names[i], other_length);
        bool extends = smaller(length, other_length) >= 3 &&
                       (starts_with(name, names[i]) || starts_with(names[i], name));
        bool plausible = extends || distance <= (length + 1) / 3;
        if (plausible && (nearest < 0 || distance < nearest_distance)) {
            nearest = i;
            nearest_distance = distance;
        }
    }
    return nearest;
}

const char *names_join(Arena *arena, const char *const *names, int count) {
    TextBuilder list = {0};
    for (int i = 0; i < smaller(count, MOST_LISTED); i++) {
        if (i > 0) {
            text_append(arena, &list, i == count - 1 ? " or " : ", ");
        }
        text_append(arena, &list, names[i]);
    }
    if (count > MOST_LISTED) {
        text_append(arena, &list, arena_format(arena, " or %d more", count - MOST_LISTED));
    }
    return text_of(&list);
}

const char *names_suggest(Arena *arena, const char *name, const char *const *names, int count) {
    int nearest = names_nearest(name, names, count);
    if (nearest >= 0) {
        return arena_format(arena, "did you mean '%s'?", names[nearest]);
    }
    return count ? arena_format(arena, "expected %s", names_join(arena, names, count)) : "none is known";
}
