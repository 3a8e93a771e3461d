/* Puts the phases of a step on the GPUs. Memory is allocated and freed as they go, so a GPU that generates
 * and learns needs the larger of the two. */
#include "models/jobs/grpo/loop.h"

#include <math.h>

#include "models/parallel/placement.h"
#include "models/spec/weights.h"

#define HANDOVER_BUCKET_BYTES GIB
#define TENSORS_IN_EXPERT 3
#define SENT_WEIGHT_BYTES 2

typedef struct {
    Arena *arena;
    const Job *job;
    Workforce *workforce;
    GrpoLoop *loop;
    const RolloutTimes *times;
    Learner policy, critic; /* the second has no job without PPO */
    const Block *generation;
    double sent_bytes, sent_tensors; /* of the new weights */
} GrpoBuilder;

static void idle(const GrpoBuilder *builder, Block *block, Account account, double seconds) {
    generation_pause(builder->arena, builder->workforce, block, account, seconds);
}

static void exchange(const GrpoBuilder *builder, Block *block, Exchange wanted) {
    wanted.wait_account = wanted.wait_account ? wanted.wait_account : wanted.account;
    wanted.phase = PHASE_ROLLOUT;
    emit_exchange(builder->arena, builder->workforce, block, wanted);
}

static void copy(const GrpoBuilder *builder, Block *block, TransferOp op, double bytes) {
    if (bytes > 0) {
        exchange(builder, block,
                 (Exchange){op == TRANSFER_TO_DEVICE ? "unpark" : "park",
                            groups_strided(0, builder->workforce->ranks, 1, 1),
                            {op, bytes, builder->times->parking_bytes_per_s},
                            .account = ACCOUNT_OFFLOAD});
    }
}

/* Brings state from host memory or, with a `sign` of -1, takes it there. Gradients are spent, so their
 * buffers are only freed. */
static void move(const GrpoBuilder *builder, Block *block, const MemoryUse *state, double sign) {
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        block_allocate(block, pool, sign * state->bytes[pool]);
    }
    copy(builder, block, sign > 0 ? TRANSFER_TO_DEVICE : TRANSFER_TO_HOST,
         state->total_bytes - state->bytes[POOL_GRADIENTS]);
}

static void add_use(MemoryUse *use, Pool pool, double bytes) {
    use->bytes[pool] += bytes;
    use->total_bytes += bytes;
}

/* What a learner's role keeps in host memory while it is idle. */
typedef struct {
    MemoryUse weights, optimizer;
} ParkedState;

static ParkedState park(const GrpoBuilder *builder, const Role *trained, Role *role) {
    unsigned parked = builder->job->rl.parked;
    ParkedState state = {0};
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        double bytes = trained->resident.bytes[pool];
        if (parked & PARKED_WEIGHTS && (pool == POOL_WEIGHTS || pool == POOL_GRADIENTS)) {
            add_use(&state.weights, pool, bytes);
        } else if (parked & PARKED_OPTIMIZER && pool == POOL_OPTIMIZER) {
            add_use(&state.optimizer, pool, bytes);
        } else {
            role_hold(role, pool, bytes);
        }
    }
    role->host_bytes += trained->host_bytes + state.weights.bytes[POOL_WEIGHTS] + state.optimizer.total_bytes;
    return state;
}

/* With adapters, the reference is the policy without them. */
static void add_reference(GrpoBuilder *builder, int rank, const Role *policy, Role *role,
                          PhaseProgram *phase) {
    const Job *job = builder->policy.job;
    double bytes =
        job->training.finetune == FINETUNE_FULL
            ? policy->resident.bytes[POOL_WEIGHTS] * job_element_bytes(job) / job_trained_bytes(job)
            : 0;
    phase->repeated = learner_scoring(builder->arena, &builder->policy, builder->workforce, rank, true);
    if (!(job->rl.parked & PARKED_REFERENCE)) {
        role_hold(role, POOL_WEIGHTS, bytes);
        return;
    }
    role->host_bytes += bytes;
    if (!learner_streams_reference(job)) {
        /* It borrows the policy's place on the device. */
        copy(builder, phase->once, TRANSFER_TO_HOST, bytes);
        copy(builder, phase->once, TRANSFER_TO_DEVICE, bytes);
        copy(builder, phase->after, TRANSFER_TO_DEVICE, bytes);
    }
}

