#include "cli/screens/compare.h"
#include "analysis/studies/compare/shortlist.h"
#include "analysis/studies/compare/verdict.h"
#include "analysis/studies/compare/what_if.h"
#include "cli/outputs/outputs.h"
#include "cli/outputs/page.h"
#include "cli/outputs/study.h"
#include "scenarios/reader/grid.h"
#include "scenarios/reader/layers.h"

/* Stands in for the catalogue while the rest of the scenario is checked: it has every type and kernel. */
#define ANY_CLUSTER "8xh100"

/* `value` stays as it is when the flag is absent. */
static bool read_limit(Arena *arena, const Arguments *arguments, const char *flag, Unit unit, double *value,
                       Error *error) {
    const char *text = arguments_value(arguments, flag);
    if (!text) {
        return true;
    }
    Key key = {.type = KEY_NUMBER, .unit = unit, .minimum = 0.01, .maximum = 1e15};
    text += unit == UNIT_NONE && *text == '$';
    return keys_read_value(arena, &key, tree_scalar(arena, text, true), flag, value, error);
}

static bool set_text(Arena *arena, const Node **document, const char *key, const char *text, const char *flag,
                     Error *error) {
    Node *value = tree_scalar(arena, text, false);
    value->file = flag;
    return scenario_set(arena, document, key, value, error);
}

/* A workload's own keys go over the scenario's, and flags over both. */
static bool read_workloads(Arena *arena, const Arguments *arguments, const Node *document,
                           Workloads *workloads, Error *error) {
    if (!workloads_read(arena, document, workloads, error)) {
        return false;
    }
    if (!workloads_are_mix(workloads)) {
        return true;
    }
    if (arguments_value(arguments, "--model")) {
        return tree_error(error, NULL, "--model", "each of the scenario's workloads has a model of its own");
    }
    Strings settings = arguments_values(arena, arguments, "--set");
    for (int i = 0; i < settings.count; i++) {
        const char *key = NULL;
        const Node *value = NULL;
        if (!arguments_read_setting(arena, settings.items[i], &key, &value, error) ||
            (!key_is_within(key, "workloads") && !workloads_set(arena, workloads, key, value, error))) {
            return false;
        }
    }
    for (int w = 0; w < workloads->count; w++) {
        Strings inputs = scenario_inputs(arena, workloads->items[w].document);
        if (!arguments_check_outputs(arguments, &inputs, error)) {
            return false;
        }
    }
    return true;
}

/* Reads the clusters, or the stand-in when there are none, and settles the cost basis. */
static bool read_clusters(Arena *arena, const Arguments *arguments, Limits limits, bool stand_in,
                          const Node **document, Workloads *workloads, Scenarios *scenarios, Error *error) {
    const char *basis = arguments_value(arguments, "--basis");
    if (basis && !set_text(arena, document, "economics.basis", basis, "--basis", error)) {
        return false;
    }
    const Node *complete = *document;
    if ((stand_in && !set_text(arena, &complete, "cluster", ANY_CLUSTER, NULL, error)) ||
        !read_workloads(arena, arguments, complete, workloads, error) ||
        !workloads_scenarios(arena, workloads, scenarios, error)) {
        return false;
    }
    const Scenario *first = &scenarios->items[0];
    if (limits_any(limits) && workloads_are_mix(workloads) && scenarios->count == workloads->count) {
        return tree_error(
            error, tree_get(*document, "workloads"), "workloads",
            "the catalogue is searched for one job at a time; for a mix, name two clusters or more");
    }
    if (!limits_any(limits) || (work_of(&first->job).stated && !workloads_by_share(workloads))) {
        return true;
    }
    if (isfinite(limits.deadline_s)) {
        return error_input(error, "--deadline needs the job's length; add one, such as %straining.%s",
                           workloads_by_share(workloads) ? "in place of each share " : "--set ",
                           workload_figures(&first->job).tokens_per_sample ? "tokens=300B" : "samples=100M");
    }
    /* A job without an end has no cost to limit, so the budget is for buying the machine. */
    if (GIVEN(&first->economics, basis)) {
        return true;
    }
    return set_text(arena, document, "economics.basis", "purchase", "--budget", error) &&
           read_clusters(arena, arguments, limits, stand_in, document, workloads, scenarios, error);
}

