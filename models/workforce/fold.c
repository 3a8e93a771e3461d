#include "models/workforce/fold.h"

#include "models/collectives/flow.h"
#include "models/workforce/symmetry.h"

typedef ARRAY(LinkLoad) Loads;

/* One class of groups. */
typedef struct {
    Representative groups;
    Loads loads; /* of all of them together, on the links that are simulated */
    int members; /* simulated */
} GroupClass;

typedef struct {
    Arena *arena;
    const Workforce *workforce;
    Fabric *fabric;
    Algorithm algorithm;
    Symmetry symmetry;
    Representative *link_classes;
    int *resource_after; /* for each class of links, one more than its resource; 0 until it has one */
    int *load_index; /* scratch: for each class of links, its place in a list of loads, if that holds it */
    int *ports;      /* simulated participants × ports */
    Folding folding;
} Folder;

static Representative *representatives(Arena *arena, const Partition *partition) {
    Representative *found = ARENA_NEW(arena, Representative, partition->classes);
    for (int i = partition->count - 1; i >= 0; i--) {
        found[partition->class_of[i]].first = i;
        found[partition->class_of[i]].count++;
    }
    return found;
}

static int resource_of(Folder *folder, int link) {
    int link_class = folder->symmetry.links.class_of[link];
    if (!folder->resource_after[link_class]) {
        ARRAY_PUSH(folder->arena, &folder->folding.links, folder->link_classes[link_class]);
        folder->resource_after[link_class] = folder->folding.links.count;
    }
    return folder->resource_after[link_class] - 1;
}

/* A simulated link carries the groups that really cross it, however many others their class has. */
static void add_loads(const Folder *folder, const LaidFamily *family, int group, Loads *loads) {
    for (int i = family->load_starts[group]; i < family->load_starts[group + 1]; i++) {
        LinkLoad load = family->loads.items[i];
        int link_class = folder->symmetry.links.class_of[load.link], *at = &folder->load_index[link_class];
        if (folder->link_classes[link_class].first != load.link) {
            continue;
        }
        if (*at < loads->count && loads->items[*at].link == load.link) {
            loads->items[*at].local += load.local;
            loads->items[*at].network += load.network;
        } else {
            *at = loads->count;
            ARRAY_PUSH(folder->arena, loads, load);
        }
    }
}

static GroupClass *group_classes(const Folder *folder, const LaidFamily *family) {
    const Partition *partition = &family->partition;
    GroupClass *classes = ARENA_NEW(folder->arena, GroupClass, partition->classes);
    int *next_alike = ARENA_NEW(folder->arena, int, partition->count);
    for (int g = partition->count - 1; g >= 0; g--) {
        Representative *groups = &classes[partition->class_of[g]].groups;
        next_alike[g] = groups->first;
        *groups = (Representative){g, groups->count + 1};
    }
    for (GroupClass *own = classes; own < classes + partition->classes; own++) {
        for (int i = 0, g = own->groups.first; i < own->groups.count; i++, g = next_alike[g]) {
            add_loads(folder, family, g, &own->loads);
        }
    }
    return classes;
}

static Flow flow_of(Folder *folder, const Footprint *footprint, const GroupClass *group_class,
                    Traffic traffic) {
    TransferCost cost = traffic_cost(folder->fabric, footprint, traffic, folder->workforce->network_stretch,
                                     folder->algorithm);
    Footprint simulated = {.loads = {group_class->loads.items, group_class->loads.count, 0}};
    Flow flow = transfer_flow(folder->arena, folder->fabric, &simulated, &cost);
    Demand *demands = (Demand *)flow.demands;
    for (int i = 0; i < flow.demand_count; i++) {
        demands[i].resource = resource_of(folder, demands[i].resource);
    }
    flow.latency_ps = clock_from_s(cost.latency_s * traffic.times);
    flow.work_ps *= traffic.times;
    flow.label = arena_copy(folder->arena,
                            &(FlowLabel){traffic, cost, footprint->shape.members, footprint->shape.nodes}, 1,
                            sizeof(FlowLabel));
    return flow;
}

/* Joins the simulated members of a class of groups to `channel`. */
static void connect(Folder *folder, const LaidFamily *family, GroupClass *group_class, int communicator,
                    int channel) {
    const Workforce *workforce = folder->workforce;
    const int *members = family->members + (size_t)group_class->groups.first * (size_t)family->groups->size;
    group_class->members = 0;
    for (int i = 0; i < family->groups->size; i++) {
        size_t simulated = (size_t)folder->folding.simulated_of[members[i]];
        int *port =
            &folder->ports[(simulated * (size_t)workforce->communicators.count + (size_t)communicator) *
                               SIDE_COUNT +
                           member_side(family->groups, i)];
        group_class->members += *port == NO_CHANNEL;
        *port = channel;
    }
}