static void add_critic(GrpoBuilder *builder, int rank, Role *role, PhaseProgram *phases) {
    const Role *critic = &builder->critic.roles[builder->critic.role_of[rank]];
    ParkedState state = park(builder, critic, role);
    move(builder, phases[RL_VALUES].once, &state.weights, 1);
    phases[RL_VALUES].repeated =
        learner_scoring(builder->arena, &builder->critic, builder->workforce, rank, false);
    move(builder, phases[RL_CRITIC_UPDATE].once, &state.optimizer, 1);
    phases[RL_CRITIC_UPDATE].repeated = critic->threads.items[0].step;
    move(builder, phases[RL_CRITIC_UPDATE].after, &state.optimizer, -1);
    move(builder, phases[RL_CRITIC_UPDATE].after, &state.weights, -1);
}

static void send_weights(const GrpoBuilder *builder, Block *block, const char *name, Groups groups,
                         TransferOp op, double bytes, Account waiting) {
    double buckets = ceil(bytes / HANDOVER_BUCKET_BYTES);
    exchange(builder, block,
             (Exchange){name,
                        groups,
                        {.op = op, .amount = bytes / buckets},
                        .account = ACCOUNT_HANDOVER,
                        .wait_account = waiting,
                        .payload = PAYLOAD_WEIGHTS,
                        .times = buckets});
}

/* Every learner gathers each tensor whole, along each axis that splits it. */
static void gather_weights(const GrpoBuilder *builder, Block *block) {
    const ParallelSpec *plan = &builder->job->parallel;
    Placement placement = placement_of(builder->job, 0, NULL);
    double bytes = builder->sent_bytes, split_bytes = bytes / fmax(plan->tensor, plan->expert);
    const struct {
        Groups groups;
        double bytes;
    } axes[] = {
        {placement_replicas(&placement, WEIGHTS_DENSE).within,
         plan->zero == 3 ? split_bytes / plan->pipeline : 0},
        {groups_strided(0, placement.ranks, placement.stage_ranks, plan->pipeline), split_bytes},
        {placement_groups(&placement, AMONG_TENSOR), bytes / plan->expert},
        {placement_groups(&placement, AMONG_EXPERTS), bytes},
    };
    for (int i = 0; i < COUNT_OF(axes); i++) {
        if (axes[i].bytes > 0) {
            send_weights(builder, block, "gather_weights", axes[i].groups, TRANSFER_ALL_GATHER, axes[i].bytes,
                         ACCOUNT_HANDOVER);
        }
    }
}

static Groups everyone(const GrpoBuilder *builder) {
    int gpus = cluster_gpus(&builder->job->cluster);
    return groups_strided(0, gpus, 1, gpus);
}

static void load_weights(const GrpoBuilder *builder, Block *block, Account waiting) {
    if (!grpo_shares_gpus(builder->job)) {
        send_weights(builder, block, "broadcast_weights", everyone(builder), TRANSFER_BROADCAST,
                     builder->sent_bytes, waiting);
    }
    idle(builder, block, ACCOUNT_HANDOVER,
         builder->sent_tensors * builder->times->handover_tensor_s +
             builder->sent_bytes / builder->job->inference.tensor / builder->times->handover_bytes_per_s);
}

static void hold_engine(const ReplicaMemory *memory, Role *role) {
    Block held = {0};
    generation_allocate(&held, memory, 1);
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        role_hold(role, pool, held.net.bytes[pool]);
    }
}

/* A sleeping engine gets its weights first, and its cache only when the learner has been parked. */
static void share_with_engine(const GrpoBuilder *builder, Role *role, PhaseProgram *phases) {
    const ReplicaMemory *memory = &builder->loop->generator->memory;
    phases[RL_GENERATION].repeated = builder->generation;
    if (!builder->job->rl.sleeps) {
        hold_engine(memory, role);
        return;
    }
    generation_allocate(phases[RL_GENERATION].once, memory, 1);
    idle(builder, phases[RL_GENERATION].once, ACCOUNT_HANDOVER, builder->times->waking_s);
    generation_allocate(phases[RL_GENERATION].after, memory, -1);
    block_allocate(phases[RL_HANDOVER].once, POOL_WEIGHTS, memory->weight_bytes);
    block_allocate(phases[RL_HANDOVER].after, POOL_WEIGHTS, -memory->weight_bytes);
}

