#include "analysis/output/timeline/selection.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool skip(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool read_number(const char **text, int *number) {
    *text += strspn(*text, " ");
    if (!isdigit((unsigned char)**text)) {
        return false;
    }
    char *end = NULL;
    long long value = strtoll(*text, &end, 10);
    *text = end;
    *number = value <= INT_MAX ? (int)value : 0;
    return value <= INT_MAX;
}

static bool read_stretch(const char **text, Stretch *stretch) {
    *stretch = (Stretch){.stride = 1};
    if (!read_number(text, &stretch->first)) {
        return false;
    }
    stretch->last = stretch->first;
    if (!skip(text, "..") && !skip(text, "-")) {
        return true;
    }
    if (!read_number(text, &stretch->last) || stretch->last < stretch->first ||
        (skip(text, ":+") && (!read_number(text, &stretch->stride) || stretch->stride == 0))) {
        return false;
    }
    stretch->last -= (stretch->last - stretch->first) % stretch->stride;
    return true;
}

bool selection_parse(Arena *arena, const char *flag, const char *text, Selection *selection, Error *error) {
    *selection = (Selection){.flag = flag, .all = strcmp(text, "all") == 0};
    if (selection->all) {
        return true;
    }
    const char *rest = text;
    for (Stretch stretch; read_stretch(&rest, &stretch);) {
        ARRAY_PUSH(arena, &selection->stretches, stretch);
        if (!skip(&rest, ",")) {
            if (*rest) {
                break;
            }
            return true;
        }
    }
    return error_input(error,
                       "%s %.200s: expected 'all', or numbers from 0 and rising ranges, such as 0,8..15 or "
                       "0..1023:+256",
                       flag, text);
}

bool selection_has(const Selection *selection, int number) {
    for (int i = 0; i < selection->stretches.count; i++) {
        Stretch stretch = selection->stretches.items[i];
        if (number >= stretch.first && number <= stretch.last &&
            (number - stretch.first) % stretch.stride == 0) {
            return true;
        }
    }
    return selection->all;
}

int selection_highest(const Selection *selection) {
    int highest = -1;
    for (int i = 0; i < selection->stretches.count; i++) {
        int last = selection->stretches.items[i].last;
        highest = last > highest ? last : highest;
    }
    return highest;
}
