#include "models/jobs/rl/loop.h"

#include <math.h>

#include "models/jobs/rl/builder.h"

/* The rounds of deliveries that a participant takes part in. */
typedef struct {
    int first, count;
} Rounds;

/* What tells one role from another. */
typedef struct {
    int stage_role; /* of training_build; NONE for an actor */
    const Device *device;
    Rounds rounds;
    bool publishes;
} Part;

typedef ARRAY(Part) Parts;

#define NONE (-1)

/* Deliveries join each actor to the first rank of a replica. The larger side goes round the smaller, one
 * pair for each member of the smaller in a round. */
static Rounds rounds_of(int index, int own_side, int other_side) {
    return own_side >= other_side ? (Rounds){index / other_side, 1}
                                  : (Rounds){0, (other_side - index + own_side - 1) / own_side};
}

static void join_deliveries(LoopBuilder *builder) {
    const ParallelSpec *plan = &builder->job->parallel;
    int actors = builder->layout.actors, replicas = plan->data;
    int pairs = actors > replicas ? actors : replicas, width = actors + replicas - pairs;
    int *members = ARENA_NEW(builder->arena, int, 2 * pairs);
    builder->deliveries = ARENA_NEW(builder->arena, Groups, (pairs + width - 1) / width);
    for (int pair = 0; pair < pairs; pair++, members += 2) {
        members[0] = builder->first_actor + pair % actors;
        members[1] = placement_rank(&builder->learners, (RankPlace){.data = pair % replicas});
        if (pair % width == 0) {
            int count = pairs - pair < width ? pairs - pair : width;
            builder->deliveries[pair / width] = groups_listed(members, count, 2, true);
        }
    }
    int *audience = ARENA_NEW(builder->arena, int, 1 + actors);
    for (int actor = 0; actor < actors; actor++) {
        audience[1 + actor] = builder->first_actor + actor;
    }
    builder->audience = groups_listed(audience, 1, 1 + actors, true);
}

static void join_replicas(LoopBuilder *builder) {
    const ParallelSpec *plan = &builder->job->parallel;
    int size = builder->layout.learners / plan->data;
    int *members = ARENA_NEW(builder->arena, int, builder->layout.learners);
    int *filled = ARENA_NEW(builder->arena, int, plan->data);
    for (int rank = 0; rank < builder->layout.learners; rank++) {
        int replica = placement_place(&builder->learners, rank).data;
        members[replica * size + filled[replica]++] = rank;
    }
    builder->replicas = groups_listed(members, plan->data, size, false);
}

static void join_remotes(LoopBuilder *builder) {
    int actors = builder->layout.actors;
    builder->to_remote = groups_paired(builder->first_actor, 2 * actors, 0, actors, actors, true);
    builder->from_remote = groups_paired(builder->first_actor, 2 * actors, actors, actors, actors, true);
}

static void deliver(const LoopBuilder *builder, Block *block, Rounds rounds, Side side) {
    double pairs = fmax(builder->layout.actors, builder->job->parallel.data);
    Transfer sent = {TRANSFER_SEND, loop_rollout_bytes(builder) / pairs, 0};
    for (int round = rounds.first; round < rounds.first + rounds.count; round++) {
        loop_transfer(builder, block,
                      (Exchange){"rollout.send", builder->deliveries[round], sent, LANE_ROLLOUTS,
                                 ACCOUNT_ROLLOUT_COPY, ACCOUNT_ROLLOUT_WAIT, .side = side});
    }
}

static void publish(const LoopBuilder *builder, Block *block, Side side) {
    Transfer weights = {TRANSFER_BROADCAST, loop_weight_bytes(builder), 0};
    loop_transfer(builder, block,
                  (Exchange){"weights.broadcast", builder->audience, weights, LANE_WEIGHTS, ACCOUNT_DATA,
                             ACCOUNT_LEARNER_WAIT, .side = side, .payload = PAYLOAD_WEIGHTS});
}

static void add_background(const LoopBuilder *builder, Role *role, const char *name, Block *block) {
    loop_host_wait(builder, block, ACCOUNT_HOST); /* it need not run ahead */
    ARRAY_PUSH(builder->arena, &role->threads, (RoleThread){block, .background = true, .name = name});
}

static void add_groups(const LoopBuilder *builder, Role *role, const Block **rollouts, int first) {
    for (int group = first; group < builder->layout.groups; group++) {
        Block *block = loop_block(builder);
        loop_take(builder, block, builder->tickets, 1, ACCOUNT_LEARNER_WAIT);
        block_call(builder->arena, block, rollouts[group], LOOP_ONCE);
        loop_post(builder, block, builder->finished, 1);
        add_background(builder, role, "rollout", block);
    }
    acting_hold(builder, role);
}

