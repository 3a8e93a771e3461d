#include "models/workforce/symmetry.h"

#include <string.h>

/* A member's surroundings are summed as hashes, so that their order does not matter. */
typedef uint64_t Signature;

static Signature mix(Signature a, Signature b) {
    Signature z = (a + 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U ^ b * 0xd6e8feb86659fd93U;
    z = (z ^ z >> 32) * 0x94d049bb133111ebU;
    return z ^ z >> 29;
}

static inline Signature bits_of(const void *value, size_t bytes) {
    Signature signature = 0;
    for (size_t at = 0; at < bytes; at += sizeof signature) {
        Signature word = 0;
        memcpy(&word, (const char *)value + at, bytes - at < sizeof word ? bytes - at : sizeof word);
        signature = mix(signature, word);
    }
    return signature;
}

static Signature load_bits(LinkLoad load) {
    uint32_t local = 0, network = 0;
    memcpy(&local, &load.local, sizeof local);
    memcpy(&network, &load.network, sizeof network);
    return (Signature)local << 32 | network;
}

typedef struct {
    Signature signature;
    int class_after; /* one more than the class; 0 for an empty slot */
} Slot;

typedef struct {
    Arena *arena;
    Slot *slots;
    size_t size; /* a power of two */
} ClassTable;

static Slot *find_slot(const ClassTable *table, Signature signature) {
    size_t at = signature & (table->size - 1);
    while (table->slots[at].class_after && table->slots[at].signature != signature) {
        at = (at + 1) & (table->size - 1);
    }
    return &table->slots[at];
}

static void grow_table(ClassTable *table) {
    ClassTable grown = {table->arena, ARENA_NEW(table->arena, Slot, 4 * table->size), 4 * table->size};
    for (size_t i = 0; i < table->size; i++) {
        if (table->slots[i].class_after) {
            *find_slot(&grown, table->slots[i].signature) = table->slots[i];
        }
    }
    *table = grown;
}

/* Splits the classes by `signatures`, which it clears. True when any was split. */
static bool split(ClassTable *table, Partition *partition, Signature *signatures) {
    memset(table->slots, 0, table->size * sizeof *table->slots);
    int classes = 0;
    for (int i = 0; i < partition->count; i++) {
        Signature signature = mix((Signature)partition->class_of[i], signatures[i]);
        signatures[i] = 0;
        Slot *slot = find_slot(table, signature);
        if (!slot->class_after) {
            *slot = (Slot){signature, ++classes};
        }
        partition->class_of[i] = slot->class_after - 1;
        if ((size_t)classes * 2 > table->size) {
            grow_table(table);
        }
    }
    bool grew = classes > partition->classes;
    partition->classes = classes;
    return grew;
}

static Partition partition_new(Arena *arena, int count, bool together) {
    Partition partition = {count, ARENA_NEW(arena, int, count), together ? 1 : count};
    for (int i = 0; !together && i < count; i++) {
        partition.class_of[i] = i;
    }
    return partition;
}

static LaidFamily lay(Arena *arena, const Workforce *workforce, Fabric *fabric, const GroupFamily *family,
                      bool fold) {
    const Groups *groups = &family->groups;
    LaidFamily laid = {
        .groups = groups,
        .members = ARENA_NEW(arena, int, (size_t)groups->count *(size_t)groups->size),
        .shapes = ARENA_NEW(arena, GroupShape, groups->count),
        .load_starts = ARENA_NEW(arena, int, groups->count + 1),
        .partition = partition_new(arena, groups->count, fold),
    };
    int *gpus = ARENA_NEW(arena, int, groups->size);
    Footprint footprint = {0};
    for (int g = 0; g < groups->count; g++) {
        int *members = laid.members + (size_t)g * (size_t)groups->size;
        groups_members(groups, g, members);
        for (int i = 0; i < groups->size; i++) {
            gpus[i] = workforce->participants.items[members[i]].gpu;
        }
        transfer_footprint(arena, fabric, family->op, gpus, groups->size, &footprint);
        if (g == 0) {
            /* Most groups are like the first, so this saves copying as the array grows. */
            ARRAY_RESERVE(arena, &laid.loads, groups->count * footprint.loads.count + 1);
        }
        for (int i = 0; i < footprint.loads.count; i++) {
            ARRAY_PUSH(arena, &laid.loads, footprint.loads.items[i]);
        }
        laid.shapes[g] = footprint.shape;
        laid.load_starts[g + 1] = laid.loads.count;
    }
    return laid;
}

typedef struct {
    Symmetry *symmetry;
    int families;
    ClassTable table;
    Signature *participants, *links, *groups;
} Refinement;

static void first_classes(Refinement *refinement, const Workforce *workforce, const Fabric *fabric) {
    Symmetry *symmetry = refinement->symmetry;
    for (int p = 0; p < workforce->participants.count; p++) {
        const Participant *participant = &workforce->participants.items[p];
        refinement->participants[p] = mix(mix((Signature)participant->role, (Signature)participant->cohort),
                                          bits_of(&participant->slowdown, sizeof(double)));
    }
    split(&refinement->table, &symmetry->participants, refinement->participants);
    for (int link = 0; link < symmetry->links.count; link++) {
        double capacity = fabric_link_capacity(fabric, link);
        refinement->links[link] =
            mix((uintptr_t)fabric_link_kind(fabric, link), bits_of(&capacity, sizeof capacity));
    }
    split(&refinement->table, &symmetry->links, refinement->links);
    for (int f = 0; f < refinement->families; f++) {
        LaidFamily *family = &symmetry->families[f];
        for (int g = 0; g < family->groups->count; g++) {
            refinement->groups[g] = bits_of(&family->shapes[g], sizeof(GroupShape));
        }
        split(&refinement->table, &family->partition, refinement->groups);
    }
}

static void split_groups(Refinement *refinement, LaidFamily *family) {
    const Symmetry *symmetry = refinement->symmetry;
    const int *member = family->members;
    for (int g = 0; g < family->groups->count; g++) {
        Signature members = 0, links = 0;
        for (int i = 0; i < family->groups->size; i++) {
            members +=
                mix((Signature)symmetry->participants.class_of[*member++], member_side(family->groups, i));
        }
        for (int i = family->load_starts[g]; i < family->load_starts[g + 1]; i++) {
            LinkLoad load = family->loads.items[i];
            links += mix((Signature)symmetry->links.class_of[load.link], load_bits(load));
        }
        refinement->groups[g] = mix(members, links);
    }
    split(&refinement->table, &family->partition, refinement->groups);
}

/* Adds each group's class to the signatures of its members and links. */
static void sign_surroundings(Refinement *refinement, const LaidFamily *family, int index) {
    const int *member = family->members;
    for (int g = 0; g < family->groups->count; g++) {
        Signature group = mix((Signature)index, (Signature)family->partition.class_of[g]);
        for (int i = 0; i < family->groups->size; i++) {
            refinement->participants[*member++] += mix(group, member_side(family->groups, i));
        }
        for (int i = family->load_starts[g]; i < family->load_starts[g + 1]; i++) {
            refinement->links[family->loads.items[i].link] += mix(group, load_bits(family->loads.items[i]));
        }
    }
}

static void refine(Arena *arena, Symmetry *symmetry, const Workforce *workforce, const Fabric *fabric) {
    int most_groups = 0;
    for (int f = 0; f < workforce->families.count; f++) {
        int count = workforce->families.items[f].groups.count;
        most_groups = count > most_groups ? count : most_groups;
    }
    Refinement refinement = {
        .symmetry = symmetry,
        .families = workforce->families.count,
        .table = {arena, ARENA_NEW(arena, Slot, 64), 64},
        .participants = ARENA_NEW(arena, Signature, symmetry->participants.count),
        .links = ARENA_NEW(arena, Signature, symmetry->links.count),
        .groups = ARENA_NEW(arena, Signature, most_groups),
    };
    first_classes(&refinement, workforce, fabric);
    /* Groups follow from participants and links, so they are stable once those are. */
    for (bool changed = true; changed;) {
        for (int f = 0; f < refinement.families; f++) {
            split_groups(&refinement, &symmetry->families[f]);
            sign_surroundings(&refinement, &symmetry->families[f], f);
        }
        changed = split(&refinement.table, &symmetry->participants, refinement.participants);
        changed |= split(&refinement.table, &symmetry->links, refinement.links);
    }
}

Symmetry symmetry_find(Arena *arena, const Workforce *workforce, Fabric *fabric, bool fold) {
    Symmetry symmetry = {
        .families = ARENA_NEW(arena, LaidFamily, workforce->families.count),
        .participants = partition_new(arena, workforce->participants.count, fold),
        .links = partition_new(arena, fabric_link_count(fabric), fold),
    };
    for (int f = 0; f < workforce->families.count; f++) {
        symmetry.families[f] = lay(arena, workforce, fabric, &workforce->families.items[f], fold);
    }
    if (fold) {
        refine(arena, &symmetry, workforce, fabric);
    }
    return symmetry;
}
