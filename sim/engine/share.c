#include "sim/engine/share.h"

#include <assert.h>
#include <math.h>

/* Demands that add up to exactly 1 must not count as contention because of rounding. */
#define SLACK 1e-9

typedef struct {
    int flow;
    int demand;
} User;

typedef struct {
    ARRAY(User) users;
    double asked;  /* by all users at rate 1 */
    double left;   /* during a solve: the capacity that settled flows leave */
    double rising; /* during a solve: the demand of the flows that are not settled */
    long visit;
    int rising_flows;
    bool changed;
} Resource;

typedef struct {
    const Demand *demands;
    int *places; /* in each resource's users */
    int count;
    int room;
    double rate;
    long visit;
    bool settled;
} Sharer;

struct Share {
    Arena *arena;
    Resource *resources;
    Sharer *flows;
    int resource_count;
    int flow_count;
    long visit;
    FlowList changed_resources, part_resources, part_flows, changed_flows;
};

Share *share_new(Arena *arena, int resources, int flows) {
    Share *share = ARENA_NEW(arena, Share, 1);
    share->arena = arena;
    share->resources = ARENA_NEW(arena, Resource, resources);
    share->flows = ARENA_NEW(arena, Sharer, flows);
    share->resource_count = resources;
    share->flow_count = flows;
    return share;
}

static bool contended(const Resource *resource) {
    return resource->asked > 1 + SLACK;
}

static double amount_of(const Share *share, User user) {
    return share->flows[user.flow].demands[user.demand].amount;
}

static void note_change(Share *share, int index) {
    Resource *resource = &share->resources[index];
    if (contended(resource) && !resource->changed) {
        resource->changed = true;
        ARRAY_PUSH(share->arena, &share->changed_resources, index);
    }
}

void share_add(Share *share, int index, const Demand *demands, int count) {
    Sharer *flow = &share->flows[index];
    assert(flow->count == 0);
    if (count > flow->room) {
        flow->places = ARENA_NEW(share->arena, int, count);
        flow->room = count;
    }
    flow->demands = demands;
    flow->count = count;
    flow->rate = 1;
    for (int i = 0; i < count; i++) {
        Resource *resource = &share->resources[demands[i].resource];
        flow->places[i] = resource->users.count;
        ARRAY_PUSH(share->arena, &resource->users, (User){index, i});
        resource->asked += demands[i].amount;
        note_change(share, demands[i].resource);
    }
}

void share_remove(Share *share, int index) {
    Sharer *flow = &share->flows[index];
    for (int i = 0; i < flow->count; i++) {
        Resource *resource = &share->resources[flow->demands[i].resource];
        note_change(share, flow->demands[i].resource);
        User moved = resource->users.items[--resource->users.count];
        resource->users.items[flow->places[i]] = moved;
        share->flows[moved.flow].places[moved.demand] = flow->places[i];
        resource->asked = resource->users.count ? resource->asked - flow->demands[i].amount : 0;
    }
    flow->count = 0;
}

static void visit_resource(Share *share, int index) {
    Resource *resource = &share->resources[index];
    resource->visit = share->visit;
    resource->changed = false;
    resource->left = 1;
    resource->rising = resource->asked;
    resource->rising_flows = resource->users.count;
    ARRAY_PUSH(share->arena, &share->part_resources, index);
}

/* Gathers the flows whose rates can depend on `seed`. */
static void gather_part(Share *share, int seed) {
    share->visit++;
    share->part_resources.count = share->part_flows.count = 0;
    visit_resource(share, seed);
    for (int next = 0; next < share->part_resources.count; next++) {
        const Resource *resource = &share->resources[share->part_resources.items[next]];
        for (int u = 0; u < resource->users.count; u++) {
            Sharer *flow = &share->flows[resource->users.items[u].flow];
            if (flow->visit == share->visit) {
                continue;
            }
            flow->visit = share->visit;
            flow->settled = false;
            ARRAY_PUSH(share->arena, &share->part_flows, resource->users.items[u].flow);
            for (int i = 0; i < flow->count; i++) {
                const Resource *other = &share->resources[flow->demands[i].resource];
                if (other->visit != share->visit && contended(other)) {
                    visit_resource(share, flow->demands[i].resource);
                }
            }
        }
    }
}

