/* rigsim calibrate: constants from a user's own measurements. */
#include <errno.h>
#include <string.h>

#include "analysis/run/collective.h"
#include "cli/arguments/command.h"
#include "cli/outputs/outputs.h"
#include "cli/outputs/signals.h"
#include "cli/screens/calibration.h"
#include "cli/text/print.h"
#include "scenarios/reader/layers.h"
#include "sim/base/names.h"
#include "sim/document/foreign_text.h"

typedef struct {
    Strings paths; /* of every file that was read */
    NcclTables tables;
    const Node *cluster;    /* the document whose cluster the tables ran on */
    const char *unmeasured; /* the file of that document, if it has no measurement */
} Inputs;

static bool apply_settings(Arena *arena, const Arguments *arguments, const Node **document, Error *error) {
    Strings settings = arguments_values(arena, arguments, "--set");
    for (int i = 0; i < settings.count; i++) {
        const char *key = NULL;
        const Node *value = NULL;
        if (!arguments_read_setting(arena, settings.items[i], &key, &value, error) ||
            !scenario_set(arena, document, key, value, error)) {
            return false;
        }
    }
    return true;
}

/* A file is read once, as it may be a pipe. */
static bool read_file(Arena *arena, const Arguments *arguments, const char *path, Inputs *inputs,
                      Evidence *evidence, Error *error) {
    bool is_stdin = strcmp(path, "-") == 0;
    const char *file = is_stdin ? TREE_STDIN_NAME : path, *text = NULL;
    ARRAY_PUSH(arena, &inputs->paths, is_stdin ? "/dev/stdin" : path);
    if (!foreign_load(arena, path, &text, error)) {
        return false;
    }
    if (nccl_tests_recognise(text)) {
        return nccl_tests_read(arena, print_safe(arena, file), text, &inputs->tables, &evidence->notes,
                               error);
    }
    const Node *document = NULL;
    if (!tree_parse(arena, file, text, strlen(text), &document, error)) {
        return false;
    }
    if (document->kind != NODE_MAP) {
        return error_input(error, "%s is neither a scenario nor the output of nccl-tests with its headings",
                           file);
    }
    if (!layers_include(arena, &document, error)) {
        return false;
    }
    Strings read = scenario_inputs(arena, document);
    for (int i = 0; i < read.count; i++) {
        ARRAY_PUSH(arena, &inputs->paths, read.items[i]);
    }
    if (!apply_settings(arena, arguments, &document, error)) {
        return false;
    }
    if (!inputs->cluster) {
        inputs->cluster = document;
        inputs->unmeasured = tree_stated(document, "measured") ? NULL : file;
    }
    return inputs->unmeasured == file ||
           evidence_add_run(arena, evidence, print_safe(arena, file), document, error);
}

static bool add_tables(Arena *arena, const Arguments *arguments, const Inputs *inputs, Evidence *evidence,
                       Error *error) {
    const char *op_name = arguments_value(arguments, "--op");
    if (inputs->tables.count == 0) {
        if (op_name || arguments_value(arguments, "--cluster")) {
            return error_input(error, "%s describes the output of nccl-tests, and no file holds that",
                               op_name ? "--op" : "--cluster");
        }
        /* With no table to describe the cluster of, it was meant as a run. */
        return !inputs->unmeasured ||
               evidence_add_run(arena, evidence, inputs->unmeasured, inputs->cluster, error);
    }
    int op = op_name ? names_find(op_name, transfer_op_names, COLLECTIVE_OP_COUNT) : NCCL_OP_UNKNOWN;
    if (op_name && op < 0) {
        return tree_unknown(error, NULL, "--op", "unknown operation '%.60s'; %s", op_name,
                            names_suggest(arena, op_name, transfer_op_names, COLLECTIVE_OP_COUNT));
    }
    if (!inputs->cluster) {
        return error_input(error,
                           "%s: say which cluster it ran on, as in '--cluster 16xa100', or add its scenario",
                           inputs->tables.items[0].file);
    }
    for (int i = 0; i < inputs->tables.count; i++) {
        if (!evidence_add_table(arena, evidence, &inputs->tables.items[i], inputs->cluster, op, error)) {
            return false;
        }
    }
    return true;
}

