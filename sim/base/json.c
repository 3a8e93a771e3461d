#include "sim/base/json.h"

#include <math.h>
#include <stdio.h>

#include "sim/base/names.h"

json_t *number_json(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* Counts can pass what an integer holds only in absurd jobs, and then stay as they are. */
json_t *count_json(double value) {
    return fabs(value) < 9e18 ? json_integer((json_int_t)llround(value)) : number_json(value);
}

json_t *sentences_json(const Strings *sentences) {
    json_t *list = json_array();
    for (int i = 0; i < sentences->count; i++) {
        json_array_append_new(list, json_string(sentences->items[i]));
    }
    return list;
}

#define ABOUT_FIELD "%s_about"

static const char *text_or_empty(const json_t *string) {
    return json_is_string(string) ? json_string_value(string) : "";
}

Strings sentences_of_json(Arena *arena, const json_t *list) {
    Strings sentences = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        ARRAY_PUSH(arena, &sentences, arena_format(arena, "%s", text_or_empty(json_array_get(list, i))));
    }
    return sentences;
}

json_t *json_with_notes(json_t *object, const char *name, const Notes *notes) {
    json_t *texts = json_array(), *about = json_array();
    for (int i = 0; i < notes->count; i++) {
        const Note *note = &notes->items[i];
        json_array_append_new(texts, json_string(note->text));
        json_array_append_new(about,
                              json_pack("{ss ss}", "kind", note_kind_names[note->kind], "key", note->key));
    }
    char field[64];
    snprintf(field, sizeof field, ABOUT_FIELD, name);
    json_object_set_new(object, name, texts);
    json_object_set_new(object, field, about);
    return object;
}

Notes notes_of_json(Arena *arena, const json_t *object, const char *name) {
    Strings texts = sentences_of_json(arena, json_object_get(object, name));
    const json_t *abouts = json_object_get(object, arena_format(arena, ABOUT_FIELD, name));
    Notes notes = {0};
    for (int i = 0; i < texts.count; i++) {
        const json_t *about = json_array_get(abouts, (size_t)i);
        int kind =
            names_find(text_or_empty(json_object_get(about, "kind")), note_kind_names, NOTE_KIND_COUNT);
        const char *key = arena_format(arena, "%s", text_or_empty(json_object_get(about, "key")));
        ARRAY_PUSH(arena, &notes, (Note){kind < 0 ? NOTE_REMARK : (NoteKind)kind, key, texts.items[i]});
    }
    return notes;
}
