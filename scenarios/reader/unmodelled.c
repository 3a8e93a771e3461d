/* Requests that deserve a plainer answer than "unknown key". */
#include <string.h>

#include "scenarios/reader/scenario.h"
#include "sim/base/names.h"

static const struct {
    const char *answer;
    const char *only_in; /* the section, "" for the top, or NULL for anywhere */
    const char *words[12];
} subjects[] = {
    {"rigsim does not model speculative decoding",
     NULL,
     {"speculative", "speculative-decoding", "speculative-config", "speculative-model", "speculative-tokens",
      "num-speculative-tokens", "speculative-algorithm", "draft-model", "eagle", "eagle3", "medusa"}},
    {"rigsim does not model disaggregated serving",
     NULL,
     {"disaggregated", "disaggregated-serving", "disaggregation", "disaggregation-mode", "disagg",
      "prefill-gpus", "decode-gpus", "kv-transfer-config"}},
    {"rigsim does not model a learned reward", NULL, {"reward-model"}},
    {"serving is the section 'inference', such as {engine: vllm, concurrency: 32}",
     "",
     {"serving", "serve", "vllm", "sglang", "tensorrt-llm", "embedding"}},
    {"reinforcement learning of a language model is 'rl: {algorithm: grpo}'",
     "",
     {"rlhf", "rlvr", "grpo", "ppo", "verl", "openrlhf"}},
};

static bool check_word(const Node *node, const char *word, const char *parent, const char *path,
                       Error *error) {
    for (int i = 0; word && i < COUNT_OF(subjects); i++) {
        if ((!subjects[i].only_in || strcmp(subjects[i].only_in, parent) == 0) &&
            names_find(word, subjects[i].words, names_count(subjects[i].words)) >= 0) {
            return tree_error(error, node, path, "'%s': %s", word, subjects[i].answer);
        }
    }
    return true;
}

static bool check_tree(Arena *arena, const Node *node, const char *path, Error *error) {
    static const char *const free_text[] = {"name", "label", "source", "include", "model", "base"};
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        if (child->key && names_find(child->key, free_text, COUNT_OF(free_text)) >= 0) {
            continue;
        }
        const char *inner = child->key
                                ? arena_format(arena, "%.100s%s%.40s", path, *path ? "." : "", child->key)
                                : arena_format(arena, "%.100s[%d]", path, i);
        if (!check_word(child, child->key, path, inner, error) ||
            !check_word(child, child->text, inner, inner, error) || !check_tree(arena, child, inner, error)) {
            return false;
        }
    }
    return true;
}

bool refuse_unmodelled(Arena *arena, const Node *document, Error *error) {
    return check_tree(arena, document, "", error);
}
