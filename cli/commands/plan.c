#include <math.h>

#include "analysis/cost/prices.h"
#include "analysis/report/kind_report.h"
#include "analysis/report/result_json.h"
#include "analysis/search/search.h"
#include "analysis/studies/obvious.h"
#include "cli/outputs/outputs.h"
#include "cli/outputs/page.h"
#include "cli/outputs/study.h"
#include "cli/screens/projection.h"
#include "cli/screens/result.h"
#include "cli/screens/study.h"
#include "models/parallel/plan.h"

#define USUAL_TOP 5
#define MOST_TOP 1000
/* Several times a run's, since choosing is all that this command is for. */
#define PLAN_EFFORT 4

typedef struct {
    Search search;
    Study best, obvious;
} Plans;

static double rank_of(const StudyPoint *point) {
    return point->result ? point->result->samples_per_s : 0;
}

/* The rows have the scenario's jitter and faults, which the search left out, so they may change places. */
static void sort_rows(Study *rows) {
    for (int i = 1; i < rows->count; i++) {
        StudyPoint moved = rows->items[i];
        int at = i;
        for (; at > 0 && rank_of(&moved) > rank_of(&rows->items[at - 1]); at--) {
            rows->items[at] = rows->items[at - 1];
        }
        rows->items[at] = moved;
    }
}

static bool find_plans(Arena *arena, const Arguments *arguments, Scenario *scenario, Plans *plans,
                       Error *error) {
    SearchOptions options = {.threads = arguments->threads,
                             .keep = USUAL_TOP,
                             .keeps_trials = true,
                             .effort = arguments_value(arguments, "--thorough") ? INFINITY : PLAN_EFFORT};
    if (scenario->impossible.kind != ERROR_NONE) {
        *error = scenario->impossible;
        return false;
    }
    scenario->job.parallel.search = true;
    if (!arguments_int(arena, arguments, "--top", 1, MOST_TOP, &options.keep, error) ||
        !resolve_headroom(arena, &scenario->job, error) ||
        !search_plans(arena, &scenario->job, options, &plans->search, error)) {
        return false;
    }
    Study study = {0};
    /* These need searches of their own, so they start first. */
    obvious_add(arena, scenario, &plans->search.plans.items[0], &study);
    int others = study.count, count = plans->search.plans.count;
    for (int rank = 0; rank < count; rank++) {
        const Scenario *planned = search_scenario(arena, scenario, &plans->search, rank);
        study_add(arena, &study, plan_text(arena, &planned->job), planned)->trial =
            search_trial(&plans->search, rank);
    }
    if (!run_study(arena, arguments, &study, error)) {
        return false;
    }
    plans->best = (Study){study.items + others, count, count};
    plans->obvious = (Study){study.items, others, others};
    sort_rows(&plans->best);
    for (int i = 0; i < count; i++) {
        StudyPoint *point = &plans->best.items[i];
        if (point->result) {
            Result *chosen = arena_copy(arena, point->result, 1, sizeof *chosen);
            chosen->choice = search_choice(&plans->search);
            point->result = chosen;
        }
    }
    const StudyPoint *first = &plans->best.items[0];
    return first->result || error_input(error, "%s", first->reason ? first->reason : "no plan was simulated");
}

static Strings plan_verdict(Arena *arena, const Result *best) {
    Strings verdict = {0};
    const Scenario *scenario = &best->scenario;
    const MemoryReport *memory = &best->memory;
    const char *plan = plan_text(arena, &scenario->job);
    if (!memory->fits) {
        strings_add(arena, &verdict, "No plan fits %s on %s. This one needs least memory: %s.",
                    scenario->job.model.name, scenario->cluster_name, plan);
        strings_add(arena, &verdict, "'rigsim run' shows the changes to the job that would fit.");
        return verdict;
    }
    if (best->tight && scenario->job.kind->has_bounds) {
        strings_add(
            arena, &verdict, "No plan for %s on %s leaves %.2g%% of memory free. The roomiest is: %s.",
            scenario->job.model.name, scenario->cluster_name, 100 * scenario->job.parallel.headroom, plan);
        strings_add(arena, &verdict, "--set parallel.headroom=0 ranks the tight plans by speed.");
        return verdict;
    }
    strings_add(arena, &verdict, "%s for %s on %s: %s.",
                best->choice.unfinished ? "Fastest found" : "Fastest", scenario->job.model.name,
                scenario->cluster_name, plan);
    strings_add(arena, &verdict, "%s", best->bottleneck);
    return verdict;
}

static json_t *plans_json(Arena *arena, const Plans *plans) {
    Strings verdict = plan_verdict(arena, plans->best.items[0].result);
    json_t *document = json_pack("{so}", "verdict", sentences_json(&verdict)), *obvious = json_array();
    json_object_update_new(document, study_json(arena, &plans->best));
    for (int i = 0; i < plans->obvious.count; i++) {
        const StudyPoint *point = &plans->obvious.items[i];
        json_t *row = point_json(arena, point);
        json_object_set_new(row, "why", json_string(why_it_loses(arena, point, plans->best.items[0].result)));
        json_array_append_new(obvious, row);
    }
    json_object_set_new(document, "alternatives", obvious);
    json_object_set_new(document, "search",
                        json_pack("{si si so}", "plans_considered", plans->search.listed, "plans_simulated",
                                  plans->search.simulated, "most_time_missed",
                                  number_json(search_choice(&plans->search).most_time_missed)));
    return document;
}

