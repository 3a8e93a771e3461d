#include "cli/screens/study.h"

#include <string.h>

#include "cli/text/print.h"
#include "sim/base/text.h"

/* What varies among the rows of a comparison that has workloads. */
enum {
    BY_OFFER,
    BY_WORKLOAD,
    WAYS
};

static bool is_workload_row(const StudyPoint *point) {
    return point->varied.count == WAYS && strcmp(point->varied.items[BY_WORKLOAD].key, "workload") == 0;
}

/* By one of the things that vary, such as the workload; past the last of those, by its whole label. */
static const char *row_name(const StudyPoint *point, int way) {
    const char *varied = way < point->varied.count ? point->varied.items[way].value->text : NULL;
    return varied ? varied : point->label;
}

const char *point_phrase(Arena *arena, const StudyPoint *point) {
    return is_workload_row(point)
               ? arena_format(arena, "%s on %s", row_name(point, BY_WORKLOAD), row_name(point, BY_OFFER))
               : point->label;
}

void print_unanswered(Arena *arena, const Study *study) {
    Strings lines = {0};
    for (int i = 0; i < study->count; i++) {
        const StudyPoint *point = &study->items[i];
        if (point->state == POINT_IMPOSSIBLE) {
            strings_add(arena, &lines, "%s: %s", point_phrase(arena, point), point->reason);
        }
    }
    int unfinished = study_count(study, POINT_UNFINISHED);
    if (unfinished > 0) {
        strings_add(arena, &lines, "%d of %d rows were not reached before the interruption.", unfinished,
                    study->count);
    }
    print_list(arena, "No answer", &lines);
}

/* "images on A, C; text on B" */
static const char *offers_by_workload(Arena *arena, const Study *study, const Notes *own, Note note) {
    Strings workloads = {0};
    TextBuilder text = {0};
    for (int first = 0; first < study->count; first++) {
        const char *workload = row_name(&study->items[first], BY_WORKLOAD);
        if (!notes_hold(&own[first], note) || strings_hold(&workloads, workload)) {
            continue;
        }
        Strings offers = {0};
        for (int i = first; i < study->count; i++) {
            if (notes_hold(&own[i], note) && strcmp(row_name(&study->items[i], BY_WORKLOAD), workload) == 0) {
                ARRAY_PUSH(arena, &offers, row_name(&study->items[i], BY_OFFER));
            }
        }
        text_append(arena, &text,
                    arena_format(arena, "%s%s on %s", workloads.count ? "; " : "", workload,
                                 text_joined(arena, offers)));
        ARRAY_PUSH(arena, &workloads, workload);
    }
    return text_of(&text);
}

/* The rows that make the assumption, in the first way of naming them that takes in no other row. */
static Strings rows_assuming(Arena *arena, const Study *study, const Notes *own, Note note) {
    for (int way = 0;; way++) {
        Strings names = {0};
        if (way == WAYS && is_workload_row(&study->items[0])) {
            ARRAY_PUSH(arena, &names, offers_by_workload(arena, study, own, note));
            return names;
        }
        for (int i = 0; i < study->count; i++) {
            if (notes_hold(&own[i], note) && !strings_hold(&names, row_name(&study->items[i], way))) {
                ARRAY_PUSH(arena, &names, row_name(&study->items[i], way));
            }
        }
        bool exact = true;
        for (int i = 0; i < study->count; i++) {
            exact &= !study->items[i].result || notes_hold(&own[i], note) ||
                     !strings_hold(&names, row_name(&study->items[i], way));
        }
        if (exact || way >= study->items[0].varied.count) {
            return names;
        }
    }
}

/* One that does not hold for every row, and does not itself say whose it is, gets the names of its rows. */
static void add_assumption(Arena *arena, const Study *study, const Notes *own, Note note, Notes *of_all,
                           Notes *of_some) {
    bool shared = true;
    for (int i = 0; i < study->count; i++) {
        shared &= !study->items[i].result || notes_hold(&own[i], note);
    }
    Strings rows = shared ? (Strings){0} : rows_assuming(arena, study, own, note);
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
