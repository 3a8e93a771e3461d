#include "models/workloads/linear.h"

/* Four bits, and an 8-bit scale for each block of 64 (Dettmers et al. 2023, QLoRA, section 3). */
#define QUANTISED_WEIGHT_BYTES (4.127 / 8)

typedef struct {
    LayerBuilder *builder;
    Linear linear;
    double copies;  /* that multiply */
    double weights; /* of those */
    bool fp8, adapted, quantised, sequence;
} Product;

static const char *part_name(const Product *product, const char *part) {
    return arena_format(product->builder->arena, "%s.%s", product->linear.name, part);
}

static double elements(const Product *product, double width) {
    return product->copies * product->linear.tokens * width;
}

static void multiply(const Product *product, const char *name, double m, double n, double k,
                     double output_bytes) {
    Precision precision = product->fp8 ? PRECISION_FP8 : product->builder->precision;
    LayerBuilder *builder = product->builder;
    MatmulShape shape = {product->copies,
                         m,
                         n,
                         k,
                         precision,
                         .output_bytes = output_bytes,
                         .transposed = builder->weight_gradient && !product->fp8};
    if (builder->batch.served) {
        layer_served(builder, (Operator){.name = name,
                                         .product = arena_copy(builder->arena, &shape, 1, sizeof shape),
                                         .plain = product->linear.plain});
    } else {
        layer_matmul(builder, name, shape);
    }
}

static void cast(const Product *product, double count) {
    if (product->fp8) {
        LayerBuilder *builder = product->builder;
        double bytes = count * builder->kernels->fp8_cast_bytes / builder->kernels->pointwise_traffic;
        layer_stream(builder, part_name(product, "cast"), bytes, 1);
    }
}

static void prepare_weights(const Product *product) {
    if (product->quantised) {
        double bytes = product->weights * (QUANTISED_WEIGHT_BYTES + product->builder->element_bytes);
        layer_stream(product->builder, part_name(product, "dequantise"), bytes, 2);
    }
    if (!product->builder->job->stack.tuning.caches_fp8_weights) {
        cast(product, product->weights);
    }
}

static void collective(const Product *product, OperatorKind kind, TransferOp op, double share) {
    const Linear *linear = &product->linear;
    double width = linear->split == SPLIT_OUTPUTS ? linear->inputs : linear->outputs;
    layer_communicate(product->builder,
                      (Operator){.kind = kind,
                                 .name = transfer_op_names[op],
                                 .axis = AXIS_TENSOR,
                                 .op = op,
                                 .share = share,
                                 .bytes = elements(product, width) * product->builder->element_bytes});
}

/* A product and the collective that it needs, or that needs it. Overlap cuts both into chunks, so that all
 * but the first or last chunk of the collective runs beside the product. */
static void multiply_with(const Product *product, TransferOp op, const char *name, double n, double k) {
    const Job *job = product->builder->job;
    double beside =
        job->software.overlap_tensor && product->sequence ? job->stack.tuning.tensor_overlap_share : 0;
    if (op == TRANSFER_ALL_GATHER && beside < 1) {
        collective(product, OPERATOR_COLLECTIVE, op, 1 - beside);
    }
    if (beside > 0) {
        collective(product, OPERATOR_START, op, beside);
    }
    multiply(product, name, product->linear.tokens, n, k, 0);
    if (beside > 0) {
        collective(product, OPERATOR_JOIN, op, 0);
    }
    if (op != TRANSFER_ALL_GATHER && beside < 1) {
        collective(product, OPERATOR_COLLECTIVE, op, 1 - beside);
    }
}