static Role actor_role(const LoopBuilder *builder, const Part *part) {
    Role role = {.name = "actor", .device = part->device};
    if (part->device) {
        const StackTuning *tuning = &builder->job->stack.tuning;
        role.runtime_bytes = tuning->runtime_bytes + tuning->communicator_bytes;
    }
    add_groups(builder, &role, acting_rollouts(builder, part->device), 0);
    Block *sender = loop_block(builder), *listener = loop_block(builder);
    loop_take(builder, sender, builder->finished, builder->layout.groups, ACCOUNT_ROLLOUT_WAIT);
    deliver(builder, sender, part->rounds, SIDE_MEMBER);
    add_background(builder, &role, "send_rollouts", sender);
    publish(builder, listener, SIDE_RECEIVER);
    loop_post(builder, listener, builder->tickets, builder->layout.groups);
    add_background(builder, &role, "receive_weights", listener);
    return role;
}

/* In a synchronous loop the learner's own thread drives the first group, as in a plain script. */
static void act_and_learn(const LoopBuilder *builder, Role *role, Block *step, const Block *update,
                          int stage) {
    const Block **rollouts = acting_rollouts(builder, role->device);
    int own = builder->job->rl.mode == RL_SYNC, others = builder->layout.groups - own;
    add_groups(builder, role, rollouts, own);
    block_call(builder->arena, step, rollouts[0], (Loop){own, NO_LABEL, 0, NO_LABEL, 0});
    loop_take(builder, step, builder->finished, others, ACCOUNT_ROLLOUT_WAIT);
    learning_step(builder, step, update, stage);
    loop_post(builder, step, builder->tickets, others);
}

static void only_learn(const LoopBuilder *builder, Role *role, Block *step, const Block *update,
                       const Part *part, int stage) {
    if (part->rounds.count > 0) {
        Block *receiver = loop_block(builder);
        deliver(builder, receiver, part->rounds, SIDE_RECEIVER);
        loop_post(builder, receiver, builder->arrived, 1);
        add_background(builder, role, "receive_rollouts", receiver);
        loop_take(builder, step, builder->arrived, 1, ACCOUNT_ROLLOUT_WAIT);
    }
    learning_step(builder, step, update, stage);
    double collected_bytes = loop_is_sharded(builder) ? loop_weight_bytes(builder) : 0;
    if (part->publishes) {
        block_allocate(step, POOL_BUFFERS, collected_bytes);
        publish(builder, step, SIDE_MEMBER);
        block_allocate(step, POOL_BUFFERS, -collected_bytes);
    }
}

static Role learner_role(const LoopBuilder *builder, const Role *trainer, const Part *part, int stage) {
    const Job *job = builder->job;
    bool acts = builder->layout.beside_learners;
    Role role = *trainer;
    const char *work = acts && !builder->layout.policy_on_cores ? "actor and learner" : "learner";
    role.name = job->parallel.pipeline > 1 ? arena_format(builder->arena, "%s, stage %d", work, stage) : work;
    role.threads.count = role.threads.capacity = 0;
    Block *step = loop_block(builder);
    ARRAY_PUSH(builder->arena, &role.threads, (RoleThread){.step = step});
    if (acts) {
        act_and_learn(builder, &role, step, trainer->threads.items[0].step, stage);
    } else {
        only_learn(builder, &role, step, trainer->threads.items[0].step, part, stage);
    }
    if (acts || stage == 0) {
        role_hold(&role, POOL_ROLLOUTS,
                  (1 + job->rl.queue) * loop_rollout_bytes(builder) / job->parallel.data);
    }
    return role;
}

/* The part's role, which the caller must add to the workforce if it is the next. */
static int role_of(Arena *arena, Parts *parts, Part part) {
    for (int i = parts->count - 1; i >= 0; i--) {
        const Part *known = &parts->items[i];
        if (known->stage_role == part.stage_role && known->device == part.device &&
            known->rounds.first == part.rounds.first && known->rounds.count == part.rounds.count &&
            known->publishes == part.publishes) {
            return i;
        }
    }
    ARRAY_PUSH(arena, parts, part);
    return parts->count - 1;
}

