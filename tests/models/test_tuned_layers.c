/* What a layer keeps and sends under fine-tuning, against the tensors that PyTorch saves, counted here. */
#include <math.h>
#include <string.h>

#include "tests/support/job.h"

static const double tokens = 2 * 2048, h = 4096, kv = 1024, ffn = 14336, vocab = 32768;
#define MATRICES (2 * h * h + 2 * h * kv + 3 * h * ffn)
/* Queries, keys, values and attention's output; the gate, its activation and the up projection. */
#define ALWAYS_SAVED (2 * (2 * h + 2 * kv) + 2 * 3 * ffn)

static Network network_of(Arena *arena, const char *model, const char *training, const char *software,
                          const char *parallel) {
    const char *text = arena_format(
        arena,
        "cluster: 4xdgx-b200\nmodel: {type: transformer, layers: 1, hidden: 4096, heads: 32, kv_heads: 8, "
        "ffn: 14336, vocab: 32768, activation: swiglu, %s}\n"
        "training: {seq_len: 2048, micro_batch: 2, %s}\nsoftware: {%s}\nparallel: {%s}\n",
        model, training, software, parallel);
    const Job *job = &scenario_of(arena, text)->job;
    return workload_network(arena, job, &job->cluster.gpu, workload_micro_batch(job));
}

static const Layer *block_of(Arena *arena, const char *training) {
    return network_of(arena, "", training, "stack: transformers", "data: 32").layers.items[1];
}

typedef struct {
    double saved_bytes, peak_bytes, flops, sent_bytes;
    int launches;
} Totals;

static Totals totals(const Layer *layer, const char *name) {
    Totals sum = {0};
    double held_bytes = 0;
    for (int i = 0; i < layer->forward.count + layer->backward.count; i++) {
        bool forward = i < layer->forward.count;
        const Operator *step =
            forward ? &layer->forward.items[i] : &layer->backward.items[i - layer->forward.count];
        held_bytes += step->kind == OPERATOR_ALLOCATE ? step->bytes : 0;
        sum.saved_bytes = forward ? held_bytes : sum.saved_bytes;
        sum.peak_bytes = fmax(sum.peak_bytes, held_bytes);
        if (!name || (step->name && strcmp(step->name, name) == 0)) {
            sum.flops += step->cost.flops;
            sum.launches += step->launches;
            sum.sent_bytes += forward && step->kind == OPERATOR_COLLECTIVE ? step->bytes : 0;
        }
    }
    assert_true(fabs(held_bytes) < 1);
    return sum;
}

static void saved_tensors_follow_what_trains_and_how_it_is_stored(void **state) {
    double norm_inputs = 2 * 4 * h, adapter_inputs = 6 * h + ffn;
    const struct {
        const char *training;
        double token_bytes, fixed_bytes;
    } rows[] = {
        /* Each norm's normalised values and its result, and the last product's input. */
        {"weights: bf16", norm_inputs + 2 * 2 * 2 * h + 2 * ffn, 0},
        /* Those values in fp32, and a cast of the result for each of five products. */
        {"weights: fp32", norm_inputs + 2 * 4 * h + 5 * 2 * h + 2 * ffn, 0},
        {"finetune: lora, lora_targets: qv", norm_inputs + 2 * 4 * h, 0},
        {"finetune: lora, lora_targets: qkv", norm_inputs + 3 * 4 * h, 0},
        {"finetune: lora, lora_targets: attention", norm_inputs + 4 * 4 * h, 0},
        {"finetune: lora", norm_inputs + 4 * adapter_inputs, 0},
        {"finetune: lora, lora_dropout: 0.1", norm_inputs + 5 * adapter_inputs, 0},
        {"finetune: lora, weights: fp32", norm_inputs + 2 * adapter_inputs, 2 * MATRICES},
        {"finetune: qlora, lora_targets: qv", norm_inputs + 2 * 4 * h + 2 * (3 * h + ffn), 0},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        assert_near(totals(block_of(*state, rows[i].training), NULL).saved_bytes,
                    tokens * (ALWAYS_SAVED + rows[i].token_bytes) + rows[i].fixed_bytes, 1e-9);
    }
}

