#include "cli/outputs/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/outputs/outputs.h"
#include "cli/outputs/page.h"
#include "cli/outputs/signals.h"
#include "cli/outputs/study.h"
#include "cli/screens/sweep.h"
#include "cli/text/progress.h"
#include "sim/base/names.h"

/* The rows were turned into text on the threads that simulated them; each gets a line. */
static bool write_json(FILE *stream, const SweepAnswer *answer, Error *error) {
    json_t *header = sweep_header_json(answer);
    char *text = text_of_json(header, JSON_INDENT(2));
    json_decref(header);
    if (!text) {
        return error_system(error, "the result could not be written as JSON");
    }
    text[strlen(text) - strlen("\n}")] = '\0';
    fputs(text, stream);
    free(text);
    fputs(",\n  \"results\": [", stream);
    for (int i = 0; i < answer->finished; i++) {
        fputs(i ? ",\n    " : "\n    ", stream);
        fputs(sweep_row(answer, i)->json, stream);
    }
    fputs("\n  ]\n}\n", stream);
    return true;
}

/* From one row of each shape, since all of them as JSON trees would take much memory. */
static StudyColumns sweep_columns(Arena *arena, const SweepAnswer *answer) {
    ARRAY(uint32_t) shapes = {0};
    json_t *samples = json_array();
    for (int i = 0; i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        int at = 0;
        while (at < shapes.count && shapes.items[at] != row->shape) {
            at++;
        }
        if (at == shapes.count) {
            ARRAY_PUSH(arena, &shapes, row->shape);
            json_array_append_new(samples, row_json(row));
        }
    }
    StudyColumns columns = study_columns(arena, samples);
    json_decref(samples);
    return columns;
}

typedef struct {
    const SweepAnswer *answer;
    StudyColumns columns;
    const char **cells;
} CsvCells;

static bool fill_cells(const WorkItem *item, void *context, Error *error) {
    const CsvCells *sheet = context;
    json_t *row = row_json(sweep_row(sheet->answer, item->index));
    if (!row) {
        return error_system(error, "out of memory while writing the table");
    }
    Table own = {0};
    add_study_cells(item->scratch, &own, &sheet->columns, row);
    json_decref(row);
    for (int c = 0; c < own.cells.count; c++) {
        sheet->cells[item->index * own.cells.count + c] =
            arena_copy(item->kept, own.cells.items[c], strlen(own.cells.items[c]) + 1, 1);
    }
    return true;
}

static bool print_csv(Arena *arena, const SweepAnswer *answer, int threads, Error *error) {
    CsvCells sheet = {answer, sweep_columns(arena, answer), NULL};
    Table table = {0};
    for (int c = 0; c < sheet.columns.count; c++) {
        table_column(arena, &table, ALIGN_LEFT, sheet.columns.items[c].name);
    }
    table.cells.count = table.cells.capacity = answer->finished * sheet.columns.count;
    table.cells.items = sheet.cells = ARENA_NEW(arena, const char *, table.cells.count);
    if (!workers_run(arena, &(Workers){.threads = threads}, answer->finished, fill_cells, &sheet, NULL,
                     error)) {
        return false;
    }
    table_print_csv(arena, &table);
    return true;
}

static bool write_json_file(const char *path, const SweepAnswer *answer, Error *error) {
    OutputFile file;
    if (!output_open(&file, path, NULL, signals_pending_outputs(), error)) {
        return false;
    }
    if (!write_json(file.stream, answer, error)) {
        output_abandon(&file);
        return false;
    }
    return output_commit(&file, error);
}

typedef struct {
    const SweepAnswer *answer;
    StudySheet sheet;
} Filling;

static bool fill_sheet(const WorkItem *item, void *context, Error *error) {
    const Filling *filling = context;
    json_t *row = row_json(sweep_row(filling->answer, item->index));
    sheet_fill(item->kept, &filling->sheet, item->index, row);
    bool read = row != NULL;
    json_decref(row);
    return read || error_system(error, "out of memory while writing the table");
}

