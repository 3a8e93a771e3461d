#include "cli/outputs/outputs.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "analysis/output/files/result_file.h"
#include "analysis/output/page/page.h"
#include "analysis/output/timeline/trace.h"
#include "analysis/report/kind_report.h"
#include "analysis/report/result_json.h"
#include "cli/outputs/signals.h"
#include "cli/screens/projection.h"
#include "cli/screens/result.h"
#include "cli/text/print.h"
#include "cli/text/progress.h"

static void warn_of_cuts(Arena *arena, const Timeline *trace) {
    if (trace->cut_ranks) {
        print_warning(arena, "the trace holds %d of the simulated ranks; choose others with %s",
                      trace->rank_count, TIMELINE_RANKS_FLAG);
    }
    if (trace->cut_steps) {
        print_warning(arena, "the trace holds %d of the recorded steps; choose others with %s",
                      trace->step_count, TIMELINE_STEPS_FLAG);
    }
}

static const struct {
    const char *endings[2], *name, *flag;
    int accepted_by;
} formats[] = {
    [OUTPUT_HDF5] = {{".h5", ".hdf5"}, "HDF5", "-o", ACCEPTS_OUTPUT},
    [OUTPUT_JSON] = {{".json"}, "JSON", "--json >", ACCEPTS_JSON},
    [OUTPUT_CSV] = {{".csv"}, "CSV", "--csv >", ACCEPTS_CSV},
    [OUTPUT_PAGE] = {{".html", ".htm"}, "a web page", "--report", ACCEPTS_REPORT},
};

/* `otherwise` for an ending that promises none of them. */
static OutputFormat format_promised(const char *path, OutputFormat otherwise) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (int format = 0; ending && format < COUNT_OF(formats); format++) {
        for (int i = 0; i < COUNT_OF(formats[format].endings) && formats[format].endings[i]; i++) {
            if (strcasecmp(ending, formats[format].endings[i]) == 0) {
                return (OutputFormat)format;
            }
        }
    }
    return otherwise;
}

void outputs_warn_of_ending(Arena *arena, const Arguments *arguments, const char *path,
                            OutputFormat written) {
    OutputFormat promised = format_promised(path, written);
    if (promised == written) {
        return;
    }
    const char *cure =
        arguments->command->accepts & formats[promised].accepted_by
            ? arena_format(arena, "for %s, use %s %s", formats[promised].name, formats[promised].flag, path)
            : arena_format(arena, "this command does not write %s", formats[promised].name);
    print_warning(arena, "%s will hold %s, despite its name; %s", path, formats[written].name, cure);
}

/* NULL in `output` when `path` is. On failure the program removes every file that is still open. */
static bool open_output(Arena *arena, const char *path, OutputFile **output, Error *error) {
    *output = path ? ARENA_NEW(arena, OutputFile, 1) : NULL;
    return !path || output_open(*output, path, NULL, signals_pending_outputs(), error);
}

static bool write_page(Arena *arena, const Result *result, const Slices *slices, OutputFile *html,
                       Error *error) {
    Page page = {.command = "run",
                 .answer = result_json(arena, result),
                 .caveats = result_caveats(arena, result),
                 .focus = -1};
    /* The screen has no time or cost for a job that does not fit, but the page does. */
    projection_assumptions(arena, result, &page.caveats.assumptions);
    json_object_set_new(page.answer, "panels", result_panels_json(arena, result));
    page_add_timeline(&page, NULL, slices);
    bool written = page_write(arena, &page, html, error);
    json_decref(page.answer);
    return written;
}

/* A Recorder that shows the run's progress. Its context is the one that writes the timelines, or NULL. */
static bool open_run(void *context, const Simulation *simulation, Observer *observer, Error *error) {
    const Recorder *writer = context;
    bool opened = !writer || writer->open(writer->context, simulation, observer, error);
    observer->thousandths = progress_thousandths();
    return opened;
}

static bool close_run(void *context, const Simulation *simulation, Error *error) {
    const Recorder *writer = context;
    atomic_store(progress_thousandths(), 0);
    return !writer || writer->close(writer->context, simulation, error);
}

