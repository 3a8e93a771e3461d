#include "analysis/result_json.h"
#include "cli/outlook_screen.h"
#include "cli/outputs.h"
#include "cli/print.h"
#include "cli/result_screen.h"
#include "cli/rl_screen.h"

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    const Node *document = NULL;
    Scenarios scenarios = {0};
    if (!arguments_document(arena, arguments, &document, error) ||
        !scenario_read(arena, document, &scenarios, error)) {
        return false;
    }
    if (scenarios.count > 1) {
        return tree_error(error, tree_get(document, "clusters"), "clusters",
                          "run takes one cluster; use 'rigsim compare' for several");
    }
    Result *result = ARENA_NEW(arena, Result, 1);
    if (!outputs_answer(arena, arguments, &scenarios.items[0], (Timelines){0}, result, error)) {
        return false;
    }
    if (outputs_fill_stdout(arguments)) {
        return true;
    }
    if (arguments->json) {
        return print_json(result_json(arena, result), error);
    }
    print_faults(arena, result);
    print_verdict(arena, result);
    print_rl(arena, result);
    print_breakdown(arena, result);
    print_memory(arena, result);
    print_outlook(arena, result);
    print_assumptions(arena, result);
    return true;
}

static const char *const examples[] = {
    "rigsim run --model llama-3.1-8b --cluster 8xa100",
    "rigsim run --model llama-3.1-70b --cluster 4xdgx-h100 --set parallel.zero=3 --json",
    "rigsim run --model gpt2 --cluster 4xa100 -o run.h5 --trace run.json",
    NULL,
};

const Command run_command = {
    .summary = "Does it fit, how long is a step, and where does the time go?",
    .usage = "SCENARIO\n--model MODEL --cluster CLUSTER",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_JSON | ACCEPTS_OUTPUT | ACCEPTS_TRACE | ACCEPTS_THREADS,
    .order = 10,
    .run = run,
};