static Role learner_role(GrpoBuilder *builder, int rank, PhaseProgram *phases) {
    const Job *job = builder->job;
    const Role *policy = &builder->policy.roles[builder->policy.role_of[rank]];
    Role role = {policy->name, policy->device, .runtime_bytes = policy->runtime_bytes,
                 .checkpoint_bytes = policy->checkpoint_bytes};
    ParkedState state = park(builder, policy, &role);
    if (grpo_shares_gpus(job)) {
        share_with_engine(builder, &role, phases);
    }
    idle(builder, phases[RL_REWARD].once, ACCOUNT_HOST, grpo_responses(job) * builder->times->response_s);
    move(builder, phases[RL_LOG_PROB].once, &state.weights, 1);
    phases[RL_LOG_PROB].repeated =
        learner_scoring(builder->arena, &builder->policy, builder->workforce, rank, false);
    if (job->rl.reference) {
        add_reference(builder, rank, policy, &role, &phases[RL_REFERENCE]);
    }
    if (builder->critic.job) {
        add_critic(builder, rank, &role, phases);
    }
    move(builder, phases[RL_UPDATE].once, &state.optimizer, 1);
    phases[RL_UPDATE].repeated = policy->threads.items[0].step;
    move(builder, phases[RL_UPDATE].after, &state.optimizer, -1);
    gather_weights(builder, phases[RL_HANDOVER].once);
    load_weights(builder, phases[RL_HANDOVER].once, ACCOUNT_ROLLOUT_WAIT);
    move(builder, phases[RL_HANDOVER].after, &state.weights, -1);
    return role;
}

static Role generator_role(const GrpoBuilder *builder, const Device *device, PhaseProgram *phases) {
    const ReplicaMemory *memory = &builder->loop->generator->memory;
    Role role = {"generator", device, .runtime_bytes = memory->runtime_bytes};
    hold_engine(memory, &role);
    phases[RL_GENERATION].repeated = builder->generation;
    load_weights(builder, phases[RL_HANDOVER].once, ACCOUNT_LEARNER_WAIT);
    return role;
}

static void add_role(GrpoBuilder *builder, int participant, const Device *device) {
    Arena *arena = builder->arena;
    const Job *job = builder->job;
    bool learns = participant < builder->workforce->ranks;
    RolePhases own = {0};
    for (RlPhase phase = 0; phase < RL_PHASES; phase++) {
        own.phases[phase] = (PhaseProgram){ARENA_NEW(arena, Block, 1), ARENA_NEW(arena, Block, 1), NULL};
    }
    Role role =
        learns ? learner_role(builder, participant, own.phases) : generator_role(builder, device, own.phases);
    Block *step = ARENA_NEW(arena, Block, 1);
    for (RlPhase phase = 0; phase < RL_PHASES; phase++) {
        const PhaseProgram *program = &own.phases[phase];
        idle(builder, program->once, ACCOUNT_HOST, program->repeated ? builder->times->phase_s : 0);
        emit_host_wait(arena, program->after, STREAM_COMPUTE, ACCOUNT_HOST);
        block_call(arena, step, program->once, LOOP_ONCE);
        if (program->repeated) {
            block_call(arena, step, program->repeated,
                       (Loop){builder->loop->repeats[phase], NO_LABEL, 0, NO_LABEL, 0});
        }
        block_call(arena, step, program->after, LOOP_ONCE);
        if (phase == RL_GENERATION && !grpo_shares_gpus(job) && job->rl.mode == RL_SYNC) {
            exchange(builder, step,
                     (Exchange){"responses",
                                everyone(builder),
                                {.op = TRANSFER_BARRIER},
                                .account = ACCOUNT_ROLLOUT_WAIT});
            emit_host_wait(arena, step, STREAM_COMPUTE, ACCOUNT_HOST);
        }
    }
    ARRAY_PUSH(arena, &role.threads, (RoleThread){.step = step});
    ARRAY_PUSH(arena, &builder->workforce->roles, role);
    ARRAY_PUSH(arena, &builder->loop->roles, own);
}

