/* For a job that waits for its network: whether one node would do better, and what network is enough. */
#include <math.h>

#include "analysis/answer/advice/advisor.h"

#define BYTES_PER_S_IN_GBIT 1.25e8
/* NICs are added at this speed, which a PCIe 4.0 slot can still feed, before they are made faster. */
#define USUAL_NIC_GBIT 200

static const int nic_speeds_gbit[] = {100, 200, 400, 800};

typedef struct {
    int gbit, nics;
    bool tried, worked;
    Remedy remedy;
} Rung;

typedef ARRAY(Rung) Ladder;

static void try_one_node(Advisor *advisor) {
    const Job *job = advisor->planned;
    Remedy remedy = {.label = "one node alone", .changes = CHANGES_HARDWARE};
    remedy_set(advisor, &remedy, "cluster.gpus=%d", job->cluster.gpus_per_node);
    if (GIVEN(&advisor->asked->parallel, data)) {
        remedy_set(advisor, &remedy, "parallel.data=null");
    }
    if (remedy_attempt(advisor, &remedy)) {
        advisor->advice->gain_over_one_node = 1 / remedy.speedup;
        if (remedy.speedup >= WORTHWHILE_SPEEDUP) {
            advisor_keep(advisor, remedy);
        }
    }
}

/* RDMA networks, each better than the one before and than the cluster's own. */
static Ladder ladder_above(Arena *arena, const Cluster *cluster) {
    const NetworkSpec *own = &cluster->network;
    double own_gbit = own->bytes_per_s / BYTES_PER_S_IN_GBIT;
    Ladder ladder = {0};
    int nics = own->nics_per_node;
    for (int i = 0; i < COUNT_OF(nic_speeds_gbit); i++) {
        int gbit = nic_speeds_gbit[i];
        if (gbit > own_gbit || (gbit == own_gbit && own->type == NETWORK_ETHERNET)) {
            ARRAY_PUSH(arena, &ladder, (Rung){.gbit = gbit, .nics = nics});
        }
        while (gbit >= fmax(own_gbit, USUAL_NIC_GBIT) && nics < cluster->gpus_per_node) {
            nics = 2 * nics < cluster->gpus_per_node ? 2 * nics : cluster->slots_per_node;
            ARRAY_PUSH(arena, &ladder, (Rung){.gbit = gbit, .nics = nics});
        }
    }
    return ladder;
}

static bool climb(Advisor *advisor, Rung *rung) {
    if (rung->tried) {
        return rung->worked;
    }
    const NetworkSpec *own = &advisor->planned->cluster.network;
    Remedy *remedy = &rung->remedy;
    remedy->changes = CHANGES_HARDWARE;
    remedy->label = arena_format(advisor->arena, "%d × %d Gb/s%s NIC%s a node", rung->nics, rung->gbit,
                                 own->type == NETWORK_ETHERNET ? " RDMA" : "", rung->nics > 1 ? "s" : "");
    if (own->type == NETWORK_ETHERNET) {
        remedy_set(advisor, remedy, "cluster.network.type=roce");
    }
    remedy_set(advisor, remedy, "cluster.network.speed=%dGb/s", rung->gbit);
    if (rung->nics != own->nics_per_node || (own->type == NETWORK_ETHERNET && !GIVEN(own, nics_per_node))) {
        remedy_set(advisor, remedy, "cluster.network.nics_per_node=%d", rung->nics);
    }
    rung->tried = true;
    rung->worked = remedy_attempt(advisor, remedy) && isfinite(remedy->speedup);
    return rung->worked;
}

/* The lowest rung that is about as good as the top one; -1 when that could not be found out. */
static int find_enough(Advisor *advisor, const Ladder *ladder) {
    int too_slow = -1, enough = ladder->count - 1;
    double wanted = ladder->items[enough].remedy.speedup / WORTHWHILE_SPEEDUP;
    while (enough - too_slow > 1) {
        int middle = (too_slow + enough) / 2;
        if (!climb(advisor, &ladder->items[middle])) {
            return -1;
        }
        *(ladder->items[middle].remedy.speedup >= wanted ? &enough : &too_slow) = middle;
    }
    return enough;
}

void advise_network(Advisor *advisor) {
    if (!advisor->result->traffic.crosses_nodes) {
        return;
    }
    try_one_node(advisor);
    Ladder ladder = ladder_above(advisor->arena, &advisor->planned->cluster);
    if (ladder.count == 0 || !climb(advisor, &ladder.items[0])) {
        return;
    }
    int top = ladder.count - 1;
    int enough = climb(advisor, &ladder.items[top]) ? find_enough(advisor, &ladder) : -1;
    if (ladder.items[0].remedy.speedup >= WORTHWHILE_SPEEDUP) {
        advisor_keep(advisor, ladder.items[0].remedy);
    }
    if (enough < 0 || ladder.items[enough].remedy.speedup < WORTHWHILE_SPEEDUP) {
        return;
    }
    const Rung *rung = &ladder.items[enough];
    if (enough > 0) {
        advisor_keep(advisor, rung->remedy);
    }
    if (enough < top) {
        advisor->advice->enough_network = rung->remedy.label;
        advisor->advice->enough_network_bytes_per_s = BYTES_PER_S_IN_GBIT * rung->gbit * rung->nics;
    }
}