static bool write_hdf5_file(Arena *arena, const Arguments *arguments, const SweepAnswer *answer,
                            Error *error) {
    Workers workers = {.threads = arguments->threads};
    Filling filling = {answer, sheet_new(arena, sweep_columns(arena, answer), answer->finished)};
    Study study = {0};
    bool timelines = arguments_value(arguments, "--timelines") && !sweep_interrupted(answer);
    if (!workers_run(arena, &workers, answer->finished, fill_sheet, &filling, NULL, error) ||
        (timelines && !sweep_replay(arena, answer, &workers, &study, error))) {
        return false;
    }
    char *summary = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&summary, &size);
    bool made = stream && write_json(stream, answer, error) && !ferror(stream);
    made = stream && fclose(stream) == 0 && made;
    /* A merged file is that of the command whose shards it joins. */
    Arguments named = *arguments;
    named.name = answer->kind == SWEEP_KEYS ? "sweep" : "scale";
    bool written = outputs_write_sheet(arena, &named, &study, &filling.sheet, made ? summary : NULL, error);
    free(summary);
    return written;
}

static bool writes_json(const Arguments *arguments) {
    const char *ending = arguments->output ? strrchr(arguments->output, '.') : NULL;
    return ending && strcasecmp(ending, ".json") == 0;
}

bool check_sweep_outputs(const Arguments *arguments, Error *error) {
    const char *ending = arguments->output ? strrchr(arguments->output, '.') : NULL;
    if (ending && strcasecmp(ending, ".csv") == 0) {
        return error_input(error, "-o writes FILE.h5 or FILE.json; for a table, use --csv > %.200s",
                           arguments->output);
    }
    return !writes_json(arguments) || !arguments_value(arguments, "--timelines") ||
           error_input(error, "--timelines go in an HDF5 file; use -o FILE.h5");
}

bool output_sweep(Arena *arena, const Arguments *arguments, SweepAnswer *answer, Error *error) {
    if (!sweep_conclude(arena, answer, error)) {
        return false;
    }
    /* A file that cannot be written must not cost the user the answer on the screen too. */
    Error unwritten = {0};
    bool writes = outputs_may_write(arena, arguments->output);
    bool written =
        !writes || (writes_json(arguments) ? write_json_file(arguments->output, answer, &unwritten)
                                           : write_hdf5_file(arena, arguments, answer, &unwritten));
    Error unreported = {0};
    bool reported = output_sweep_page(arena, arguments, answer, &unreported);
    bool printed = true;
    progress_end();
    if (arguments->json) {
        printed = write_json(stdout, answer, error);
    } else if (arguments->csv) {
        printed = print_csv(arena, answer, arguments->threads, error);
    } else if (answer->shard.count && writes && written) {
        print_paragraph(arena, STYLE_PLAIN, "", "Shard %d/%d: %d of the %d points are in %s.",
                        answer->shard.number, answer->shard.count, answer->finished,
                        grid_points(&answer->grid), arguments->output);
    } else if (!outputs_fill_stdout(arguments)) {
        print_sweep(arena, answer, arguments->details);
    }
    if (!written || !reported) {
        *error = written ? unreported : unwritten;
    }
    return written && reported && printed;
}

static const char *process_environment(const void *context, const char *name) {
    (void)context;
    return getenv(name);
}

/* Under a launcher every process has the same command line, so each puts its number into the file's name. */
static bool read_shard(Arena *arena, Arguments *arguments, Shard *shard, Error *error) {
    const char *text = arguments_value(arguments, "--shard");
    if (!text) {
        return true;
    }
    if (!shard_read(text, process_environment, NULL, shard, error)) {
        return false;
    }
    if (names_equal(text, "auto") && arguments->output) {
        arguments->output = shard_path(arena, arguments->output, *shard);
    }
    if (!arguments->output && !arguments->json) {
        print_warning(arena, "this shard cannot be merged later; that needs -o FILE or --json");
    }
    return true;
}

bool run_sweep(Arena *arena, const Arguments *arguments, SweepMaker *make, Error *error) {
    Arguments own = *arguments;
    Shard shard = {0};
    const Node *document = NULL;
    Sweep sweep;
    SweepAnswer answer;
    if (!check_sweep_outputs(arguments, error) || !read_shard(arena, &own, &shard, error) ||
        !arguments_document(arena, &own, &document, error) || !make(arena, &own, document, &sweep, error)) {
        return false;
    }
    Workers workers = study_workers(&own);
    if (!sweep_run(arena, &sweep, shard, &workers, &answer, error)) {
        return false;
    }
    if (sweep_interrupted(&answer)) {
        print_warning(arena, "interrupted with %d of %d rows finished; they are kept", answer.finished,
                      shard_points(shard, grid_points(&sweep.grid)));
    }
    return output_sweep(arena, &own, &answer, error);
}
