#include "models/kernels/convolution.h"
#include "tests/support/check.h"

/* Every constant leaves the plain arithmetic as it is. */
static const ConvolutionTuning plain = {.tensor_time = 1,
                                        .fp32_time = 1,
                                        .winograd_gain = 1,
                                        .transpose_traffic = 1,
                                        .depthwise_traffic = 1,
                                        .depthwise_steps = 100,
                                        .plain_depthwise_steps = 100};

static Device device_of(Arena *arena, const char *name) {
    Device device;
    Error error;
    assert_ok(device_load(arena, name, &device, &error), &error);
    device.efficiency.sustained_clock = 1;
    return device;
}

static void a_pointwise_convolution_is_a_matrix_product(void **state) {
    Device device = device_of(*state, "a100");
    ConvolutionShape shape = {50000, 50000, 256, 512, 1, 1, 1, 1, PRECISION_FP16, .channels_last = true};
    const MatmulShape products[] = {{1, 50000, 512, 256, PRECISION_FP16, 0, false},
                                    {1, 50000, 256, 512, PRECISION_FP16, 0, false},
                                    {1, 512, 256, 50000, PRECISION_FP16, 0, true}};
    for (int pass = 0; pass < COUNT_OF(products); pass++) {
        ConvolutionCost cost = convolution_cost(&device, &plain, shape, (ConvolutionPass)pass);
        assert_near(cost.product.seconds, matmul_cost(&device, products[pass]).seconds, 1e-12);
        assert_near(cost.transposes.seconds, 0, 0);
    }
}

static void only_tensor_cores_need_transposes(void **state) {
    Device device = device_of(*state, "a100");
    ConvolutionShape shape = {40000, 10000, 64, 128, 1, 3, 3, 2, PRECISION_FP16, .channels_last = false};
    ConvolutionCost cost = convolution_cost(&device, &plain, shape, CONVOLUTION_FORWARD);
    assert_near(cost.transposes.bytes, 2 * 2 * (40000 * 64 + 10000 * 128), 0);
    assert_near(cost.product.flops, 2.0 * 10000 * 9 * 64 * 128, 0);
    shape.precision = PRECISION_FP32;
    assert_near(convolution_cost(&device, &plain, shape, CONVOLUTION_FORWARD).transposes.seconds, 0, 0);
}

static void narrow_groups_cost_as_much_as_groups_of_32(void **state) {
    Device device = device_of(*state, "v100");
    ConvolutionShape narrow = {4e5, 4e5, 128, 128, 32, 3, 3, 1, PRECISION_FP32, .channels_last = false};
    ConvolutionShape wide = narrow;
    wide.groups = 4;
    KernelCost few = convolution_cost(&device, &plain, narrow, CONVOLUTION_FORWARD).product;
    KernelCost many = convolution_cost(&device, &plain, wide, CONVOLUTION_FORWARD).product;
    assert_near(few.seconds, many.seconds, 0.001);
    assert_near(few.flops, many.flops / 8, 0);
}

/* 64 integer lanes on each multiprocessor, at the datasheet's boost clock. */
static void a_depthwise_convolution_is_bound_by_the_instruction_rate(void **state) {
    static const struct {
        const char *name;
        double steps_per_s;
    } gpus[] = {{"a100", 108 * 64 * 1.41e9}, {"rtx-3090", 82 * 64 * 1.695e9}, {"h100", 132 * 64 * 1.98e9}};
    ConvolutionShape shape = {1e6, 1e6, 96, 96, 96, 7, 7, 1, PRECISION_FP16, .channels_last = true};
    for (int i = 0; i < COUNT_OF(gpus); i++) {
        Device device = device_of(*state, gpus[i].name);
        assert_near(convolution_cost(&device, &plain, shape, CONVOLUTION_FORWARD).product.seconds,
                    1e6 * 96 * 49 * 100 / gpus[i].steps_per_s, 0.02);
    }
}

static void a_transposed_convolution_is_an_input_gradient(void **state) {
    Device device = device_of(*state, "a100");
    ConvolutionShape down = {40000, 10000, 64, 128, 1, 4, 4, 2, PRECISION_FP16, .channels_last = true};
    ConvolutionShape up = {10000, 40000, 128, 64, 1, 4, 4, 2, PRECISION_FP16, true, .transposed = true};
    KernelCost cost = convolution_cost(&device, &plain, up, CONVOLUTION_FORWARD).product;
    assert_near(cost.flops, 2.0 * 10000 * 16 * 64 * 128, 0);
    assert_near(cost.seconds,
                convolution_cost(&device, &plain, down, CONVOLUTION_INPUT_GRADIENT).product.seconds, 0);
}

static void depth_multiplies_a_window(void **state) {
    Device device = device_of(*state, "a100");
    ConvolutionShape shape = {1e6, 1e6, 256, 256, 1, 3, 3, 1, PRECISION_FP16, true, .kernel_depth = 5};
    KernelCost cost = convolution_cost(&device, &plain, shape, CONVOLUTION_FORWARD).product;
    MatmulShape product = {1, 1e6, 256, 45 * 256, .precision = PRECISION_FP16};
    assert_near(cost.flops, 2e6 * 45 * 256 * 256, 0);
    assert_true(cost.seconds > 0.8 * matmul_cost(&device, product).seconds);
}

static void only_odd_groups_with_channels_last_lose_the_tensor_cores(void **state) {
    Device device = device_of(*state, "a100");
    ConvolutionTuning tuning = plain;
    tuning.odd_group_steps = 5;
    ConvolutionShape odd = {4e5, 4e5, 96, 96, 4, 3, 3, 1, PRECISION_FP16, .channels_last = true};
    ConvolutionShape even = odd, first = odd;
    even.groups = 3;
    first.channels_last = false;
    double seconds = convolution_cost(&device, &tuning, odd, CONVOLUTION_FORWARD).product.seconds;
    double steps_s = 5 * 4e5 * 9 * 24 * 96 / (19.5e12 / 2);
    assert_true(seconds >= steps_s && seconds < 1.05 * steps_s);
    assert_true(convolution_cost(&device, &tuning, even, CONVOLUTION_FORWARD).product.seconds < seconds / 5);
    assert_true(convolution_cost(&device, &tuning, first, CONVOLUTION_FORWARD).product.seconds < seconds / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_pointwise_convolution_is_a_matrix_product),
        arena_test(only_tensor_cores_need_transposes),
        arena_test(narrow_groups_cost_as_much_as_groups_of_32),
        arena_test(a_transposed_convolution_is_an_input_gradient),
        arena_test(depth_multiplies_a_window),
        arena_test(only_odd_groups_with_channels_last_lose_the_tensor_cores),
        arena_test(a_depthwise_convolution_is_bound_by_the_instruction_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
