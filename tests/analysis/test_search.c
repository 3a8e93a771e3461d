/* The pruned search against the exhaustive one, on seeded jobs. SEARCH_CASES sets how many. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/trial.h"
#include "analysis/search/listing.h"
#include "analysis/search/search.h"
#include "models/parallel/estimate/chain.h"
#include "models/parallel/estimate/rehearsal.h"
#include "models/parallel/plan.h"
#include "sim/engine/random.h"
#include "tests/support/job.h"

#define USUAL_CASES 24
#define PICK(random, ...)                                                                                    \
    ((const char *[]){__VA_ARGS__})[gsl_rng_uniform_int(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *random_scenario(Arena *arena, int seed) {
    gsl_rng *random = random_stream(arena, (uint64_t)seed, 0);
    const char *gpu = PICK(random, "a100", "h100", "3090");
    const char *memory = PICK(random, "2.5", "3.5", "5", "8", "24");
    const char *nodes =
        PICK(random, "nodes: 1, gpus_per_node: 4", "nodes: 2, gpus_per_node: 2", "nodes: 1, gpus_per_node: 3",
             "nodes: 4, gpus_per_node: 1", "nodes: 1, gpus_per_node: 1", "nodes: 2, gpus_per_node: 4",
             "nodes: 2, gpus_per_node: 3");
    const char *network = PICK(random, "type: ethernet, speed: 10 Gb/s", "type: infiniband, speed: 200 Gb/s");
    const char *layers = PICK(random, "3", "4", "7");
    const char *shape =
        PICK(random, "hidden: 1024, heads: 4, positions: rotary",
             "hidden: 1536, heads: 6, tied_embeddings: true", "hidden: 512, heads: 2, experts: 2, top_k: 1");
    const char *batch =
        PICK(random, "global_batch: 12, seq_len: 512", "global_batch: 4, seq_len: 2048",
             "global_batch: 24, seq_len: 256", "accumulation: 3, micro_batch: 2, seq_len: 1024");
    const char *job =
        PICK(random, "", "", "", "offload: optimizer", "offload: all", "finetune: lora",
             "recompute: full, recompute_layers: 1", "lengths: {mean: 120, deviation: 80, max: 256}",
             "offload: activations, recompute: full");
    const char *stack = PICK(random, "pytorch", "megatron", "megatron", "deepspeed", "megatron-2021",
                             "nanotron", "megatron-deepspeed", "xla", "native", "torchtitan", "transformers",
                             "transformers, sharding: deepspeed");
    const char *software =
        PICK(random, "", "", "overlap_data: false", "attention: unfused", "overlap_tensor: true");
    const char *pins = PICK(random, "", "", "", "schedule: zero-bubble", "schedule: gpipe", "zero: 3");
    return arena_format(arena,
                        "cluster: {gpu: {base: '%s', memory: %s GiB}, %s, network: {%s}}\n"
                        "model: {type: transformer, layers: %s, vocab: 16000, %s}\n"
                        "training: {%s, %s}\nsoftware: {stack: %s, %s}\nparallel: {search: true, %s}\n",
                        gpu, memory, nodes, network, layers, shape, batch, job, stack, software, pins);
}

static int case_count(void) {
    const char *text = getenv("SEARCH_CASES");
    return text ? (int)strtol(text, NULL, 10) : USUAL_CASES;
}

typedef struct {
    double step_s, fullness, rehearsed_s, chained_s;
} Measured;

static Measured measure(const Job *job, const Plan *plan) {
    Arena arena = {0};
    Job *planned = trial_job(&arena, job);
    search_hold_batch(planned);
    plan_apply(plan, planned);
    Simulation simulation;
    Error error;
    assert_ok(simulation_prepare(&arena, planned, &simulation, &error) &&
                  simulation_fold(&arena, &simulation, &error) &&
                  simulation_run(&arena, &simulation, NULL, &error),
              &error);
    Measured measured = {simulation_step_s(&simulation), memory_fullness(&simulation.memory),
                         rehearse(&arena, &simulation.workforce, &simulation.folding.world).least_s, 0};
    World chain;
    assert_ok(chain_world(&arena, planned, &simulation.workforce, &chain, &error), &error);
    measured.chained_s = rehearse(&arena, &simulation.workforce, &chain).least_s;
    arena_free(&arena);
    return measured;
}

static Listed list(Arena *arena, const Job *job, int threads, Breadth breadth) {
    Listed listed;
    Error error;
    assert_ok(listing_make(arena, job, threads, breadth, &listed, &error), &error);
    return listed;
}

static void no_plan_beats_its_bounds(void **state) {
    int checked = 0, tight = 0;
    for (int seed = 0; seed < case_count(); seed++) {
        const char *text = random_scenario(*state, seed);
        Job *job = &scenario_of(*state, text)->job;
        search_hold_batch(job);
        Candidates all = list(*state, job, 1, LIST_COMPLETE).plans;
        for (int i = seed % 3; i < all.count; i += 3) {
            const Candidate *candidate = &all.items[i];
            Measured measured = measure(job, &candidate->plan);
            if (fmax(candidate->estimate.least_s, fmax(measured.rehearsed_s, measured.chained_s)) >
                    measured.step_s ||
                candidate->estimate.least_fullness > measured.fullness) {
                plan_apply(&candidate->plan, job);
                fail_msg("%s%s: bounds of %g, %g and %g s for %g s, and of %g for a fullness of %g", text,
                         plan_text(*state, job), candidate->estimate.least_s, measured.chained_s,
                         measured.rehearsed_s, measured.step_s, candidate->estimate.least_fullness,
                         measured.fullness);
            }
            checked++;
            tight += fmin(measured.rehearsed_s, measured.chained_s) > 0.9 * measured.step_s;
        }
    }
    /* A bound of zero would hold too. */
    assert_true(checked > 10 * case_count() && tight > checked / 2);
}