static void add_channels(Folder *folder, const LaidFamily *family, GroupClass *classes, int index) {
    const Communicator *communicator = &folder->workforce->communicators.items[index];
    World *world = &folder->folding.world;
    for (int c = 0; c < family->partition.classes; c++) {
        int group = classes[c].groups.first;
        Footprint footprint = {.shape = family->shapes[group]};
        footprint.loads.count = family->load_starts[group + 1] - family->load_starts[group];
        footprint.loads.items = family->loads.items + family->load_starts[group];
        connect(folder, family, &classes[c], index, world->channels.count);
        Flow *variants = ARENA_NEW(folder->arena, Flow, communicator->variants.count);
        for (int v = 0; v < communicator->variants.count; v++) {
            variants[v] = flow_of(folder, &footprint, &classes[c], communicator->variants.items[v]);
        }
        ARRAY_PUSH(folder->arena, &world->channels,
                   (Channel){classes[c].members, variants, communicator->variants.count});
    }
}

static const int *add_counters(Folder *folder) {
    const Workforce *workforce = folder->workforce;
    World *world = &folder->folding.world;
    int *counters = ARENA_NEW(folder->arena, int, workforce->counters.count);
    for (int c = 0; c < workforce->counters.count; c++) {
        counters[c] = world->counters.count;
        ARRAY_PUSH(folder->arena, &world->counters, workforce->counters.items[c]);
    }
    return counters;
}

static void add_threads(Folder *folder) {
    const Workforce *workforce = folder->workforce;
    Folding *folding = &folder->folding;
    ARRAY(int) owners = {0};
    folding->first_threads = ARENA_NEW(folder->arena, int, folding->simulated.count + 1);
    for (int s = 0; s < folding->simulated.count; s++) {
        const Participant *participant = &workforce->participants.items[folding->simulated.items[s].first];
        const Role *role = &workforce->roles.items[participant->role];
        Thread thread = {
            .name =
                arena_format(folder->arena, "rank %d (%s)", folding->simulated.items[s].first, role->name),
            .device = role->device ? s : NO_DEVICE,
            .channels = folder->ports + (size_t)s * (size_t)workforce->communicators.count * SIDE_COUNT,
            .counters = add_counters(folder),
            .slowdown = participant->slowdown,
            .members = folding->simulated.items[s].count,
        };
        for (int t = 0; t < role->threads.count; t++) {
            thread.step = role->threads.items[t].step;
            thread.background = role->threads.items[t].background;
            thread.runs_ahead = role->threads.items[t].runs_ahead;
            thread.resident_bytes = t == 0 ? role->resident.total_bytes : 0;
            ARRAY_PUSH(folder->arena, &folding->world.threads, thread);
            ARRAY_PUSH(folder->arena, &owners, s);
        }
        folding->first_threads[s + 1] = owners.count;
    }
    folding->thread_owners = owners.items;
}

Folding fold_workforce(Arena *arena, const Workforce *workforce, Fabric *fabric, Algorithm algorithm,
                       bool fold) {
    Folder folder = {.arena = arena, .workforce = workforce, .fabric = fabric, .algorithm = algorithm};
    folder.symmetry = symmetry_find(arena, workforce, fabric, fold && !workforce->random);
    folder.link_classes = representatives(arena, &folder.symmetry.links);
    folder.resource_after = ARENA_NEW(arena, int, folder.symmetry.links.classes);
    folder.load_index = ARENA_NEW(arena, int, folder.symmetry.links.classes);

    Folding *folding = &folder.folding;
    folding->simulated_of = folder.symmetry.participants.class_of;
    folding->simulated.items = representatives(arena, &folder.symmetry.participants);
    folding->simulated.count = folder.symmetry.participants.classes;
    size_t ports = (size_t)folding->simulated.count * (size_t)workforce->communicators.count * SIDE_COUNT;
    folder.ports = ARENA_NEW(arena, int, ports);
    for (size_t i = 0; i < ports; i++) {
        folder.ports[i] = NO_CHANNEL;
    }
    for (int f = 0; f < workforce->families.count; f++) {
        GroupClass *classes = group_classes(&folder, &folder.symmetry.families[f]);
        for (int communicator = 0; communicator < workforce->communicators.count; communicator++) {
            if (workforce->communicators.items[communicator].family == f) {
                add_channels(&folder, &folder.symmetry.families[f], classes, communicator);
            }
        }
    }
    add_threads(&folder);
    folding->world.resources = folding->links.count;
    folding->world.ports = workforce->communicators.count * SIDE_COUNT;
    folding->world.runs_every_lap = !fold;
    folding->world.devices = folding->simulated.count;
    folding->world.warmup_steps = workforce->warmup_steps;
    folding->world.host_account = ACCOUNT_HOST;
    folding->world.cohort_account = ACCOUNT_TENSOR;
    return *folding;
}
