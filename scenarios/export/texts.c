#include "scenarios/export/texts.h"

#include <string.h>

#include "sim/base/text.h"

#define NEXT_LINE " \\\n    "

/* As one word that the shell leaves alone. */
static const char *quoted(Arena *arena, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:";
    if (text[0] && !text[strspn(text, plain)]) {
        return text;
    }
    TextBuilder word = {0};
    for (const char *c = text; *c; c++) {
        text_append(arena, &word, *c == '\'' ? "'\\''" : (char[]){*c, '\0'});
    }
    char *whole = arena_format(arena, "'%s'", text_of(&word));
    text_make_printable(whole);
    return whole;
}

static const char *dashed(Arena *arena, const char *name) {
    char *copy = arena_format(arena, "%s", name);
    for (char *c = strchr(copy, '_'); c; c = strchr(c, '_')) {
        *c = '-';
    }
    return copy;
}

static bool is(const Node *value, const char *text) {
    return value->text && strcmp(value->text, text) == 0;
}

/* Its values are the tables' own words and numbers, which need no escapes. `indent` is negative for one line.
 */
static const char *json_of(Arena *arena, const Node *node, int indent) {
    if (node->text) {
        bool is_bare =
            is(node, "true") || is(node, "false") || !node->text[strspn(node->text, "0123456789.")];
        return arena_format(arena, is_bare ? "%s" : "\"%s\"", node->text);
    }
    const char *gap = indent < 0 ? "" : arena_format(arena, "\n%*s", indent + 2, "");
    TextBuilder text = {0};
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        text_append(arena, &text,
                    arena_format(arena, "%s%s\"%s\": %s", i ? "," : "", gap, child->key,
                                 json_of(arena, child, indent < 0 ? indent : indent + 2)));
    }
    return arena_format(arena, "{%s%.*s}", text_of(&text), indent < 0 ? 0 : indent + 1, gap);
}

static const Node *nested(Arena *arena, const Node *settings) {
    const Node *root = tree_new(arena, NODE_MAP);
    for (int i = 0; i < settings->children.count; i++) {
        root = tree_set(arena, root, settings->children.items[i]->key, settings->children.items[i]);
    }
    return root;
}

/* A NULL `value` makes it a bare switch. */
static void add_flag(Arena *arena, TextBuilder *text, const char *name, const Node *value) {
    text_append(arena, text, arena_format(arena, NEXT_LINE "--%s", name));
    bool is_list = value && value->kind == NODE_LIST;
    for (int i = 0; value && i < (is_list ? value->children.count : 1); i++) {
        const Node *item = is_list ? value->children.items[i] : value;
        text_append(
            arena, text,
            arena_format(arena, " %s", quoted(arena, item->text ? item->text : json_of(arena, item, -1))));
    }
}

static const char *torchrun(Arena *arena, const Cluster *cluster) {
    return arena_format(
        arena, "torchrun --nnodes %d --nproc_per_node %d%s", cluster->nodes, cluster->gpus_per_node,
        cluster->nodes > 1 ? NEXT_LINE "--node_rank \"${NODE_RANK:?}\" --master_addr \"${MASTER_ADDR:?}\""
                           : "");
}

const char *text_for_megatron(Arena *arena, const Scenario *scenario, const Node *settings) {
    const Job *job = &scenario->job;
    bool overlaps =
        tree_get(settings, "use_megatron_fsdp") == NULL && job->parallel.tensor * job->parallel.context > 1;
    TextBuilder text = {0};
    text_append(arena, &text, overlaps ? "export CUDA_DEVICE_MAX_CONNECTIONS=1\n" : "");
    text_append(arena, &text, torchrun(arena, &job->cluster));
    text_append(arena, &text, NEXT_LINE "pretrain_gpt.py");
    for (int i = 0; i < settings->children.count; i++) {
        const Node *value = settings->children.items[i];
        if (!is(value, "false")) {
            add_flag(arena, &text, dashed(arena, value->key), is(value, "true") ? NULL : value);
        }
    }
    return arena_format(arena, "%s" NEXT_LINE "\"$@\"\n", text_of(&text));
}

