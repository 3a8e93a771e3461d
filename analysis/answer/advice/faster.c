/* Remedies for a slow job. A new one is a function and a row. */
#include <string.h>

#include "analysis/answer/advice/advisor.h"
#include "analysis/run/bottleneck.h"
#include "models/spec/admits.h"
#include "models/spec/sharding.h"
#include "models/workloads/transformer.h"

#define LARGER_BATCH 4
#define FULL_LANES 16
#define FOR(account) (1U << (account))
#define FOR_TRAFFIC                                                                                          \
    (FOR(ACCOUNT_TENSOR) | FOR(ACCOUNT_CONTEXT) | FOR(ACCOUNT_EXPERT) | FOR(ACCOUNT_DATA) |                  \
     FOR(ACCOUNT_PIPELINE))

/* Each adds its settings, or none when it does not apply to this job. */

static bool is_written_out(const Advisor *advisor) {
    return !advisor->asked->parallel.search;
}

static bool may_write(const Advisor *advisor, const Job *changed) {
    return is_written_out(advisor) && stack_admits_proposal(advisor->planned, changed);
}

static void shard_within_node(const Advisor *advisor, Remedy *remedy) {
    const ParallelSpec *plan = &advisor->planned->parallel;
    int group = advisor->planned->cluster.gpus_per_node / plan->tensor;
    int shards = plan->shard_group ? plan->shard_group : plan->data * plan->context;
    Job changed = *advisor->planned;
    changed.parallel.shard_group = group;
    if (plan->zero > 0 && group > 1 && group < shards && may_write(advisor, &changed)) {
        remedy_set(advisor, remedy, "parallel.shard_group=%d", group);
    }
}

static void keep_weights(const Advisor *advisor, Remedy *remedy) {
    Job changed = *advisor->planned;
    changed.parallel.zero = 1;
    if (advisor->planned->parallel.zero > 1 && may_write(advisor, &changed)) {
        remedy_set(advisor, remedy, "parallel.zero=1");
    }
}

static void interleave(const Advisor *advisor, Remedy *remedy) {
    Job changed = *advisor->planned;
    changed.parallel.chunks *= 2;
    if (changed.parallel.pipeline > 1 && may_write(advisor, &changed)) {
        remedy->label = arena_format(advisor->arena, "%d chunks on each stage", changed.parallel.chunks);
        remedy_set(advisor, remedy, "parallel.chunks=%d", changed.parallel.chunks);
    }
}

static void best_micro_batch(const Advisor *advisor, Remedy *remedy) {
    if (advisor->asked->training.micro_batch) {
        remedy_set(advisor, remedy, "training.micro_batch=null");
    }
}

static void overlap_data(const Advisor *advisor, Remedy *remedy) {
    if (!job_overlaps_data(advisor->planned)) {
        remedy_set(advisor, remedy, "software.overlap_data=true");
    }
}

static void overlap_tensor(const Advisor *advisor, Remedy *remedy) {
    const Job *job = advisor->planned;
    if (job->software.overlap_tensor || !job->stack.offers.sequence) {
        return;
    }
    remedy_set(advisor, remedy, "software.overlap_tensor=true");
    if (is_written_out(advisor) && !job->parallel.sequence) {
        remedy_set(advisor, remedy, "parallel.sequence=true");
    }
}

static void compile(const Advisor *advisor, Remedy *remedy) {
    if (!advisor->planned->software.compile) {
        remedy_set(advisor, remedy, "software.compile=true");
    }
}

/* Without it a search may choose tensor parallelism only for the padding that comes with it. */
static void pad_vocabulary(const Advisor *advisor, Remedy *remedy) {
    const Job *job = advisor->planned;
    if (transformer_needs_padding(job)) {
        int vocab = job->model.transformer.vocab;
        remedy_set(advisor, remedy, "model.vocab=%d",
                   (vocab / VOCABULARY_MULTIPLE + 1) * VOCABULARY_MULTIPLE);
    }
}

static void channels_last(const Advisor *advisor, Remedy *remedy) {
    if (model_traits(&advisor->planned->model).convolves &&
        advisor->planned->software.layout != LAYOUT_NHWC) {
        remedy_set(advisor, remedy, "software.layout=nhwc");
    }
}

static void decode_on_gpu(const Advisor *advisor, Remedy *remedy) {
    const Job *job = advisor->planned;
    if (advisor->result->model.tokens_per_sample == 0 && strcmp(job->input.loader.name, "dali-gpu") != 0) {
        remedy_set(advisor, remedy, "input.loader=dali-gpu");
    }
}

static void short_gradients(const Advisor *advisor, Remedy *remedy) {
    const TrainingSpec *training = &advisor->planned->training;
    if (training->gradients == GRADIENTS_FP32 && job_element_bytes(advisor->planned) < 4) {
        remedy_set(advisor, remedy, "training.gradients=%s",
                   training->precision == PRECISION_FP16 ? "fp16" : "bf16");
    }
}

static void shorter_arithmetic(const Advisor *advisor, Remedy *remedy) {
    const Job *job = advisor->planned;
    const double *flops_per_s = job->cluster.gpu.flops.per_s;
    Precision shorter = job_element_bytes(job) < 4        ? PRECISION_FP8
                        : flops_per_s[PRECISION_BF16] > 0 ? PRECISION_BF16
                                                          : PRECISION_FP16;
    if (shorter != job->training.precision && flops_per_s[shorter] > 0) {
        remedy->label = arena_format(advisor->arena, "%s arithmetic", precision_names[shorter]);
        remedy_set(advisor, remedy, "training.precision=%s", precision_names[shorter]);
    }
}