static void a_short_list_holds_every_plan_within_its_horizon(void **state) {
    int left_out = 0;
    for (int seed = 0; seed < case_count(); seed++) {
        Job *job = &scenario_of(*state, random_scenario(*state, seed))->job;
        search_hold_batch(job);
        job->parallel.headroom = 0.05;
        Candidates all = list(*state, job, 1, LIST_COMPLETE).plans;
        Listed few = list(*state, job, 1, LIST_PROMISING), again = list(*state, job, 4, LIST_PROMISING);
        assert_true(few.horizon_s == again.horizon_s && few.plans.count == again.plans.count);
        int kept = 0;
        for (const Candidate *one = all.items; one < all.items + all.count; one++) {
            if (kept < few.plans.count &&
                memcmp(&one->plan, &few.plans.items[kept].plan, sizeof(Plan)) == 0) {
                assert_true(few.plans.items[kept].estimate.likely_s ==
                            again.plans.items[kept].estimate.likely_s);
                kept++;
            } else {
                assert_true(one->estimate.least_fullness > 1 ||
                            one->estimate.least_s / one->samples > few.horizon_s);
                left_out += one->estimate.least_fullness <= 1;
            }
        }
        assert_int_equal(kept, few.plans.count);
    }
    assert_true(left_out > case_count());
}

static double score(const Job *job, const Search *search, int rank) {
    Measured measured = measure(job, &search->plans.items[rank]);
    return search->samples_per_s > 0 ? measured.step_s : measured.fullness;
}

static void pruning_finds_what_simulating_everything_finds(void **state) {
    int pruned_runs = 0, all_runs = 0, unfit = 0, missed = 0;
    for (int seed = 0; seed < case_count(); seed++) {
        const char *text = random_scenario(*state, seed);
        const Job *job = &scenario_of(*state, text)->job;
        Search all, usual, three;
        Error error;
        if (!search_plans(*state, job, (SearchOptions){.threads = 1, .keep = 3, .exhaustive = true}, &all,
                          &error)) {
            assert_contains(error.message, "global_batch");
            continue;
        }
        assert_ok(search_plans(*state, job, (SearchOptions){.threads = 1}, &usual, &error), &error);
        assert_ok(search_plans(*state, job, (SearchOptions){.keep = 3, .effort = INFINITY}, &three, &error),
                  &error);
        /* Within its usual work a search may stop early, but then it knows how much it may have missed. */
        double found = score(job, &usual, 0), best = score(job, &all, 0);
        if (usual.fits != all.fits || found * (1 - usual.doubt) > best) {
            fail_msg("%sfound %g with a doubt of %g, not %g", text, found, usual.doubt, best);
        }
        missed += found > best;
        assert_int_equal(three.plans.count, all.plans.count);
        for (int rank = 0; rank < all.plans.count; rank++) {
            assert_near(score(job, &three, rank), score(job, &all, rank), 0);
        }
        pruned_runs += usual.simulated;
        all_runs += all.simulated;
        unfit += !all.fits;
    }
    assert_true(pruned_runs < all_runs / 2);
    assert_true(missed <= case_count() / 10);
    assert_in_range(unfit, 1, case_count() / 2);
}

static void threads_change_nothing_even_when_the_work_runs_out(void **state) {
    const Job *job =
        &scenario_of(*state, "{model: gpt2, cluster: 8xh100, software: {stack: megatron}, training: "
                             "{global_batch: 16}, parallel: {search: true, sequence: false}}")
             ->job;
    Search first = {0};
    for (int threads = 1; threads <= 8; threads *= 2) {
        Search search;
        Error error;
        SearchOptions options = {.threads = threads, .keep = 4, .effort = 1e-4};
        assert_ok(search_plans(*state, job, options, &search, &error), &error);
        first = threads == 1 ? search : first;
        assert_true(search.doubt > 0 && search.doubt == first.doubt && search.work == first.work);
        assert_int_equal(search.simulated, first.simulated);
        assert_int_equal(search.plans.count, first.plans.count);
        assert_memory_equal(search.plans.items, first.plans.items, (size_t)first.plans.count * sizeof(Plan));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(no_plan_beats_its_bounds),
        arena_test(a_short_list_holds_every_plan_within_its_horizon),
        arena_test(pruning_finds_what_simulating_everything_finds),
        arena_test(threads_change_nothing_even_when_the_work_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
