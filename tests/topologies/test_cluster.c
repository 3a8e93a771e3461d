/* Reading clusters: short forms, presets, defaults, refusals, and writing them back. */
#include <string.h>

#include "sim/base/text.h"
#include "tests/support/network.h"
#include "topologies/system.h"

#define GBIT (1e9 / 8)

typedef struct {
    Cluster cluster;
    const char *said; /* assumptions and notes, or the error */
    const char *notes;
    bool read;
} Reading;

static const char *joined(Arena *arena, const Notes *sentences) {
    TextBuilder text = {0};
    text_append(arena, &text, "");
    for (int i = 0; i < sentences->count; i++) {
        text_append(arena, &text, sentences->items[i].text);
    }
    return text_of(&text);
}

static Reading attempt(Arena *arena, const char *yaml) {
    Reading reading = {0};
    Error error = {0};
    const Node *node = NULL;
    Notes assumptions = {0};
    Notes notes = {0};
    assert_ok(tree_parse(arena, "job.yaml", yaml, strlen(yaml), &node, &error), &error);
    reading.read = cluster_read(arena, node, "cluster", &reading.cluster, &assumptions, &notes, &error);
    assert_true(reading.read ? error.kind == ERROR_NONE : error_is_users(&error));
    reading.notes = joined(arena, &notes);
    reading.said = arena_format(arena, "%s%s%s", error.message, joined(arena, &assumptions), reading.notes);
    return reading;
}

static void short_forms_fill_the_usual_nodes(void **state) {
    static const struct {
        const char *form, *gpu;
        int nodes, gpus_per_node;
        Interconnect interconnect;
    } cases[] = {
        {"8xa100", "a100-sxm-80gb", 1, 8, INTERCONNECT_NVSWITCH},
        {"8×A100", "a100-sxm-80gb", 1, 8, INTERCONNECT_NVSWITCH},
        {"16 X NVIDIA A100", "a100-sxm-80gb", 2, 8, INTERCONNECT_NVSWITCH},
        {"4x h100", "h100-sxm", 1, 4, INTERCONNECT_NVLINK_MESH},
        {"7xH100_SXM", "h100-sxm", 1, 7, INTERCONNECT_NVSWITCH},
        {"4xh100-pcie", "h100-pcie", 1, 4, INTERCONNECT_PCIE},
        {"8xv100", "v100-sxm-32gb", 1, 8, INTERCONNECT_NVLINK_CUBE},
        {"2x3090", "rtx-3090", 1, 2, INTERCONNECT_PCIE},
        {"GeForce RTX 4090", "rtx-4090", 1, 1, INTERCONNECT_PCIE},
        {"16xmi300x", "mi300x", 2, 8, INTERCONNECT_XGMI},
        {"8xgaudi2", "gaudi2", 1, 8, INTERCONNECT_ROCE_MESH},
        {"512xtpu-v5e", "tpu-v5e", 2, 256, INTERCONNECT_TORUS},
        {"dgx-h100", "h100-sxm", 1, 8, INTERCONNECT_NVSWITCH},
        {"2xdgx-h100", "h100-sxm", 2, 8, INTERCONNECT_NVSWITCH},
        {"nvl72", "gb200", 1, 72, INTERCONNECT_NVSWITCH},
        {"{gpu: h100, gpus: 24}", "h100-sxm", 3, 8, INTERCONNECT_NVSWITCH},
        {"{gpu: h100, gpus: 12, nodes: 3}", "h100-sxm", 3, 4, INTERCONNECT_NVLINK_MESH},
        {"{gpu: h100, nodes: 2, interconnect: nvlink-mesh}", "h100-sxm", 2, 4, INTERCONNECT_NVLINK_MESH},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Cluster cluster = cluster_of(*state, cases[i].form);
        assert_string_equal(cluster.gpu.name, cases[i].gpu);
        assert_int_equal(cluster.nodes, cases[i].nodes);
        assert_int_equal(cluster.gpus_per_node, cases[i].gpus_per_node);
        assert_int_equal(cluster.interconnect, cases[i].interconnect);
    }
}