/* Gives each of training_build's participants a role that runs its program in a loop. */
static void rebuild_learners(const LoopBuilder *builder, Parts *parts) {
    Workforce *workforce = builder->workforce;
    const ParallelSpec *plan = &builder->job->parallel;
    const Role *trainers =
        arena_copy(builder->arena, workforce->roles.items, (size_t)workforce->roles.count, sizeof(Role));
    workforce->roles.count = 0;
    for (int rank = 0; rank < builder->layout.learners; rank++) {
        Participant *participant = &workforce->participants.items[rank];
        RankPlace place = placement_place(&builder->learners, rank);
        Part part = {.stage_role = participant->role};
        if (!builder->layout.beside_learners && place.stage + place.context + place.tensor == 0) {
            part.rounds = rounds_of(place.data, plan->data, builder->layout.actors);
            part.publishes = rank == 0;
        }
        participant->role = role_of(builder->arena, parts, part);
        if (participant->role == workforce->roles.count) {
            Role role = learner_role(builder, &trainers[part.stage_role], &part, place.stage);
            ARRAY_PUSH(builder->arena, &workforce->roles, role);
        }
    }
}

static void build_actors(const LoopBuilder *builder, Parts *parts, const int *places) {
    Workforce *workforce = builder->workforce;
    const RlLayout *layout = &builder->layout;
    for (int actor = 0; actor < layout->actors; actor++) {
        Part part = {
            .stage_role = NONE,
            .device = layout->policy_on_cores ? NULL : cluster_device(&builder->job->cluster, places[actor]),
            .rounds = rounds_of(actor, layout->actors, builder->job->parallel.data),
        };
        int index = role_of(builder->arena, parts, part);
        if (index == workforce->roles.count) {
            Role role = actor_role(builder, &part);
            ARRAY_PUSH(builder->arena, &workforce->roles, role);
        }
        ARRAY_PUSH(builder->arena, &workforce->participants,
                   (Participant){.role = index, .gpu = places[actor]});
    }
}

static void build_remotes(const LoopBuilder *builder) {
    Workforce *workforce = builder->workforce;
    const Job *job = builder->job;
    Role role = {.name = "environments"};
    for (int group = 0; group < builder->layout.groups; group++) {
        const char *name = arena_format(builder->arena, "environments_%d", group);
        ARRAY_PUSH(builder->arena, &role.threads,
                   (RoleThread){acting_remote_step(builder, group), .background = true, .name = name});
    }
    for (int node = job->cluster.nodes; node < job_nodes(job); node++) {
        ARRAY_PUSH(builder->arena, &workforce->participants,
                   (Participant){.role = workforce->roles.count, .gpu = node * job->cluster.gpus_per_node});
    }
    ARRAY_PUSH(builder->arena, &workforce->roles, role);
}

static void add_counters(LoopBuilder *builder) {
    const RlSpec *rl = &builder->job->rl;
    int own_groups = builder->layout.beside_learners && rl->mode == RL_SYNC;
    int tickets = (1 + rl->queue) * (builder->layout.groups - own_groups);
    builder->tickets = workforce_counter(builder->arena, builder->workforce, tickets);
    builder->finished = workforce_counter(builder->arena, builder->workforce, 0);
    builder->arrived = workforce_counter(builder->arena, builder->workforce, 0);
    builder->driver_free = workforce_counter(builder->arena, builder->workforce, 1);
    builder->device_free = workforce_counter(builder->arena, builder->workforce, 1);
}

bool rl_build(Arena *arena, Job *job, Workforce *workforce, Notes *notes, Error *error) {
    Job *update = ARENA_NEW(arena, Job, 1);
    if (!rl_check(arena, job, update, notes, error)) {
        return false;
    }
    LoopBuilder builder = {
        arena, job, update, workforce, .layout = rl_layout(job), .learners = placement_of(job, 0, NULL)};
    const RlLayout *layout = &builder.layout;
    builder.first_actor = layout->beside_learners ? 0 : layout->learners;
    builder.first_remote = builder.first_actor + layout->actors;
    builder.step_times = acting_step_times(&builder);
    add_counters(&builder);
    join_replicas(&builder);
    if (!layout->beside_learners) {
        join_deliveries(&builder);
    }
    if (layout->remote_envs) {
        join_remotes(&builder);
    }
    int *places = ARENA_NEW(arena, int, builder.first_remote);
    rl_places(job, layout, places);
    training_build(arena, update, learning_setup(&builder, places), workforce, notes);
    Parts parts = {0};
    rebuild_learners(&builder, &parts);
    if (!layout->beside_learners) {
        build_actors(&builder, &parts, places + layout->learners);
    }
    if (layout->remote_envs) {
        build_remotes(&builder);
    }
    workforce->random |= builder.step_times.variation != NULL;
    /* The first step waits for its rollout, and the queue fills over those after it. */
    workforce->warmup_steps = job->rl.mode == RL_ASYNC ? job->rl.queue + 2 : !layout->beside_learners;
    return true;
}
