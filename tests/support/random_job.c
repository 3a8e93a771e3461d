#include "tests/support/random_job.h"

#include <stdlib.h>

#include "sim/engine/random.h"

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
const char *random_job(Arena *arena, long seed, int most_micro_batches) {
    gsl_rng *random = random_stream(arena, (uint64_t)seed, 0);
    int gpus = 0;
    const char *cluster = random_cluster(arena, random, &gpus);
    int pipeline = divisor_of(random, gpus);
    int tensor = divisor_of(random, gpus / pipeline);
    int context = divisor_of(random, gpus / pipeline / tensor);
    int data = gpus / pipeline / tensor / context;
    int expert = below(random, 3) ? 0 : divisor_of(random, gpus / pipeline);
    int shard_group = divisor_of(random, data * context);
    int layers = 1 + below(random, 6), micro_batches = 1 + below(random, most_micro_batches),
        chunks = 1 + below(random, 3), zero = below(random, 4);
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

long random_job_count(long usual) {
    const char *asked = getenv("RIGSIM_SEEDS");
    return asked ? strtol(asked, NULL, 10) : usual;
}
