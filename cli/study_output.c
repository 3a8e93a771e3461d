#include "cli/study_output.h"

#include <string.h>

#include "cli/outputs.h"
#include "cli/result_screen.h"
#include "cli/signals.h"

#define BAR_COLUMNS 40

static void draw_progress(void *context, int finished, int total) {
    (void)context;
    fputs("\r\033[K", stderr);
    if (finished < total) {
        for (long column = 0; column < BAR_COLUMNS; column++) {
            fputs(column * total < (long)finished * BAR_COLUMNS ? "█" : "░", stderr);
        }
        fprintf(stderr, " %d of %d", finished, total);
    }
    fflush(stderr);
}

Workers study_workers(const Arguments *arguments) {
    return (Workers){.threads = arguments->threads,
                     .stop = signals_defer_interruption(),
                     .progress = print_is_decorated(stderr) ? draw_progress : NULL};
}

bool run_study(Arena *arena, const Arguments *arguments, Study *study, Error *error) {
    Workers workers = study_workers(arguments);
    if (!study_run(arena, study, &workers, error)) {
        return false;
    }
    int unfinished = study_count(study, POINT_UNFINISHED);
    if (unfinished > 0) {
        print_warning(arena, "interrupted with %d of %d rows finished", study->count - unfinished,
                      study->count);
    }
    return true;
}

void add_study_cells(Arena *arena, Table *table, const StudyColumns *columns, const json_t *row) {
    for (int c = 0; c < columns->count; c++) {
        const StudyColumn *column = &columns->items[c];
        if (column->type == COLUMN_NUMBER) {
            table_number(arena, table, column_number(column, row));
        } else {
            table_cell(arena, table, column_text(arena, column, row));
        }
    }
}

static void print_csv(Arena *arena, const json_t *rows) {
    StudyColumns columns = study_columns(arena, rows);
    Table table = {0};
    for (int c = 0; c < columns.count; c++) {
        table_column(arena, &table, ALIGN_LEFT, columns.items[c].name);
    }
    for (size_t r = 0; r < json_array_size(rows); r++) {
        add_study_cells(arena, &table, &columns, json_array_get(rows, r));
    }
    table_print_csv(arena, &table);
}

bool print_study_document(Arena *arena, const Arguments *arguments, json_t *document, Error *error) {
    if (!arguments->csv || !document) {
        return print_json(document, error);
    }
    print_csv(arena, json_object_get(document, "results"));
    json_decref(document);
    return true;
}

bool study_needs_document(const Arguments *arguments) {
    return arguments->json || arguments->csv || arguments->output;
}

bool output_study(Arena *arena, const Arguments *arguments, const Study *study, json_t *document,
                  Error *error) {
    bool written = outputs_write_study(arena, arguments, study, document, error);
    if (written && (arguments->json || arguments->csv)) {
        return print_study_document(arena, arguments, document, error);
    }
    json_decref(document);
    return written;
}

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

Premises study_premises(Arena *arena, const Study *study, const Notes *more) {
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
    return (Premises){assumptions, notes};
}

void print_study_assumptions(Arena *arena, const Study *study, const Notes *more) {
    print_premises(arena, study_premises(arena, study, more));
}
