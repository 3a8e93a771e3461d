#include "models/workloads/linear.h"

#include <math.h>

#include "models/spec/weights.h"
#include "models/workloads/adapter.h"
#include "sim/base/text.h"

/* Four bits, and an 8-bit scale for each block of 64 (Dettmers et al. 2023, QLoRA, section 3). */
#define NF4_BYTES (4.127 / 8)
/* Four bits, and an 8-bit scale for each block of 16. */
#define NVFP4_BYTES (4.5 / 8)
/* bitsandbytes unpacks the scales, adds their offset and unpacks the weights, inside a Python function that
 * costs the host as much as two more. */
#define DEQUANTISE_LAUNCHES 5
/* Estimates. With a scale for each row or block, the transposed copy is scaled anew, and the product applies
 * the scales as it sums. */
#define FINE_SCALE_CASTS 1.3
static const double fine_scale_product_time[] = {
    [FP8_SCALING_TENSOR] = 1, [FP8_SCALING_ROW] = 1.08, [FP8_SCALING_BLOCK] = 1.15};

typedef struct {
    LayerBuilder *builder;
    Linear linear;
    double copies;       /* that multiply */
    double weights;      /* of those */
    Precision precision; /* of its products */
    double packed_bytes; /* of a frozen weight that is stored in under 16 bits; otherwise 0 */
    bool narrow;         /* it multiplies in FP8 or FP4 */
    bool unpacks;        /* its packed weights are widened for each product */
    bool casts_input;    /* from fp32 to 16 bits */
    bool adapted, sequence;
} Product;

static double narrow_bytes(Precision precision) {
    return precision == PRECISION_FP4 ? NVFP4_BYTES : 1;
}

static const char *part_name(const Product *product, const char *part) {
    return text_dotted(product->builder->arena, product->linear.name, part);
}

static double elements(const Product *product, double width) {
    return product->copies * product->linear.tokens * width;
}

static void multiply(const Product *product, const char *name, double m, double n, double k,
                     double output_bytes) {
    LayerBuilder *builder = product->builder;
    MatmulShape shape = {product->copies,
                         m,
                         n,
                         k,
                         product->precision,
                         .output_bytes = output_bytes,
                         .transposed = builder->weight_gradient && !product->narrow};
    if (builder->batch.served) {
        layer_served(builder, (Operator){.name = name,
                                         .product = arena_copy(builder->arena, &shape, 1, sizeof shape),
                                         .plain = product->linear.plain});
        return;
    }
    KernelCost cost = matmul_cost(builder->device, shape);
    cost.seconds *= builder->job->stack.tuning.matmul_time;
    if (product->narrow) {
        cost.seconds *=
            cost.memory_bound + (1 - cost.memory_bound) / builder->device->efficiency.narrow_clock;
    }
    if (product->precision == PRECISION_FP8) {
        cost.seconds *= fine_scale_product_time[builder->job->training.fp8_scaling];
    }
    layer_kernel(builder, name, cost, 1);
}

static void cast(const Product *product, double count) {
    if (product->narrow) {
        LayerBuilder *builder = product->builder;
        bool fine =
            product->precision == PRECISION_FP4 || builder->job->training.fp8_scaling != FP8_SCALING_TENSOR;
        double bytes = count * builder->kernels->fp8_cast_bytes * (fine ? FINE_SCALE_CASTS : 1);
        layer_stream(builder, part_name(product, "cast"), bytes / builder->kernels->pointwise_traffic, 1);
    }
}

/* Between fp32 and 16 bits. A compiler folds it into its neighbours. */
static void convert(const Product *product, double count) {
    layer_stream(product->builder, part_name(product, "autocast"), 6 * count,
                 !product->builder->job->software.compile);
}

/* The step casts trained weights, since autocast keeps those copies. */
static bool casts_frozen(const Product *product) {
    return product->builder->autocast && product->builder->frozen && product->packed_bytes == 0;
}

