#include "cli/screens/study.h"

#include <string.h>

#include "cli/text/print.h"
#include "sim/base/text.h"

void print_unanswered(Arena *arena, const Study *study) {
    Strings lines = {0};
    for (int i = 0; i < study->count; i++) {
        const StudyPoint *point = &study->items[i];
        if (point->state == POINT_IMPOSSIBLE) {
            strings_add(arena, &lines, "%s: %s", point->label, point->reason);
        }
    }
    int unfinished = study_count(study, POINT_UNFINISHED);
    if (unfinished > 0) {
        strings_add(arena, &lines, "%d of %d rows were not reached before the interruption.", unfinished,
                    study->count);
    }
    print_list(arena, "No answer", &lines);
}

/* One that does not hold for every row, and does not itself say whose it is, gets the names of its rows. */
static void add_assumption(Arena *arena, const Study *study, const Notes *own, Note note, Notes *of_all,
                           Notes *of_some) {
    Strings rows = {0};
    bool shared = true;
    for (int i = 0; i < study->count; i++) {
        bool holds = notes_hold(&own[i], note);
        shared &= holds || !study->items[i].result;
        if (holds && !strings_hold(&rows, study->items[i].label)) {
            ARRAY_PUSH(arena, &rows, study->items[i].label);
        }
    }
    if (shared || (rows.count == 1 && strstr(note.text, rows.items[0]))) {
        notes_copy(arena, shared ? of_all : of_some, note);
    } else {
        notes_add(arena, of_some, note.kind, note.key, "%s: %s", text_joined(arena, rows), note.text);
    }
}

Caveats study_caveats(Arena *arena, const Study *study, const Notes *more) {
    Notes assumptions = {0}, notes = {0};
    Notes *own = ARENA_NEW(arena, Notes, study->count);
    for (int i = 0; i < study->count; i++) {
        const Result *result = study->items[i].result;
        if (result) {
            notes_add(arena, &own[i], NOTE_ASSUMED, "software", "%s", software_sentence(arena, result));
            notes_extend(arena, &own[i], &result->scenario.assumptions);
            notes_extend(arena, &notes, &result->scenario.notes);
        }
    }
    Notes of_some = {0};
    for (int i = 0; i < study->count; i++) {
        for (const Note *note = own[i].items; note < own[i].items + own[i].count; note++) {
            add_assumption(arena, study, own, *note, &assumptions, &of_some);
        }
    }
    notes_extend(arena, &assumptions, &of_some);

    notes_extend(arena, &assumptions, more);
    return (Caveats){assumptions, notes};
}
