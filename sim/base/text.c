#include "sim/base/text.h"

#include <string.h>

#include <utf8proc.h>

void text_append(Arena *arena, TextBuilder *builder, const char *text) {
    size_t length = strlen(text);
    ARRAY_RESERVE(arena, builder, (int)length + 1);
    memcpy(builder->items + builder->count, text, length + 1);
    builder->count += (int)length;
}

const char *text_of(const TextBuilder *builder) {
    return builder->items ? builder->items : "";
}

const char *text_dotted(Arena *arena, const char *first, const char *second) {
    char *text = ARENA_NEW(arena, char, strlen(first) + strlen(second) + sizeof ".");
    char *dot = stpcpy(text, first);
    *dot = '.';
    stpcpy(dot + 1, second);
    return text;
}

const char *text_joined(Arena *arena, Strings parts) {
    TextBuilder text = {0};
    for (int i = 0; i < parts.count; i++) {
        text_append(arena, &text, i ? ", " : "");
        text_append(arena, &text, parts.items[i]);
    }
    return text_of(&text);
}

const char *text_counted(Arena *arena, double count, const char *noun) {
    return arena_format(arena, "%.0f %s%s", count, noun, count == 1 ? "" : "s");
}

int text_character_bytes(const char *text) {
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    return code > 0 ? (int)bytes : 0;
}

bool text_is_control(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] < 0x20 || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0);
}

void text_make_printable(char *text) {
    while (*text) {
        int bytes = text_character_bytes(text);
        if (bytes == 0 || (text_is_control(text) && *text != '\n')) {
            *text = '?';
            bytes = 1;
        }
        text += bytes;
    }
}
