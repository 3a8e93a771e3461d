/* What an answer rests on, and what else its reader should know. Code goes by a note's kind and key; its text
 * is only for people. */
#ifndef SIM_BASE_NOTES_H
#define SIM_BASE_NOTES_H

#include "sim/base/arena.h"

typedef enum {
    NOTE_REMARK,       /* how the answer was reached, or how to read it */
    NOTE_ASSUMED,      /* a default stands in for something that was not said */
    NOTE_NO_EFFECT,    /* a key was given, and changes nothing here */
    NOTE_APPROXIMATED, /* it is simulated otherwise than it was asked for */
    NOTE_UNCHECKED,    /* no measurement stands behind it */
    NOTE_WARNING,      /* the real job may fail, or the input may be a slip */
    NOTE_KIND_COUNT,
} NoteKind;

extern const char *const note_kind_names[NOTE_KIND_COUNT];

typedef struct {
    NoteKind kind;
    const char *key; /* dotted, as for --set; "" when it concerns no one key */
    const char *text;
} Note;

typedef ARRAY(Note) Notes;

/* Each adds what is not there already. `notes` is NULL where nobody will read them. */
void notes_add(Arena *arena, Notes *notes, NoteKind kind, const char *key, const char *format, ...)
    PRINTF_LIKE(5);
void notes_copy(Arena *arena, Notes *notes, Note note);
void notes_extend(Arena *arena, Notes *notes, const Notes *more);

bool notes_hold(const Notes *notes, Note note);
/* A new list, so that one which is shared stays as it is. */
Notes notes_without(Arena *arena, const Notes *notes, NoteKind kind, const char *key);
Strings notes_texts(Arena *arena, const Notes *notes);

#endif
