#include "analysis/answer.h"
#include "analysis/result_json.h"
#include "cli/command.h"
#include "cli/print.h"
#include "cli/result_screen.h"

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
    if (!answer_scenario(arena, &scenarios.items[0], (AnswerOptions){.threads = arguments->threads}, result,
                         error)) {
        return false;
    }
    if (arguments->json) {
        return print_json(result_json(arena, result), error);
    }
    print_verdict(arena, result);
    print_breakdown(arena, result);
    print_memory(arena, result);
    print_assumptions(arena, result);
    return true;
}

static const char *const examples[] = {
    "rigsim run --model llama-3.1-8b --cluster 8xa100",
    "rigsim run --model llama-3.1-70b --cluster 4xdgx-h100 --set parallel.zero=3 --json",
    NULL,
};

const Command run_command = {
    .summary = "Does it fit, how long is a step, and where does the time go?",
    .usage = "SCENARIO\n--model MODEL --cluster CLUSTER",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_JSON | ACCEPTS_THREADS,
    .order = 10,
    .run = run,
};
