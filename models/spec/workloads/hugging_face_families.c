/* Defaults are those of the configuration classes in Hugging Face Transformers. */
#include "models/spec/workloads/hugging_face_families.h"

#include <string.h>

#include "sim/base/names.h"
#include "sim/document/foreign_text.h"

/* NULL when the key is null, or has neither a value nor a default. */
static const Node *lookup(const Translation *config, const char *key) {
    const Node *node = tree_get(config->written, key);
    node = node ? node : tree_get(config->defaults, key);
    return node && node->kind != NODE_NULL ? node : NULL;
}

static const Node *place(const Translation *config, const char *key) {
    const Node *node = key ? tree_get(config->written, key) : NULL;
    return node ? node : config->written;
}

static void refuse(Translation *config, const char *key, const char *reason) {
    if (!config->failed) {
        tree_error_set(config->error, ERROR_INPUT, place(config, key), key, "%s", reason);
    }
    config->failed = true;
}

static int count(Translation *config, const char *key, int least) {
    const Node *node = lookup(config, key);
    int value = 0;
    config->failed = config->failed || (node && !foreign_count(node, key, least, &value, config->error));
    return value;
}

static bool flag(Translation *config, const char *key) {
    const Node *node = lookup(config, key);
    bool value = false;
    config->failed = config->failed || (node && !foreign_flag(node, key, &value, config->error));
    return value;
}

static const char *text(Translation *config, const char *key, const char *otherwise) {
    const Node *node = lookup(config, key);
    if (node && node->kind != NODE_SCALAR) {
        refuse(config, key, "expected a name in quotes");
    }
    return node && node->kind == NODE_SCALAR ? node->text : otherwise;
}

static const Node *list(Translation *config, const char *key) {
    const Node *node = lookup(config, key);
    if (node && node->kind != NODE_LIST) {
        refuse(config, key, "expected a list");
        return NULL;
    }
    return node;
}

/* Sets a model key; faults in it will be reported at the config key `from`. */
static void put(Translation *config, const char *key, const char *from, const char *value) {
    Node *node = tree_scalar(config->arena, value, false);
    node->file = place(config, from)->file;
    node->line = place(config, from)->line;
    config->mapping = tree_set(config->arena, config->mapping, key, node);
}

static void put_count(Translation *config, const char *key, const char *from, long long value) {
    put(config, key, from, arena_format(config->arena, "%lld", value));
}

static void put_flag(Translation *config, const char *key, bool value) {
    put(config, key, NULL, value ? "true" : "false");
}

/* A size that may be null, which leaves the model key to its own default. */
static int copy_optional(Translation *config, const char *key, const char *from) {
    int value = count(config, from, 1);
    if (value) {
        put_count(config, key, from, value);
    }
    if (value && !tree_get(config->written, from)) {
        strings_add(config->arena, &config->defaulted, "%s %d", from, value);
    }
    return value;
}

static int copy(Translation *config, const char *key, const char *from) {
    if (!lookup(config, from)) {
        refuse(config, from, "expected a whole number, but it is null or missing");
    }
    return copy_optional(config, key, from);
}

/* Transformers takes either name for some keys. */
static const char *either(const Translation *config, const char *key, const char *other) {
    return !tree_get(config->written, key) && tree_get(config->written, other) ? other : key;
}

static void put_activation(Translation *config, const char *key, bool gated) {
    const char *name = text(config, key, gated ? "silu" : "gelu");
    if (strstr(name, "gelu")) {
        put(config, "activation", key, gated ? "geglu" : "gelu");
    } else if (gated && (names_equal(name, "silu") || names_equal(name, "swish"))) {
        put(config, "activation", key, "swiglu");
    } else if (!gated && names_equal(name, "relu")) {
        put(config, "activation", key, "relu");
    } else {
        refuse(config, key,
               arena_format(config->arena, "'%.40s' is not modelled in this architecture; expected %s", name,
                            gated ? "silu or gelu" : "gelu or relu"));
    }
}