static void print_rows(Arena *arena, const Study *rows) {
    const Result *best = rows->items[0].result;
    bool text = best->model.tokens_per_sample > 0;
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_RIGHT, result_step_noun(best));
    table_column(arena, &table, ALIGN_RIGHT, rate_heading(best));
    table_column(arena, &table, ALIGN_RIGHT, "behind");
    table_column(arena, &table, ALIGN_RIGHT, "memory");
    table_column(arena, &table, ALIGN_LEFT, "plan");
    for (int i = 0; i < rows->count && rows->items[i].result; i++) {
        const Result *result = rows->items[i].result;
        table_cell(arena, &table, units_format(arena, result->step_time_s, UNIT_SECONDS));
        table_cell(arena, &table, figures_text(arena, text ? result->tokens_per_s : result->samples_per_s));
        table_format(arena, &table, i ? "%.1f%%" : "-",
                     100 * (1 - result->samples_per_s / best->samples_per_s));
        table_format(arena, &table, "%.1f/%.0f GiB", result_used_bytes(result) / GIB,
                     result->memory.capacity_bytes / GIB);
        table_cell(arena, &table, rows->items[i].label);
    }
    putchar('\n');
    table_print(arena, &table);
}

static void print_plans(Arena *arena, const Plans *plans, bool details) {
    const Result *best = plans->best.items[0].result;
    const Search *search = &plans->search;
    print_headline(arena, plan_verdict(arena, best), best->memory.fits);
    print_rows(arena, &plans->best);
    if (search->simulated > 0) {
        const char *rest =
            search->doubt > 0
                ? arena_format(arena, "No other can save more than %.1f%% (--thorough makes sure).",
                               ceil(1000 * search->doubt) / 10)
                : "The rest lack the headroom, or cannot beat the first.";
        print_paragraph(arena, STYLE_FAINT, "  ", "Simulated %d of %d plans. %s", search->simulated,
                        search->listed, search->simulated < search->listed ? rest : "");
    }
    Strings lines = {0};
    for (int i = 0; i < plans->obvious.count; i++) {
        const StudyPoint *point = &plans->obvious.items[i];
        strings_add(arena, &lines, "%s%s: %s.", point->label,
                    point_fits(point)
                        ? arena_format(arena, " (%s)", plan_text(arena, &point->result->scenario.job))
                        : "",
                    why_it_loses(arena, point, best));
    }
    print_list(arena, "The usual plans, each at its best", &lines);
    print_unanswered(arena, &plans->best);
    print_caveats(arena, study_caveats(arena, &plans->best, NULL), details);
}

static bool write_page(Arena *arena, const Arguments *arguments, const Plans *plans, Error *error) {
    Notes prices = {0};
    projection_assumptions(arena, plans->best.items[0].result, &prices);
    return output_study_page(arena, arguments, &plans->best, plans_json(arena, plans),
                             study_caveats(arena, &plans->best, &prices), error);
}

static bool plan(Arena *arena, const Arguments *arguments, Error *error) {
    const Node *document = NULL;
    Scenario *scenario = NULL;
    Plans plans;
    if (!arguments_scenario(arena, arguments, &document, &scenario, error) ||
        !find_plans(arena, arguments, scenario, &plans, error)) {
        return false;
    }
    if (study_needs_document(arguments) &&
        !output_study(arena, arguments, &plans.best, plans_json(arena, &plans), error)) {
        return false;
    }
    if (arguments->report && !write_page(arena, arguments, &plans, error)) {
        return false;
    }
    if (!arguments->json && !arguments->csv && !outputs_fill_stdout(arguments)) {
        print_plans(arena, &plans, arguments->details);
    }
    return true;
}

static const Flag flags[] = {
    {.name = "--top", .value = "N", .help = "Show the N fastest plans; by default 5"},
    {.name = "--thorough", .help = "Simulate until no other plan can be faster, however long that takes"},
    {0},
};

static const char *const examples[] = {
    "rigsim plan --model llama-3.1-8b --cluster 8xa100",
    "rigsim plan --model llama-3.1-70b --cluster 4xdgx-h100 --set software.stack=megatron --set "
    "parallel.tensor=8",
    NULL,
};

const Command plan_command = {
    .summary = "Which parallel layout and micro-batch are fastest here?",
    .usage = "SCENARIO\n--model MODEL --cluster CLUSTER",
    .description =
        "Searches the degrees of parallelism, the schedule, ZeRO, the micro-batch and recomputation, among "
        "what the stack can start and what leaves parallel.headroom free. Keys that the scenario gives stay "
        "as they are, and so does the job itself.",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_JSON | ACCEPTS_CSV | ACCEPTS_OUTPUT | ACCEPTS_TIMELINES |
               ACCEPTS_REPORT | ACCEPTS_THREADS | ACCEPTS_DETAILS,
    .flags = flags,
    .order = 50,
    .run = plan,
};
