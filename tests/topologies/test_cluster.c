/* Reading clusters: short forms, presets, defaults, refusals, and writing them back. */
#include <string.h>

#include "tests/support/network.h"
#include "topologies/system.h"

#define GBIT (1e9 / 8)

typedef struct {
    Cluster cluster;
    Error error;
    Notes assumptions, notes;
} Reading;

static Reading attempt(Arena *arena, const char *yaml) {
    Reading reading = {0};
    const Node *node = NULL;
    Error *error = &reading.error;
    assert_ok(tree_parse(arena, "job.yaml", yaml, strlen(yaml), &node, error), error);
    bool read =
        cluster_read(arena, node, "cluster", &reading.cluster, &reading.assumptions, &reading.notes, error);
    assert_int_equal(read, error->kind == ERROR_NONE);
    return reading;
}

static bool says(const Notes *notes, NoteKind kind, const char *key) {
    for (int i = 0; i < notes->count; i++) {
        if (notes->items[i].kind == kind && strcmp(notes->items[i].key, key) == 0) {
            return true;
        }
    }
    return false;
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

static void bad_clusters_are_refused(void **state) {
    static const struct {
        const char *yaml;
        ErrorKind kind;
        const char *key;
    } cases[] = {
        {"12xh100", ERROR_INPUT, "cluster"},
        {"gpu: h100\ngpus: 20", ERROR_INPUT, "cluster.gpus"},
        {"0xh100", ERROR_INPUT, "cluster"},
        {"99999999999999999999xh100", ERROR_INPUT, "cluster"},
        {"1000000xdgx-h100", ERROR_INPUT, "cluster.nodes"},
        {"8xmi300xx", ERROR_UNKNOWN_NAME, "cluster"},
        {"8x", ERROR_UNKNOWN_NAME, "cluster"},
        {"[8xa100, 4xh100]", ERROR_INPUT, "cluster"},
        {"{nodes: 2}", ERROR_INPUT, "cluster.gpu"},
        {"{system: dgx-h1000}", ERROR_UNKNOWN_NAME, "cluster.system"},
        {"{gpu: h100, gpus: 8, nodes: 2, gpus_per_node: 8}", ERROR_INPUT, "cluster.gpus"},
        {"{gpu: rtx-4090, gpus: 2, interconnect: nvlink-pairs}", ERROR_INPUT, "cluster.interconnect"},
        {"{gpu: h100, gpus_per_node: 8, interconnect: nvlink-mesh}", ERROR_INPUT, "cluster.gpus_per_node"},
        {"{gpu: rtx-3090, gpus: 3, pcie: {lanes: [16, 8]}}", ERROR_INPUT, "cluster.pcie.lanes"},
        {"{gpu: rtx-3090, pcie: {lanes: 12}}", ERROR_INPUT, "cluster.pcie.lanes"},
        {"{system: egpu, pcie: {link: usb4, lanes: 4}}", ERROR_INPUT, "cluster.pcie.link"},
        {"{gpu: {base: h100, efficiency: {memory: 1.5}}}", ERROR_INPUT, "efficiency.memory"},
        {"{gpu: mi300x, gpus: 8, nvlinks: 4}", ERROR_INPUT, "cluster.nvlinks"},
        {"{gpu: {memory: 80 GiB}}", ERROR_INPUT, "cluster.gpu.memory_bandwidth"},
        {"{gpu: {base: rtx-4090, peer_bandwidth: 100 GB/s}}", ERROR_INPUT, "cluster.gpu.peer_bandwidth"},
        {"{gpu: rtx-4090, gpus: 2, other_gpus: [{gpu: rx-7900-xtx}]}", ERROR_INPUT,
         "cluster.other_gpus[0].gpu"},
        {"{gpu: rtx-4090, gpus: 2, other_gpus: [{gpu: rtx-3090, count: 2}]}", ERROR_INPUT,
         "cluster.other_gpus"},
        {"{gpu: rtx-4090, gpus: 2, other_gpus: [{gpu: rtx-3090, first: 2}]}", ERROR_INPUT,
         "cluster.other_gpus[0].first"},
        {"{gpu: l40s, gpus: 4, other_gpus: [{gpu: l4, first: 3}, {gpu: t4}]}", ERROR_INPUT,
         "cluster.other_gpus[1].first"},
        {"{gpu: h100, gpus: 8, other_gpus: [{gpu: l4}]}", ERROR_INPUT, "cluster.interconnect"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = attempt(*state, cases[i].yaml);
        assert_string_equal(reading.error.key, cases[i].key);
        assert_int_equal(reading.error.kind, cases[i].kind);
        assert_int_equal(reading.error.line, strchr(cases[i].yaml, '\n') ? 2 : 1);
    }
}

static void defaults_and_keys_without_effect_are_stated(void **state) {
    static const struct {
        const char *yaml;
        NoteKind kind;
        const char *key;
    } cases[] = {
        {"4xh100", NOTE_ASSUMED, "cluster.host"},
        {"16xa100", NOTE_ASSUMED, "cluster.network"},
        {"2x3090", NOTE_ASSUMED, "cluster.host"},
        {"{system: dgx-h100, nodes: 2, gpus_per_node: 2}", NOTE_ASSUMED, "cluster.network"},
        {"{gpu: h100, nodes: 2, network: {type: ethernet}}", NOTE_ASSUMED, "cluster.network"},
        {"{gpu: h100, network: {speed: 100 Gb/s}}", NOTE_NO_EFFECT, "cluster.network"},
        {"{gpu: h100, nodes: 2, network: {oversubscription: 2}}", NOTE_NO_EFFECT,
         "cluster.network.oversubscription"},
        {"{gpu: a100, pcie: {generation: 5}}", NOTE_NO_EFFECT, "cluster.pcie"},
        {"{gpu: rtx-4090, gpus: 2, pcie: {p2p: true}}", NOTE_WARNING, "cluster.pcie"},
        {"{gpu: {base: h100, power_limit: 900 W}}", NOTE_NO_EFFECT, "cluster.gpu.power_limit"},
        {"{gpu: {base: h100, power: 600 W}}", NOTE_NO_EFFECT, "cluster.gpu.power"},
        {"{gpu: {base: h100, memory: 200 GiB}}", NOTE_REMARK, "cluster.gpu.base"},
        {"{gpu: h100, nodes: 64, placement: scattered}", NOTE_NO_EFFECT, "cluster.placement"},
        {"{gpu: h100, nodes: 4, network: {routing: ecmp}}", NOTE_NO_EFFECT, "cluster.network.routing"},
        {"{gpu: h100, nodes: 2, network: {socket_threads: 4}}", NOTE_NO_EFFECT,
         "cluster.network.socket_threads"},
        {"{gpu: h100, gpus: 8, pcie: {relay_bandwidth: 7 GB/s}}", NOTE_NO_EFFECT,
         "cluster.pcie.relay_bandwidth"},
        {"{gpu: 4090, gpus: 2, pcie: {p2p_level: system}}", NOTE_NO_EFFECT, "cluster.pcie.p2p_level"},
        {"{gpu: a100, gpus: 8, nvlinks: 18}", NOTE_WARNING, "cluster.nvlinks"},
        {"{gpu: a100, gpus: 8, interconnect: pcie, nvlinks: 4}", NOTE_NO_EFFECT, "cluster.nvlinks"},
        {"8x4090", NOTE_UNCHECKED, "cluster.pcie.relay_bandwidth"},
        {"rtx-5090", NOTE_UNCHECKED, "cluster.gpu"},
        {"tpu-v6e", NOTE_UNCHECKED, "cluster.gpu"},
        {"tpu-v5e", NOTE_UNCHECKED, "cluster.gpu"},
        {"{gpu: {memory: 96 GiB, memory_bandwidth: 2.1 TB/s, flops: {bf16: 320 TFLOP/s}}}", NOTE_UNCHECKED,
         "cluster.gpu"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = attempt(*state, cases[i].yaml);
        assert_int_equal(reading.error.kind, ERROR_NONE);
        const Notes *said = cases[i].kind == NOTE_ASSUMED ? &reading.assumptions : &reading.notes;
        assert_true(says(said, cases[i].kind, cases[i].key));
    }
    assert_int_equal(attempt(*state, "16xh100").notes.count, 0);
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
    bool read = first.error.kind == ERROR_NONE;
    const char *written = read ? tree_to_yaml(arena, cluster_write(arena, &first.cluster)) : "";
    Reading second = read ? attempt(arena, written) : first;
    if (second.error.kind != ERROR_NONE) {
        fail_msg("%s: %s", yaml, second.error.message);
    }
    assert_string_equal(tree_to_yaml(arena, cluster_write(arena, &second.cluster)), written);
    assert_string_equal(second.cluster.label, first.cluster.label);
    assert_int_equal(second.notes.count, first.notes.count);
    for (int i = 0; i < first.notes.count; i++) {
        assert_true(notes_hold(&second.notes, first.notes.items[i]));
    }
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
        "{gpu: h100, nodes: 64, nvlinks: 8, placement: scattered, network: {routing: ecmp}}",
        "{system: p4d, nodes: 2, network: {type: ethernet}}",
        "{gpu: h200-nvl, gpus: 8, interconnect: nvlink-quads, pcie: {relay_bandwidth: 20 GB/s}}",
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
        arena_test(bad_clusters_are_refused),
        arena_test(defaults_and_keys_without_effect_are_stated),
        arena_test(keys_change_a_preset_and_leave_the_rest),
        arena_test(other_cards_take_the_last_slots_unless_placed),
        arena_test(changed_clusters_survive_a_round_trip),
        arena_test(every_entry_builds_and_survives_a_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