/* The two thin products of a LoRA adapter; their backward pass is two more of each shape. */
static void adapt(const Product *product, bool backward) {
    LayerBuilder *builder = product->builder;
    const Linear *linear = &product->linear;
    double rank = builder->job->training.lora_rank;
    const char *name = part_name(product, "lora");
    double first = backward ? linear->outputs : linear->inputs,
           second = backward ? linear->inputs : linear->outputs;
    layer_matmul(
        builder, name,
        (MatmulShape){product->copies, linear->tokens, rank, first, .precision = builder->precision});
    layer_matmul(
        builder, name,
        (MatmulShape){product->copies, linear->tokens, second, rank, .precision = builder->precision});
    /* Scaling the adapter's output and adding it to the layer's; a compiler fuses both into what follows. */
    double passes = builder->kernels->fused_pointwise ? 1 : 5;
    layer_stream(builder, name, elements(product, second) * builder->element_bytes * passes,
                 builder->kernels->fused_pointwise ? 1 : 2);
    if (backward) {
        layer_matmul(builder, name,
                     (MatmulShape){product->copies, rank, linear->inputs, linear->tokens, builder->precision,
                                   .transposed = true});
        layer_matmul(builder, name,
                     (MatmulShape){product->copies, linear->outputs, rank, linear->tokens, builder->precision,
                                   .transposed = true});
    }
}

static void forward(const Product *product) {
    const Linear *linear = &product->linear;
    bool gathered = linear->split == SPLIT_OUTPUTS && product->sequence;
    if (!linear->shares_input) {
        cast(product,
             elements(product, linear->inputs) / (gathered ? product->builder->job->parallel.tensor : 1));
    }
    prepare_weights(product);
    if (gathered) {
        multiply_with(product, TRANSFER_ALL_GATHER, linear->name, linear->outputs, linear->inputs);
    } else if (linear->split == SPLIT_INPUTS) {
        multiply_with(product, product->sequence ? TRANSFER_REDUCE_SCATTER : TRANSFER_ALL_REDUCE,
                      linear->name, linear->outputs, linear->inputs);
    } else {
        multiply(product, linear->name, linear->tokens, linear->outputs, linear->inputs, 0);
    }
    if (product->adapted) {
        adapt(product, false);
    }
}

static void weight_gradient(const Product *product) {
    LayerBuilder *builder = product->builder;
    const Linear *linear = &product->linear;
    if (product->adapted) {
        adapt(product, true);
    }
    if (builder->job->training.finetune != FINETUNE_FULL) {
        return;
    }
    double output_bytes =
        builder->job->stack.tuning.fused_accumulation ? 2 * job_gradient_bytes(builder->job) : 0;
    builder->weight_gradient = true;
    multiply(product, part_name(product, "weight_gradient"), linear->outputs, linear->inputs, linear->tokens,
             output_bytes);
    if (linear->bias) {
        layer_stream(builder, part_name(product, "bias_gradient"),
                     elements(product, linear->outputs) * builder->element_bytes, 1);
    }
    builder->weight_gradient = false;
}

static void backward_of_split_outputs(const Product *product, const char *name) {
    const StackTuning *tuning = &product->builder->job->stack.tuning;
    const Linear *linear = &product->linear;
    TransferOp reduction = product->sequence ? TRANSFER_REDUCE_SCATTER : TRANSFER_ALL_REDUCE;
    bool regathers = product->sequence && tuning->regathers_input;
    if (!tuning->overlaps_tensor_backward) {
        if (regathers) {
            collective(product, OPERATOR_COLLECTIVE, TRANSFER_ALL_GATHER, 0);
        }
        multiply_with(product, reduction, name, linear->inputs, linear->outputs);
        weight_gradient(product);
        return;
    }
    if (regathers) {
        collective(product, OPERATOR_START, TRANSFER_ALL_GATHER, 0);
    }
    multiply(product, name, linear->tokens, linear->inputs, linear->outputs, 0);
    if (regathers) {
        collective(product, OPERATOR_JOIN, TRANSFER_ALL_GATHER, 0);
    }
    collective(product, OPERATOR_START, reduction, 0);
    weight_gradient(product);
    collective(product, OPERATOR_JOIN, reduction, 0);
}

