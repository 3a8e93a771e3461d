#include "scenarios/import/frameworks/argument_table.h"

#include <ctype.h>
#include <string.h>

#define LIMIT_ARGUMENTS 2000

/* Python's None, or a list of one such as ['p2p'], as a flag would give them. */
static const char *plain_value(Arena *arena, const char *value) {
    int length = (int)strlen(value);
    while (length && value[length - 1] == ' ') {
        length--;
    }
    if (length > 2 && value[0] == '[' && !strchr(value, ',')) {
        int brackets = value[1] == '\'' && length > 4 ? 2 : 1;
        return arena_format(arena, "%.*s", length - 2 * brackets, value + brackets);
    }
    value = arena_format(arena, "%.*s", length, value);
    return !value[0] || strcmp(value, "None") == 0 || strcmp(value, "[]") == 0 ? NULL : value;
}

static bool read_argument(Arena *arena, const char *line, Setting *setting) {
    static const char padded[] = "dummy tokens (new size: ";
    const char *dots = strstr(line, " .."), *size = strstr(line, padded);
    if (size) {
        size += strlen(padded);
        setting->name = "padded_vocab_size";
        setting->value = arena_format(arena, "%.*s", (int)strcspn(size, ")"), size);
        return true;
    }
    const char *name = dots, *value = dots ? dots + 1 + strspn(dots + 1, ".") : NULL;
    while (name && name > line && (isalnum((unsigned char)name[-1]) || name[-1] == '_')) {
        name--;
    }
    if (name == dots || *value != ' ') {
        return false;
    }
    setting->name = arena_format(arena, "%.*s", (int)(dots - name), name);
    setting->value = plain_value(arena, value + strspn(value, " "));
    return true;
}

Settings argument_table_read(Arena *arena, const char *file, const char *text) {
    Settings settings = {0};
    bool has_ended = false; /* DeepSpeed prints a table of its own later */
    for (int number = 1, read = 0; *text && read < LIMIT_ARGUMENTS; number++) {
        size_t length = strcspn(text, "\n");
        const char *line = arena_format(arena, "%.*s", (int)length, text);
        Setting setting = {.file = file, .line = number};
        has_ended = has_ended || strstr(line, "end of arguments");
        if (read_argument(arena, line, &setting) && (!has_ended || !strstr(line, " .."))) {
            settings_add(arena, &settings, setting);
            read++;
        }
        text += length + (text[length] != '\0');
    }
    return settings;
}