bool outputs_answer(Arena *arena, const Arguments *arguments, const Scenario *scenario, AdviceRequest advice,
                    Timelines timelines, Result *result, Error *error) {
    TimelineFilter filter;
    OutputFile *hdf5 = NULL, *json = NULL, *html = NULL;
    if (!outputs_filter(arena, arguments, &filter, error) ||
        !open_output(arena, arguments->output, &hdf5, error) ||
        !open_output(arena, arguments->trace, &json, error) ||
        !open_output(arena, arguments->report, &html, error)) {
        return false;
    }
    outputs_warn_of_ending(arena, arguments, arguments->output, OUTPUT_HDF5);
    outputs_warn_of_ending(arena, arguments, arguments->trace, OUTPUT_JSON);
    outputs_warn_of_ending(arena, arguments, arguments->report, OUTPUT_PAGE);
    ResultFile *file = hdf5 ? result_file_create(arena, hdf5, arguments->name) : NULL;
    if (file) {
        timelines_add(arena, &timelines, filter, result_file_sink(file));
    }
    const Slices *slices = html ? slices_watch(arena, &timelines, filter, PAGE_SLICES) : NULL;
    const Timeline *trace = NULL;
    if (json) {
        filter.most_ranks = TRACE_MOST_RANKS;
        filter.most_steps = TRACE_MOST_STEPS;
        filter.most_rows = TRACE_MOST_ROWS;
        const char *title = scenario->name ? scenario->name
                                           : arena_format(arena, "%s on %s", scenario->job.model.name,
                                                          scenario->cluster_name);
        trace = timelines_add(arena, &timelines, filter, trace_sink(arena, json, title));
    }
    Recorder writer = timelines_recorder(&timelines);
    Recorder recorder = {timelines.count ? &writer : NULL, open_run, close_run};
    AnswerOptions options = {
        .threads = arguments->threads, .tries_tight = advice.level != ADVICE_NONE, .recorder = &recorder};
    if (!answer_scenario(arena, scenario, options, result, error) ||
        !result_explore(arena, result, arguments->threads, error)) {
        return false;
    }
    result_add_advice(arena, advice, arguments->threads, scenario, result);
    if (file) {
        result_file_add_result(file, result);
    }
    if (trace) {
        warn_of_cuts(arena, trace);
    }
    return (!file || result_file_close(file, error)) &&
           (!html || write_page(arena, result, slices, html, error)) &&
           (!json || output_commit(json, error)) && (!html || output_commit(html, error)) &&
           (!hdf5 || output_commit(hdf5, error));
}

/* Rows differ in size, so a rank or step need only be in one of them. */
static bool add_timelines(Arena *arena, const Arguments *arguments, const Study *study, ResultFile *file,
                          Error *error) {
    TimelineFilter filter;
    if (!outputs_filter(arena, arguments, &filter, error)) {
        return false;
    }
    for (int row = 0; row < study->count; row++) {
        const Result *result = study->items[row].result;
        if (study->items[row].state != POINT_DONE) {
            continue;
        }
        filter.skips_absent = !study_is_largest(study, result);
        if (!result_file_add_timeline(file, row, result, filter, error)) {
            return false;
        }
    }
    return true;
}

/* An interrupted study keeps its finished rows, but not in place of a file that may hold them all. */
bool outputs_may_write(Arena *arena, const char *path) {
    bool spared = path && signals_stop_deferring() && access(path, F_OK) == 0;
    if (spared) {
        print_warning(arena, "%s is unchanged, because the run was interrupted", path);
    }
    return path && !spared;
}

bool outputs_write_sheet(Arena *arena, const Arguments *arguments, const Study *study,
                         const StudySheet *sheet, const char *summary, Error *error) {
    OutputFile *output = NULL;
    if (!open_output(arena, arguments->output, &output, error)) {
        return false;
    }
    outputs_warn_of_ending(arena, arguments, arguments->output, OUTPUT_HDF5);
    ResultFile *file = result_file_create(arena, output, arguments->name);
    result_file_add_sheet(file, sheet, summary);
    bool timelines = study && !signals_stop_deferring() && arguments_value(arguments, "--timelines");
    return (!timelines || add_timelines(arena, arguments, study, file, error)) &&
           result_file_close(file, error) && output_commit(output, error);
}

bool outputs_write_study(Arena *arena, const Arguments *arguments, const Study *study, const json_t *document,
                         Error *error) {
    if (!outputs_may_write(arena, arguments->output)) {
        return true;
    }
    const json_t *rows = json_object_get(document, "results");
    StudySheet sheet = sheet_new(arena, study_columns(arena, rows), (int)json_array_size(rows));
    for (int row = 0; row < sheet.rows; row++) {
        sheet_fill(arena, &sheet, row, json_array_get(rows, (size_t)row));
    }
    char *summary = document ? json_dumps(document, JSON_COMPACT) : NULL;
    bool written = outputs_write_sheet(arena, arguments, study, &sheet, summary, error);
    free(summary);
    return written;
}
