/* rigsim export: a scenario's plan as a framework's flags or file. */
#include <string.h>

#include "analysis/answer/answer.h"
#include "cli/arguments/command.h"
#include "cli/text/progress.h"
#include "models/parallel/plan.h"
#include "scenarios/export/export.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

static bool read_target(Arena *arena, const Arguments *arguments, ExportTarget *target, Error *error) {
    const char *name = arguments_value(arguments, "--to");
    int count = names_count(export_target_names);
    if (!name) {
        return error_input(error, "say which framework with --to: %s",
                           names_join(arena, export_target_names, count));
    }
    int index = names_find(name, export_target_names, count);
    if (index < 0) {
        return error_unknown(error, "--to %.80s: %s", name,
                             names_suggest(arena, name, export_target_names, count));
    }
    *target = (ExportTarget)index;
    return true;
}

/* A name with a line break in it must not be able to end the comment. */
static void print_remark(FILE *stream, const char *prefix, char *text) {
    text_make_printable(text);
    for (char *c = strchr(text, '\n'); c; c = strchr(c, '\n')) {
        *c = ' ';
    }
    (void)fprintf(stream, "%s%s\n", prefix, text);
}

static void print_remarks(Arena *arena, const Result *result, const char *asked_stack, const Export *export) {
    FILE *stream = export->takes_comments ? stdout : stderr;
    const char *prefix = export->takes_comments ? "# " : "";
    const Job *job = &result->scenario.job;
    print_remark(
        stream, prefix,
        arena_format(arena, "%s on %s: %s.", job->model.name, job->cluster.label, plan_text(arena, job)));
    print_remark(stream, prefix,
                 arena_format(arena, "rigsim predicts %.4g s a step under its %s stack%s.",
                              result->step_time_s, job->stack.name,
                              strcmp(asked_stack, job->stack.name) == 0
                                  ? ""
                                  : arena_format(arena, ", in place of the scenario's %s", asked_stack)));
    if (!result->memory.fits) {
        print_remark(stream, prefix,
                     arena_format(arena, "This plan does not fit in memory; 'rigsim run' says what would."));
    }
    for (int i = 0; i < result->scenario.notes.count; i++) {
        const Note *note = &result->scenario.notes.items[i];
        if (note->kind == NOTE_WARNING) {
            print_remark(stream, prefix, arena_format(arena, "%s", note->text));
        }
    }
    if (export->unsaid.count) {
        print_remark(
            stream, prefix,
            arena_format(arena, "The prediction also assumed these, which the training code must see to:"));
    }
    for (int i = 0; i < export->unsaid.count; i++) {
        print_remark(stream, prefix, arena_format(arena, "  %s", export->unsaid.items[i]));
    }
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    ExportTarget target = EXPORT_MEGATRON;
    const Node *document = NULL;
    Scenario *scenario = NULL;
    if (!read_target(arena, arguments, &target, error) ||
        !arguments_scenario(arena, arguments, &document, &scenario, error)) {
        return false;
    }
    const char *asked_stack = scenario->job.stack.name;
    Result *result = ARENA_NEW(arena, Result, 1);
    Export export;
    if (!export_adopt(arena, target, document, &scenario, error) ||
        !answer_scenario(arena, scenario, (AnswerOptions){.threads = arguments->threads}, result, error)) {
        return false;
    }
    if (!result->memory.fits && scenario->job.parallel.search) {
        tree_error_set(error, ERROR_IMPOSSIBLE, NULL, "parallel",
                       "no plan that %s admits fits in memory; 'rigsim run' says what would",
                       export_target_names[target]);
        return false;
    }
    if (!export_plan(arena, target, &result->scenario, &export, error)) {
        return false;
    }
    progress_end();
    (void)fputs(export.takes_comments ? "#!/bin/sh\n" : "", stdout);
    print_remarks(arena, result, asked_stack, &export);
    (void)fputs(export.text, stdout);
    return true;
}

static const Flag flags[] = {
    {.name = "--to", .value = "FRAMEWORK", .help = "megatron, torchtitan, deepspeed or trainer"},
    {0},
};

static const char *const examples[] = {
    "rigsim export --model llama-3.2-1b --cluster 2xa100 --to megatron > launch.sh",
    "rigsim export scenarios/two-nodes-10gbe.yaml --to deepspeed > deepspeed.json",
    NULL,
};

const Command export_command = {
    .summary = "Write a scenario's plan for Megatron, torchtitan, DeepSpeed or the Trainer",
    .usage = "[SCENARIO] --to FRAMEWORK [options]",
    .description =
        "Prints a launch script, or DeepSpeed's config. A plan that is left open is chosen among those "
        "that the framework admits, and what it cannot do is refused. A script passes its own "
        "arguments on, for the data, the learning rate and the like.",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_THREADS,
    .flags = flags,
    .order = 155,
    .run = run,
};
