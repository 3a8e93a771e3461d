#include "models/spec/sharding.h"
#include "models/workloads/cnn.h"
#include "scenarios/reader/sections/section.h"
#include "sim/base/names.h"

static bool resolve_software(Arena *arena, Scenario *scenario, Error *error) {
    Job *job = &scenario->job;
    SoftwareSpec *software = &job->software;
    if (!stack_read(arena, software->stack_name, software->tuning, &job->stack, error)) {
        return false;
    }
    if (software->sharding == SHARDING_DEEPSPEED && job->stack.offers.deepspeed) {
        if (!stack_under_deepspeed(arena, software->tuning, &job->stack, error)) {
            return false;
        }
    } else if (GIVEN(software, sharding) && !job->stack.offers.deepspeed) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "software.sharding",
                  "software.sharding has no effect: the %s stack has one way to shard.", job->stack.name);
    }
    const StackDefaults *defaults = &job->stack.defaults;
    DEFAULT_TO(software, liger, defaults->liger);
    DEFAULT_TO(software, compile, defaults->compile);
    DEFAULT_TO(software, fused_norm, defaults->fused_norm);
    DEFAULT_TO(software, chunked_loss, defaults->chunked_loss);
    DEFAULT_TO(software, overlap_data, defaults->overlap_data);
    DEFAULT_TO(software, overlap_tensor, defaults->overlap_tensor);
    if (*defaults->overlap_switch && !GIVEN(software, overlap_data) && cluster_gpus(&job->cluster) > 1) {
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "software.overlap_data",
                  "Gradients are reduced beside the backward pass, which needs %s.",
                  defaults->overlap_switch);
    }
    const Device *oldest = &job->cluster.gpu;
    for (int kind = 1; kind <= job->cluster.other_gpus.count; kind++) {
        const Device *device = cluster_kind_device(&job->cluster, kind);
        oldest = attention_newest(device) < attention_newest(oldest) ? device : oldest;
    }
    AttentionKernel newest = attention_newest(oldest);
    DEFAULT_TO(software, attention, defaults->attention < newest ? defaults->attention : newest);
    /* PyTorch's own attention picks a kernel that the GPU runs. */
    if (GIVEN(software, attention) &&
        names_equal(tree_get(software->origin.node, "attention")->text, "sdpa") &&
        software->attention > newest) {
        software->attention = newest;
    }
    /* flash3 also stands for cuDNN's kernel. */
    if (software->attention > newest && newest == ATTENTION_FLASH2 && oldest->cudnn_attention) {
        notes_add(arena, &scenario->notes, NOTE_APPROXIMATED, "software.attention",
                  "software.attention: flash3 is simulated as flash2, since the %s lacks the units that make "
                  "it faster.",
                  oldest->label);
    } else if (software->attention > newest) {
        key_error_set(&scenario->impossible, ERROR_IMPOSSIBLE, &software->origin, "attention",
                      "the %s cannot run %s; use %s, or leave the key out", oldest->label,
                      attention_names[software->attention], attention_names[newest]);
    }
    return true;
}

static const Node *write_software(Arena *arena, const Scenario *scenario) {
    SoftwareSpec software = scenario->job.software;
    software.stack_name = tree_scalar(arena, scenario->job.stack.name, true);
    software.overlap_data = job_overlaps_data(&scenario->job);
    const Node *map = keys_write(arena, &software_keys, &software);
    if (!GIVEN(&software, overlap_data) && scenario->job.parallel.search &&
        scenario->job.stack.defaults.overlap_data_from_zero > 0) {
        map = tree_set(arena, map, "overlap_data", NULL);
    }
    map = scenario->job.stack.offers.deepspeed ? map : tree_set(arena, map, "sharding", NULL);
    map = software.liger || GIVEN(&software, liger) ? map : tree_set(arena, map, "liger", NULL);
    map = GIVEN(&software, expert_dispatch) ? map : tree_set(arena, map, "expert_dispatch", NULL);
    if (model_traits(&scenario->job.model).attends) {
        return map;
    }
    if (!model_traits(&scenario->job.model).convolves) {
        return tree_set(arena, tree_set(arena, map, "layout", NULL), "attention", NULL);
    }
    map = cnn_layout_is_chosen(&scenario->job)
              ? tree_set(arena, map, "layout", tree_scalar(arena, "nhwc", true))
              : map;
    return tree_set(arena, map, "attention", NULL);
}

const Section software_section = {"software",
                                  "The training software and its options.",
                                  &software_keys,
                                  offsetof(Scenario, job.software),
                                  .per_entry = true,
                                  .hardware = true,
                                  .resolve = resolve_software,
                                  .write = write_software};