static int layers(Translation *config) {
    return count(config, "num_hidden_layers", 1);
}

static void core_sizes(Translation *config) {
    copy(config, "layers", "num_hidden_layers");
    copy(config, "hidden", "hidden_size");
    copy(config, "heads", "num_attention_heads");
}

static void text_sizes(Translation *config) {
    copy(config, "vocab", "vocab_size");
    copy_optional(config, "max_seq_len", "max_position_embeddings");
    put_flag(config, "tied_embeddings", flag(config, "tie_word_embeddings"));
}

static void attention_biases(Translation *config) {
    put_flag(config, "qkv_bias", flag(config, "attention_bias"));
    put_flag(config, "output_bias", flag(config, "attention_bias"));
}

/* `full` layers ignore the window, unless the config lists each layer's kind. */
static void window(Translation *config, int full) {
    int total = layers(config);
    const Node *kinds = list(config, "layer_types");
    if (kinds) {
        full = total;
        for (int i = 0; i < kinds->children.count && i < total; i++) {
            const Node *kind = kinds->children.items[i];
            full -= kind->kind == NODE_SCALAR && strcmp(kind->text, "sliding_attention") == 0;
        }
    }
    if (full >= total || !count(config, "sliding_window", 0)) {
        return;
    }
    copy_optional(config, "sliding_window", "sliding_window");
    if (full) {
        put_count(config, "full_attention_every", "layer_types", total / full);
    }
    if (full && total / (total / full) != full) {
        notes_add(config->arena, config->notes, NOTE_APPROXIMATED, "model",
                  "%d of the %d layers ignore the sliding window; %d are simulated so.", full, total,
                  total / (total / full));
    }
}

static void gated_decoder(Translation *config) {
    core_sizes(config);
    copy_optional(config, "kv_heads", "num_key_value_heads");
    copy_optional(config, "head_dim", "head_dim");
    copy(config, "ffn", "intermediate_size");
    text_sizes(config);
    if (!tree_get(config->mapping, "activation")) {
        put_activation(config, "hidden_act", true);
    }
}

static void llama(Translation *config) {
    gated_decoder(config);
    attention_biases(config);
    put_flag(config, "mlp_bias", flag(config, "mlp_bias"));
}

static void mistral(Translation *config) {
    gated_decoder(config);
    window(config, 0);
}

static void mixtral(Translation *config) {
    mistral(config);
    copy(config, "experts", either(config, "num_local_experts", "num_experts"));
    copy(config, "top_k", "num_experts_per_tok");
}

static void qwen2(Translation *config) {
    gated_decoder(config);
    if (flag(config, "use_sliding_window")) {
        window(config, count(config, "max_window_layers", 0));
    }
}

static void qwen3(Translation *config) {
    qwen2(config);
    attention_biases(config);
}

static void routed_experts(Translation *config, const char *experts_key, int dense_layers) {
    copy(config, "experts", experts_key);
    copy(config, "top_k", "num_experts_per_tok");
    copy(config, "ffn", "moe_intermediate_size");
    if (dense_layers) {
        put_count(config, "dense_layers", NULL, dense_layers);
        copy(config, "dense_ffn", "intermediate_size");
    }
}

static void qwen_experts(Translation *config) {
    enum {
        MOST_LAYERS = 4096
    };
    bool listed[MOST_LAYERS] = {false};
    const Node *plain = list(config, "mlp_only_layers");
    for (int i = 0; plain && i < plain->children.count && !config->failed; i++) {
        int layer = 0;
        config->failed =
            !foreign_count(plain->children.items[i], "mlp_only_layers", 0, &layer, config->error);
        if (layer < MOST_LAYERS) {
            listed[layer] = true;
        }
    }
    int step = count(config, "decoder_sparse_step", 1);
    int total = layers(config);
    int dense = 0;
    bool scattered = false;
    for (int layer = 0; layer < total && layer < MOST_LAYERS; layer++) {
        if (listed[layer] || (step && (layer + 1) % step)) {
            scattered = scattered || layer != dense;
            dense++;
        }
    }
    if (scattered) {
        notes_add(config->arena, config->notes, NOTE_APPROXIMATED, "model",
                  "The %d layers without experts are simulated as the first ones.", dense);
    }
    routed_experts(config, either(config, "num_experts", "num_local_experts"), dense);
}

