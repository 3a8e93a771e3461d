#include "models/workforce/validate.h"

#include <math.h>

#define HASH_BASE 0x9e3779b97f4a7c15U
/* Of a step's peak: what rounding may leave over. */
#define LEFTOVER_SHARE 1e-9

/* The variants issued on one port, in order, as a polynomial hash: two join without being spelt out. */
typedef struct {
    uint64_t count, hash;
    uint64_t shift; /* HASH_BASE to the power of `count`, less 1, so that {0} is empty */
} Sequence;

typedef struct {
    Sequence issued; /* in one step */
    bool own_pace;   /* by a background thread, whose steps need not match the others' */
} PortUse;

static Sequence joined(Sequence a, Sequence b) {
    return (Sequence){a.count + b.count, a.hash * (b.shift + 1) + b.hash, (a.shift + 1) * (b.shift + 1) - 1};
}

static Sequence repeated(Sequence part, uint64_t times) {
    Sequence whole = {0};
    for (; times > 0; times /= 2, part = joined(part, part)) {
        whole = times % 2 ? joined(whole, part) : whole;
    }
    return whole;
}

static void add_block(Arena *arena, const Block *block, int ports, Sequence *issued) {
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        if (op->code == OP_TRANSFER) {
            issued[op->index] = joined(issued[op->index], (Sequence){1, (uint64_t)op->amount, HASH_BASE - 1});
        } else if (op->code == OP_CALL && op->loop.times == 1) {
            add_block(arena, op->callee, ports, issued);
        } else if (op->code == OP_CALL) {
            Sequence *body = ARENA_NEW(arena, Sequence, ports);
            add_block(arena, op->callee, ports, body);
            for (int port = 0; port < ports; port++) {
                issued[port] = joined(issued[port], repeated(body[port], (uint64_t)op->loop.times));
            }
        }
    }
}

static bool check_role(Arena *arena, const Role *role, int ports, PortUse *uses, Error *error) {
    for (int t = 0; t < role->threads.count; t++) {
        const RoleThread *thread = &role->threads.items[t];
        for (int pool = 0; pool < POOL_COUNT; pool++) {
            double left_bytes = thread->step->net.bytes[pool];
            if (fabs(left_bytes) > 1 + LEFTOVER_SHARE * thread->step->peak.total_bytes) {
                return error_system(error, "a step of %s leaves %.0f bytes of %s allocated", role->name,
                                    left_bytes, pool_names[pool]);
            }
        }
        Sequence *issued = ARENA_NEW(arena, Sequence, ports);
        add_block(arena, thread->step, ports, issued);
        for (int port = 0; port < ports; port++) {
            if (issued[port].count > 0 && uses[port].issued.count > 0) {
                return error_system(error, "two threads of %s issue transfers in one lane", role->name);
            }
            uses[port] = issued[port].count > 0 ? (PortUse){issued[port], thread->background} : uses[port];
        }
    }
    return true;
}

static bool agree(PortUse a, PortUse b) {
    if ((a.own_pace || b.own_pace) && a.issued.count > 0 && b.issued.count > 0) {
        return repeated(a.issued, b.issued.count).hash == repeated(b.issued, a.issued.count).hash;
    }
    return a.issued.count == b.issued.count && a.issued.hash == b.issued.hash;
}

/* `uses` is by role, then by port. */
static bool check_communicator(Arena *arena, const Workforce *workforce, int index, PortUse *const *uses,
                               Error *error) {
    const GroupFamily *family = &workforce->families.items[workforce->communicators.items[index].family];
    const Participant *participants = workforce->participants.items;
    const char *name = transfer_op_names[family->op];
    int first_port = index * SIDE_COUNT;
    int *members = ARENA_NEW(arena, int, family->groups.size);
    int *sides = ARENA_NEW(arena, int, workforce->participants.count); /* a bit for each that it is on */
    for (int g = 0; g < family->groups.count; g++) {
        groups_members(&family->groups, g, members);
        for (int i = 0; i < family->groups.size; i++) {
            int side = (int)member_side(&family->groups, i);
            sides[members[i]] |= 1 << side;
            if (!agree(uses[participants[members[0]].role][first_port],
                       uses[participants[members[i]].role][first_port + side])) {
                return error_system(error, "ranks %d and %d issue different transfers in one %s group",
                                    members[0], members[i], name);
            }
        }
    }
    for (int p = 0; p < workforce->participants.count; p++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            if (uses[participants[p].role][first_port + side].issued.count > 0 && !(sides[p] & 1 << side)) {
                return error_system(error, "rank %d issues a transfer in a %s group that it is not in", p,
                                    name);
            }
        }
    }
    return true;
}

bool workforce_validate(Arena *arena, const Workforce *workforce, Error *error) {
    int ports = workforce->communicators.count * SIDE_COUNT;
    PortUse **uses = ARENA_NEW(arena, PortUse *, workforce->roles.count);
    bool valid = true;
    for (int r = 0; valid && r < workforce->roles.count; r++) {
        uses[r] = ARENA_NEW(arena, PortUse, ports);
        valid = check_role(arena, &workforce->roles.items[r], ports, uses[r], error);
    }
    for (int c = 0; valid && c < workforce->communicators.count; c++) {
        valid = check_communicator(arena, workforce, c, uses, error);
    }
    return valid;
}
