#include "models/spec/sections/software.h"

#include "models/spec/stack/stack.h"

const char *const image_layout_names[] = {"nchw", "nhwc", NULL};
const char *const sharding_library_names[] = {"fsdp", "deepspeed", NULL};
const char *const expert_dispatch_names[] = {"all-to-all", "deepep", NULL};

static const char *const attention_aliases[] = {"eager",
                                                "unfused",
                                                "sdpa",
                                                "flash2",
                                                "flash",
                                                "flash2",
                                                "fa2",
                                                "flash2",
                                                "flash-attention-2",
                                                "flash2",
                                                "fa3",
                                                "flash3",
                                                "flash-attention-3",
                                                "flash3",
                                                "cudnn",
                                                "flash3",
                                                "xformers",
                                                "flash1",
                                                NULL};
static const char *const sharding_aliases[] = {"fsdp2", "fsdp", NULL};

static const Key software_rows[] = {
    {KEY("stack", KEY_TREE, SoftwareSpec, stack_name),
     .help = "The training software, by name; by default pytorch."},
    {KEY("tuning", KEY_TREE, SoftwareSpec, tuning), .section = &stack_tuning_keys,
     .help = "Corrections to the stack's fitted costs."},
    {KEY("attention", KEY_CHOICE, SoftwareSpec, attention), .choices = attention_names,
     .aliases = attention_aliases,
     .help = "The attention kernel; by default the newest that stack and GPU share."},
    {KEY("compile", KEY_BOOL, SoftwareSpec, compile), .help = "Whether a compiler fuses the small kernels."},
    {KEY("fused_norm", KEY_BOOL, SoftwareSpec, fused_norm), .help = "Whether each norm is one kernel."},
    {KEY("chunked_loss", KEY_BOOL, SoftwareSpec, chunked_loss),
     .help = "Whether the loss is taken in pieces, without holding all the logits."},
    {KEY("liger", KEY_BOOL, SoftwareSpec, liger),
     .help = "Whether Liger's kernels fuse the output layer with the loss, and norms and rotary "
             "positions."},
    {KEY("sharding", KEY_CHOICE, SoftwareSpec, sharding), .choices = sharding_library_names,
     .aliases = sharding_aliases,
     .help = "What does parallel.zero under the transformers stack; by default fsdp."},
    {KEY("expert_dispatch", KEY_CHOICE, SoftwareSpec, expert_dispatch), .choices = expert_dispatch_names,
     .help = "How tokens reach their experts: a copy for each expert (the default), or with deepep one for "
             "each node."},
    {KEY("overlap_data", KEY_BOOL, SoftwareSpec, overlap_data),
     .help = "Whether data-parallel traffic overlaps with arithmetic."},
    {KEY("overlap_tensor", KEY_BOOL, SoftwareSpec, overlap_tensor),
     .help = "Whether tensor-parallel traffic overlaps with arithmetic."},
    {KEY("layout", KEY_CHOICE, SoftwareSpec, layout), .choices = image_layout_names,
     .help = "The order of an image's axes in memory; by default nchw."},
    {KEY("collective_algorithm", KEY_CHOICE, SoftwareSpec, collective_algorithm), .choices = algorithm_names,
     .help = "How collectives move their data; by default the fastest way."},
};
const KeyTable software_keys = KEY_TABLE(SoftwareSpec, software_rows);