static void qwen2_moe(Translation *config) {
    qwen2(config);
    qwen_experts(config);
    put_flag(config, "qkv_bias", flag(config, "qkv_bias"));
    if (count(config, "shared_expert_intermediate_size", 0)) {
        copy(config, "shared_ffn", "shared_expert_intermediate_size");
        put_flag(config, "shared_gate", true);
    }
}

static void qwen3_moe(Translation *config) {
    qwen3(config);
    qwen_experts(config);
}

static void gemma(Translation *config) {
    gated_decoder(config);
    attention_biases(config);
    int pattern = count(config, "sliding_window_pattern", 1);
    if (pattern) {
        window(config, layers(config) / pattern);
    }
}

static void deepseek(Translation *config) {
    core_sizes(config);
    text_sizes(config);
    put_activation(config, "hidden_act", true);
    attention_biases(config);
    copy_optional(config, "q_rank", "q_lora_rank");
    copy(config, "kv_rank", "kv_lora_rank");
    copy(config, "value_dim", "v_head_dim");
    long long rotary = copy(config, "rope_dim", "qk_rope_head_dim");
    put_count(config, "head_dim", "qk_nope_head_dim", rotary + count(config, "qk_nope_head_dim", 1));
    if (count(config, "moe_layer_freq", 1) > 1) {
        refuse(config, "moe_layer_freq",
               "only 1 is modelled; write the model as a mapping with dense_layers");
    }
    int dense = count(config, "first_k_dense_replace", 0);
    routed_experts(config, either(config, "n_routed_experts", "num_local_experts"),
                   dense < layers(config) ? dense : layers(config));
    long long shared = count(config, "n_shared_experts", 0);
    put_count(config, "shared_ffn", "n_shared_experts", shared * count(config, "moe_intermediate_size", 1));
}

static void refuse_cross_attention(Translation *config) {
    if (flag(config, "add_cross_attention")) {
        refuse(config, "add_cross_attention", "a decoder without its encoder is not modelled");
    }
}

static void gpt2(Translation *config) {
    copy(config, "layers", either(config, "n_layer", "num_hidden_layers"));
    copy(config, "hidden", either(config, "n_embd", "hidden_size"));
    copy(config, "heads", either(config, "n_head", "num_attention_heads"));
    copy_optional(config, "ffn", "n_inner");
    text_sizes(config);
    copy(config, "max_seq_len", either(config, "n_positions", "max_position_embeddings"));
    put_activation(config, "activation_function", false);
    refuse_cross_attention(config);
}

static void plain_block(Translation *config) {
    core_sizes(config);
    copy(config, "ffn", "intermediate_size");
    put_activation(config, "hidden_act", false);
}

static void gpt_neox(Translation *config) {
    plain_block(config);
    text_sizes(config);
    attention_biases(config);
}

static void falcon(Translation *config) {
    copy(config, "layers", "num_hidden_layers");
    copy(config, "hidden", either(config, "hidden_size", "n_embed"));
    copy(config, "heads", "num_attention_heads");
    copy_optional(config, "ffn", "ffn_hidden_size");
    text_sizes(config);
    put_activation(config, "activation", false);
    bool grouped = flag(config, "new_decoder_architecture");
    if (grouped) {
        copy_optional(config, "kv_heads", "num_kv_heads");
    } else if (flag(config, "multi_query")) {
        put_count(config, "kv_heads", "multi_query", 1);
    }
    int norms = flag(config, "parallel_attn") ? count(config, "num_ln_in_parallel_attn", 1) : 2;
    put_count(config, "norms_per_layer", "num_ln_in_parallel_attn", norms ? norms : grouped ? 2 : 1);
    put(config, "positions", "alibi", flag(config, "alibi") ? "none" : "rotary");
    put_flag(config, "qkv_bias", flag(config, "bias"));
    put_flag(config, "output_bias", flag(config, "bias"));
    put_flag(config, "mlp_bias", flag(config, "bias"));
}

