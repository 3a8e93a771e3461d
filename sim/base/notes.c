#include "sim/base/notes.h"

#include <string.h>

const char *const note_kind_names[] = {"remark",       "assumed",   "no-effect",
                                       "approximated", "unchecked", "warning"};

bool notes_hold(const Notes *notes, Note note) {
    for (int i = 0; i < notes->count; i++) {
        if (strcmp(notes->items[i].text, note.text) == 0) {
            return true;
        }
    }
    return false;
}

void notes_add(Arena *arena, Notes *notes, NoteKind kind, const char *key, const char *format, ...) {
    if (!notes) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    Note note = {kind, arena_format(arena, "%s", key), arena_format_list(arena, format, arguments)};
    va_end(arguments);
    if (!notes_hold(notes, note)) {
        ARRAY_PUSH(arena, notes, note);
    }
}

void notes_copy(Arena *arena, Notes *notes, Note note) {
    notes_add(arena, notes, note.kind, note.key, "%s", note.text);
}

void notes_extend(Arena *arena, Notes *notes, const Notes *more) {
    for (int i = 0; more && i < more->count; i++) {
        notes_copy(arena, notes, more->items[i]);
    }
}

Notes notes_without(Arena *arena, const Notes *notes, NoteKind kind, const char *key) {
    Notes kept = {0};
    for (int i = 0; i < notes->count; i++) {
        if (notes->items[i].kind != kind || strcmp(notes->items[i].key, key) != 0) {
            ARRAY_PUSH(arena, &kept, notes->items[i]);
        }
    }
    return kept;
}

Strings notes_texts(Arena *arena, const Notes *notes) {
    Strings texts = {0};
    for (int i = 0; i < notes->count; i++) {
        ARRAY_PUSH(arena, &texts, notes->items[i].text);
    }
    return texts;
}