/* The learners' roles keep training's numbers, and the generators have one for each kind of GPU. */
static void add_participants(GrpoBuilder *builder) {
    Workforce *workforce = builder->workforce;
    Placement placement = placement_of(builder->job, 0, NULL);
    for (int index = 0; index < cluster_gpus(&builder->job->cluster); index++) {
        int gpu = placement_gpu(&placement, index);
        const Device *device = cluster_device(&builder->job->cluster, gpu);
        int role = index < workforce->ranks ? builder->policy.role_of[index] : builder->policy.role_count;
        while (role < workforce->roles.count && workforce->roles.items[role].device != device) {
            role++;
        }
        if (role == workforce->roles.count) {
            add_role(builder, index, device);
        }
        ARRAY_PUSH(builder->arena, &workforce->participants, (Participant){.role = role, .gpu = gpu});
    }
}

/* Only what is trained is sent. */
static void count_sent_weights(GrpoBuilder *builder) {
    const Job *job = builder->policy.job;
    const TransformerSpec *model = &job->model.transformer;
    Network network = workload_whole_network(builder->arena, job, &job->cluster.gpu,
                                             (BatchShape){.sequences = 1, .new_tokens = 1, .backward = true});
    for (int i = 0; i < network.layers.count; i++) {
        const Weights *weights = network.layers.items[i]->weights;
        builder->sent_bytes +=
            SENT_WEIGHT_BYTES * (weights[WEIGHTS_DENSE].trained + weights[WEIGHTS_EXPERT].trained);
        builder->sent_tensors +=
            network.layers.items[i]->tensors +
            (weights[WEIGHTS_EXPERT].trained > 0 ? TENSORS_IN_EXPERT * model->experts : 0);
    }
}

static bool build(Arena *arena, Simulation *simulation, int most_passes, Error *error) {
    Job *job = simulation->job;
    const RlSpec *rl = &job->rl;
    Workforce *workforce = &simulation->workforce;
    GrpoLoop *loop = simulation->details;
    GrpoBuilder builder = {arena,
                           job,
                           workforce,
                           loop,
                           &job->inference.engine->rl,
                           .policy = {.most_passes = most_passes},
                           .critic = {.critic = true, .most_passes = most_passes}};
    if (!learner_build(arena, job, workforce, &builder.policy, &simulation->notes, error) ||
        (rl->algorithm == RL_PPO &&
         !learner_build(arena, job, workforce, &builder.critic, &simulation->notes, error)) ||
        (!loop->generator && !grpo_generate(arena, job, loop, &simulation->notes, error))) {
        return false;
    }
    loop->repeats[RL_GENERATION] = 1;
    for (RlPhase phase = RL_LOG_PROB; phase <= RL_UPDATE; phase++) {
        loop->repeats[phase] =
            rl->minibatches * (phase == RL_UPDATE || phase == RL_CRITIC_UPDATE ? rl->epochs : 1);
        loop->passes[phase] =
            phase == RL_VALUES || phase == RL_CRITIC_UPDATE ? builder.critic.passes : builder.policy.passes;
        loop->built_passes[phase] = (int)fmin(loop->passes[phase], most_passes);
    }
    builder.generation = generation_program(arena, workforce, grpo_shares_gpus(job) ? 0 : workforce->ranks,
                                            loop->generator, &loop->run, 1.0 / loop->batches);
    count_sent_weights(&builder);
    add_participants(&builder);
    return true;
}

bool grpo_prepare(Arena *arena, Simulation *simulation, Error *error) {
    GrpoLoop *loop = simulation->details = ARENA_NEW(arena, GrpoLoop, 1);
    loop->arena = arena;
    if (!build(arena, simulation, INT32_MAX, error)) {
        return false;
    }
    MemoryReport *memory = &simulation->memory;
    *memory = memory_report(arena, simulation->job, &simulation->workforce);
    if (!loop->generator->memory.fits && memory->device_fits) {
        *memory = generation_overflow(&loop->generator->memory, memory);
    }
    return true;
}

bool grpo_shortened(Arena *arena, const Simulation *whole, int most_passes, Simulation *shortened,
                    Error *error) {
    const GrpoLoop *known = whole->details;
    GrpoLoop loop = {arena, known->generator, known->run, .batches = known->batches};
    *shortened = (Simulation){.job = whole->job, .details = arena_copy(arena, &loop, 1, sizeof loop)};
    return build(arena, shortened, most_passes, error);
}
