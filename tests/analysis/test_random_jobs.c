/* Seeded random jobs, checked for what must hold of every one. RIGSIM_SEEDS asks for more of them. */
#include <math.h>
#include <stdlib.h>

#include "models/workforce/validate.h"
#include "sim/engine/random.h"
#include "tests/support/job.h"

#define USUAL_SEEDS 120
#define PICK(random, ...)                                                                                    \
    pick(random, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static int below(gsl_rng *random, int limit) {
    return (int)gsl_rng_uniform_int(random, (unsigned long)limit);
}

static const char *pick(gsl_rng *random, const char *const *choices, int count) {
    return choices[below(random, count)];
}

static int divisor_of(gsl_rng *random, int number) {
    int divisor = 1 + below(random, number);
    return number % divisor ? divisor_of(random, number) : divisor;
}

static const char *random_cluster(Arena *arena, gsl_rng *random, int *gpus) {
    static const struct {
        const char *keys;
        int gpus;
    } nodes[] = {
        {"gpu: h100, interconnect: nvswitch", 8},
        {"gpu: a100, interconnect: nvlink-mesh", 4},
        {"gpu: v100, interconnect: nvlink-cube", 8},
        {"gpu: 3090, interconnect: nvlink-pairs", 4},
        {"gpu: 4090", 3},
        {"gpu: l40s, pcie: {gpus_per_switch: 2, sockets: 2}", 6},
        {"gpu: mi300x", 8},
        {"gpu: a100, interconnect: nvswitch", 7},
        {"gpu: a100, interconnect: nvswitch, other_gpus: [{first: 1, count: 1, gpu: h100}]", 4},
    };
    int node = below(random, COUNT_OF(nodes)), count = 1 + below(random, 5);
    const char *type = PICK(random, "infiniband", "roce", "ethernet", "efa");
    const char *topology = PICK(random, "rail", "fat-tree");
    int nics = 1 + below(random, 2), oversubscription = 1 + below(random, 4);
    *gpus = nodes[node].gpus * count;
    return arena_format(arena,
                        "cluster: {%s, gpus_per_node: %d, nodes: %d, network: {type: %s, topology: %s, "
                        "speed: 100 Gb/s, nics_per_node: %d, nodes_per_leaf: 2, oversubscription: %d}}\n",
                        nodes[node].keys, nodes[node].gpus, count, type, topology, nics, oversubscription);
}

/* Each draw is a statement of its own, since C leaves the order of arguments open. */
static const char *random_job(Arena *arena, gsl_rng *random) {
    int gpus = 0;
    const char *cluster = random_cluster(arena, random, &gpus);
    int pipeline = divisor_of(random, gpus);
    int tensor = divisor_of(random, gpus / pipeline);
    int context = divisor_of(random, gpus / pipeline / tensor);
    int data = gpus / pipeline / tensor / context;
    int expert = below(random, 3) ? 0 : divisor_of(random, gpus / pipeline);
    int shard_group = divisor_of(random, data * context);
    int layers = 1 + below(random, 6), micro_batches = 1 + below(random, 9), chunks = 1 + below(random, 3),
        zero = below(random, 4);
    const char *words[] = {
        PICK(random, "gelu", "swiglu"),
        PICK(random, "true", "false"),
        PICK(random, "none", "selective", "per-op", "full"),
        PICK(random, "full", "full", "lora", "qlora"),
        PICK(random, "none", "none", "optimizer", "all"),
        PICK(random, "1f1b", "gpipe", "zero-bubble"),
        PICK(random, "true", "false"),
        PICK(random, "ring", "all-to-all"),
        PICK(random, "pytorch", "deepspeed", "megatron", "megatron-2021", "megatron-deepspeed", "nanotron",
             "xla", "native"),
        PICK(random, "true", "true", "false"),
        PICK(random, "true", "false"),
    };
    return arena_format(
        arena,
        "%smodel: {type: transformer, layers: %d, hidden: 1024, heads: %d, kv_heads: 1, head_dim: 64, vocab: "
        "5003, experts: %d, activation: %s, tied_embeddings: %s}\n"
        "training: {seq_len: 1024, micro_batch: 2, accumulation: %d, recompute: %s, finetune: %s, offload: "
        "%s}\n"
        "parallel: {pipeline: %d, tensor: %d, context: %d, expert: %d, chunks: %d, zero: %d, shard_group: "
        "%d, schedule: %s, sequence: %s, context_exchange: %s}\n"
        "software: {stack: %s, overlap_data: %s, overlap_tensor: %s}\nsimulation: {steps: 2}\n",
        cluster, layers, tensor * context, 2 * expert, words[0], words[1], micro_batches, words[2], words[3],
        words[4], pipeline, tensor, context, expert ? expert : 1, chunks, zero, shard_group, words[5],
        words[6], words[7], words[8], words[9], words[10]);
}

typedef struct {
    int resources;
    double *carried_s; /* each link's load, summed over time */
    double fullest;
} LinkWatch;

static void watch_rates(void *context, const Share *share, Picoseconds start_ps, Picoseconds end_ps) {
    LinkWatch *watch = context;
    for (int r = 0; r < watch->resources; r++) {
        watch->carried_s[r] += share_load(share, r) * clock_to_s(end_ps - start_ps);
        watch->fullest = fmax(watch->fullest, share_load(share, r));
    }
}

static void require(bool holds, const char *what, const char *job) {
    if (!holds) {
        fail_msg("%s, in\n%s", what, job);
    }
}

/* Returns the traffic of all links together, in bytes. */
static double run_watched(Arena *arena, Simulation *simulation, const char *job) {
    Error error = {0};
    require(workforce_validate(arena, &simulation->workforce, &error), error.message, job);
    require(simulation_fold(arena, simulation, &error), error.message, job);
    int resources = simulation->folding.world.resources;
    LinkWatch watch = {resources, ARENA_NEW(arena, double, resources), 0};
    require(simulation_run(arena, simulation, &(Observer){.context = &watch, .rates = watch_rates}, &error),
            error.message, job);
    require(watch.fullest <= 1 + 1e-6, "a link ran past its capacity", job);
    double bytes = 0;
    for (int r = 0; r < resources; r++) {
        double asked_s = simulation->outcome.resource_busy_s[r];
        require(fabs(watch.carried_s[r] - asked_s) <= 1e-5 * asked_s + 1e-9,
                "a link carried other bytes than were sent", job);
        Representative links = simulation->folding.links.items[r];
        bytes += asked_s * links.count * fabric_link_capacity(simulation->fabric, links.first);
    }
    return bytes;
}

static void check_accounts(const Simulation *simulation, const char *job) {
    double step_s = simulation_step_s(simulation);
    for (int t = 0; t < simulation->folding.world.threads.count; t++) {
        double sum_s = 0;
        for (int account = 0; account < ACCOUNT_COUNT; account++) {
            sum_s += simulation->outcome.thread_accounts[t].seconds[account];
        }
        require(fabs(sum_s / 2 / step_s - 1) < 1e-9, "a rank's accounts do not add up to the step", job);
    }
    require(fabs(clock_to_s(simulation->outcome.step_ends_ps[1]) / step_s - 1) < 1e-6,
            "the first step differs from the second", job);
}

static void test_random_jobs_keep_the_invariants(void **state) {
    (void)state;
    const char *asked = getenv("RIGSIM_SEEDS");
    long seeds = asked ? strtol(asked, NULL, 10) : USUAL_SEEDS, folded_jobs = 0;
    for (long seed = 0; seed < seeds; seed++) {
        Arena arena = {0};
        const char *job = random_job(&arena, random_stream(&arena, (uint64_t)seed, 0));
        Simulation *folded = prepared_of(&arena, job), *again = prepared_of(&arena, job),
                   *whole = prepared_of(&arena, job);
        whole->job->simulation.fold = false;
        double folded_bytes = run_watched(&arena, folded, job), whole_bytes = run_watched(&arena, whole, job);
        require(run_watched(&arena, again, job) == folded_bytes &&
                    simulation_step_s(again) == simulation_step_s(folded),
                "a rerun differs", job);
        require(fabs(simulation_step_s(folded) / simulation_step_s(whole) - 1) < 0.001,
                "folded and unfolded times differ", job);
        require(fabs(folded_bytes - whole_bytes) <= 1e-5 * whole_bytes, "folded and unfolded traffic differ",
                job);
        require(whole->folding.simulated.count == cluster_gpus(&whole->job->cluster),
                "fold: false left ranks out", job);
        check_accounts(folded, job);
        folded_jobs += folded->folding.simulated.count < whole->folding.simulated.count;
        arena_free(&arena);
    }
    assert_true(folded_jobs > seeds / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_jobs_keep_the_invariants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
