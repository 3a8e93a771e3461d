/* A Megatron-LM or Megatron-DeepSpeed command line: the launcher, the layout, the batch and the software.
 * Meanings and defaults follow Megatron-LM's arguments.py. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/megatron_flags.h"
#include "sim/base/names.h"

static const char harmless[] =
    "lr lr-* min-lr *weight-decay* clip-grad adam-* sgd-momentum init-method-* seed *loss-scale* hysteresis "
    "log-* *tensorboard* wandb-* timing-log-* eval-* save save-* load no-save-* no-load-* ckpt-* dist-ckpt-* "
    "auto-detect-ckpt-format finetune exit-* *data-path data-cache-path data-impl mock-data split "
    "tokenizer-* "
    "tiktoken-* vocab-file merge-file num-workers dataloader-type norm-epsilon layernorm-epsilon rotary-base "
    "rotary-percent rope-scaling-factor use-rope-scaling apply-layernorm-1p *-opt-param-scheduler "
    "eod-mask-loss "
    "master-* node-rank rdzv-* max-restarts standalone tee use-env hostfile distributed-timeout-minutes "
    "use-mcore-models moe-aux-loss-coeff moe-z-loss-coeff moe-router-load-balancing-type fp8-amax-* "
    "fp8-margin "
    "no-mmap-bin-files no-create-attention-mask-in-dataloader";
static const char other_models[] =
    "*mamba* *hybrid* *vlm* *vision* *retro* *inference* *generation* *train_rl*";

static void read_launcher(Megatron *megatron) {
    static const char *const counts[][2] = {{"nnodes num-nodes", "cluster.nodes"},
                                            {"nproc-per-node num-gpus", "cluster.gpus_per_node"}};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        Flag *flag = megatron_find(megatron, counts[i][0]);
        if (flag && !command_line_is_variable(flag->value) && import_matches(flag->value, "auto gpu *:*")) {
            flag->taken = true;
            import_ask(megatron->arena, megatron->import, counts[i][1], "8",
                       arena_format(megatron->arena, "--%s is %s, which the launcher settles", flag->name,
                                    flag->value));
        } else {
            megatron_copy(megatron, counts[i][0], counts[i][1], 0);
        }
    }
}

static void read_length(Megatron *megatron) {
    static const char *const lengths[][2] = {{"train-tokens", "training.tokens"},
                                             {"train-samples", "training.samples"},
                                             {"train-iters", "training.steps"}};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        const Flag *flag = megatron_find(megatron, lengths[i][0]);
        if (!flag) {
            continue;
        }
        const char *text = megatron_text(megatron, lengths[i][0], lengths[i][1]);
        char *end = NULL;
        double value = text ? strtod(text, &end) : 0;
        if (text && (*end || !(value >= 1 && value <= 1e18))) {
            megatron_refuse(megatron, flag,
                            arena_format(megatron->arena, "expected a count; found: %s", text));
        } else if (text) {
            import_put_count(megatron->arena, megatron->import, lengths[i][1], llround(value));
        }
        return;
    }
}

static void read_batch(Megatron *megatron) {
    megatron_copy(megatron, "seq-length encoder-seq-length", "training.seq_len", 0);
    int global = megatron_copy(megatron, "global-batch-size", "training.global_batch", 0);
    if (megatron_copy(megatron, "micro-batch-size", "training.micro_batch", 0) && !global) {
        megatron_put(megatron, "training.accumulation", "1");
    }
    read_length(megatron);
}

static void read_precision(Megatron *megatron, bool is_core) {
    bool bf16 = megatron_switch(megatron, "bf16");
    bool fp16 = megatron_switch(megatron, "fp16");
    if (bf16 && fp16) {
        megatron_refuse(megatron, megatron_find(megatron, "fp16"), "--bf16 is given too; keep one of them");
    }
    if (bf16 || fp16 || !megatron->command.variables.count) {
        megatron_put(megatron, "training.precision", bf16 ? "bf16" : fp16 ? "fp16" : "fp32");
    } else {
        import_ask(megatron->arena, megatron->import, "training.precision", "bf16",
                   "the command shows neither --bf16 nor --fp16, and a shell variable may hold one");
    }
    if (megatron_switch(megatron, "fp8-hybrid fp8-e4m3")) {
        megatron_put(megatron, "training.precision", "fp8");
    }
    megatron_choose(megatron, "fp8-format", "training.precision", "hybrid=fp8 e4m3=fp8");
    bool wide = megatron_switch(megatron, "accumulate-allreduce-grads-in-fp32");
    bool narrow = megatron_switch(megatron, "grad-reduce-in-bf16");
    if (wide || (is_core && (bf16 || fp16))) {
        megatron_put(megatron, "training.gradients",
                     wide || (bf16 && !narrow) ? "fp32"
                     : bf16                    ? "bf16"
                                               : "fp16");
    }
}

/* Megatron-LM's default, or else the flag's value; negative while that is not known. */
static double dropout_rate(Megatron *megatron, const char *name) {
    const Flag *flag = megatron_find(megatron, name);
    const char *text = megatron_text(megatron, name, "training.dropout");
    if (!text) {
        return flag ? -1 : 0.1;
    }
    char *end = NULL;
    double rate = strtod(text, &end);
    if (*end || !(rate >= 0 && rate <= 1)) {
        megatron_refuse(megatron, flag,
                        arena_format(megatron->arena, "expected a rate from 0 to 1; found: %s", text));
    }
    return rate;
}