static void prepare_weights(const Product *product) {
    LayerBuilder *builder = product->builder;
    const StackTuning *tuning = &builder->job->stack.tuning;
    if (product->unpacks) {
        double bytes = product->weights * (product->packed_bytes + job_element_bytes(builder->job));
        bool fused = builder->job->software.compile || tuning->fused_adapters;
        layer_stream(builder, part_name(product, "dequantise"), bytes * tuning->dequantise_traffic,
                     fused ? 2 : DEQUANTISE_LAUNCHES);
    }
    if (casts_frozen(product) && !builder->in_backward) {
        layer_stream(builder, part_name(product, "cast_weights"), 6 * product->weights, 1);
    }
    if (product->packed_bytes == 0 ? !tuning->caches_fp8_weights : product->unpacks) {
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

static Adapter adapter_of(const Product *product) {
    const Linear *linear = &product->linear;
    return (Adapter){part_name(product, "lora"), product->copies, linear->tokens, linear->inputs,
                     linear->outputs};
}

/* Without autocast, a 4-bit layer among fp32 ones widens its result again. */
static void convert_result(const Product *product) {
    if (product->unpacks && product->builder->element_bytes > job_element_bytes(product->builder->job)) {
        convert(product, elements(product, product->linear.outputs));
    }
}

static void forward(const Product *product) {
    const Linear *linear = &product->linear;
    bool gathered = linear->split == SPLIT_OUTPUTS && product->sequence;
    if (!linear->shares_input) {
        cast(product,
             elements(product, linear->inputs) / (gathered ? product->builder->job->parallel.tensor : 1));
    }
    if (product->casts_input) {
        convert(product, elements(product, linear->inputs));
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
    convert_result(product);
    if (product->adapted) {
        adapter_forward(product->builder, adapter_of(product));
    }
}

static void weight_gradient(const Product *product) {
    LayerBuilder *builder = product->builder;
    const Linear *linear = &product->linear;
    if (product->adapted) {
        adapter_backward(builder, adapter_of(product));
    }
    if (builder->frozen) {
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
    convert_result(product);
    if (product->casts_input) {
        convert(product, elements(product, linear->inputs));
    }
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
                     passes * elements(product, linear->inputs) *
                         (product->casts_input ? 4 : builder->element_bytes),
                     1);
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
    } else if (product->packed_bytes > 0) {
        builder->layer.weights[kind].frozen_bytes += builder->repeats * weights * product->packed_bytes;
        builder->layer.frozen_tensors += builder->repeats;
    } else {
        layer_weights(builder, kind, weights, 1);
    }
    builder->layer.largest_parameters = fmax(builder->layer.largest_parameters, weights);
    if (linear->bias) {
        layer_weights(builder, kind, copies * linear->outputs, 1);
    }
    if (product->adapted) {
        builder->layer.weights[kind].trained +=
            builder->repeats * copies * builder->job->training.lora_rank * (linear->inputs + linear->outputs);
        builder->layer.tensors += 2 * builder->repeats;
    }
    if (product->narrow && product->packed_bytes == 0) {
        builder->layer.fp8_parameters += builder->repeats * weights * narrow_bytes(product->precision);
    }
}

static Product product_of(LayerBuilder *builder, Linear linear) {
    const Job *job = builder->job;
    const TrainingSpec *training = &job->training;
    double copies = linear.experts ? linear.experts - linear.idle_experts : 1;
    Product product = {
        .builder = builder,
        .linear = linear,
        .copies = copies,
        .weights = copies * linear.inputs * linear.outputs,
        .precision = builder->precision,
        .casts_input = builder->wide_input,
        .sequence = job->parallel.sequence && job->parallel.tensor > 1,
    };
    if (linear.plain) {
        return product;
    }
    bool qlora = training->finetune == FINETUNE_QLORA;
    product.narrow = training->precision == PRECISION_FP8 || training->precision == PRECISION_FP4;
    product.precision = product.narrow || qlora ? training->precision : builder->precision;
    product.adapted =
        builder->frozen && training->lora_rank > 0 && training->lora_targets <= linear.narrowest;
    if (qlora) {
        product.packed_bytes = NF4_BYTES;
        product.unpacks = true;
        product.casts_input |= builder->element_bytes > job_element_bytes(job);
    } else if (builder->frozen && training->weights >= STORAGE_FP8) {
        Precision stored = training->weights == STORAGE_FP8 ? PRECISION_FP8 : PRECISION_FP4;
        product.packed_bytes = narrow_bytes(stored);
        product.unpacks = stored != product.precision;
    }
    return product;
}

/* A weight's gradient needs the input, and an input's gradient only the weights. */
static double saved_bytes(const Product *product) {
    const LayerBuilder *builder = product->builder;
    const Job *job = builder->job;
    const Linear *linear = &product->linear;
    bool sharded = linear->split == SPLIT_OUTPUTS && product->sequence && job->stack.tuning.regathers_input;
    double inputs = elements(product, linear->inputs) / (sharded ? job->parallel.tensor : 1);
    /* A cast of the input is this layer's own, even of one that is saved already. */
    bool is_new = !linear->shares_input && (!linear->input_saved || product->narrow);
    if (!builder->frozen) {
        return product->narrow ? is_new * inputs * narrow_bytes(product->precision)
                               : (is_new || product->casts_input) * inputs * builder->element_bytes;
    }
    double bytes = casts_frozen(product) ? 2 * product->weights : 0;
    /* The autograd function of a 4-bit product holds on to its input, though it needs none. */
    if (job->training.finetune == FINETUNE_QLORA && product->unpacks && !linear->shares_input &&
        !job->software.compile && !job->stack.tuning.fused_adapters) {
        bytes += inputs * job_element_bytes(job);
    }
    bool shared = linear->shares_input || linear->input_saved;
    return bytes + (product->adapted ? inputs * adapter_saved_bytes(builder, shared) : 0);
}

LayerEntry *layer_linear(LayerBuilder *builder, Linear linear) {
    const Job *job = builder->job;
    if (!linear.shares_input) {
        builder->wide_input = builder->wide_result;
    }
    builder->wide_result = false;
    Product product = product_of(builder, linear);
    LayerEntry *entry = layer_entry(builder, saved_bytes(&product));
    entry->saves_only_inputs = !product.adapted;
    entry->forward_scratch_bytes = product.unpacks ? product.weights * job_element_bytes(job) : 0;
    entry->scratch_bytes = elements(&product, linear.inputs + linear.outputs) * builder->element_bytes +
                           entry->forward_scratch_bytes;
    if (builder->products++ % 2 == 0) {
        bool scattered = linear.split == SPLIT_INPUTS && product.sequence;
        entry->kept_bytes = builder->repeats * elements(&product, linear.outputs) * builder->element_bytes /
                            (scattered ? job->parallel.tensor : 1);
    }
    count_weights(&product);
    forward(&product);
    layer_backward(builder);
    backward(&product);
    return entry;
}
