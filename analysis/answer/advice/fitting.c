/* Remedies for a job that does not fit, from the smallest change to the largest. */
#include <math.h>

#include "analysis/answer/advice/advisor.h"
#include "models/spec/admits.h"
#include "models/spec/optimizer.h"

#define MOST_DOUBLINGS 6
#define HIGHEST_ZERO 3
#define MOST_RAM_GIB 2048
#define RAM_STEP_GIB 32
/* The operating system and the data loader need some too. */
#define RAM_HEADROOM 1.1

static void extend_label(const Advisor *advisor, Remedy *remedy, const char *more) {
    remedy->label = remedy->label ? arena_format(advisor->arena, "%s, %s", remedy->label, more) : more;
}

static bool add_ram(Advisor *advisor, Remedy *remedy) {
    double gib = ceil(RAM_HEADROOM * remedy->memory.host_bytes / GIB / RAM_STEP_GIB) * RAM_STEP_GIB;
    if (gib * GIB > fmax(MOST_RAM_GIB * GIB, 2 * remedy->memory.host_capacity_bytes)) {
        return false;
    }
    remedy->changes = CHANGES_HARDWARE;
    extend_label(advisor, remedy, arena_format(advisor->arena, "%.0f GiB of RAM", gib));
    remedy_set(advisor, remedy, "cluster.host.memory=%.0fGiB", gib);
    return remedy_attempt(advisor, remedy) && remedy->memory.fits;
}

static bool try_alone(Advisor *advisor, Remedy remedy) {
    bool fits = remedy.settings.count > 0 && remedy_attempt(advisor, &remedy) && remedy.memory.fits;
    if (fits) {
        advisor_keep(advisor, remedy);
    }
    return fits;
}

static bool could_chunk_loss(const Advisor *advisor) {
    return !advisor->planned->software.chunked_loss && advisor->result->model.tokens_per_sample > 0;
}

/* Tries the change, then with the plan left open, then with a chunked loss too, until it fits. */
static bool try_with_help(Advisor *advisor, Remedy remedy, bool may_add_ram) {
    for (int help = 0; help < 3; help++) {
        int settings = remedy.settings.count;
        if (help == 1) {
            remedy_open_plan(advisor, &remedy);
        } else if (help == 2 && could_chunk_loss(advisor)) {
            remedy_set(advisor, &remedy, "software.chunked_loss=true");
        }
        if (help > 0 && remedy.settings.count == settings) {
            continue;
        }
        if (help > 0) {
            extend_label(advisor, &remedy, help == 1 ? "the best plan" : "chunked loss");
        }
        if (remedy.settings.count > 0 && remedy_attempt(advisor, &remedy) &&
            (remedy.memory.fits || (may_add_ram && remedy.memory.device_fits && add_ram(advisor, &remedy)))) {
            advisor_keep(advisor, remedy);
            return true;
        }
    }
    return false;
}

static Remedy remedy_of(const Advisor *advisor, const char *label, Change changes, bool applies,
                        const char *setting) {
    Remedy remedy = {.label = label, .changes = changes};
    if (applies) {
        remedy_set(advisor, &remedy, "%s", setting);
    }
    return remedy;
}

/* These leave the job and the machine as they are. Returns whether one change alone is enough. */
static bool try_plans(Advisor *advisor) {
    const Job *job = advisor->planned, *asked = advisor->asked;
    bool written = !asked->parallel.search;
    Remedy smaller = remedy_of(advisor, "a smaller micro-batch", CHANGES_PLAN,
                               asked->training.micro_batch > 1, "training.micro_batch=null");
    bool shards = written && job->parallel.data * job->parallel.context > 1;
    bool fits = try_alone(advisor, smaller);
    Job changed = *job;
    for (int zero = job->parallel.zero + 1; shards && zero <= HIGHEST_ZERO; zero++) {
        changed.parallel.zero = zero;
        const char *label = arena_format(advisor->arena, "shard the state (ZeRO-%d)", zero);
        const char *setting = arena_format(advisor->arena, "parallel.zero=%d", zero);
        shards = !try_alone(
            advisor, remedy_of(advisor, label, CHANGES_PLAN, stack_admits_proposal(job, &changed), setting));
        fits |= !shards;
    }
    bool may_recompute =
        (written || GIVEN(&asked->training, recompute)) && job->training.recompute != RECOMPUTE_FULL;
    fits |= try_alone(advisor, remedy_of(advisor, "recompute activations", CHANGES_PLAN, may_recompute,
                                         "training.recompute=full"));
    Remedy best = {.label = "the best plan", .changes = CHANGES_PLAN};
    remedy_open_plan(advisor, &best);
    fits |= try_alone(advisor, best);
    bool hoards =
        job->stack.tuning.defers_sharded_reduction && job_micro_batches(job) > 1 && job_stage_ranks(job) > 1;
    fits |= try_alone(advisor,
                      remedy_of(advisor, "reduce gradients each micro-batch (sync_each_batch)",
                                CHANGES_SOFTWARE, hoards, "software.tuning.defers_sharded_reduction=false"));
    bool takes_liger = job->stack.tuning.library_models && !job->software.liger &&
                       advisor->result->model.tokens_per_sample > 0;
    fits |= try_alone(advisor, remedy_of(advisor, "Liger's fused kernels", CHANGES_SOFTWARE, takes_liger,
                                         "software.liger=true"));
    Remedy chunked = remedy_of(advisor, "chunked loss", CHANGES_SOFTWARE, could_chunk_loss(advisor),
                               "software.chunked_loss=true");
    if (try_alone(advisor, chunked)) {
        return true;
    }
    if (fits || best.settings.count == 0 || chunked.settings.count == 0) {
        return fits;
    }
    extend_label(advisor, &chunked, "the best plan");
    remedy_open_plan(advisor, &chunked);
    (void)try_alone(advisor, chunked);
    return false;
}

