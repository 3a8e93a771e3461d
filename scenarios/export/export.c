#include "scenarios/export/export.h"

#include <string.h>

#include "models/spec/admits.h"
#include "scenarios/export/plan.h"
#include "scenarios/export/rows.h"
#include "scenarios/export/texts.h"
#include "scenarios/import/frameworks/inputs.h"
#include "scenarios/import/import.h"
#include "sim/base/text.h"

const char *const export_target_names[] = {"megatron", "torchtitan", "deepspeed", "trainer", NULL};

static const struct {
    const char *stack;
    Launcher launcher;
} targets[] = {{"megatron", LAUNCHER_MEGATRON},
               {"torchtitan", LAUNCHER_TORCHTITAN},
               {"deepspeed", LAUNCHER_DEEPSPEED},
               {"transformers", LAUNCHER_TRAINER}};

/* Keys that a text need not say: labels, the search's own, and others that say the same as those that it
 * does. */
static const char needless[] =
    "model.name model.max_seq_len model.feed_forwards model.mixers model.dense_layers model.dense_ffn "
    "model.full_attention_every parallel.search parallel.headroom parallel.data training.accumulation "
    "training.tokens training.samples training.epochs training.steps software.stack software.sharding";
/* How Transformers computes a model, which is not its shape. */
static const char model_habits[] = "model.fp32_* model.unfused_gelu model.capped_* model.quantised";

static bool uses_deepspeed(const Job *job) {
    return job->software.sharding == SHARDING_DEEPSPEED || strstr(job->stack.name, "deepspeed");
}

/* TRL's scripts train language models that have logits. */
static const char *trl_program(const Job *job) {
    const TransformerSpec *model = &job->model.transformer;
    bool is_language_model =
        model->causal && model->vocab && !model->encoder_layers && model->head == HEAD_LOGITS;
    return !is_language_model                         ? NULL
           : job->training.objective == OBJECTIVE_DPO ? "trl.scripts.dpo"
                                                      : "trl.scripts.sft";
}

static const char *table_name(ExportTarget target, const Job *job) {
    return target == EXPORT_TRAINER && trl_program(job) ? "trl" : export_target_names[target];
}

static bool write_settings(Arena *arena, const char *name, const Node *plan, const Node **settings,
                           Error *error) {
    const Node *table = NULL;
    return table_load(arena, name, &table, error) && rows_write(arena, table, plan, settings, error);
}

static bool check_kind(ExportTarget target, const Job *job, Error *error) {
    if (strcmp(job->kind->name, "training") != 0) {
        tree_error_set(error, ERROR_IMPOSSIBLE, NULL, NULL,
                       "only training is exported, and this job is of the kind '%s'", job->kind->name);
        return false;
    }
    if (job->model.type != MODEL_TRANSFORMER && target != EXPORT_DEEPSPEED) {
        tree_error_set(error, ERROR_IMPOSSIBLE, NULL, "model",
                       "%s trains transformers, and this is none; --to deepspeed takes any model",
                       launcher_labels[targets[target].launcher]);
        return false;
    }
    return true;
}

bool export_adopt(Arena *arena, ExportTarget target, const Node *document, Scenario **scenario,
                  Error *error) {
    const Job *job = &(*scenario)->job;
    bool deepspeed = uses_deepspeed(job);
    Scenarios scenarios = {0};
    const Node *settings = NULL;
    if (!check_kind(target, job, error)) {
        return false;
    }
    if (strcmp(job->stack.name, targets[target].stack) != 0 && !(target == EXPORT_DEEPSPEED && deepspeed)) {
        const Node *sharding =
            deepspeed && target == EXPORT_TRAINER ? tree_scalar(arena, "deepspeed", false) : NULL;
        document =
            tree_set(arena, document, "software.stack", tree_scalar(arena, targets[target].stack, false));
        if (!scenario_read(arena, tree_set(arena, document, "software.sharding", sharding), &scenarios,
                           error)) {
            return false;
        }
        *scenario = &scenarios.items[0];
    }
    bool under_deepspeed = target == EXPORT_TRAINER && deepspeed;
    requirements_name_launcher(&(*scenario)->job.stack.requirements,
                               under_deepspeed ? LAUNCHER_DEEPSPEED : targets[target].launcher);
    (*scenario)->job.stack.offers.pipeline &= target != EXPORT_TRAINER;
    /* Before the search, which may be long. */
    return write_settings(arena, table_name(target, job), plan_document(arena, *scenario), &settings, error);
}

static bool write_text(Arena *arena, ExportTarget target, const Scenario *scenario, const Node *plan,
                       const Node *settings, Export *export, Error *error) {
    const Node *config = NULL;
    plan = tree_set(arena, plan, "derived.under_trainer", tree_scalar(arena, "true", false));
    if (target == EXPORT_TRAINER && uses_deepspeed(&scenario->job) &&
        !write_settings(arena, "deepspeed", plan, &config, error)) {
        return false;
    }
    export->takes_comments = target != EXPORT_DEEPSPEED;
    export->text = target == EXPORT_MEGATRON     ? text_for_megatron(arena, scenario, settings)
                   : target == EXPORT_TORCHTITAN ? text_for_torchtitan(arena, scenario, settings)
                   : target == EXPORT_DEEPSPEED
                       ? text_for_deepspeed(arena, settings)
                       : text_for_trainer(arena, scenario, settings, trl_program(&scenario->job),
                                          config ? text_for_deepspeed(arena, config) : NULL);
    return true;
}

