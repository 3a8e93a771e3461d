#include "cli/study_output.h"
#include "cli/table.h"
#include "models/parallel/plan.h"

static bool compare(Arena *arena, const Arguments *arguments, Error *error) {
    const Node *document = NULL;
    Scenarios scenarios = {0};
    if (!arguments_document(arena, arguments, &document, error) ||
        !scenario_read(arena, document, &scenarios, error)) {
        return false;
    }
    Study study = {0};
    for (int i = 0; i < scenarios.count; i++) {
        study_add(arena, &study, scenarios.items[i].cluster_name, &scenarios.items[i]);
    }
    if (!run_study(arena, arguments, &study, error)) {
        return false;
    }
    if (study_needs_document(arguments) &&
        !output_study(arena, arguments, &study, study_json(arena, &study), error)) {
        return false;
    }
    if (arguments->json || arguments->csv) {
        return true;
    }
    Table table = {0};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_RIGHT, "memory");
    table_column(arena, &table, ALIGN_RIGHT, "samples/s");
    table_column(arena, &table, ALIGN_LEFT, "best plan");
    for (int i = 0; i < study.count; i++) {
        const Result *result = study.items[i].result;
        if (result) {
            table_cell(arena, &table, study.items[i].label);
            table_format(arena, &table, "%.0f/%.0f GiB", result->memory.total_bytes / GIB,
                         result->memory.capacity_bytes / GIB);
            table_format(arena, &table, "%.3g", result->samples_per_s);
            table_cell(arena, &table, plan_text(arena, &result->scenario.job));
        }
    }
    table_print(arena, &table);
    print_unanswered(arena, &study);
    print_study_assumptions(arena, &study, NULL);
    return true;
}

static const char *const examples[] = {
    "rigsim compare --model llama-3.1-8b 8xa100 4xh100",
    NULL,
};

const Command compare_command = {
    .summary = "Which of these clusters should I buy?",
    .usage = "SCENARIO\n--model MODEL CLUSTER CLUSTER...",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_CLUSTERS | ACCEPTS_JSON | ACCEPTS_CSV | ACCEPTS_OUTPUT |
               ACCEPTS_TIMELINES | ACCEPTS_THREADS,
    .order = 20,
    .run = compare,
};