static void bad_clusters_are_refused_with_the_fix(void **state) {
    static const char *const cases[][2] = {
        {"12xh100", "job.yaml:1: cluster: 12× H100 SXM do not fill nodes of 8; use 8 or 16"},
        {"gpu: h100\ngpus: 20",
         "job.yaml:2: cluster.gpus: 20× H100 SXM do not fill nodes of 8; use 16 or 24"},
        {"0xh100", "from 1 to 1048576"},
        {"99999999999999999999xh100", "from 1 to 1048576"},
        {"1000000xdgx-h100", "8000000 GPUs; the limit is 1048576"},
        {"8xmi300xx", "'mi300x'"},
        {"8x", "unknown GPU or system"},
        {"[8xa100, 4xh100]", "go under 'clusters'"},
        {"{nodes: 2}", "cluster.gpu: missing"},
        {"{system: dgx-h1000}", "'dgx-h100'"},
        {"{gpu: h100, gpus: 8, nodes: 2, gpus_per_node: 8}", "is 8, but 2 × 8 GPUs a node is 16"},
        {"{gpu: rtx-4090, gpus: 2, interconnect: nvlink-pairs}", "set interconnect to pcie"},
        {"{gpu: h100, gpus_per_node: 8, interconnect: nvlink-mesh}", "use at most 4"},
        {"{gpu: rtx-3090, gpus: 3, pcie: {lanes: [16, 8]}}", "lists 2 slots for 3 GPUs"},
        {"{gpu: rtx-3090, pcie: {lanes: 12}}", "not 12"},
        {"{system: egpu, pcie: {link: usb4, lanes: 4}}", "give it or them"},
        {"{gpu: {memory: 80 GiB}}", "cluster.gpu.memory_bandwidth: missing"},
        {"{gpu: {base: rtx-4090, peer_bandwidth: 100 GB/s}}", "has no NVLink"},
        {"{gpu: rtx-4090, gpus: 2, other_gpus: [{gpu: rx-7900-xtx}]}", "share no collective library"},
        {"{gpu: rtx-4090, gpus: 2, other_gpus: [{gpu: rtx-3090, count: 2}]}", "leaves no RTX 4090"},
        {"{gpu: rtx-4090, gpus: 2, other_gpus: [{gpu: rtx-3090, first: 2}]}", "the last is number 1"},
        {"{gpu: l40s, gpus: 4, other_gpus: [{gpu: l4, first: 3}, {gpu: t4}]}", "overlaps an earlier entry"},
        {"{gpu: h100, gpus: 8, other_gpus: [{gpu: l4}]}", "L4 cannot be joined by nvswitch"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = attempt(*state, cases[i][0]);
        assert_contains(reading.said, cases[i][1]);
        assert_false(reading.read);
    }
}

static void defaults_and_keys_without_effect_are_stated(void **state) {
    static const char *const cases[][2] = {
        {"4xh100", "the 4-GPU NVLink mesh board"},
        {"16xa100", "8 × 200 Gb/s InfiniBand NICs, 1600 Gb/s a node"},
        {"2x3090", "PCIe Gen4 x8, no peer-to-peer, no NVLink bridge"},
        {"{system: dgx-h100, nodes: 2, gpus_per_node: 2}", "2 × 400 Gb/s InfiniBand (of 8 NICs"},
        {"{gpu: h100, nodes: 2, network: {type: ethernet}}", "one 100 Gb/s Ethernet (TCP) NIC"},
        {"{gpu: h100, network: {speed: 100 Gb/s}}", "cluster.network has no effect on one node"},
        {"{gpu: h100, nodes: 2, network: {oversubscription: 2}}", "all 2 nodes share a leaf"},
        {"{gpu: a100, pcie: {generation: 5}}", "a Gen5 slot gains nothing"},
        {"{gpu: rtx-4090, gpus: 2, pcie: {p2p: true}}", "needs a patched one"},
        {"{gpu: {base: h100, power_limit: 900 W}}", "power_limit does not change the speed"},
        {"rtx-5090", "borrows the efficiencies of the RTX 4090"},
        {"tpu-v6e", "its efficiencies are estimates"},
        {"tpu-v5e", "borrows the estimated efficiencies of the TPU v6e"},
        {"{gpu: {memory: 96 GiB, memory_bandwidth: 2.1 TB/s, flops: {bf16: 320 TFLOP/s}}}", "from the A100"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = attempt(*state, cases[i][0]);
        assert_contains(reading.said, cases[i][1]);
        assert_true(reading.read);
    }
    assert_string_equal(attempt(*state, "16xh100").notes, "");
}

static void keys_change_a_preset_and_leave_the_rest(void **state) {
    Cluster cluster = cluster_of(
        *state, "{system: dgx-h100, nodes: 4, gpu: {power_limit: 500 W}, network: {speed: 200 Gb/s}}");
    assert_string_equal(cluster.label, "4× DGX H100");
    assert_near(cluster.gpu.power_limit_w, 500, 0);
    assert_near(cluster.gpu.rated_power_w, 700, 0);
    assert_near(cluster.network.bytes_per_s, 200 * GBIT, 0);
    assert_int_equal(cluster.network.nics_per_node, 8);
    assert_int_equal(cluster.host.cpu_cores, 2 * 56);
    assert_near(cluster.costs.system_power_w, 10200, 1e-12);

    Cluster half = cluster_of(*state, "{system: dgx-h100, gpus: 4}");
    assert_int_equal(half.interconnect, INTERCONNECT_NVSWITCH);
    assert_int_equal(cluster_nics_in_use(&half), 4);
    assert_false(price_known(half.costs.system_price));
}

static void other_cards_take_the_last_slots_unless_placed(void **state) {
    Cluster cluster = cluster_of(
        *state, "{gpu: rtx-4090, gpus: 4, other_gpus: [{gpu: rtx-3090, first: 1}, {gpu: rtx-4060-ti-16gb}]}");
    static const char *const expected[] = {"rtx-4090", "rtx-3090", "rtx-4090", "rtx-4060-ti-16gb"};
    for (int gpu = 0; gpu < COUNT_OF(expected); gpu++) {
        assert_string_equal(cluster_device(&cluster, gpu)->name, expected[gpu]);
    }
    assert_string_equal(cluster_host_link_text(*state, &cluster), "PCIe Gen4 x16/x16/x16/x8");
}

/* Written and read back, a cluster has the same keys, label, costs and links, and gains no remark. */
static void check_round_trip(Arena *arena, const char *yaml) {
    Reading first = attempt(arena, yaml);
    const char *written = first.read ? tree_to_yaml(arena, cluster_write(arena, &first.cluster)) : "";
    Reading second = first.read ? attempt(arena, written) : first;
    if (!second.read) {
        fail_msg("%s: %s", yaml, second.said);
    }
    assert_string_equal(tree_to_yaml(arena, cluster_write(arena, &second.cluster)), written);
    assert_string_equal(second.cluster.label, first.cluster.label);
    assert_string_equal(second.notes, first.notes);
    assert_near(second.cluster.costs.rest_power_w, first.cluster.costs.rest_power_w, 0);
    const Fabric *before = real_fabric(arena, yaml);
    const Fabric *after = real_fabric(arena, written);
    assert_int_equal(fabric_link_count(after), fabric_link_count(before));
    for (int link = 0; link < fabric_link_count(before); link++) {
        assert_true(fabric_link_capacity(before, link) > 0);
        assert_near(fabric_link_capacity(after, link), fabric_link_capacity(before, link), 1e-12);
    }
}

static void changed_clusters_survive_a_round_trip(void **state) {
    static const char *const cases[] = {
        "{gpu: a100-pcie-80gb, nodes: 3, gpus_per_node: 4, interconnect: nvlink-pairs}",
        "{gpu: h100, nodes: 64, gpus_per_node: 2, network: {topology: fat-tree, oversubscription: 3}}",
        "{system: dgx-a100, gpus: 3, interconnect: pcie, tuning: {local_bandwidth: 0.9}}",
        "{gpu: rtx-3090, gpus: 3, pcie: {lanes: [8, 8, 4]}, other_gpus: [{gpu: rtx-4090}]}",
        "{gpu: {base: h100, name: Capped, power_limit: 450 W, efficiency: {memory: 0.5}}, gpus: 8}",
        "{gpu: {memory: 1 TB, memory_bandwidth: 9 TB/s, flops: {bf16: 3 PFLOP/s}}, gpus: 16}",
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        check_round_trip(*state, cases[i]);
    }
}

static void every_entry_builds_and_survives_a_round_trip(void **state) {
    Strings devices = {0};
    Strings systems = {0};
    entries_names(*state, ENTRIES_DEVICES, false, &devices);
    entries_names(*state, ENTRIES_SYSTEMS, false, &systems);
    assert_true(devices.count > 0 && systems.count > 0);
    for (int i = 0; i < devices.count; i++) {
        check_round_trip(*state, devices.items[i]);
        check_round_trip(*state, arena_format(*state, "{gpu: %s, nodes: 2}", devices.items[i]));
    }
    for (int i = 0; i < systems.count; i++) {
        check_round_trip(*state, arena_format(*state, "2x%s", systems.items[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(short_forms_fill_the_usual_nodes),
        arena_test(bad_clusters_are_refused_with_the_fix),
        arena_test(defaults_and_keys_without_effect_are_stated),
        arena_test(keys_change_a_preset_and_leave_the_rest),
        arena_test(other_cards_take_the_last_slots_unless_placed),
        arena_test(changed_clusters_survive_a_round_trip),
        arena_test(every_entry_builds_and_survives_a_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
