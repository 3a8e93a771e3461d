#include "analysis/run/collective.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "analysis/report/result_json.h"
#include "cli/arguments/command.h"
#include "cli/text/table.h"
#include "scenarios/reader/scenario.h"
#include "sim/base/names.h"

#define LIMIT_BYTES (1024 * 1024 * GIB)
#define TABLE_FIRST_BYTES KIB
#define TABLE_LAST_BYTES (16 * GIB)
#define TABLE_FACTOR 4

typedef struct {
    Scenario *scenario;
    TransferOp op;
    bool one_size;
    CollectiveTimes times;
} Answer;

static bool read_op(Arena *arena, const char *text, TransferOp *op, Error *error) {
    int index = text ? names_find(text, transfer_op_names, COLLECTIVE_OP_COUNT) : TRANSFER_ALL_REDUCE;
    if (index < 0) {
        return tree_unknown(error, NULL, "--op", "unknown operation '%.60s'; %s", text,
                            names_suggest(arena, text, transfer_op_names, COLLECTIVE_OP_COUNT));
    }
    *op = (TransferOp)index;
    return true;
}

/* Takes 1048576, a size with its unit, or nccl-tests' own K, M and G, which are powers of 1,024. */
static bool read_bytes(Arena *arena, const char *text, double *bytes, Error *error) {
    int last = toupper((unsigned char)text[strlen(text) - 1]);
    const char *with_unit = text;
    if (isdigit(last)) {
        with_unit = arena_format(arena, "%s B", text);
    } else if (strchr("KMG", last)) {
        with_unit = arena_format(arena, "%.*s%ciB", (int)strlen(text) - 1, text, last);
    }
    Error ignored;
    if (!units_parse(with_unit, UNIT_BYTES, bytes, &ignored) || *bytes < 1 || *bytes > LIMIT_BYTES) {
        return tree_error(error, NULL, "--bytes",
                          "expected a size from 1 byte to 1 PiB, such as 1048576, 128M or 1GiB, not '%.60s'",
                          text);
    }
    *bytes = round(*bytes);
    return true;
}

static void note_unused_settings(Arena *arena, const Answer *answer) {
    const Job *job = &answer->scenario->job;
    Notes *notes = &answer->scenario->notes;
    if (job->model.name) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "model",
                  "The model and how it is trained have no effect on a collective alone.");
    }
    if (job->simulation.jitter > 0) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "simulation.jitter",
                  "simulation.jitter has no effect, as it varies only kernels.");
    }
    if (answer->times.items[0].bytes > job->cluster.gpu.memory_bytes) {
        notes_add(arena, notes, NOTE_WARNING, "", "A buffer of this size would not fit in the %s of one GPU.",
                  units_format_memory(arena, job->cluster.gpu.memory_bytes));
    }
}

static json_t *time_json(const CollectiveTime *time) {
    return json_pack("{sI sf sf sf sf ss ss ss sf}", "size_bytes", (json_int_t)time->bytes, "time_s",
                     time->time_s, "latency_s", time->latency_s, "algorithm_bandwidth_bytes_per_s",
                     time->algorithm_bytes_per_s, "bus_bandwidth_bytes_per_s", time->bus_bytes_per_s,
                     "algorithm", time->algorithm, "protocol", time->protocol, "busiest_link",
                     time->busiest_link, "busiest_link_share", time->busiest_link_share);
}

static json_t *answer_json(Arena *arena, const Answer *answer) {
    const Scenario *scenario = answer->scenario;
    json_t *document = json_pack("{ss si}", "op", transfer_op_names[answer->op], "gpus",
                                 cluster_gpus(&scenario->job.cluster));
    if (answer->one_size) {
        json_object_update_new(document, time_json(&answer->times.items[0]));
    } else {
        json_t *results = json_array();
        for (int i = 0; i < answer->times.count; i++) {
            json_array_append_new(results, time_json(&answer->times.items[i]));
        }
        json_object_set_new(document, "results", results);
    }
    json_with_notes(document, "assumptions", &scenario->assumptions);
    json_with_notes(document, "notes", &scenario->notes);
    json_object_set_new(document, "scenario", tree_to_json(scenario_write(arena, scenario)));
    return document;
}

static void print_csv(Arena *arena, const Answer *answer) {
    static const char *const headings[] = {"op",
                                           "gpus",
                                           "size_bytes",
                                           "time_s",
                                           "latency_s",
                                           "algorithm_bandwidth_bytes_per_s",
                                           "bus_bandwidth_bytes_per_s",
                                           "algorithm",
                                           "protocol",
                                           "busiest_link",
                                           "busiest_link_share"};
    Table table = {0};
    for (int i = 0; i < COUNT_OF(headings); i++) {
        table_column(arena, &table, ALIGN_LEFT, headings[i]);
    }
    for (int i = 0; i < answer->times.count; i++) {
        const CollectiveTime *time = &answer->times.items[i];
        table_cell(arena, &table, transfer_op_names[answer->op]);
        table_number(arena, &table, cluster_gpus(&answer->scenario->job.cluster));
        table_format(arena, &table, "%.0f", time->bytes);
        table_number(arena, &table, time->time_s);
        table_number(arena, &table, time->latency_s);
        table_number(arena, &table, time->algorithm_bytes_per_s);
        table_number(arena, &table, time->bus_bytes_per_s);
        table_cell(arena, &table, time->algorithm);
        table_cell(arena, &table, time->protocol);
        table_cell(arena, &table, time->busiest_link);
        table_number(arena, &table, time->busiest_link_share);
    }
    table_print_csv(arena, &table);
    for (int i = 0; i < answer->scenario->notes.count; i++) {
        print_warning(arena, "%s", answer->scenario->notes.items[i].text);
    }
}