static void backward(const Product *product) {
    LayerBuilder *builder = product->builder;
    const Linear *linear = &product->linear;
    const char *name = part_name(product, "input_gradient");
    bool gathered = linear->split == SPLIT_INPUTS && product->sequence;
    cast(product, elements(product, linear->outputs) / (gathered ? builder->job->parallel.tensor : 1));
    prepare_weights(product);
    if (linear->split == SPLIT_OUTPUTS) {
        backward_of_split_outputs(product, name);
        return;
    }
    if (gathered) {
        multiply_with(product, TRANSFER_ALL_GATHER, name, linear->inputs, linear->outputs);
    } else {
        multiply(product, name, linear->tokens, linear->inputs, linear->outputs, 0);
    }
    weight_gradient(product);
    if (linear->shares_input) {
        double passes = builder->kernels->fused_pointwise ? 1 : 3;
        layer_stream(builder, part_name(product, "add_gradient"),
                     passes * elements(product, linear->inputs) * builder->element_bytes, 1);
    }
}

static void count_weights(const Product *product) {
    LayerBuilder *builder = product->builder;
    const Linear *linear = &product->linear;
    WeightsKind kind = linear->experts ? WEIGHTS_EXPERT : WEIGHTS_DENSE;
    double copies = product->copies + linear->idle_experts,
           weights = copies * linear->inputs * linear->outputs;
    if (linear->tied) {
        builder->layer.tied_parameters = weights;
    } else if (product->quantised) {
        builder->layer.weights[kind].frozen_bytes += weights * QUANTISED_WEIGHT_BYTES;
    } else {
        layer_weights(builder, kind, weights, 1);
    }
    if (linear->bias) {
        layer_weights(builder, kind, copies * linear->outputs, 1);
    }
    if (product->adapted) {
        builder->layer.weights[kind].trained +=
            copies * builder->job->training.lora_rank * (linear->inputs + linear->outputs);
        builder->layer.tensors += 2;
    }
    builder->layer.fp8_parameters += product->fp8 ? weights : 0;
}

LayerEntry *layer_linear(LayerBuilder *builder, Linear linear) {
    const Job *job = builder->job;
    double copies = linear.experts ? linear.experts - linear.idle_experts : 1;
    Product product = {
        .builder = builder,
        .linear = linear,
        .copies = copies,
        .weights = copies * linear.inputs * linear.outputs,
        .fp8 = job->training.precision == PRECISION_FP8 && !linear.plain,
        .adapted = job->training.finetune != FINETUNE_FULL && job->training.lora_rank > 0 && !linear.plain,
        .quantised = job->training.finetune == FINETUNE_QLORA && !linear.plain,
        .sequence = job->parallel.sequence && job->parallel.tensor > 1,
    };
    bool sharded_input =
        linear.split == SPLIT_OUTPUTS && product.sequence && job->stack.tuning.regathers_input;
    double input_elements = elements(&product, linear.inputs) / (sharded_input ? job->parallel.tensor : 1);
    /* An FP8 product keeps its own cast of an input, even of one that is saved already. */
    bool saves = !linear.shares_input && (!linear.input_saved || product.fp8);
    LayerEntry *entry =
        layer_entry(builder, saves ? input_elements * (product.fp8 ? 1 : builder->element_bytes) : 0);
    entry->saves_only_inputs = !product.adapted;
    entry->scratch_bytes = elements(&product, linear.inputs + linear.outputs) * builder->element_bytes;
    if (builder->products++ % 2 == 0) {
        bool scattered = linear.split == SPLIT_INPUTS && product.sequence;
        entry->kept_bytes = elements(&product, linear.outputs) * builder->element_bytes /
                            (scattered ? job->parallel.tensor : 1);
    }
    count_weights(&product);
    forward(&product);
    layer_backward(builder);
    backward(&product);
    return entry;
}