/* tyro spells a switch that is off --section.no-name, and takes a choice of class as a last word. */
const char *text_for_torchtitan(Arena *arena, const Scenario *scenario, const Node *settings) {
    TextBuilder text = {0}, choices = {0};
    text_append(arena, &text, torchrun(arena, &scenario->job.cluster));
    text_append(arena, &text,
                NEXT_LINE "-m torchtitan.train --module \"${MODULE:?}\" --config \"${CONFIG:?}\"");
    for (int i = 0; i < settings->children.count; i++) {
        const Node *value = settings->children.items[i];
        const char *name = value->key, *dot = strchr(name, '.');
        if (!dot) {
            text_append(arena, &choices,
                        arena_format(arena, NEXT_LINE "%s:%s", dashed(arena, name), value->text));
        } else if (is(value, "false")) {
            add_flag(arena, &text,
                     arena_format(arena, "%.*s.no-%s", (int)(dot - name), name, dashed(arena, dot + 1)),
                     NULL);
        } else {
            add_flag(arena, &text, name, is(value, "true") ? NULL : value);
        }
    }
    return arena_format(arena, "%s" NEXT_LINE "\"$@\"%s\n", text_of(&text), text_of(&choices));
}

const char *text_for_deepspeed(Arena *arena, const Node *settings) {
    return arena_format(arena, "%s\n", json_of(arena, nested(arena, settings), 0));
}

/* The Trainer's flags have no mesh, so accelerate's launcher gives it. */
static const char *accelerate_launch(Arena *arena, const Cluster *cluster, const Node *settings) {
    TextBuilder text = {0};
    text_append(arena, &text,
                arena_format(arena, "accelerate launch --num_machines %d --num_processes %d", cluster->nodes,
                             cluster_gpus(cluster)));
    if (cluster->nodes > 1) {
        text_append(arena, &text,
                    NEXT_LINE "--machine_rank \"${NODE_RANK:?}\" --main_process_ip \"${MASTER_ADDR:?}\" "
                              "--main_process_port 29500");
    }
    for (int i = 0; i < settings->children.count; i++) {
        const Node *value = settings->children.items[i];
        add_flag(arena, &text, value->key, strncmp(value->key, "use_", strlen("use_")) == 0 ? NULL : value);
    }
    return text_of(&text);
}

const char *text_for_trainer(Arena *arena, const Scenario *scenario, const Node *settings,
                             const char *program, const char *config) {
    const Cluster *cluster = &scenario->job.cluster;
    const Node *model = scenario->model_node, *flags = nested(arena, settings);
    const Node *mesh = tree_get(flags, "launcher");
    model = tree_get(model, "base") ? tree_get(model, "base") : model;
    TextBuilder text = {0};
    if (config) {
        text_append(arena, &text,
                    arena_format(arena, "cat > rigsim_deepspeed.json <<'END'\n%sEND\n", config));
    }
    text_append(arena, &text, mesh ? accelerate_launch(arena, cluster, mesh) : torchrun(arena, cluster));
    text_append(arena, &text,
                program ? arena_format(arena, NEXT_LINE "-m %s", program) : NEXT_LINE "train.py");
    add_flag(arena, &text, "model_name_or_path",
             tree_scalar(arena, model && model->text ? model->text : scenario->job.model.name, true));
    for (int i = 0; i < flags->children.count; i++) {
        const Node *value = flags->children.items[i];
        bool is_bare =
            strcmp(value->key, "fsdp") == 0; /* a word after it would be taken as an old strategy */
        if (value != mesh) {
            add_flag(arena, &text, value->key, is_bare ? NULL : value);
        }
    }
    return arena_format(arena, "%s%s" NEXT_LINE "\"$@\"\n", text_of(&text),
                        config ? NEXT_LINE "--deepspeed rigsim_deepspeed.json" : "");
}