static void bert(Translation *config) {
    plain_block(config);
    text_sizes(config);
    put_count(config, "token_types", "type_vocab_size", count(config, "type_vocab_size", 0));
    bool predicts_only = names_equal(config->head, "ForMaskedLM") || names_equal(config->head, "LMHeadModel");
    put_flag(config, "pooler", !predicts_only);
    put_flag(config, "masked_lm_head", predicts_only || names_equal(config->head, "ForPreTraining"));
    put_flag(config, "causal", flag(config, "is_decoder"));
    if (!names_equal(text(config, "position_embedding_type", "absolute"), "absolute")) {
        refuse(config, "position_embedding_type", "only \"absolute\" is modelled for BERT");
    }
    refuse_cross_attention(config);
}

static void t5(Translation *config) {
    const char *encoder = either(config, "num_layers", "num_hidden_layers");
    copy(config, "layers", lookup(config, "num_decoder_layers") ? "num_decoder_layers" : encoder);
    copy(config, "encoder_layers", encoder);
    copy(config, "hidden", either(config, "d_model", "hidden_size"));
    copy(config, "heads", either(config, "num_heads", "num_attention_heads"));
    copy(config, "head_dim", "d_kv");
    copy(config, "ffn", "d_ff");
    copy(config, "relative_buckets", "relative_attention_num_buckets");
    text_sizes(config);
    copy_optional(config, "max_seq_len", "n_positions");
    static const char *const theirs[] = {"relu", "gelu", "gated-gelu", "gated-silu"};
    static const char *const ours[] = {"relu", "gelu", "geglu", "swiglu"};
    int kind = names_find(text(config, "feed_forward_proj", "relu"), theirs, COUNT_OF(theirs));
    if (kind < 0) {
        refuse(config, "feed_forward_proj", "expected relu, gelu, gated-gelu or gated-silu");
    } else {
        put(config, "activation", "feed_forward_proj", ours[kind]);
    }
}

static void vit(Translation *config) {
    plain_block(config);
    copy(config, "patch_size", "patch_size");
    copy(config, "image_size", "image_size");
    copy(config, "channels", "num_channels");
    put_flag(config, "qkv_bias", flag(config, "qkv_bias"));
    const Node *labels = lookup(config, "id2label");
    if (names_equal(config->head, "Model")) {
        put_count(config, "classes", NULL, 0);
        put_flag(config, "pooler", true);
    } else if (labels && labels->kind != NODE_MAP) {
        refuse(config, "id2label", "expected an object with one entry for each class");
    } else if (labels && !tree_get(config->written, "num_labels")) {
        put_count(config, "classes", "id2label", labels->children.count);
    } else {
        copy(config, "classes", "num_labels");
    }
}

#define SIZES(layers, hidden, heads, ffn)                                                                    \
    "num_hidden_layers: " #layers ", hidden_size: " #hidden ", num_attention_heads: " #heads                 \
    ", intermediate_size: " #ffn ", "
#define TEXT(vocab, positions) "vocab_size: " #vocab ", max_position_embeddings: " #positions ", "
#define TIED "tie_word_embeddings: true, "
#define QWEN TEXT(151936, 32768) "sliding_window: 4096, "
#define GEMMA_BLOCK "activation: geglu, "

