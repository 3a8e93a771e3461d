#include "analysis/run/bottleneck_traffic.h"

/* How often a role's step issues one variant of one port. */
typedef struct {
    const Op *op;
    double times;
} Use;

typedef ARRAY(Use) Uses;

static void count_uses(Arena *arena, const Block *block, double times, Account account, Uses *uses) {
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        if (op->code == OP_CALL) {
            count_uses(arena, op->callee, times * op->loop.times, account, uses);
        } else if (op->code == OP_TRANSFER && op->account == (int)account) {
            int at = 0;
            while (at < uses->count &&
                   (uses->items[at].op->index != op->index || uses->items[at].op->amount != op->amount)) {
                at++;
            }
            if (at == uses->count) {
                ARRAY_PUSH(arena, uses, (Use){op, 0});
            }
            uses->items[at].times += times;
        }
    }
}

/* Adds a thread's part of each channel's work, by variant, and returns the time of its transfers. */
static double add_thread(const World *world, const Thread *thread, const Uses *uses, double *const *channel_s,
                         BottleneckTraffic *own) {
    double total_s = 0, latency_s = 0, crossing_s = 0;
    for (int u = 0; u < uses->count; u++) {
        Use use = uses->items[u];
        const Channel *channel = &world->channels.items[thread->channels[use.op->index]];
        const Flow *flow = &channel->variants[use.op->amount];
        const FlowLabel *label = flow->label;
        double work_s = use.times * flow->work_ps / PS_PER_S;
        channel_s[thread->channels[use.op->index]][use.op->amount] += work_s / channel->members;
        double bytes = use.times * label->traffic.times * label->traffic.transfer.amount;
        own->weight_bytes += use.op->payload == PAYLOAD_WEIGHTS ? bytes : 0;
        own->gradient_bytes += use.op->payload == PAYLOAD_GRADIENTS ? bytes : 0;
        own->transfers += use.times * label->traffic.times;
        double waiting_s = use.times * clock_to_s(flow->latency_ps);
        latency_s += waiting_s;
        total_s += waiting_s + work_s;
        crossing_s += label->nodes > 1 ? waiting_s + work_s : 0;
    }
    own->latency_share = total_s > 0 ? latency_s / total_s : 0;
    own->crosses_nodes = crossing_s > total_s / 2;
    return total_s;
}

BottleneckTraffic bottleneck_traffic(Arena *arena, const Simulation *simulation, Account account) {
    const Folding *folding = &simulation->folding;
    const Workforce *workforce = &simulation->workforce;
    Uses *uses = ARENA_NEW(arena, Uses, workforce->roles.count);
    for (int r = 0; r < workforce->roles.count; r++) {
        count_uses(arena, workforce->roles.items[r].threads.items[0].step, 1, account, &uses[r]);
    }
    double **channel_s = ARENA_NEW(arena, double *, folding->world.channels.count);
    for (int c = 0; c < folding->world.channels.count; c++) {
        channel_s[c] = ARENA_NEW(arena, double, folding->world.channels.items[c].variant_count);
    }
    BottleneckTraffic traffic = {0};
    double longest_s = 0;
    for (int s = 0; s < folding->simulated.count; s++) {
        BottleneckTraffic own = {0};
        int role = workforce->participants.items[folding->simulated.items[s].first].role;
        double seconds = add_thread(&folding->world, &folding->world.threads.items[folding->first_threads[s]],
                                    &uses[role], channel_s, &own);
        if (seconds > longest_s * (1 + LINK_ROUNDING)) {
            longest_s = seconds;
            traffic = own;
        }
    }
    double *busy_s = ARENA_NEW(arena, double, folding->links.count);
    for (int c = 0; c < folding->world.channels.count; c++) {
        channel_add_busy_s(&folding->world.channels.items[c], channel_s[c], busy_s);
    }
    for (int r = 0; r < folding->links.count; r++) {
        if (busy_s[r] > traffic.link_busy_s * (1 + LINK_ROUNDING)) {
            int link = folding->links.items[r].first;
            traffic.link = fabric_kind_of(simulation->fabric, link);
            traffic.link_busy_s = busy_s[r];
            traffic.link_bytes = busy_s[r] * fabric_link_capacity(simulation->fabric, link);
        }
    }
    return traffic;
}
