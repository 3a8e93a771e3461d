#include "tests/support/job.h"

#include "tests/support/yaml.h"

const char *ideal_software(Arena *arena, const char *stack, const char *more) {
    return arena_format(
        arena,
        "software: {stack: %s, compile: false, tuning: {eager: {launch_time: 0 s, "
        "pointwise_traffic: 1, saved_activations: 1}, "
        "collective_launch_time: 0 s, micro_batch_time: 0 s, step_time: 0 s, "
        "sharded_tensor_time: 0 s, matmul_time: 1, "
        "collective_time: 1, overlapped_collective_time: 1, pipeline_time: 1, network_time: 1, "
        "sharding_buffers: 0 B, update_scratch_bytes: 0}, %s}\n",
        stack, more);
}

Scenario *scenario_of(Arena *arena, const char *text) {
    Scenarios scenarios = {0};
    Error error = {0};
    assert_ok(scenario_read(arena, yaml_of(arena, text), &scenarios, &error), &error);
    return &scenarios.items[0];
}

Simulation *prepared_of(Arena *arena, const char *text) {
    Simulation *simulation = ARENA_NEW(arena, Simulation, 1);
    Error error = {0};
    assert_ok(simulation_prepare(arena, &scenario_of(arena, text)->job, simulation, &error), &error);
    return simulation;
}

Result *result_of(Arena *arena, const char *text) {
    Result *result = ARENA_NEW(arena, Result, 1);
    Error error = {0};
    assert_ok(result_simulate(arena, scenario_of(arena, text), NULL, result, &error), &error);
    return result;
}
