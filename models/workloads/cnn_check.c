/* The settings that a convolutional network refuses or ignores. */
#include "models/workloads/cnn.h"

static bool check_training(const TrainingSpec *training, Error *error) {
    if (training->finetune != FINETUNE_FULL) {
        return key_impossible(error, &training->origin, "finetune",
                              "rigsim puts adapters only on a transformer's projections; use full for a CNN");
    }
    if (training->precision == PRECISION_FP8) {
        return key_impossible(error, &training->origin, "precision",
                              "training software has no FP8 convolutions; use bf16 or fp16 for a CNN");
    }
    if (training->recompute == RECOMPUTE_SELECTIVE) {
        return key_impossible(error, &training->origin, "recompute",
                              "selective recomputes attention, which a CNN lacks; use none, per-op or full");
    }
    return true;
}

static bool check_plan(const CnnSpec *spec, const ParallelSpec *plan, Error *error) {
    if (plan->context > 1 || plan->sequence) {
        return key_impossible(error, &plan->origin, plan->sequence ? "sequence" : "context",
                              "a CNN has no sequence to split; use data, tensor (by channel) or pipeline");
    }
    if (plan->expert > 1) {
        return key_impossible(error, &plan->origin, "expert", "a CNN has no experts; remove this key");
    }
    int layers = 0;
    int widest = 0;
    for (int i = 0; i < spec->operations.count; i++) {
        const CnnOperation *operation = &spec->operations.items[i];
        layers += operation->layer_name != NULL;
        widest = operation->out.channels > widest ? operation->out.channels : widest;
    }
    if (plan->tensor > widest) {
        return key_impossible(error, &plan->origin, "tensor",
                              "%d GPUs cannot share the widest layer's %d channels; use fewer", plan->tensor,
                              widest);
    }
    if ((double)plan->pipeline * plan->chunks > layers) {
        return key_impossible(
            error, &plan->origin, plan->pipeline > layers ? "pipeline" : "chunks",
            "a pipeline cuts only between the entries of model.layers, and with their repeats "
            "there are %d; use fewer stages or chunks",
            layers);
    }
    return true;
}

bool cnn_check(Arena *arena, const Job *job, Notes *notes, Error *error) {
    const SoftwareSpec *software = &job->software;
    const StackDefaults *usual = &job->stack.defaults;
    const struct {
        bool set;
        const char *key, *reason;
    } idle[] = {
        {GIVEN(software, attention), "software.attention", "a CNN has no attention"},
        {software->fused_norm != usual->fused_norm, "software.fused_norm",
         "a CNN's norms are library kernels, which software.compile fuses with their neighbours"},
        {software->chunked_loss != usual->chunked_loss, "software.chunked_loss",
         "a CNN's loss is taken whole"},
        {software->overlap_tensor != usual->overlap_tensor, "software.overlap_tensor",
         "a convolution waits for its channels"},
        {GIVEN(software, layout) && software->layout == LAYOUT_NCHW && cnn_layout_is_chosen(job),
         "software.layout", "a compiler keeps 16-bit tensors in NHWC"},
        {job->training.dropout, "training.dropout", "a CNN drops out where model.layers says so"},
    };
    for (int i = 0; i < COUNT_OF(idle); i++) {
        if (idle[i].set) {
            notes_add(arena, notes, NOTE_NO_EFFECT, idle[i].key, "%s has no effect: %s.", idle[i].key,
                      idle[i].reason);
        }
    }
    bool tensor_cores = job->training.precision != PRECISION_FP32;
    if (!GIVEN(software, layout) && !cnn_layout_is_chosen(job) && tensor_cores &&
        job->model.cnn.input.height > 1) {
        notes_add(arena, notes, NOTE_ASSUMED, "software.layout",
                  "Images are taken to be in NCHW; software.layout: nhwc is usually faster.");
    }
    return check_training(&job->training, error) && check_plan(&job->model.cnn, &job->parallel, error);
}
