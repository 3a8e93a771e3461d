#include "models/spec/captured/recording.h"

static double product_of(const RecordedOperator *what, int first, int last, double batch) {
    double product = 1;
    for (int i = first; i <= last; i++) {
        product *= amount_at(what->sizes[i], batch);
    }
    return product;
}

static double flops_of(const RecordedOperator *what, double batch, bool backward) {
    const Amount *sizes = what->sizes;
    switch (what->kind) {
    case RECORDED_LINEAR:
    case RECORDED_MATMUL:
        return 2 * product_of(what, MATMUL_BATCH, MATMUL_K, batch);
    case RECORDED_CONVOLUTION: {
        int pixels = sizes[CONV_TRANSPOSED].terms[0] ? CONV_INPUT_PIXELS : CONV_OUTPUT_PIXELS;
        return 2 * amount_at(sizes[pixels], batch) * product_of(what, CONV_INPUTS, CONV_OUTPUTS, batch) /
               amount_at(sizes[CONV_GROUPS], batch) *
               product_of(what, CONV_KERNEL_DEPTH, CONV_KERNEL_WIDTH, batch);
    }
    case RECORDED_ATTENTION: {
        double head = amount_at(sizes[ATTEND_HEAD_DIM], batch),
               value = amount_at(sizes[ATTEND_VALUE_DIM], batch);
        /* Making the scores again is no part of the model's own work. */
        return (backward ? 4 : 2) * product_of(what, ATTEND_BATCH, ATTEND_HEADS, batch) *
               product_of(what, ATTEND_QUERIES, ATTEND_KEYS, batch) * (head + value);
    }
    default:
        return 0;
    }
}

static void count_step(Recording *recording, const RecordedStep *step) {
    double batch = recording->batch, each = amount_at(step->times, batch) / batch;
    for (int i = 0; i < step->forward.count; i++) {
        const RecordedOperator *what = step->forward.items[i].what;
        double flops = each * flops_of(what, batch, false);
        recording->forward_flops += flops;
        recording->convolution_flops += what->kind == RECORDED_CONVOLUTION ? flops : 0;
        recording->attends |= what->kind == RECORDED_ATTENTION;
    }
    for (int i = 0; i < step->backward.count; i++) {
        recording->backward_flops += each * flops_of(step->backward.items[i].what, batch, true);
    }
}

void recording_count(Recording *recording) {
    const RecordedPass *pass = &recording->passes[recording->own_mode];
    for (int i = 0; i < pass->order.count; i++) {
        const RecordedLayer *layer = &pass->layers.items[pass->order.items[i]];
        recording->has_blocks |= amount_at(layer->checkpoint_bytes, 1) > 0;
        recording->has_frozen |= layer->frozen_bytes > 0;
        for (int k = 0; k < layer->steps.count; k++) {
            count_step(recording, &layer->steps.items[k]);
        }
    }
}
