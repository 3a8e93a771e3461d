#include "analysis/report/result_json.h"
#include "cli/outputs/outputs.h"
#include "cli/screens/advice.h"
#include "cli/screens/measured.h"
#include "cli/screens/projection.h"
#include "cli/screens/result.h"
#include "cli/text/print.h"
#include "sim/base/names.h"

static bool read_level(Arena *arena, const Arguments *arguments, AdviceLevel *level, Error *error) {
    const char *name = arguments_value(arguments, "--advice");
    int count = names_count(advice_level_names);
    int found = name ? names_find(name, advice_level_names, count) : ADVICE_USUAL;
    *level = (AdviceLevel)found;
    return found >= 0 || error_unknown(error, "--advice %.60s: %s", name,
                                       names_suggest(arena, name, advice_level_names, count));
}

static void print_evidence(Arena *arena, const Result *result) {
    if (!result->memory.fits) {
        print_memory(arena, result);
    }
    print_advice(arena, result);
    print_measured(arena, result);
    print_panels(arena, result, true);
    print_breakdown(arena, result);
    if (result->memory.fits) {
        print_memory(arena, result);
        print_projection(arena, result);
    }
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    const Node *document = NULL;
    Scenario *scenario = NULL;
    AdviceLevel level = ADVICE_USUAL;
    if (!read_level(arena, arguments, &level, error) ||
        !arguments_scenario(arena, arguments, &document, &scenario, error)) {
        return false;
    }
    Result *result = ARENA_NEW(arena, Result, 1);
    if (!outputs_answer(arena, arguments, scenario, (AdviceRequest){level, document}, (Timelines){0}, result,
                        error)) {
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
    if (arguments->details) {
        print_evidence(arena, result);
    } else {
        print_summary(arena, result);
        print_measured(arena, result);
        print_panels(arena, result, false);
        print_advice_briefly(arena, result);
    }
    print_caveats(arena, result_caveats(arena, result), arguments->details);
    return true;
}

static const Flag flags[] = {
    {.name = "--advice",
     .value = "LEVEL",
     .help = "How many remedies to simulate: none, usual (the default) or more"},
    {0},
};

static const char *const examples[] = {
    "rigsim run --model llama-3.1-8b --cluster 8xa100",
    "rigsim run --model llama-3.1-70b --cluster 4xdgx-h100 --set training.seq_len=8192 --json",
    "rigsim run --model gpt2 --cluster 4xa100 -o run.h5 --trace run.json --report run.html",
    NULL,
};

const Command run_command = {
    .summary = "Does it fit, how long is a step, and where does the time go?",
    .usage = "SCENARIO\n--model MODEL --cluster CLUSTER",
    .examples = examples,
    .accepts = ACCEPTS_SCENARIO | ACCEPTS_JSON | ACCEPTS_OUTPUT | ACCEPTS_TRACE | ACCEPTS_REPORT |
               ACCEPTS_THREADS | ACCEPTS_DETAILS,
    .flags = flags,
    .order = 10,
    .run = run,
};
