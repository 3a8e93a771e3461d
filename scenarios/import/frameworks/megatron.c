/* The figures that Megatron-LM works out from its arguments. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/frameworks/hooks.h"
#include "sim/base/text.h"

#define GPT2_VOCAB 50257
#define LIMIT_LAYERS 4096
#define LIMIT_BRACKETS 16

static void put_count(Reading *reading, const char *key, long long value) {
    import_put_count(reading->arena, reading->import, key, value);
}

static bool is_on(const Reading *reading, const char *names) {
    const Setting *setting = settings_find(&reading->settings, names);
    return setting && value_matches(setting->value, "on");
}

void megatron_feed_forward(Reading *reading, const Node *row) {
    long long hidden = import_count(reading->import, "model.hidden", 0);
    (void)row;
    if (!settings_find(&reading->settings, "ffn_hidden_size") && is_on(reading, "swiglu quick_geglu") &&
        hidden >= 24) {
        put_count(reading, "model.ffn", is_on(reading, "swiglu") ? hidden * 8 / 3 / 64 * 64 : 4 * hidden);
    }
}

void megatron_latent_heads(Reading *reading, const Node *row) {
    int rotary = import_count(reading->import, "model.rope_dim", 0);
    int plain = reading_count(reading, table_text(row, "theirs"), "model.head_dim", 0);
    if (rotary > 0 && plain > 0) {
        put_count(reading, "model.head_dim", (long long)rotary + plain);
    }
}

/* A Python list of 0s and 1s such as ([0]*3+[1,0]*29), as one of two `letters` for each. NULL for any other
 * text. */
static const char *read_pattern(Arena *arena, const char **cursor, const char *letters, int depth) {
    TextBuilder all = {0};
    do {
        *cursor += strspn(*cursor, " +");
        const char *part = "";
        char opening = **cursor;
        *cursor += opening != '\0';
        if (opening == '(' && depth < LIMIT_BRACKETS) {
            part = read_pattern(arena, cursor, letters, depth + 1);
        }
        TextBuilder listed = {0};
        for (; opening == '[' && **cursor && strchr("01, ", **cursor); ++*cursor) {
            text_append(arena, &listed,
                        strchr("01", **cursor) ? (char[]){letters[**cursor - '0'], '\0'} : "");
            part = text_of(&listed);
        }
        if (!part || !part[0] || **cursor != (opening == '(' ? ')' : ']')) {
            return NULL;
        }
        *cursor += 1 + strspn(*cursor + 1, " ");
        char *end = NULL;
        long times = **cursor == '*' ? strtol(*cursor + 1, &end, 10) : 1;
        *cursor = end ? end + strspn(end, " ") : *cursor;
        for (long i = 0; i < times; i++) {
            text_append(arena, &all, part);
            if (all.count > LIMIT_LAYERS) {
                return NULL;
            }
        }
    } while (**cursor == '+');
    return text_of(&all);
}

/* A letter for each layer. A number n puts the second letter on one layer in n: the first, or the last. */
static const char *layer_pattern(Reading *reading, const Setting *setting, const char *letters, bool starts) {
    char *end = NULL;
    long every = strtol(setting->value, &end, 10);
    const char *cursor = setting->value, *pattern = NULL;
    if (!*end && every >= 1 && every <= LIMIT_LAYERS) {
        char *repeated = memset(arena_alloc(reading->arena, (size_t)every + 1, 1), letters[0], (size_t)every);
        repeated[starts ? 0 : every - 1] = letters[1];
        return repeated;
    }
    pattern = read_pattern(reading->arena, &cursor, letters, 0);
    int layers = import_count(reading->import, "model.layers", 0);
    if (!pattern || *cursor) {
        reading_refuse(reading, setting, "expected a number, or a list of 0s and 1s such as [0]*3+[1]*58");
    } else if (layers && (int)strlen(pattern) != layers) {
        reading_refuse(reading, setting,
                       arena_format(reading->arena, "it lists %d layers, and the model has %d",
                                    (int)strlen(pattern), layers));
    }
    return reading->failed ? NULL : pattern;
}

/* Before the experts' own width replaces model.ffn. */
void megatron_expert_layers(Reading *reading, const Node *row) {
    const char *names = table_text(row, "theirs");
    const Setting *setting = reading_take(reading, names, "model.feed_forwards");
    const char *pattern =
        setting ? layer_pattern(reading, setting, "DE", strcmp(names, "moe_layer_freq") == 0) : NULL;
    if (!pattern || !strchr(pattern, 'D')) {
        return;
    }
    size_t leading = strspn(pattern, "D");
    if (strchr(setting->value, '[') && !strchr(pattern + leading, 'D')) {
        put_count(reading, "model.dense_layers", (long long)leading);
    } else {
        import_put(reading->arena, reading->import, "model.feed_forwards", pattern);
    }
    long long hidden = import_count(reading->import, "model.hidden", 0);
    int ffn = import_count(reading->import, "model.ffn", 0);
    if (ffn || hidden) {
        put_count(reading, "model.dense_ffn", ffn ? ffn : 4 * hidden);
    }
}

