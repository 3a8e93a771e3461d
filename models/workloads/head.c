/* The output layer and the loss: one after the other, or fused in chunks as Liger does. */
#include "models/workloads/transformer_parts.h"

#define LOSS_CHUNKS 8
/* For each chunk Liger slices its inputs, casts, and launches its kernel. */
#define FUSED_CHUNK_LAUNCHES 8

/* The largest logit, the target's and the sum of exponentials. */
static void sum_over_vocabulary(LayerBuilder *builder, double rows) {
    for (int i = 0; i < 3; i++) {
        layer_communicate(builder, (Operator){.kind = OPERATOR_COLLECTIVE,
                                              .name = "loss_sum",
                                              .op = TRANSFER_ALL_REDUCE,
                                              .bytes = 4 * rows});
    }
}

static void loss(LayerBuilder *builder, double rows, double classes) {
    const StackKernels *kernels = builder->kernels;
    const TransformerSpec *spec = &builder->job->model.transformer;
    bool chunked = builder->job->software.chunked_loss;
    bool halved =
        builder->job->stack.tuning.loss_follows_model && !spec->fp32_loss && builder->stream_bytes < 4;
    double logits = rows * classes, held = halved ? logits / 2 : logits;
    if (spec->capped_logits) {
        layer_pointwise(builder, transformer_capped(builder, (Pointwise){"cap_logits", .elements = logits}))
            ->pool = POOL_LOGITS;
    }
    double saved_bytes = chunked ? kernels->chunked_loss_bytes : kernels->loss_saved_bytes;
    double peak_bytes =
        chunked ? saved_bytes + kernels->loss_peak_bytes / LOSS_CHUNKS : kernels->loss_peak_bytes;
    LayerEntry *entry = layer_entry(builder, held * saved_bytes);
    entry->pool = POOL_LOGITS;
    entry->scratch_bytes = held * fmax(peak_bytes - saved_bytes, 0);
    /* Going forward, the logits in 16 bits and in fp32 stand where two fp32 gradients will. */
    entry->forward_scratch_bytes = entry->scratch_bytes * 6 / 8;
    int launches = (builder->job->software.compile ? 1 : 4) * (chunked ? LOSS_CHUNKS : 1);
    double half_bytes = logits * kernels->loss_traffic_bytes / 2 / kernels->pointwise_traffic;
    layer_stream(builder, "loss", half_bytes, launches);
    sum_over_vocabulary(builder, rows);
    layer_backward(builder);
    layer_stream(builder, "loss", half_bytes, launches);
}

/* Each chunk's logits are about as large as all the hidden states, and turn into their gradient in place. The
 * layer is run once for each, so its weights are read, and their gradient is added to, as often. */
static void fused_head(LayerBuilder *builder, Linear head) {
    double rows = head.tokens;
    double most_rows = exp2(ceil(log2(ceil(rows / ceil(head.outputs / head.inputs)))));
    int chunks = (int)ceil(rows / most_rows);
    head.tokens = ceil(rows / chunks);
    double logits = head.tokens * head.outputs, weights = head.inputs * head.outputs;

    LayerEntry *entry = layer_linear(builder, head);
    entry->scratch_bytes = 0;
    entry->saved_bytes += (rows - head.tokens) * head.inputs * builder->element_bytes;
    Layer once = builder->layer; /* its weights count once */
    builder->repeats = chunks - 1;
    if (chunks > 1) {
        entry = layer_linear(builder, head);
        entry->saved_bytes = entry->scratch_bytes = 0;
        layer_stream(builder, "logits.add_gradient", 3 * weights * builder->stream_bytes, !builder->frozen);
    }
    builder->layer = once;
    builder->repeats = chunks;
    entry = layer_entry(builder, 0);
    entry->pool = POOL_LOGITS;
    entry->forward_scratch_bytes = (logits + (builder->frozen ? 0 : 2 * weights)) * builder->element_bytes;
    layer_stream(builder, "loss", 3 * logits * builder->element_bytes, FUSED_CHUNK_LAUNCHES);
    builder->repeats = 1;
    sum_over_vocabulary(builder, rows);
}

void transformer_head(LayerBuilder *builder, Linear head) {
    bool scores_words = head.split == SPLIT_OUTPUTS;
    if (builder->job->software.liger && scores_words && !builder->batch.served && !builder->batch.generates) {
        fused_head(builder, head);
        return;
    }
    /* The logits' gradient is counted with the loss. */
    layer_linear(builder, head)->scratch_bytes = 0;
    if (!builder->batch.served) {
        loss(builder, head.tokens, head.outputs);
    }
}