static void print_screen(Arena *arena, const Answer *answer) {
    const Scenario *scenario = answer->scenario;
    const CollectiveTime *last = &answer->times.items[answer->times.count - 1];
    print_paragraph(arena, STYLE_BOLD, "", "%s of %s on %s takes %s, at a bus bandwidth of %s.",
                    transfer_op_names[answer->op], units_format_memory(arena, last->bytes),
                    scenario->cluster_name, units_format(arena, last->time_s, UNIT_SECONDS),
                    units_format(arena, last->bus_bytes_per_s, UNIT_BYTES_PER_S));
    putchar('\n');
    static const char *const numbers[] = {"size", "time (us)", "algbw (GB/s)", "busbw (GB/s)"};
    Table table = {.indent = 2};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        table_column(arena, &table, ALIGN_RIGHT, numbers[i]);
    }
    table_column(arena, &table, ALIGN_LEFT, "algorithm");
    table_column(arena, &table, ALIGN_LEFT, "busiest link");
    for (int i = 0; i < answer->times.count; i++) {
        const CollectiveTime *time = &answer->times.items[i];
        table_cell(arena, &table, units_format_memory(arena, time->bytes));
        table_format(arena, &table, "%.1f", time->time_s * 1e6);
        table_format(arena, &table, "%.2f", time->algorithm_bytes_per_s / 1e9);
        table_format(arena, &table, "%.2f", time->bus_bytes_per_s / 1e9);
        table_format(arena, &table, "%s/%s", time->algorithm, time->protocol);
        table_format(arena, &table, "%s, %.0f%%", time->busiest_link, 100 * time->busiest_link_share);
    }
    table_print(arena, &table);
    print_notes(arena, "Assumptions", &scenario->assumptions);
    print_notes(arena, "Notes", &scenario->notes);
}

static bool read_scenario(Arena *arena, const Arguments *arguments, Scenario **scenario, Error *error) {
    const Node *document = NULL;
    Scenarios scenarios;
    if (!arguments_document(arena, arguments, &document, error) ||
        !scenario_read_hardware(arena, document, &scenarios, error)) {
        return false;
    }
    if (scenarios.count > 1) {
        return tree_error(error, tree_get(document, "clusters"), "clusters",
                          "'rigsim collective' takes one cluster; choose it with --cluster");
    }
    *scenario = &scenarios.items[0];
    return true;
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    const char *size = arguments_value(arguments, "--bytes");
    Answer answer = {.one_size = size != NULL};
    double bytes = TABLE_FIRST_BYTES;
    if (!read_op(arena, arguments_value(arguments, "--op"), &answer.op, error) ||
        (size && !read_bytes(arena, size, &bytes, error)) ||
        !read_scenario(arena, arguments, &answer.scenario, error)) {
        return false;
    }
    const Job *job = &answer.scenario->job;
    /* nccl-tests needs room for the input and the output. */
    double last_bytes = size ? bytes : fmin(TABLE_LAST_BYTES, job->cluster.gpu.memory_bytes / 2);
    do {
        ARRAY_PUSH(arena, &answer.times, (CollectiveTime){.bytes = bytes});
        bytes *= TABLE_FACTOR;
    } while (bytes <= last_bytes);
    if (!collective_simulate(arena, job, answer.op, &answer.times, &answer.scenario->notes, error)) {
        return false;
    }
    note_unused_settings(arena, &answer);
    if (arguments->json) {
        return print_json(answer_json(arena, &answer), error);
    }
    (arguments->csv ? print_csv : print_screen)(arena, &answer);
    return true;
}

const Command collective_command = {
    .summary = "Predict what nccl-tests would print on a cluster",
    .usage = "SCENARIO [--op OP] [--bytes SIZE]\n--cluster CLUSTER [--op OP] [--bytes SIZE]",
    .description =
        "Runs one collective over every GPU, and needs no model. As in nccl-tests, the size is the "
        "larger of a rank's two buffers. software.collective_algorithm forces an algorithm.",
    .examples =
        (const char *const[]){"rigsim collective --cluster 2xdgx-h100",
                              "rigsim collective --cluster 8xa100 --op all_gather --bytes 1GiB --json", NULL},
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_JSON | ACCEPTS_CSV,
    .flags = (const Flag[]){{.name = "--op",
                             .value = "OP",
                             .help = "all_reduce (the default), all_gather, reduce_scatter, all_to_all, "
                                     "send_recv or broadcast"},
                            {.name = "--bytes",
                             .value = "SIZE",
                             .help = "One size, such as 1048576, 128M or 1GiB, in place of a table of sizes"},
                            {0}},
    .order = 60,
    .run = run,
};