static void read_dropout(Megatron *megatron) {
    double hidden = dropout_rate(megatron, "hidden-dropout");
    double attention = dropout_rate(megatron, "attention-dropout");
    if (hidden < 0 || attention < 0) {
        return;
    }
    bool on_hidden = hidden > 0;
    bool on_attention = attention > 0;
    import_put_flag(megatron->arena, megatron->import, "training.dropout", on_hidden || on_attention);
    if (on_hidden != on_attention) {
        strings_add(megatron->arena, &megatron->import->unmodelled,
                    "only one of --hidden-dropout and --attention-dropout is 0 (both are simulated)");
    }
}

static void read_memory_savers(Megatron *megatron) {
    if (megatron_switch(megatron, "checkpoint-activations")) {
        megatron_put(megatron, "training.recompute", "full");
    }
    megatron_choose(megatron, "recompute-granularity", "training.recompute", "full=full selective=selective");
    if (megatron_switch(megatron, "recompute-activations")) {
        megatron_put(megatron, "training.recompute", "selective");
    }
    megatron_choose(megatron, "recompute-method", NULL, "uniform=");
    megatron_choose(megatron, "recompute-num-layers checkpoint-num-layers", NULL, "1=");
    megatron_choose(megatron, "optimizer", "training.optimizer", "adam=adam sgd=sgd");
    if (megatron_switch(megatron, "optimizer-cpu-offload cpu-optimizer")) {
        megatron_put(megatron, "training.offload", "optimizer");
    }
}

static void read_chunks(Megatron *megatron, int pipeline) {
    static const char per_chunk_flag[] = "num-layers-per-virtual-pipeline-stage";
    megatron_copy(megatron, "num-virtual-stages-per-pipeline-rank", "parallel.chunks", 0);
    long long per_chunk = megatron_count(megatron, per_chunk_flag, "parallel.chunks", 0);
    int layers = import_count(megatron->import, "model.layers", 0);
    if (per_chunk <= 0 || pipeline == 1) {
        return;
    }
    if (pipeline == FLAG_OPEN || !layers) {
        import_ask(megatron->arena, megatron->import, "parallel.chunks", "2",
                   arena_format(megatron->arena, "it is the layers of a stage divided by %lld (--%s)",
                                per_chunk, per_chunk_flag));
        return;
    }
    /* Rounding up allows for an embedding or a loss that takes a layer's place. */
    long long per_round = per_chunk * pipeline;
    import_put_count(megatron->arena, megatron->import, "parallel.chunks",
                     (layers + per_round - 1) / per_round);
}

static void read_layout(Megatron *megatron, int tensor) {
    read_chunks(megatron, megatron_copy(megatron, "pipeline-model-parallel-size", "parallel.pipeline", 1));
    megatron_copy(megatron, "context-parallel-size", "parallel.context", 0);
    megatron_choose(megatron, "cp-comm-type", "parallel.context_exchange", "p2p=ring a2a=all-to-all");
    if (megatron_copy(megatron, "ds-sequence-parallel-size", "parallel.context", 0)) {
        megatron_put(megatron, "parallel.context_exchange", "all-to-all");
    }
    megatron_copy(megatron, "expert-model-parallel-size moe-expert-parallel-size", "parallel.expert", 0);
    bool sequence = megatron_switch(megatron, "sequence-parallel");
    if (tensor != 1) {
        import_put_flag(megatron->arena, megatron->import, "parallel.sequence", sequence);
    }
    if (megatron_switch(megatron, "use-distributed-optimizer")) {
        megatron_put(megatron, "parallel.zero", "1");
    }
    if (megatron_switch(megatron, "use-torch-fsdp2")) {
        megatron_put(megatron, "parallel.zero", "3");
    }
    if (megatron_switch(megatron, "use-megatron-fsdp use-custom-fsdp")) {
        megatron_choose(megatron, "data-parallel-sharding-strategy", "parallel.zero",
                        "no_shard=0 optim=1 optim_grads=2 optim_grads_params=3");
    }
    megatron_choose(megatron, "zero-stage", "parallel.zero", "0=0 1=1 2=2 3=3");
}