static void larger_batch(const Advisor *advisor, Remedy *remedy) {
    const TrainingSpec *training = &advisor->asked->training;
    remedy_set(
        advisor, remedy, training->accumulation ? "training.accumulation=%.0f" : "training.global_batch=%.0f",
        (double)LARGER_BATCH * (training->accumulation ? training->accumulation : training->global_batch));
}

static void bridge(const Advisor *advisor, Remedy *remedy) {
    const Cluster *cluster = &advisor->planned->cluster;
    if (cluster->interconnect == INTERCONNECT_PCIE && cluster->gpus_per_node > 1 &&
        device_takes_bridge(&cluster->gpu) && !advisor->result->traffic.crosses_nodes) {
        remedy_set(advisor, remedy, "cluster.interconnect=nvlink-pairs");
    }
}

static void full_lanes(const Advisor *advisor, Remedy *remedy) {
    const PcieSpec *pcie = &advisor->planned->cluster.pcie;
    for (int slot = 0; slot < pcie->lanes.count && !pcie->link; slot++) {
        if (pcie->lanes.items[slot] < FULL_LANES) {
            remedy_set(advisor, remedy, "cluster.pcie.lanes=%d", FULL_LANES);
        }
    }
}

static void full_uplinks(const Advisor *advisor, Remedy *remedy) {
    if (advisor->planned->cluster.network.oversubscription > 1 && advisor->result->traffic.crosses_nodes) {
        remedy_set(advisor, remedy, "cluster.network.oversubscription=1");
    }
}

/* The cheap and the likely come first, since the work may run out. */
static const struct {
    const char *label;
    Change changes;
    unsigned accounts; /* the bottlenecks that it may relieve */
    void (*apply)(const Advisor *advisor, Remedy *remedy);
} ideas[] = {
    {"shard within each node", CHANGES_PLAN, FOR(ACCOUNT_DATA), shard_within_node},
    {"keep whole weights (ZeRO-1)", CHANGES_PLAN, FOR(ACCOUNT_DATA), keep_weights},
    {NULL, CHANGES_PLAN, FOR(ACCOUNT_BUBBLE), interleave},
    {"send gradients while computing", CHANGES_SOFTWARE, FOR(ACCOUNT_DATA) | FOR(ACCOUNT_OFFLOAD),
     overlap_data},
    {"send slices while computing", CHANGES_SOFTWARE, FOR(ACCOUNT_TENSOR), overlap_tensor},
    {"decode images on the GPU", CHANGES_SOFTWARE, FOR(ACCOUNT_INPUT), decode_on_gpu},
    {"pad the vocabulary", CHANGES_SOFTWARE, FOR(ACCOUNT_COMPUTE) | FOR(ACCOUNT_TENSOR), pad_vocabulary},
    {"compile the model", CHANGES_SOFTWARE, FOR(ACCOUNT_COMPUTE) | FOR(ACCOUNT_HOST), compile},
    {"channels-last images", CHANGES_SOFTWARE, FOR(ACCOUNT_COMPUTE), channels_last},
    {"the best micro-batch", CHANGES_PLAN, ~0U, best_micro_batch},
    {"NVLink bridges", CHANGES_HARDWARE, FOR_TRAFFIC, bridge},
    {"16 PCIe lanes for each GPU", CHANGES_HARDWARE, FOR_TRAFFIC | FOR(ACCOUNT_OFFLOAD), full_lanes},
    {"no oversubscription", CHANGES_HARDWARE, FOR_TRAFFIC, full_uplinks},
    {"the best plan", CHANGES_PLAN, ~0U, remedy_open_plan},
    {"16-bit gradients", CHANGES_JOB, FOR(ACCOUNT_DATA) | FOR(ACCOUNT_OFFLOAD), short_gradients},
    {"a batch four times as large", CHANGES_JOB,
     FOR(ACCOUNT_DATA) | FOR(ACCOUNT_BUBBLE) | FOR(ACCOUNT_OPTIMIZER) | FOR(ACCOUNT_OFFLOAD) |
         FOR(ACCOUNT_HOST),
     larger_batch},
    {NULL, CHANGES_JOB, FOR(ACCOUNT_COMPUTE), shorter_arithmetic},
};

void advise_faster(Advisor *advisor) {
    Account blamed = bottleneck_account(advisor->result);
    unsigned accounts = FOR(blamed);
    for (int account = 0; advisor->thorough && account < ACCOUNT_COUNT; account++) {
        double share = advisor->result->breakdown.seconds[account] / advisor->result->step_time_s;
        accounts |= share > WORTHWHILE_SPEEDUP - 1 ? FOR(account) : 0;
    }
    for (int i = 0; i < COUNT_OF(ideas); i++) {
        Remedy remedy = {.label = ideas[i].label, .changes = ideas[i].changes};
        if (ideas[i].accounts & accounts) {
            ideas[i].apply(advisor, &remedy);
        }
        if (remedy.settings.count > 0 && remedy_attempt(advisor, &remedy) &&
            remedy.speedup >= WORTHWHILE_SPEEDUP) {
            advisor_keep(advisor, remedy);
        }
    }
}
