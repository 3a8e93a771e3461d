#include "models/parallel/estimate/chain.h"

#include "models/collectives/flow.h"
#include "models/parallel/estimate/profile.h"

/* The transfers that a stage's first rank starts. Those of groups that span stages are taken as free. */
static Channel channel_of(TransferTimes *times, const Workforce *workforce, int index, int stage) {
    const Job *job = times->job;
    const Communicator *communicator = &workforce->communicators.items[index];
    Groups groups = workforce->families.items[communicator->family].groups;
    int ranks = job_stage_ranks(job), rank = stages_straddle(job) ? stage * ranks : 0;
    bool within_stage = groups.run * groups.size <= ranks;
    if (groups.directed) {
        /* Pairs that lie differently drift apart, and need not meet on a link. */
        groups =
            groups_paired(0, groups.span, stage * ranks, stages_straddle(job) ? 1 : ranks, groups.step, true);
        rank = 0;
    }
    Flow *flows = ARENA_NEW(times->arena, Flow, communicator->variants.count);
    for (int v = 0; v < communicator->variants.count && (groups.directed || within_stage); v++) {
        TransferCost cost = transfer_time(times, &groups, rank, communicator->variants.items[v]);
        flows[v] = transfer_flow(times->arena, times->fabric, &(Footprint){0}, &cost);
    }
    int members = groups.directed                                 ? 2
                  : groups.size == ranks * job->parallel.pipeline ? job->parallel.pipeline
                                                                  : 1;
    return (Channel){members, flows, communicator->variants.count};
}

bool chain_world(Arena *arena, const Job *job, const Workforce *workforce, World *world, Error *error) {
    TransferTimes times = {.arena = arena, .job = job};
    if (!fabric_build(arena, &job->cluster, &times.fabric, error)) {
        return false;
    }
    *world = (World){0};
    int stages = job->parallel.pipeline, ranks = job_stage_ranks(job), count = workforce->communicators.count;
    for (int stage = 0; stage < stages; stage++) {
        int *ports = ARENA_NEW(arena, int, count *SIDE_COUNT);
        for (int c = 0; c < count; c++) {
            const Groups *groups =
                &workforce->families.items[workforce->communicators.items[c].family].groups;
            Channel channel = channel_of(&times, workforce, c, stage);
            ARRAY_PUSH(arena, &world->channels, channel);
            int sender = groups->directed ? (stage + stages - groups->step / ranks) % stages : stage;
            ports[c * SIDE_COUNT + SIDE_MEMBER] =
                (channel.members > 1 && !groups->directed ? 0 : stage) * count + c;
            ports[c * SIDE_COUNT + SIDE_RECEIVER] = sender * count + c;
        }
        const Role *role = &workforce->roles.items[workforce->participants.items[(size_t)stage * ranks].role];
        ARRAY_PUSH(arena, &world->threads, (Thread){.step = role->threads.items[0].step, .channels = ports});
    }
    return true;
}
