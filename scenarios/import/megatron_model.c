/* The model on a Megatron-LM command line. Every default is written out where it differs from rigsim's:
 * there --swiglu changes the feed-forward block and nothing else. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/megatron_flags.h"

#define GPT2_VOCAB 50257

static void put_flag(Megatron *megatron, const char *key, bool value) {
    import_put_flag(megatron->arena, megatron->import, key, value);
}

static void put_count(Megatron *megatron, const char *key, long long value) {
    import_put_count(megatron->arena, megatron->import, key, value);
}

static void require(Megatron *megatron, const char *names, const char *key, const char *example) {
    if (!megatron_copy(megatron, names, key, 0)) {
        import_ask(
            megatron->arena, megatron->import, key, example,
            arena_format(megatron->arena, "the command has no --%.*s", (int)strcspn(names, " "), names));
    }
}

static void read_block(Megatron *megatron) {
    bool swiglu = megatron_switch(megatron, "swiglu");
    bool relu = megatron_switch(megatron, "squared-relu");
    bool geglu = megatron_switch(megatron, "quick-geglu");
    megatron_put(megatron, "model.activation", swiglu ? "swiglu" : geglu ? "geglu" : relu ? "relu" : "gelu");
    long long hidden = import_count(megatron->import, "model.hidden", 0);
    if (!megatron_copy(megatron, "ffn-hidden-size", "model.ffn", 0) && (swiglu || geglu) && hidden >= 24) {
        put_count(megatron, "model.ffn", swiglu ? hidden * 8 / 3 / 64 * 64 : 4 * hidden);
    }
    megatron_put(megatron, "model.norm", "layer");
    megatron_choose(megatron, "normalization", "model.norm", "LayerNorm=layer RMSNorm=rms");
    bool rotary = megatron_switch(megatron, "use-rotary-position-embeddings use-rope");
    bool none = megatron_switch(megatron, "no-position-embedding");
    megatron_put(megatron, "model.positions", rotary ? "rotary" : none ? "none" : "learned");
    if (!rotary) {
        megatron_choose(
            megatron, "position-embedding-type", "model.positions",
            "learned_absolute=learned rope=rotary yarn=rotary relative=relative none=none alibi=none");
    }
    bool biases = !megatron_switch(megatron, "disable-bias-linear");
    put_flag(megatron, "model.qkv_bias", megatron_switch(megatron, "add-qkv-bias") || biases);
    put_flag(megatron, "model.output_bias", biases);
    put_flag(megatron, "model.mlp_bias", biases);
    put_flag(megatron, "model.tied_embeddings",
             !megatron_switch(megatron, "untie-embeddings-and-output-weights"));
}

static void read_latent_attention(Megatron *megatron) {
    megatron_copy(megatron, "q-lora-rank", "model.q_rank", 0);
    megatron_copy(megatron, "kv-lora-rank", "model.kv_rank", 32);
    megatron_copy(megatron, "v-head-dim", "model.value_dim", 128);
    int rotary = megatron_copy(megatron, "qk-pos-emb-head-dim", "model.rope_dim", 64);
    int plain = megatron_count(megatron, "qk-head-dim", "model.head_dim", 128);
    if (rotary > 0 && plain > 0) {
        put_count(megatron, "model.head_dim", (long long)rotary + plain);
    }
    megatron_switch(megatron, "qk-layernorm"); /* here it means the norms of the two latents */
}

static void read_attention(Megatron *megatron) {
    if (megatron_switch(megatron, "multi-latent-attention")) {
        read_latent_attention(megatron);
        return;
    }
    if (megatron_switch(megatron, "group-query-attention")) {
        megatron_copy(megatron, "num-query-groups", "model.kv_heads", 1);
    } else if (megatron_find(megatron, "num-query-groups")) {
        megatron_find(megatron, "num-query-groups")->taken = true;
        strings_add(megatron->arena, &megatron->import->remarks,
                    "Without --group-query-attention, Megatron-LM ignores --num-query-groups.");
    }
    megatron_copy(megatron, "num-key-value-heads", "model.kv_heads", 0);
    megatron_copy(megatron, "kv-channels", "model.head_dim", 0);
    if (megatron_switch(megatron, "qk-layernorm")) {
        put_flag(megatron, "model.qk_norm", true);
    }
}

