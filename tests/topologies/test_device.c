/* Devices that a scenario describes or changes, and the sizes in which catalogue ones are sold. */
#include <math.h>

#include "models/kernels/cost.h"
#include "tests/support/network.h"
#include "topologies/system.h"

static Device described(Arena *arena, double tflops, double tb_per_s) {
    return cluster_of(
               arena,
               arena_format(arena,
                            "{gpu: {memory: 80 GiB, memory_bandwidth: %g TB/s, flops: {bf16: %g TFLOP/s}}}",
                            tb_per_s, tflops))
        .gpu;
}

enum {
    KERNELS = 5
};

static void time_kernels(const Device *device, double *seconds) {
    MatmulShape product = {.batch = 1, .m = 8192, .n = 4096, .k = 4096, .precision = PRECISION_BF16};
    AttentionShape attention = {ATTENTION_FLASH2, PRECISION_BF16, 2, 32, 8, 4096, 4096, 128, .causal = true};
    seconds[0] = matmul_cost(device, product).seconds;
    seconds[1] = memory_cost(device, GB).seconds;
    seconds[2] = attention_cost(device, attention).seconds;
    attention.backward = true;
    seconds[3] = attention_cost(device, attention).seconds;
    attention.kernel = ATTENTION_FLASH3;
    seconds[4] = attention_cost(device, attention).seconds;
}

static void a_better_datasheet_is_faster_by_no_more_than_it_is_better(void **state) {
    const double step = 1.2;
    for (int raises_memory = 0; raises_memory < 2; raises_memory++) {
        double before[KERNELS];
        for (int i = 0; i < 20; i++) {
            Device device = raises_memory ? described(*state, 400, 0.5 * pow(step, i))
                                          : described(*state, 100 * pow(step, i), 3);
            double after[KERNELS];
            time_kernels(&device, after);
            for (int kernel = 0; kernel < KERNELS; kernel++) {
                assert_true(i == 0 || (after[kernel] <= before[kernel] &&
                                       after[kernel] * step * 1.001 >= before[kernel]));
                before[kernel] = after[kernel];
            }
        }
    }
}

static void a_measured_datasheet_gives_about_its_own_rates(void **state) {
    static const char *const names[] = {"rtx-4090", "a100", "h100", "b200"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        Device real = cluster_of(*state, names[i]).gpu;
        Device copy = described(*state, device_training_flops(&real) / 1e12, real.memory_bytes_per_s / 1e12);
        double expected[KERNELS], seconds[KERNELS];
        time_kernels(&real, expected);
        time_kernels(&copy, seconds);
        assert_near(seconds[0], expected[0], 0.08);
        assert_near(seconds[1], expected[1], 0.08);
    }
}

static void given_efficiencies_win(void **state) {
    Device device = cluster_of(*state, "{gpu: {memory: 80 GiB, memory_bandwidth: 3 TB/s, flops: {bf16: 500 "
                                       "TFLOP/s}, efficiency: {memory: 0.5}}}")
                        .gpu;
    assert_near(device.efficiency.memory, 0.5, 0);
    assert_true(GIVEN(&device.efficiency, memory));
    assert_false(GIVEN(&device.efficiency, matmul_16bit));
}

static void a_changed_part_says_whose_price_it_has(void **state) {
    Cluster changed = cluster_of(*state, "{system: dgx-h100, gpu: {memory: 200 GiB}}");
    assert_contains(changed.gpu.price.basis, "unchanged h100-sxm");
    assert_contains(changed.costs.system_price.basis, "unchanged h100-sxm");
    assert_null(cluster_of(*state, "{gpu: {base: h100, power_limit: 500 W}}").gpu.price.basis);
}

static void boards_are_sold_whole(void **state) {
    static const struct {
        const char *gpu;
        int gpus;
        bool sold;
    } cases[] = {{"b200", 7, false}, {"b200", 8, true}, {"b200", 24, true},  {"mi325x", 3, false},
                 {"h100", 1, false}, {"h100", 4, true}, {"h100", 12, false}, {"4090", 1, true},
                 {"4090", 3, false}, {"l40s", 4, true}, {"gb200", 4, false}, {"gb200", 72, true}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Device device = cluster_of(*state, cases[i].gpu).gpu;
        Error error = {0};
        bool sold = !cases[i].sold;
        assert_ok(board_sold_with(*state, &device, cases[i].gpus, &sold, &error), &error);
        assert_int_equal(sold, cases[i].sold);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_better_datasheet_is_faster_by_no_more_than_it_is_better),
        arena_test(a_measured_datasheet_gives_about_its_own_rates),
        arena_test(a_changed_part_says_whose_price_it_has),
        arena_test(given_efficiencies_win),
        arena_test(boards_are_sold_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