/* --window-size counts the tokens on either side of the one that attends. */
void megatron_window(Reading *reading, const Node *row) {
    const Setting *window = reading_take(reading, table_text(row, "theirs"), "model.sliding_window");
    long before = window ? strtol(window->value + strspn(window->value, "(["), NULL, 10) : 0;
    if (before <= 0 || before >= INT32_MAX) {
        return;
    }
    put_count(reading, "model.sliding_window", before + 1);
    const Setting *skips = reading_take(reading, "window_attn_skip_freq", "model.mixers");
    bool is_list = skips && strchr(skips->value, '[');
    const char *pattern = skips ? layer_pattern(reading, skips, is_list ? "AW" : "WA", false) : NULL;
    if (pattern && is_list) {
        import_put(reading->arena, reading->import, "model.mixers", pattern);
    } else if (pattern) {
        put_count(reading, "model.full_attention_every", (long long)strlen(pattern));
    }
}

void megatron_vocabulary(Reading *reading, const Node *row) {
    const char *key = table_text(row, "ours");
    const Setting *tokenizer = settings_find(&reading->settings, "tokenizer_type");
    bool gpt2 = tokenizer ? strcmp(tokenizer->value, "GPT2BPETokenizer") == 0 : is_on(reading, "merge_file");
    long long multiple = reading_count(reading, "make_vocab_size_divisible_by", key, 0);
    long long vocab = reading_count(reading, table_text(row, "theirs"), key, gpt2 ? GPT2_VOCAB : 0);
    if (tree_find(reading->import->document, key)) {
        return;
    }
    if (vocab <= 0) {
        import_ask(reading->arena, reading->import, key, "128256", "the tokenizer's files decide it");
        return;
    }
    multiple = (multiple > 0 ? multiple : 1) * import_count(reading->import, "parallel.tensor", 1);
    long long padded = (vocab + multiple - 1) / multiple * multiple;
    put_count(reading, key, padded);
    if (padded != vocab) {
        strings_add(reading->arena, &reading->import->remarks,
                    "The vocabulary of %lld%s is padded to %lld, as Megatron-LM does.", vocab,
                    is_on(reading, "vocab_size") ? "" : " (GPT-2's tokenizer)", padded);
    }
}

/* The stages in a layout such as "E(tt|)*2t|L", or 0 for brackets inside brackets. */
static long long count_stages(const char *layout) {
    long long stages = 1;
    for (const char *c = layout; *c;) {
        size_t length = *c == '(' ? strcspn(c + 1, "()") + 2 : 1;
        if (*c == '(' && c[length - 1] != ')') {
            return 0;
        }
        char *end = NULL;
        long times = c[length] == '*' ? strtol(c + length + 1, &end, 10) : 1;
        for (size_t i = 0; i < length && times > 0 && times <= LIMIT_LAYERS; i++) {
            stages += c[i] == '|' ? times : 0;
        }
        c = end ? end : c + length;
    }
    return stages;
}

void megatron_chunks(Reading *reading, const Node *row) {
    const char *key = table_text(row, "ours");
    long long pipeline = import_count(reading->import, "parallel.pipeline", 1);
    long long per_chunk = reading_count(reading, table_text(row, "theirs"), key, 0);
    int layers = import_count(reading->import, "model.layers", 0);
    const Setting *layout = reading_take(reading, "pipeline_model_parallel_layout", key);
    if (strings_hold(&reading->open_keys, "parallel.pipeline") ||
        (per_chunk > 0 && pipeline > 1 && !layers)) {
        if (per_chunk > 0) {
            import_ask(
                reading->arena, reading->import, key, "2",
                arena_format(reading->arena, "it is the layers of a stage divided by %lld", per_chunk));
        }
    } else if (layout) {
        long long stages = count_stages(layout->value);
        if (!stages || stages % pipeline) {
            reading_refuse(reading, layout,
                           "expected a whole number of stages, set apart by '|', for each pipeline rank");
        }
        put_count(reading, key, stages / pipeline);
        strings_add(reading->arena, &reading->import->remarks,
                    "The layout gives the chunks; rigsim deals out the layers itself.");
    } else if (per_chunk > 0 && pipeline > 1) {
        /* Rounding up allows for an embedding or a loss that takes a layer's place. */
        put_count(reading, key, (layers + per_chunk * pipeline - 1) / (per_chunk * pipeline));
    }
}

/* Negative while it is not known. */
static double dropout_rate(Reading *reading, const char *name, const char *key) {
    const Setting *setting = reading_take(reading, name, key);
    char *end = NULL;
    double rate = setting ? strtod(setting->value, &end) : -1;
    if (setting && (*end || !(rate >= 0 && rate <= 1))) {
        reading_refuse(
            reading, setting,
            arena_format(reading->arena, "expected a rate from 0 to 1; found: %.80s", setting->value));
    }
    return rate;
}

void megatron_dropout(Reading *reading, const Node *row) {
    const char *key = table_text(row, "ours");
    bool hidden = dropout_rate(reading, "hidden_dropout", key) > 0;
    bool attention = dropout_rate(reading, "attention_dropout", key) > 0;
    import_put(reading->arena, reading->import, key, hidden || attention ? "true" : "false");
    if (hidden != attention) {
        strings_add(reading->arena, &reading->import->unmodelled,
                    "only one of --hidden-dropout and --attention-dropout is 0 (both are simulated)");
    }
}

void megatron_optimizer_copies(Reading *reading, const Node *row) {
    int copies = reading_count(reading, table_text(row, "theirs"), "parallel.shard_group", 0);
    reading->import->pending.state_copies = copies > 1 ? copies : 0;
}