/* True for Megatron Core. */
static bool read_software(Megatron *megatron) {
    bool deepspeed = megatron_switch(megatron, "deepspeed");
    bool early = megatron_find(megatron, "DDP-impl checkpoint-activations") != NULL;
    megatron_put(megatron, "software.stack",
                 deepspeed ? "megatron-deepspeed"
                 : early   ? "megatron-2021"
                           : "megatron");
    megatron_choose(megatron, "DDP-impl", NULL, "local=");
    megatron_choose(megatron, "transformer-impl", NULL, "transformer_engine=");
    megatron_choose(megatron, "distributed-backend", NULL, "nccl=");
    bool flash = megatron_switch(megatron, "use-flash-attn use-flash-attn-v2");
    if (deepspeed || early) {
        bool first = megatron_switch(megatron, "use-flash-attn-v1");
        megatron_put(megatron, "software.attention", flash ? "flash2" : first ? "flash1" : "unfused");
        return false;
    }
    /* Transformer Engine picks the device's best kernel unless it is told otherwise. */
    megatron_choose(megatron, "attention-backend", "software.attention",
                    "auto= fused= flash=flash2 unfused=unfused local=unfused");
    bool overlap = megatron_switch(megatron, "overlap-grad-reduce");
    import_put_flag(megatron->arena, megatron->import, "software.overlap_data", overlap);
    if (overlap && !megatron_switch(megatron, "overlap-param-gather") &&
        megatron_find(megatron, "use-distributed-optimizer")) {
        strings_add(
            megatron->arena, &megatron->import->unmodelled,
            "--overlap-grad-reduce without --overlap-param-gather (both are simulated as overlapped)");
    }
    import_put_flag(megatron->arena, megatron->import, "software.overlap_tensor",
                    megatron_switch(megatron, "tp-comm-overlap"));
    return true;
}

static void list_the_rest(Megatron *megatron) {
    Arena *arena = megatron->arena;
    const CommandLine *command = &megatron->command;
    Import *import = megatron->import;
    for (int i = 0; i < command->flags.count; i++) {
        const Flag *flag = &command->flags.items[i];
        if (!flag->taken && import_matches(flag->name, harmless)) {
            strings_add(arena, &import->harmless, "--%s", flag->name);
        } else if (!flag->taken) {
            strings_add(arena, &import->unmodelled, "--%s%s%s", flag->name, flag->value[0] ? " " : "",
                        flag->value);
        }
    }
    for (int i = 0; i < command->variables.count; i++) {
        strings_add(arena, &import->unmodelled, "%s (a shell variable, which is not expanded)",
                    command->variables.items[i]);
    }
    for (int i = 0; i < command->strays.count; i++) {
        strings_add(arena, &import->unmodelled, "%s (not read: a flag starts with two plain dashes)",
                    command->strays.items[i]);
    }
    for (int i = 0; i < command->environment.count; i++) {
        if (import_matches(command->environment.items[i], "NCCL_* NVTE_* CUDA_* PYTORCH_* TORCH_*")) {
            strings_add(arena, &import->unmodelled, "%s (environment)", command->environment.items[i]);
        }
    }
    if (command->repeated.count) {
        strings_add(arena, &import->remarks, "Given more than once, and the last value stands: %s.",
                    names_join(arena, command->repeated.items, command->repeated.count));
    }
}

bool megatron_import(Arena *arena, const char *file, const char *text, Import *import, Error *error) {
    Megatron megatron = {.arena = arena, .file = file, .import = import, .error = error};
    if (!command_line_parse(arena, file, text, &megatron.command, error)) {
        return false;
    }
    const char *script = megatron.command.script;
    if (script && import_matches(strrchr(script, '/') ? strrchr(script, '/') : script, other_models)) {
        return error_input(error,
                           "%s: %s is not modelled; rigsim imports the training of GPT, BERT and T5 models",
                           file, script);
    }
    if (!megatron_find(
            &megatron,
            "num-layers hidden-size *-model-parallel-size micro-batch-size global-batch-size seq-length")) {
        return error_input(
            error,
            "%s: no Megatron-LM flags such as --num-layers or --micro-batch-size were found; paste the "
            "whole command, with its variables filled in",
            file);
    }
    read_launcher(&megatron);
    int tensor =
        megatron_copy(&megatron, "tensor-model-parallel-size model-parallel-size", "parallel.tensor", 1);
    megatron_read_model(&megatron, tensor);
    read_layout(&megatron, tensor);
    read_batch(&megatron);
    read_memory_savers(&megatron);
    read_dropout(&megatron);
    read_precision(&megatron, read_software(&megatron));
    list_the_rest(&megatron);
    return !megatron.failed;
}