static void try_other_jobs(Advisor *advisor) {
    const Job *job = advisor->planned;
    const TrainingSpec *training = &job->training;
    bool adapts = model_traits(&job->model).adaptable && !job->kind->reads_model,
         offloads = !job->cluster.gpu.unified_memory;
    const struct {
        const char *label;
        Change changes;
        bool applies, instead; /* only when the row before did not fit */
        const char *setting;
    } ideas[] = {
        {"LoRA", CHANGES_JOB, adapts && training->finetune == FINETUNE_FULL, false, "training.finetune=lora"},
        {"QLoRA", CHANGES_JOB, adapts && training->finetune != FINETUNE_QLORA, false,
         "training.finetune=qlora"},
        {"8-bit Adam", CHANGES_JOB,
         training->optimizer <= OPTIMIZER_ADAM_BF16 && training->finetune == FINETUNE_FULL, false,
         "training.optimizer=adam-8bit"},
        {"offload the optimizer", CHANGES_SOFTWARE,
         offloads && training->offload == OFFLOAD_NONE && training->finetune == FINETUNE_FULL, false,
         "training.offload=optimizer"},
        {"offload everything", CHANGES_SOFTWARE, offloads && training->offload != OFFLOAD_ALL, true,
         "training.offload=all"},
    };
    bool fitted = false;
    for (int i = 0; i < COUNT_OF(ideas); i++) {
        fitted = ideas[i].applies && !(ideas[i].instead && fitted) &&
                 try_with_help(advisor,
                               remedy_of(advisor, ideas[i].label, ideas[i].changes, true, ideas[i].setting),
                               ideas[i].changes == CHANGES_SOFTWARE);
    }
}

/* Of the whole model, however it is spread: 16-bit weights and gradients, and the optimizer's own. */
static double least_state_bytes(const Advisor *advisor) {
    const TrainingSpec *training = &advisor->planned->training;
    bool holds_all = training->finetune == FINETUNE_FULL && training->offload == OFFLOAD_NONE;
    return holds_all ? advisor->result->model.parameters * (optimizer_kept_bytes(training->optimizer) + 2)
                     : 0;
}

static void try_more_gpus(Advisor *advisor) {
    const Cluster *cluster = &advisor->asked->cluster;
    double gpus = cluster_gpus(cluster);
    while (2 * gpus * cluster->gpu.memory_bytes < least_state_bytes(advisor)) {
        gpus *= 2;
    }
    for (int doubling = 0; doubling < MOST_DOUBLINGS; doubling++) {
        Remedy remedy = {.changes = CHANGES_HARDWARE};
        gpus *= 2;
        remedy_set(advisor, &remedy, "cluster.gpus=%.0f", gpus);
        if (cluster->nodes == 1 && GIVEN(cluster, gpus_per_node) && !cluster->system) {
            remedy_set(advisor, &remedy, "cluster.gpus_per_node=null");
        }
        remedy_open_plan(advisor, &remedy);
        if (try_alone(advisor, remedy)) {
            return;
        }
    }
}

void advise_fitting(Advisor *advisor) {
    Remedy ram = {.memory = advisor->result->memory};
    if (ram.memory.device_fits && !advisor->planned->cluster.gpu.unified_memory && add_ram(advisor, &ram)) {
        advisor_keep(advisor, ram);
    }
    if (!try_plans(advisor) || advisor->thorough) {
        try_more_gpus(advisor);
        try_other_jobs(advisor);
    }
}
