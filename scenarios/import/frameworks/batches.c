/* Batches that a framework works out, some of them only once the GPUs are known. */
#include <stdint.h>

#include "scenarios/import/frameworks/hooks.h"

static const char global_key[] = "training.global_batch", micro_key[] = "training.micro_batch",
                  steps_key[] = "training.accumulation";

static bool is_auto(const Reading *reading, const char *name) {
    const Setting *setting = settings_find(&reading->settings, name);
    return setting && value_matches(setting->value, "auto");
}

/* 0 when it is absent, or left to the training script. */
static int count(Reading *reading, const char *name, const char *key) {
    if (is_auto(reading, name)) {
        reading_take(reading, name, key);
        return 0;
    }
    int value = reading_count(reading, name, key, 0);
    return value > 0 ? value : 0;
}

static void put_if_given(Reading *reading, const char *key, long long value) {
    if (value) {
        import_put_count(reading->arena, reading->import, key, value);
    }
}

static void ask(Reading *reading, const char *key, const char *example, const char *name) {
    import_ask(reading->arena, reading->import, key, example,
               is_auto(reading, name)
                   ? arena_format(reading->arena, "%s is \"auto\", which the training script fills in", name)
                   : "the config gives no batch size");
}

/* global = micro × accumulation × data ranks, and DeepSpeed derives whichever is left out. */
void batch_of_deepspeed(Reading *reading, const Node *row) {
    static const char global_name[] = "train_batch_size", micro_name[] = "train_micro_batch_size_per_gpu",
                      steps_name[] = "gradient_accumulation_steps";
    int global = count(reading, global_name, global_key);
    int micro = count(reading, micro_name, micro_key);
    int steps = count(reading, steps_name, steps_key);
    (void)row;
    if (!steps && !is_auto(reading, steps_name) && !is_auto(reading, global_name) &&
        !is_auto(reading, micro_name) && !global != !micro) {
        steps = 1;
    }
    put_if_given(reading, global_key, global);
    put_if_given(reading, micro_key, micro);
    if (global) {
        reading->import->pending.accumulation = steps;
    } else {
        put_if_given(reading, steps_key, steps);
    }
    if (!global && !steps) {
        ask(reading, global_key, "128", is_auto(reading, global_name) ? global_name : steps_name);
    }
    if (!micro && !(global && steps) && is_auto(reading, micro_name)) {
        ask(reading, micro_key, "1", micro_name);
    }
}

/* Preference training without a reference model is plain training on both answers. */
void batch_of_pairs(Reading *reading, const Node *row) {
    (void)row;
    put_if_given(reading, micro_key, 2LL * import_count(reading->import, micro_key, 0));
    put_if_given(reading, global_key, 2LL * import_count(reading->import, global_key, 0));
    reading->import->pending.least_batch *= 2;
    strings_add(reading->arena, &reading->import->remarks,
                "Its batches count pairs, so here they are twice as large.");
}

void batch_at_least(Reading *reading, const Node *row) {
    reading->import->pending.least_batch = count(reading, table_text(row, "theirs"), steps_key);
}

/* One round of generation serves `steps_per_generation` passes, by default those of one optimizer step. */
void batch_of_responses(Reading *reading, const Node *row) {
    static const char key[] = "rl.prompts";
    Import *import = reading->import;
    long long samples = import_count(import, "rl.samples_per_prompt", 1),
              micro = import_count(import, micro_key, 1);
    long long global = import_count(import, global_key, 0), accumulation = import_count(import, steps_key, 1);
    long long passes = count(reading, "steps_per_generation", key);
    long long responses = count(reading, "generation_batch_size", key);
    (void)row;
    if (global) { /* Megatron's front end counts optimizer steps instead */
        responses = responses ? responses : global * (passes ? passes : 1);
        put_if_given(reading, "rl.minibatches", responses / global);
    } else if (passes > accumulation) {
        put_if_given(reading, "rl.minibatches", passes / accumulation);
    }
    long long per_gpu = micro * (passes ? passes : accumulation);
    if (responses) {
        put_if_given(reading, key, (responses + samples - 1) / samples);
    } else {
        import->pending.responses_per_gpu = per_gpu < INT32_MAX ? (int)per_gpu : INT32_MAX;
    }
    import->pending.least_batch = 0;
    import_put_node(reading->arena, import, global_key, NULL);
    import_put_node(reading->arena, import, steps_key, NULL);
}