static void a_checkpoint_has_the_type_of_the_residual_stream(void **state) {
    assert_near(block_of(*state, "recompute: full")->checkpoint_bytes, 2 * tokens * h, 0);
    assert_near(block_of(*state, "recompute: full, weights: fp32")->checkpoint_bytes, 4 * tokens * h, 0);
    Network gathered =
        network_of(*state, "", "recompute: full, weights: fp32", "stack: transformers", "zero: 3");
    assert_near(gathered.layers.items[1]->checkpoint_bytes, 2 * tokens * h, 0);
}

static void frozen_weights_take_their_stored_size(void **state) {
    const struct {
        const char *weights;
        double matrix_bytes, norm_bytes;
    } rows[] = {{"fp32", 4, 4}, {"bf16", 2, 2}, {"fp8", 1, 2}, {"fp4", 0.5 + 1.0 / 16, 2}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Layer *layer =
            block_of(*state, arena_format(*state, "finetune: lora, weights: %s", rows[i].weights));
        assert_near(layer->weights[WEIGHTS_DENSE].frozen_bytes,
                    MATRICES * rows[i].matrix_bytes + 2 * h * rows[i].norm_bytes, 1e-12);
    }
}

static void liger_does_the_same_products_without_the_logits(void **state) {
    const Layer *plain = network_of(*state, "", "", "stack: transformers", "data: 32").layers.items[2];
    const Layer *fused =
        network_of(*state, "", "", "stack: transformers, liger: true", "data: 32").layers.items[2];
    assert_near(totals(fused, NULL).flops, 3 * 2 * tokens * h * vocab, 1e-9);
    assert_near(fused->weights[WEIGHTS_DENSE].trained, h * vocab + h, 0);
    assert_near(totals(plain, NULL).peak_bytes, tokens * (12 * vocab + 8 * h), 1e-9);
    assert_true(totals(fused, NULL).peak_bytes < totals(plain, NULL).peak_bytes / 2);
}

static void packed_samples_attend_only_to_themselves(void **state) {
    double whole = totals(block_of(*state, ""), "attention").flops;
    assert_near(totals(block_of(*state, "packing: true, lengths: 256"), "attention").flops, whole / 8, 0.01);
}

static void a_loop_runs_the_same_experts_one_by_one(void **state) {
    const char *model = "experts: 64, top_k: 2";
    const Layer *loop = network_of(*state, model, "", "stack: transformers", "data: 32").layers.items[1];
    const Layer *grouped =
        network_of(*state, model, "", "stack: transformers, tuning: {loops_over_experts: false}", "data: 32")
            .layers.items[1];
    assert_near(loop->weights[WEIGHTS_EXPERT].trained, 64 * 3 * h * ffn, 0);
    assert_near(totals(loop, NULL).flops, totals(grouped, NULL).flops, 1e-9);
    assert_int_equal(totals(loop, "expert_down").launches, 64);
    assert_int_equal(totals(grouped, "expert_down").launches, 1);
}

static void deepep_sends_a_token_once_to_each_node(void **state) {
    const char *model = "experts: 64, top_k: 8, balanced_routing: true",
               *software = "stack: megatron, expert_dispatch: deepep";
    double nodes_reached = 4 * (1 - pow(0.75, 8));
    const Layer *wide = network_of(*state, model, "", software, "expert: 32").layers.items[1];
    const Layer *narrow = network_of(*state, model, "precision: fp8", software, "expert: 32").layers.items[1];
    assert_near(totals(wide, "dispatch").sent_bytes, nodes_reached * tokens * h * 2, 1e-9);
    assert_near(totals(narrow, "dispatch").sent_bytes, nodes_reached * tokens * h, 1e-9);
    assert_near(totals(narrow, "combine").sent_bytes, nodes_reached * tokens * h * 2, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(saved_tensors_follow_what_trains_and_how_it_is_stored),
        arena_test(a_checkpoint_has_the_type_of_the_residual_stream),
        arena_test(frozen_weights_take_their_stored_size),
        arena_test(liger_does_the_same_products_without_the_logits),
        arena_test(packed_samples_attend_only_to_themselves),
        arena_test(a_loop_runs_the_same_experts_one_by_one),
        arena_test(deepep_sends_a_token_once_to_each_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