static bool read_evidence(Arena *arena, const Arguments *arguments, Inputs *inputs, Evidence *evidence,
                          Error *error) {
    if (arguments->operands.count == 0) {
        return error_input(
            error, "give scenarios with a 'measured' section, or the output of nccl-tests, as in '%s'",
            arguments->command->examples[0]);
    }
    const char *typed = arguments_value(arguments, "--cluster");
    const Node *cluster = NULL;
    inputs->cluster = typed ? tree_new(arena, NODE_MAP) : NULL;
    if (typed && (!arguments_read_name(arena, "--cluster", typed, &cluster, error) ||
                  !scenario_set(arena, &inputs->cluster, "cluster", cluster, error) ||
                  !apply_settings(arena, arguments, &inputs->cluster, error))) {
        return false;
    }
    for (int i = 0; i < arguments->operands.count; i++) {
        if (!read_file(arena, arguments, arguments->operands.items[i], inputs, evidence, error)) {
            return false;
        }
    }
    return add_tables(arena, arguments, inputs, evidence, error);
}

static Strings named_constants(Arena *arena, const Arguments *arguments) {
    Strings lists = arguments_values(arena, arguments, "--fit"), named = {0};
    for (int i = 0; i < lists.count; i++) {
        for (const char *at = lists.items[i]; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
            at += strspn(at, " ");
            strings_add(arena, &named, "%.*s", (int)strcspn(at, ","), at);
        }
    }
    return named;
}

static bool write_overlay(Arena *arena, const char *path, const Strings *inputs, const char *yaml,
                          Error *error) {
    OutputFile *file = ARENA_NEW(arena, OutputFile, 1);
    return output_open(file, path, inputs, signals_pending_outputs(), error) &&
           (fputs(yaml, file->stream) >= 0 ? output_commit(file, error) : output_fail(file, errno, error));
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    Calibration calibration = {0};
    Inputs inputs = {0};
    Strings named = named_constants(arena, arguments);
    if (!read_evidence(arena, arguments, &inputs, &calibration.evidence, error) ||
        !arguments_check_outputs(arguments, &inputs.paths, error) ||
        !calibration_fit(arena, &calibration, &named, arguments->threads, error) ||
        (arguments->output && !write_overlay(arena, arguments->output, &inputs.paths,
                                             calibration_yaml(arena, &calibration), error))) {
        return false;
    }
    if (outputs_fill_stdout(arguments)) {
        for (int i = 0; i < calibration.evidence.notes.count; i++) {
            print_warning(arena, "%s", calibration.evidence.notes.items[i].text);
        }
        return true;
    }
    if (arguments->json) {
        return print_json(calibration_json(arena, &calibration), error);
    }
    print_calibration(arena, &calibration, arguments->output);
    return true;
}

static const Flag flags[] = {
    {.name = "--output", .letter = "-o", .value = "FILE.yaml", .help = "Write the overlay"},
    {.name = "--fit",
     .value = "KEY,...",
     .help = "Fit these constants, instead of choosing",
     .repeats = true},
    {.name = "--cluster",
     .value = "CLUSTER",
     .help = "What nccl-tests ran on; by default the first scenario's"},
    {.name = "--op",
     .value = "OP",
     .help = "The operation, when the output of nccl-tests leaves it in doubt"},
    {.name = "--set",
     .value = "KEY=VALUE",
     .help = "Override a key of every scenario, and of --cluster",
     .repeats = true},
    {0},
};

static const char *const examples[] = {
    "rigsim calibrate all_reduce.txt --cluster 16xa100 -o links.yaml",
    "rigsim calibrate my-runs/*.yaml -o ours.yaml",
    "rigsim calibrate my-runs/*.yaml --fit sustained_clock,network_bandwidth",
    NULL,
};

const Command calibrate_command = {
    .summary = "Fit rigsim to my measured runs or nccl-tests output",
    .usage = "FILE... [-o OVERLAY.yaml]",
    .description =
        "Each file is a scenario with a 'measured' section, or the output of nccl-tests. It fits the few "
        "constants that best explain the error and that the measurements can determine, and writes them "
        "as an overlay for a scenario to include.",
    .examples = examples,
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON | ACCEPTS_THREADS,
    .flags = flags,
    .order = 140,
    .run = run,
};
