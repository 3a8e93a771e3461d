#include "cli/outputs/study.h"

#include "cli/outputs/outputs.h"
#include "cli/outputs/signals.h"
#include "cli/text/progress.h"

Workers study_workers(const Arguments *arguments) {
    return (Workers){.threads = arguments->threads,
                     .stop = signals_defer_interruption(),
                     .progress = print_is_decorated(stderr) ? progress_count : NULL};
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