static void settle(Share *share, int index, double rate) {
    Sharer *flow = &share->flows[index];
    if (flow->settled) {
        return;
    }
    flow->settled = true;
    if (rate != flow->rate) {
        flow->rate = rate;
        ARRAY_PUSH(share->arena, &share->changed_flows, index);
    }
    for (int i = 0; i < flow->count && rate < 1; i++) {
        Resource *resource = &share->resources[flow->demands[i].resource];
        resource->left -= rate * flow->demands[i].amount;
        resource->rising -= flow->demands[i].amount;
        resource->rising_flows--;
    }
}

/* The rate at which the next resource fills. Drops those that never will. */
static double next_level(Share *share) {
    double level = 1;
    FlowList *open = &share->part_resources;
    for (int i = 0; i < open->count; i++) {
        const Resource *resource = &share->resources[open->items[i]];
        if (resource->rising_flows == 0 || resource->rising <= resource->left + SLACK) {
            open->items[i--] = open->items[--open->count];
        } else {
            level = fmin(level, resource->left / resource->rising);
        }
    }
    return level;
}

static void solve_part(Share *share) {
    for (double level = next_level(share); share->part_resources.count; level = next_level(share)) {
        for (int i = 0; i < share->part_resources.count; i++) {
            const Resource *resource = &share->resources[share->part_resources.items[i]];
            bool full = resource->rising_flows && resource->left / resource->rising <= level * (1 + SLACK);
            for (int u = 0; full && u < resource->users.count; u++) {
                User user = resource->users.items[u];
                if (amount_of(share, user) > 0) {
                    settle(share, user.flow, level);
                }
            }
        }
    }
    for (int i = 0; i < share->part_flows.count; i++) {
        settle(share, share->part_flows.items[i], 1);
    }
}

const FlowList *share_solve(Share *share) {
    share->changed_flows.count = 0;
    for (int i = 0; i < share->changed_resources.count; i++) {
        if (share->resources[share->changed_resources.items[i]].changed) {
            gather_part(share, share->changed_resources.items[i]);
            solve_part(share);
        }
    }
    share->changed_resources.count = 0;
    return &share->changed_flows;
}

bool share_is_stale(const Share *share) {
    return share->changed_resources.count > 0;
}

bool share_is_contended(const Share *share, int resource, double more) {
    return share->resources[resource].asked + more > 1 + SLACK;
}

double share_rate(const Share *share, int flow) {
    return share->flows[flow].rate;
}

double share_load(const Share *share, int index) {
    const Resource *resource = &share->resources[index];
    double load = 0;
    for (int u = 0; u < resource->users.count; u++) {
        User user = resource->users.items[u];
        load += share->flows[user.flow].rate * amount_of(share, user);
    }
    return load;
}

/* The rate at which a resource fills, given the flows whose `rates` are known (not 0). */
static double filling_rate(const Share *share, const Resource *resource, const double *rates) {
    double left = 1, rising = 0;
    for (int u = 0; u < resource->users.count; u++) {
        User user = resource->users.items[u];
        double amount = amount_of(share, user);
        left -= rates[user.flow] * amount;
        rising += rates[user.flow] > 0 ? 0 : amount;
    }
    return rising > 0 ? left / rising : INFINITY;
}

double share_distance_from_full_solve(const Share *share, Arena *scratch) {
    double *rates = ARENA_NEW(scratch, double, share->flow_count);
    for (;;) {
        const Resource *tightest = NULL;
        double level = 1;
        for (int r = 0; r < share->resource_count; r++) {
            double rate = filling_rate(share, &share->resources[r], rates);
            if (rate < level) {
                level = rate;
                tightest = &share->resources[r];
            }
        }
        if (!tightest) {
            break;
        }
        for (int u = 0; u < tightest->users.count; u++) {
            User user = tightest->users.items[u];
            if (rates[user.flow] == 0 && amount_of(share, user) > 0) {
                rates[user.flow] = level;
            }
        }
    }
    double distance = 0;
    for (int f = 0; f < share->flow_count; f++) {
        if (share->flows[f].count) {
            distance = fmax(distance, fabs(share->flows[f].rate - (rates[f] > 0 ? rates[f] : 1)));
        }
    }
    return distance;
}
