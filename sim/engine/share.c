#include "sim/engine/share.h"

#include <assert.h>
#include <math.h>

/* Demands that add up to exactly 1 must not count as contention because of rounding. */
#define SLACK 1e-9
#define NO_RESOURCE (-1)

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
    double fastest_pinned; /* during a solve: the highest rate of its users that are pinned */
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
    int bottleneck; /* a resource that holds it below 1, or NO_RESOURCE */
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

bool share_is_contended(const Share *share, int resource, double more) {
    return share->resources[resource].asked + more > 1 + SLACK;
}

static double amount_of(const Share *share, User user) {
    return share->flows[user.flow].demands[user.demand].amount;
}

static void note_change(Share *share, int index) {
    Resource *resource = &share->resources[index];
    if (share_is_contended(share, index, 0) && !resource->changed) {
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
    flow->bottleneck = NO_RESOURCE;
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
    resource->fastest_pinned = 0;
    resource->rising = resource->asked;
    resource->rising_flows = resource->users.count;
    ARRAY_PUSH(share->arena, &share->part_resources, index);
}

/* Takes it as settled at its present rate. False when that rate rests on this resource, or overfills it. */
static bool pin(Share *share, int index, User user) {
    Resource *resource = &share->resources[index];
    Sharer *flow = &share->flows[user.flow];
    double amount = amount_of(share, user);
    flow->settled = true;
    double left = resource->left - flow->rate * amount;
    resource->left = fmax(left, 0);
    resource->rising -= amount;
    resource->rising_flows--;
    resource->fastest_pinned = fmax(resource->fastest_pinned, flow->rate);
    return flow->bottleneck != index && left >= -SLACK;
}

static void visit_flow(Share *share, int index) {
    Sharer *flow = &share->flows[index];
    flow->visit = share->visit;
    flow->settled = false;
    ARRAY_PUSH(share->arena, &share->part_flows, index);
    for (int i = 0; i < flow->count; i++) {
        int other = flow->demands[i].resource;
        if (share->resources[other].visit != share->visit && share_is_contended(share, other, 0)) {
            visit_resource(share, other);
        }
    }
}

/* Gathers the flows whose rates can depend on `seed`. False when a wide one cannot be pinned. */
static bool gather_part(Share *share, int seed, bool pins_wide) {
    share->visit++;
    share->part_resources.count = share->part_flows.count = 0;
    visit_resource(share, seed);
    for (int next = 0; next < share->part_resources.count; next++) {
        int index = share->part_resources.items[next];
        for (int u = 0; u < share->resources[index].users.count; u++) {
            User user = share->resources[index].users.items[u];
            const Sharer *flow = &share->flows[user.flow];
            if (pins_wide && flow->count >= SHARE_WIDE_DEMANDS) {
                if (!pin(share, index, user)) {
                    return false;
                }
            } else if (flow->visit != share->visit) {
                visit_flow(share, user.flow);
            }
        }
    }
    return true;
}

static void settle(Share *share, int index, double rate, int bottleneck) {
    Sharer *flow = &share->flows[index];
    if (flow->settled) {
        return;
    }
    flow->settled = true;
    flow->bottleneck = bottleneck;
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

/* False when a resource fills below the rate of a flow that is pinned on it. */
static bool solve_part(Share *share) {
    for (double level = next_level(share); share->part_resources.count; level = next_level(share)) {
        for (int i = 0; i < share->part_resources.count; i++) {
            const Resource *resource = &share->resources[share->part_resources.items[i]];
            bool full = resource->rising_flows && resource->left / resource->rising <= level * (1 + SLACK);
            if (full && resource->fastest_pinned > level * (1 + SLACK)) {
                return false;
            }
            for (int u = 0; full && u < resource->users.count; u++) {
                User user = resource->users.items[u];
                if (amount_of(share, user) > 0) {
                    settle(share, user.flow, level, share->part_resources.items[i]);
                }
            }
        }
    }
    for (int i = 0; i < share->part_flows.count; i++) {
        settle(share, share->part_flows.items[i], 1, NO_RESOURCE);
    }
    return true;
}

const FlowList *share_solve(Share *share) {
    share->changed_flows.count = 0;
    for (int i = 0; i < share->changed_resources.count; i++) {
        int seed = share->changed_resources.items[i];
        if (share->resources[seed].changed && !(gather_part(share, seed, true) && solve_part(share))) {
            gather_part(share, seed, false);
            solve_part(share);
        }
    }
    share->changed_resources.count = 0;
    return &share->changed_flows;
}

bool share_is_stale(const Share *share) {
    return share->changed_resources.count > 0;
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