/* The layers without experts in a pattern such as ([0]*3+[1]*58), or -1 for any other form. */
static long leading_dense_layers(const char *pattern) {
    pattern += pattern[0] == '(';
    if (strncmp(pattern, "[0]", 3) != 0) {
        return strcmp(pattern, "1") == 0 ? 0 : -1;
    }
    char *rest = NULL;
    long dense = pattern[3] == '*' ? strtol(pattern + 4, &rest, 10) : 1;
    const char *sparse = rest ? rest : pattern + 3;
    return strncmp(sparse, "+[1]*", 5) == 0 && !strchr(sparse + 5, '[') ? dense : -1;
}

static void read_experts(Megatron *megatron) {
    int experts = megatron_copy(megatron, "num-experts", "model.experts", 0);
    if (experts == 0 || experts == 1) {
        return;
    }
    megatron_copy(megatron, "moe-router-topk topk", "model.top_k",
                  megatron_find(megatron, "deepspeed") ? 1 : 2);
    const char *pattern = megatron_text(megatron, "moe-layer-freq", "model.dense_layers");
    long dense = pattern ? leading_dense_layers(pattern) : 0;
    if (dense < 0) {
        megatron_find(megatron, "moe-layer-freq")->taken = false;
    } else if (dense) {
        long long hidden = import_count(megatron->import, "model.hidden", 0);
        int ffn = import_count(megatron->import, "model.ffn", 0);
        put_count(megatron, "model.dense_layers", dense);
        if (ffn || hidden) {
            put_count(megatron, "model.dense_ffn", ffn ? ffn : 4 * hidden);
        }
    }
    megatron_copy(megatron, "moe-ffn-hidden-size", "model.ffn", 0);
    megatron_copy(megatron, "moe-shared-expert-intermediate-size", "model.shared_ffn", 0);
    if (megatron_switch(megatron, "moe-router-force-load-balancing")) {
        put_flag(megatron, "model.balanced_routing", true);
    }
}

static void read_vocabulary(Megatron *megatron, int tensor) {
    long long multiple = megatron_count(megatron, "make-vocab-size-divisible-by", "model.vocab", 128);
    if (megatron_copy(megatron, "padded-vocab-size", "model.vocab", 0)) {
        return;
    }
    const Flag *tokenizer = megatron_find(megatron, "tokenizer-type");
    bool gpt2 = tokenizer ? strcmp(tokenizer->value, "GPT2BPETokenizer") == 0
                          : megatron_find(megatron, "merge-file") != NULL;
    long long vocab = megatron_count(megatron, "vocab-size", "model.vocab", gpt2 ? GPT2_VOCAB : 0);
    if (vocab <= 0) {
        import_ask(megatron->arena, megatron->import, "model.vocab", "128256",
                   "the tokenizer's files decide it");
        return;
    }
    multiple = (multiple > 0 ? multiple : 1) * (tensor > 0 ? tensor : 1);
    long long padded = (vocab + multiple - 1) / multiple * multiple;
    put_count(megatron, "model.vocab", padded);
    if (padded != vocab) {
        strings_add(megatron->arena, &megatron->import->remarks,
                    "The vocabulary of %lld%s is padded to %lld, as Megatron-LM does.", vocab,
                    megatron_find(megatron, "vocab-size") ? "" : " (GPT-2's tokenizer)", padded);
    }
}

static void read_script(Megatron *megatron) {
    const char *script = megatron->command.script ? megatron->command.script : "";
    if (import_matches(script, "*pretrain_bert.py")) {
        put_flag(megatron, "model.causal", false);
        put_flag(megatron, "model.masked_lm_head", true);
    } else if (import_matches(script, "*pretrain_t5.py") || megatron_find(megatron, "decoder-num-layers")) {
        require(megatron, "encoder-num-layers num-layers", "model.encoder_layers", "12");
        megatron_copy(megatron, "decoder-num-layers", "model.layers", 0);
    }
}

void megatron_read_model(Megatron *megatron, int tensor) {
    if (!megatron_find(megatron, "num-layers encoder-num-layers hidden-size num-attention-heads")) {
        return;
    }
    megatron_put(megatron, "model.type", "transformer");
    require(megatron, "num-layers encoder-num-layers", "model.layers", "32");
    require(megatron, "hidden-size", "model.hidden", "4096");
    require(megatron, "num-attention-heads", "model.heads", "32");
    read_attention(megatron);
    read_vocabulary(megatron, tensor);
    megatron_copy(megatron, "max-position-embeddings", "model.max_seq_len", 0);
    read_block(megatron);
    read_experts(megatron);
    read_script(megatron);
}
