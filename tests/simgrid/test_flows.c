/* Our routes, sharing and engine against SimGrid's, on fat trees without latency.
 *
 * SimGrid shares bytes a second fairly, and we share each flow's fraction of its speed alone. The two are
 * the same when all flows are equally fast alone, so no uplink here is slower than one NIC. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "models/collectives/flow.h"
#include "sim/engine/random.h"
#include "tests/support/network.h"
#include "tests/support/world.h"

#define NIC_RATE 12.5e9
#define FLOWS 200
#define TOLERANCE 1e-3

typedef struct {
    int hosts, hosts_per_leaf;
    double oversubscription;
} Tree;

typedef struct {
    int hosts[2];
    double bytes, start_s;
} Message;

static Fabric *fabric_of(Arena *arena, Tree tree) {
    return ideal_fabric(
        arena,
        arena_format(arena,
                     "{gpu: a100, nodes: %d, gpus_per_node: 1, network: {type: infiniband, speed: 100 Gb/s, "
                     "nics_per_node: 1, topology: fat-tree, nodes_per_leaf: %d, oversubscription: %g}}",
                     tree.hosts, tree.hosts_per_leaf, tree.oversubscription));
}

static void run_harness(Arena *arena, const char *arguments, double *times_s, int count) {
    if (!*HARNESS) {
        skip();
    }
    /* NOLINTNEXTLINE(cert-env33-c): the build's own program, with numbers that this test made */
    FILE *output = popen(arena_format(arena, "'%s' %s", HARNESS, arguments), "r");
    assert_non_null(output);
    char line[64];
    for (int i = 0; i < count; i++) {
        assert_non_null(fgets(line, sizeof line, output));
        times_s[i] = strtod(line, NULL);
    }
    assert_int_equal(pclose(output), 0);
}

static Recording run_ours(Arena *arena, Tree tree, const Message *messages) {
    Fabric *fabric = fabric_of(arena, tree);
    World world = world_of_one_step();
    world.resources = fabric_link_count(fabric);
    Footprint footprint = {0};
    for (int i = 0; i < FLOWS; i++) {
        transfer_footprint(arena, fabric, TRANSFER_SEND, messages[i].hosts, 2, &footprint);
        TransferCost cost = transfer_cost(fabric, &footprint, (Transfer){TRANSFER_SEND, messages[i].bytes, 0},
                                          ALGORITHM_AUTO);
        cost.latency_s = 0;
        *world_channel(arena, &world, 1, 0, 0) = transfer_flow(arena, fabric, &footprint, &cost);
        Block *step = world_thread(arena, &world, NO_DEVICE);
        world.threads.items[i].channels = arena_copy(arena, &i, 1, sizeof i);
        block_op(arena, step, (Op){.code = OP_HOST, .issue_ps = clock_from_s(messages[i].start_s)});
        add_transfer(arena, step, 0, 0);
    }
    return world_record(arena, &world);
}

static void random_flows_end_when_simgrid_says(void **state) {
    const Tree trees[] = {{16, 16, 1}, {32, 8, 1}, {32, 8, 4}, {64, 16, 3}, {30, 4, 4}, {48, 6, 1.5}};
    double worst = 0;
    for (int t = 0; t < COUNT_OF(trees); t++) {
        Tree tree = trees[t];
        gsl_rng *random = random_stream(*state, 7, (uint64_t)t);
        const char *arguments =
            arena_format(*state, "flows %d %d %.17g %.17g", tree.hosts, tree.hosts_per_leaf, NIC_RATE,
                         NIC_RATE * tree.hosts_per_leaf / tree.oversubscription);
        Message messages[FLOWS];
        for (int i = 0; i < FLOWS; i++) {
            int from = (int)gsl_rng_uniform_int(random, (unsigned long)tree.hosts);
            int to =
                (from + 1 + (int)gsl_rng_uniform_int(random, (unsigned long)tree.hosts - 1)) % tree.hosts;
            messages[i] = (Message){.hosts = {from, to}};
            messages[i].bytes = round(pow(10, 7 + 3 * gsl_rng_uniform(random)));
            messages[i].start_s = i % 4 ? 0.5 * gsl_rng_uniform(random) : 0;
            arguments = arena_format(*state, "%s %d %d %.17g %.17g", arguments, from, to, messages[i].bytes,
                                     messages[i].start_s);
        }
        double ends_s[FLOWS];
        run_harness(*state, arguments, ends_s, FLOWS);
        Recording ours = run_ours(*state, tree, messages);
        int slowed = 0;
        for (int i = 0; i < FLOWS; i++) {
            double theirs_s = ends_s[i] - messages[i].start_s;
            double ours_s = clock_to_s(recorded_task(&ours, i, 0, 0).end_ps) - messages[i].start_s;
            assert_near(ours_s, theirs_s, TOLERANCE);
            worst = fmax(worst, fabs(ours_s / theirs_s - 1));
            slowed += theirs_s > 1.5 * messages[i].bytes / NIC_RATE;
        }
        assert_true(slowed > FLOWS / 2); /* or this would say little about sharing */
    }
    print_message("the largest relative difference is %.2g\n", worst);
}

static void one_flow_stands_for_a_ring_of_messages(void **state) {
    Fabric *fabric = fabric_of(*state, (Tree){64, 32, 1});
    Footprint ring = footprint_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 64);
    TransferCost cost = transfer_cost(fabric, &ring, (Transfer){TRANSFER_ALL_REDUCE, GIB, 0}, ALGORITHM_RING);
    const char *modes[] = {"ring-messages", "ring-flows"};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        double time_s = 0;
        run_harness(*state, arena_format(*state, "%s 64 %.17g %.17g", modes[i], NIC_RATE, GIB), &time_s, 1);
        assert_near(cost.transfer_s, time_s, TOLERANCE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(random_flows_end_when_simgrid_says),
        arena_test(one_flow_stands_for_a_ring_of_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
