/* Requests that deserve a plainer answer than "unknown key". */
#include <string.h>

#include "scenarios/reader/scenario.h"
#include "sim/base/names.h"

static const struct {
    const char *what;
    const char *words[10];
} subjects[] = {
    {"inference serving", {"inference", "serving", "serve", "vllm", "sglang", "tensorrt-llm", "kv-cache"}},
    {"reinforcement learning of language models",
     {"rlhf", "rlvr", "grpo", "dpo", "verl", "openrlhf", "reward-model"}},
    {"diffusion models", {"diffusion"}},
    {"FP4 arithmetic", {"fp4", "nvfp4", "mxfp4"}},
};

static bool check_word(const Node *node, const char *word, const char *path, Error *error) {
    for (int i = 0; word && i < COUNT_OF(subjects); i++) {
        if (names_find(word, subjects[i].words, names_count(subjects[i].words)) >= 0) {
            return tree_error(error, node, path,
                              "rigsim does not model %s ('%s'); it simulates training, from fp32 down to fp8",
                              subjects[i].what, word);
        }
    }
    return true;
}

static bool check_tree(Arena *arena, const Node *node, const char *path, Error *error) {
    static const char *const free_text[] = {"name", "label", "source", "include"};
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        if (child->key && names_find(child->key, free_text, COUNT_OF(free_text)) >= 0) {
            continue;
        }
        const char *inner = child->key
                                ? arena_format(arena, "%.100s%s%.40s", path, *path ? "." : "", child->key)
                                : arena_format(arena, "%.100s[%d]", path, i);
        if (!check_word(child, child->key, inner, error) || !check_word(child, child->text, inner, error) ||
            !check_tree(arena, child, inner, error)) {
            return false;
        }
    }
    return true;
}

bool refuse_unmodelled(Arena *arena, const Node *document, Error *error) {
    return check_tree(arena, document, "", error);
}
