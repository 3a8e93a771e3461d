#include "cli/screens/study.h"

#include "cli/text/print.h"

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

static bool assumed_by_all(const Study *study, Note note) {
    for (int i = 0; i < study->count; i++) {
        const Result *result = study->items[i].result;
        if (result && !notes_hold(&result->scenario.assumptions, note)) {
            return false;
        }
    }
    return true;
}

Caveats study_caveats(Arena *arena, const Study *study, const Notes *more) {
    Notes assumptions = {0}, notes = {0};
    const Notes *first = NULL;
    for (int i = 0; i < study->count; i++) {
        if (study->items[i].state == POINT_DONE) {
            notes_add(arena, &assumptions, NOTE_ASSUMED, "software", "%s",
                      software_sentence(arena, study->items[i].result));
            first = first ? first : &study->items[i].result->scenario.assumptions;
        }
    }
    for (int i = 0; first && i < first->count; i++) {
        if (assumed_by_all(study, first->items[i])) {
            notes_copy(arena, &assumptions, first->items[i]);
        }
    }
    for (int i = 0; i < study->count; i++) {
        if (study->items[i].state == POINT_DONE) {
            notes_extend(arena, &assumptions, &study->items[i].result->scenario.assumptions);
            notes_extend(arena, &notes, &study->items[i].result->scenario.notes);
        }
    }
    notes_extend(arena, &assumptions, more);
    return (Caveats){assumptions, notes};
}