/* The document for the catalogue's machines: without what describes the scenario's own cluster. */
static bool catalogue_document(Arena *arena, const Scenario *scenario, bool stand_in, const Node **document,
                               Error *error) {
    static const char *const own_keys[] = {"faults",
                                           "economics.price",
                                           "economics.rent",
                                           "economics.gpu_price",
                                           "economics.node_price",
                                           "economics.gpu_rent",
                                           "economics.node_rent",
                                           "economics.host_power"};
    for (int i = 0; i < COUNT_OF(own_keys); i++) {
        const Node *node = tree_find(*document, own_keys[i]);
        if (node && stand_in) {
            return tree_error(
                error, node, own_keys[i],
                "it describes one cluster, and would be applied to the whole catalogue; name that "
                "cluster too, or remove the key");
        }
        *document = node ? tree_set(arena, *document, own_keys[i], NULL) : *document;
    }
    if (!stand_in) {
        *document = tree_set(arena, tree_set(arena, *document, "cluster", NULL), "clusters", NULL);
    }
    /* A length in steps is the same work only at the same batch. */
    const TrainingSpec *training = &scenario->job.training;
    if (training->steps > 0 && training->global_batch == 0) {
        return key_error(error, &training->origin, "accumulation",
                         "with a length in steps, each cluster would do different work; give global_batch");
    }
    return training->steps == 0 || scenario->job.kind->batch_key ||
           set_text(arena, document, "training.global_batch",
                    arena_format(arena, "%d", training->global_batch), NULL, error);
}

static bool answer(Arena *arena, const Arguments *arguments, Comparison *comparison, Error *error) {
    Limits limits = NO_LIMITS;
    const Node *document = NULL;
    if (!read_limit(arena, arguments, "--deadline", UNIT_SECONDS, &limits.deadline_s, error) ||
        !read_limit(arena, arguments, "--budget", UNIT_NONE, &limits.budget_usd, error) ||
        !arguments_document(arena, arguments, &document, error)) {
        return false;
    }
    bool stand_in = limits_any(limits) && !tree_stated(document, "clusters") &&
                    !layers_is_whole_cluster(tree_stated(document, "cluster")) &&
                    !tree_find(document, "cluster.gpu");
    Scenarios scenarios = {0};
    Workloads workloads;
    if (!read_clusters(arena, arguments, limits, stand_in, &document, &workloads, &scenarios, error)) {
        return false;
    }
    const char *budget = arguments_value(arguments, "--budget");
    limits.budget_usd /=
        budget && *budget != '$' ? currency_per_usd(scenarios.items[0].economics.currency) : 1;
    if (!comparison_start(arena, workloads, &scenarios, limits, comparison, error)) {
        return false;
    }
    comparison->study.count = stand_in ? 0 : comparison->study.count;
    Workers workers = study_workers(arguments);
    if (!run_study(arena, arguments, &comparison->study, error)) {
        return false;
    }
    if (limits_any(limits) && scenarios.count == 1) {
        if (!catalogue_document(arena, &scenarios.items[0], stand_in, &document, error) ||
            !shortlist_add(arena, document, &workers, comparison, error)) {
            return false;
        }
        shortlist_sort(comparison);
    }
    comparison_judge(arena, comparison);
    return limits_any(limits) || (arguments->csv && !arguments->report) ||
           comparison_try_changes(arena, &workers, comparison, error);
}

static bool compare(Arena *arena, const Arguments *arguments, Error *error) {
    Comparison comparison;
    if (!answer(arena, arguments, &comparison, error) ||
        (study_needs_document(arguments) &&
         !output_study(arena, arguments, &comparison.study, comparison_json(arena, &comparison), error))) {
        return false;
    }
    if (arguments->report &&
        !output_study_page(arena, arguments, &comparison.study, comparison_json(arena, &comparison),
                           comparison_caveats(arena, &comparison), error)) {
        return false;
    }
    if (!arguments->json && !arguments->csv && !outputs_fill_stdout(arguments)) {
        print_comparison(arena, &comparison, arguments->details);
    }
    return true;
}

static const Flag flags[] = {
    {.name = "--deadline", .value = "TIME", .help = "Find the cheapest that finishes in time, such as 30d"},
    {.name = "--budget",
     .value = "MONEY",
     .help = "Find the fastest within this much of economics.currency, such as 20k"},
    {.name = "--basis", .value = "BASIS", .help = "Cost as on-demand, reserved, spot, owned or purchase"},
    {0},
};

static const char *const examples[] = {
    "rigsim compare --model llama-3.1-8b 8xa100 4xh100",
    "rigsim compare --model llama-3.2-1b --set training.tokens=300B --deadline 30d",
    "rigsim compare --model resnet-50 --budget 5000",
    NULL,
};

const Command compare_command = {
    .summary = "Which of these clusters should I buy?",
    .usage = "SCENARIO\n--model MODEL CLUSTER CLUSTER...\n--model MODEL [--deadline TIME] [--budget MONEY]",
    .description =
        "Runs one job, or a mix of workloads, on each cluster, each on its fastest plan that fits. The "
        "global batch is the same on all, unless a recipe ties it to the number of GPUs. "
        "With a deadline or a budget, and at most one cluster, it ranks the catalogue's cards and "
        "systems. A budget limits the job's cost; for a job of no stated length, the machine's price.",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_CLUSTERS | ACCEPTS_JSON | ACCEPTS_CSV | ACCEPTS_OUTPUT |
               ACCEPTS_TIMELINES | ACCEPTS_REPORT | ACCEPTS_THREADS | ACCEPTS_DETAILS,
    .flags = flags,
    .order = 20,
    .run = compare,
};
