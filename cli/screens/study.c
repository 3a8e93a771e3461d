#include "cli/screens/study.h"

#include <string.h>

#include "cli/screens/result.h"
#include "cli/text/print.h"

void print_unanswered(Arena *arena, const Study *study) {
    Notes lines = {0};
    for (int i = 0; i < study->count; i++) {
        const StudyPoint *point = &study->items[i];
        if (point->state == POINT_IMPOSSIBLE) {
            notes_add(arena, &lines, "%s: %s", point->label, point->reason);
        }
    }
    int unfinished = study_count(study, POINT_UNFINISHED);
    if (unfinished > 0) {
        notes_add(arena, &lines, "%d of %d rows were not reached before the interruption.", unfinished,
                  study->count);
    }
    print_notes(arena, "No answer", &lines);
}

static void add_all(Arena *arena, Notes *notes, const Notes *more) {
    for (int i = 0; more && i < more->count; i++) {
        notes_add(arena, notes, "%s", more->items[i]);
    }
}

static bool assumed_by_all(const Study *study, const char *sentence) {
    for (int i = 0; i < study->count; i++) {
        const Result *result = study->items[i].result;
        bool found = !result;
        for (int j = 0; !found && j < result->scenario.assumptions.count; j++) {
            found = strcmp(result->scenario.assumptions.items[j], sentence) == 0;
        }
        if (!found) {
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
            notes_add(arena, &assumptions, "%s", software_sentence(arena, study->items[i].result));
            first = first ? first : &study->items[i].result->scenario.assumptions;
        }
    }
    for (int i = 0; first && i < first->count; i++) {
        if (assumed_by_all(study, first->items[i])) {
            notes_add(arena, &assumptions, "%s", first->items[i]);
        }
    }
    for (int i = 0; i < study->count; i++) {
        if (study->items[i].state == POINT_DONE) {
            add_all(arena, &assumptions, &study->items[i].result->scenario.assumptions);
            add_all(arena, &notes, &study->items[i].result->scenario.notes);
        }
    }
    add_all(arena, &assumptions, more);
    return (Caveats){assumptions, notes};
}

void print_study_assumptions(Arena *arena, const Study *study, const Notes *more) {
    print_caveats(arena, study_caveats(arena, study, more));
}