const HuggingFaceFamily hugging_face_families[] = {
    {"llama", "Llama", "", SIZES(32, 4096, 32, 11008) TEXT(32000, 2048), llama},
    {"mistral", "Mistral", "",
     SIZES(32, 4096, 32, 14336) TEXT(32000, 131072) "num_key_value_heads: 8, sliding_window: 4096", mistral},
    {"mixtral", "Mixtral", "",
     SIZES(32, 4096, 32, 14336) TEXT(32000, 131072) "num_key_value_heads: 8, num_local_experts: 8, "
                                                    "num_experts_per_tok: 2",
     mixtral},
    {"qwen2", "Qwen2", "qkv_bias: true",
     SIZES(32, 4096, 32, 22016) QWEN "num_key_value_heads: 32, max_window_layers: 28", qwen2},
    {"qwen2_moe", "Qwen2Moe", "",
     SIZES(24, 2048, 16, 5632) QWEN "num_key_value_heads: 16, max_window_layers: 28, qkv_bias: true, "
                                    "num_experts: 60, num_experts_per_tok: 4, moe_intermediate_size: 1408, "
                                    "shared_expert_intermediate_size: 5632",
     qwen2_moe},
    {"qwen3", "Qwen3", "qk_norm: true",
     SIZES(32, 4096, 32, 22016) QWEN "num_key_value_heads: 32, head_dim: 128, max_window_layers: 28", qwen3},
    {"qwen3_moe", "Qwen3Moe", "qk_norm: true",
     SIZES(24, 2048, 32, 6144) QWEN "num_key_value_heads: 4, num_experts: 128, num_experts_per_tok: 8, "
                                    "moe_intermediate_size: 768",
     qwen3_moe},
    {"gemma", "Gemma", GEMMA_BLOCK,
     SIZES(28, 3072, 16, 24576) TEXT(256000, 8192) TIED "num_key_value_heads: 16, head_dim: 256", gemma},
    {"gemma2", "Gemma2", GEMMA_BLOCK "norms_per_layer: 4",
     SIZES(26, 2304, 8, 9216) TEXT(256000, 8192) TIED "num_key_value_heads: 4, head_dim: 256, "
                                                      "sliding_window: 4096, sliding_window_pattern: 2",
     gemma},
    {"gemma3_text", "Gemma3", GEMMA_BLOCK "norms_per_layer: 4, qk_norm: true",
     SIZES(26, 2304, 8, 9216) TEXT(262208, 131072) TIED "num_key_value_heads: 4, head_dim: 256, "
                                                        "sliding_window: 4096, sliding_window_pattern: 6",
     gemma},
    {"phi3", "Phi3", "", SIZES(32, 3072, 32, 8192) TEXT(32064, 4096), mistral},
    {"deepseek_v3", "DeepseekV3", "",
     SIZES(61, 7168, 128, 18432) TEXT(
         129280,
         4096) "q_lora_rank: 1536, kv_lora_rank: 512, v_head_dim: 128, "
               "qk_rope_head_dim: 64, qk_nope_head_dim: 128, n_routed_experts: 256, n_shared_experts: 1, "
               "num_experts_per_tok: 8, moe_intermediate_size: 2048, first_k_dense_replace: 3",
     deepseek},
    {"gpt2", "GPT2", "", TIED "n_layer: 12, n_embd: 768, n_head: 12, vocab_size: 50257, n_positions: 1024",
     gpt2},
    {"gpt_neox", "GPTNeoX", "positions: rotary",
     SIZES(44, 6144, 64, 24576) TEXT(50432, 2048) "attention_bias: true", gpt_neox},
    {"falcon", "Falcon", "",
     TEXT(65024, 2048) TIED "num_hidden_layers: 32, hidden_size: 4544, num_attention_heads: 71, "
                            "multi_query: true, parallel_attn: true",
     falcon},
    {"bert", "Bert", "", SIZES(12, 768, 12, 3072) TEXT(30522, 512) TIED "type_vocab_size: 2", bert},
    {"t5", "T5", "norm: rms, positions: relative, qkv_bias: false, output_bias: false, mlp_bias: false",
     TIED "num_layers: 6, d_model: 512, num_heads: 8, d_kv: 64, d_ff: 2048, vocab_size: 32128, "
          "relative_attention_num_buckets: 32",
     t5},
    {"vit", "ViT", "",
     SIZES(12, 768, 12,
           3072) "patch_size: 16, image_size: 224, num_channels: 3, qkv_bias: true, num_labels: 2",
     vit},
    {0},
};
