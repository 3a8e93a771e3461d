#include "models/workforce/validate.h"
#include "tests/support/job.h"

static const char *const learners[] = {
    "parallel: {zero: 3}\nrl: {algorithm: grpo, prompts: 8, parked: [weights, optimizer, reference]}",
    ("parallel: {tensor: 2, pipeline: 2, zero: 1}\nsoftware: {stack: megatron}\n"
     "rl: {algorithm: ppo, prompts: 64, minibatches: 2, critic_micro_batch: 2, parked: [weights, "
     "reference]}"),
    "parallel: {zero: 3}\nrl: {algorithm: grpo, prompts: 8, actor_gpus: 2, tokens_per_pass: 900}",
    "parallel: {pipeline: 2}\nrl: {algorithm: grpo, prompts: 8, mode: async, actor_gpus: 2, queue: 2}",
};

static void every_step_of_rl_meets_its_transfers_and_frees_its_memory(void **state) {
    for (int i = 0; i < COUNT_OF(learners); i++) {
        const char *text = arena_format(
            *state,
            "model: gpt2\ncluster: 4xa100\ntraining: {micro_batch: 1}\n"
            "inference: {prompt_tokens: 50, output_tokens: {mean: 100, max: 400}, tensor: 2}\n%s",
            learners[i]);
        Error error;
        assert_ok(workforce_validate(*state, &prepared_of(*state, text)->workforce, &error), &error);
    }
}

/* The batcher and the event engine keep the time apart, and must agree while nothing is shared or faulty. */
static void a_run_takes_as_long_in_the_event_engine_as_in_the_batcher(void **state) {
    static const char *const plans[] = {"{data: 4}", "{tensor: 4}", "{tensor: 2, pipeline: 2}",
                                        "{tensor: 4, expert: 4}"};
    for (int i = 0; i < COUNT_OF(plans); i++) {
        const char *text = arena_format(*state,
                                        "model: qwen3-30b-a3b\ncluster: 4xh100\nparallel: %s\n"
                                        "inference: {request_rate: 2, requests: 100}",
                                        plans[i]);
        Simulation *simulation = prepared_of(*state, text);
        Error error;
        assert_ok(workforce_validate(*state, &simulation->workforce, &error), &error);
        assert_ok(simulation_finish(*state, simulation, &error), &error);
        assert_near(simulation_step_s(simulation), result_of(*state, text)->step_time_s, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_step_of_rl_meets_its_transfers_and_frees_its_memory),
        arena_test(a_run_takes_as_long_in_the_event_engine_as_in_the_batcher),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