/* What an import makes of the text. torchtitan's is not imported, so its settings are read instead. */
static bool read_back(Arena *arena, ExportTarget target, const char *text, const Node *settings,
                      Import *import, Error *error) {
    Inputs inputs = {arena, import, .error = error};
    ImportInputs texts = {0};
    Settings flat = {0};
    bool recognised = false;
    ARRAY_PUSH(arena, &texts, (ImportInput){.file = "the export", .text = text});
    if (target != EXPORT_TORCHTITAN) {
        return import_read(arena, texts, (Strings){0}, import, NULL, error);
    }
    return settings_from_tree(arena, settings, &flat, error) &&
           inputs_read_settings(&inputs, "torchtitan", "the export", flat, &recognised) &&
           inputs_close(&inputs);
}

/* The scenario that the text describes, on the same cluster. */
static bool described(Arena *arena, ExportTarget target, const Node *plan, const Import *import,
                      const Node **document, Error *error) {
    static const char *const derived[] = {"training.micro_batch", "training.global_batch", "parallel.chunks",
                                          "parallel.shard_group"};
    Import whole = *import;
    Scenarios scenarios = {0};
    whole.names_model = false;
    import_put_node(arena, &whole, "cluster", tree_get(plan, "cluster"));
    if (target != EXPORT_MEGATRON) {
        import_put_node(arena, &whole, "model", tree_get(plan, "model"));
    }
    if (target == EXPORT_DEEPSPEED) {
        import_put_node(arena, &whole, "software.stack", tree_find(plan, "software.stack"));
        import_put_node(arena, &whole, "software.sharding", tree_find(plan, "software.sharding"));
        whole.pending.accumulation = 0;
    }
    for (int i = 0; target == EXPORT_TORCHTITAN && i < COUNT_OF(derived); i++) {
        import_put_node(arena, &whole, derived[i], tree_find(plan, derived[i]));
    }
    if (!import_finish(arena, &whole, error) ||
        !scenario_read(arena, tree_set(arena, whole.document, "imported", NULL), &scenarios, error)) {
        return false;
    }
    *document = plan_document(arena, &scenarios.items[0]);
    return true;
}

/* Whether `key` changes nothing under this plan. */
static bool is_idle(const Job *job, const char *key) {
    const ParallelSpec *parallel = &job->parallel;
    return import_matches(key, needless) ||
           (job->training.offload != OFFLOAD_NONE && import_matches(key, "training.fused_optimizer")) ||
           (parallel->pipeline == 1 && import_matches(key, "parallel.schedule parallel.chunks")) ||
           (parallel->tensor == 1 && import_matches(key, "parallel.sequence software.overlap_tensor")) ||
           (parallel->context == 1 && import_matches(key, "parallel.context_exchange")) ||
           (parallel->data * parallel->context == 1 &&
            import_matches(key, "parallel.zero software.overlap_data")) ||
           (parallel->shard_group == parallel->data * parallel->context &&
            import_matches(key, "parallel.shard_group"));
}

static const char *on_one_line(Arena *arena, const Node *value) {
    if (value->text) {
        return value->text;
    }
    Strings parts = {0};
    for (int i = 0; i < value->children.count; i++) {
        const Node *child = value->children.items[i];
        strings_add(arena, &parts, "%s%s%s", child->key ? child->key : "", child->key ? ": " : "",
                    on_one_line(arena, child));
    }
    return arena_format(arena, value->kind == NODE_MAP ? "{%s}" : "[%s]", text_joined(arena, parts));
}

/* Lists where `plan` and the scenario that the text describes differ. A model of another shape is refused. */
static bool list_unsaid(Arena *arena, const Job *job, const Node *plan, const Node *said, Export *export,
                        Error *error) {
    static const char *const sections[] = {"model", "training", "parallel", "software"};
    for (int i = 0; i < COUNT_OF(sections); i++) {
        const Node *section = tree_get(plan, sections[i]);
        for (int j = 0; j < section->children.count; j++) {
            const char *key = keys_path(arena, sections[i], section->children.items[j]->key);
            const char *value = on_one_line(arena, section->children.items[j]);
            const Node *other = tree_find(said, key);
            bool is_same = other ? strcmp(value, on_one_line(arena, other)) == 0
                                 : value_matches(value, "off sft tensor default all-to-all");
            if (is_same || is_idle(job, key) || import_matches(key, model_habits) ||
                (strcmp(key, "training.global_batch") == 0 && tree_find(said, "training.accumulation"))) {
                continue;
            }
            if (i == 0) {
                tree_error_set(error, ERROR_IMPOSSIBLE, NULL, key,
                               "%.100s cannot be exported: rigsim knows no flag of pretrain_gpt.py for it",
                               value);
                return false;
            }
            strings_add(arena, &export->unsaid, "%s: %.200s", key, value);
        }
    }
    return true;
}

bool export_plan(Arena *arena, ExportTarget target, const Scenario *scenario, Export *export, Error *error) {
    const Job *job = &scenario->job;
    StackReason reason;
    if (!stack_admits(job, &reason)) {
        tree_error_set(error, ERROR_IMPOSSIBLE, NULL, reason.key, "this plan cannot be exported: %s",
                       stack_refusal(arena, job));
        return false;
    }
    const Node *plan = plan_document(arena, scenario), *whole = plan_with_derived(arena, plan, job);
    const Node *settings = NULL, *said = NULL;
    Import import = {0};
    *export = (Export){0};
    if (target == EXPORT_DEEPSPEED && job->parallel.pipeline > 1) {
        strings_add(arena, &export->unsaid, "the layers in each stage of its PipelineModule: %s",
                    tree_find(whole, "derived.layers_of_stages")->text);
    }
    return write_settings(arena, table_name(target, job), whole, &settings, error) &&
           write_text(arena, target, scenario, whole, settings, export, error) &&
           read_back(arena, target, export->text, settings, &import, error) &&
           described(arena, target, plan, &import, &said, error) &&
           list_unsaid(arena, job, plan, said, export, error);
}
