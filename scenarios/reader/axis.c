#include "scenarios/reader/axis.h"

#include <math.h>
#include <string.h>

#include "scenarios/reader/layers.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

#define LIMIT_KEYS_TOGETHER 16
#define ROUNDING 1e-9 /* lets 0.1..0.3:+0.1 reach its end */

typedef struct {
    Arena *arena;
    const KeyList *known;
    const char *name;
    Axis *axis;
    KeyList *rows; /* for each key; several when kinds of model share it, none when it lies inside a tree */
    Error *error;
} Reader;

static const char *trimmed(Arena *arena, const char *start, const char *end) {
    while (start < end && *start == ' ') {
        start++;
    }
    while (end > start && end[-1] == ' ') {
        end--;
    }
    return arena_format(arena, "%.*s", (int)(end - start), start);
}

/* The comma, or the end of the text, that closes the value at `text`. */
static const char *value_end(const char *text) {
    int depth = 0;
    char quote = 0, previous = ',';
    for (; *text && (*text != ',' || depth > 0 || quote); text++) {
        if (quote) {
            text += quote == '"' && text[0] == '\\' && text[1] ? 2 : 0;
            quote = (char)(*text == quote ? 0 : quote);
            if (!*text) {
                break;
            }
        } else if (strchr("'\"", *text) && strchr(",:[{'", previous)) { /* elsewhere, an apostrophe */
            quote = *text;
        } else {
            depth += (strchr("[{", *text) != NULL) - (strchr("]}", *text) != NULL);
        }
        previous = (char)(*text == ' ' ? previous : *text);
    }
    return text;
}

bool axis_split(Arena *arena, const char *flag, const char *text, const Node **values, Error *error) {
    Node *list = tree_new(arena, NODE_LIST);
    list->file = flag;
    *values = list;
    for (const char *start = text;;) {
        const char *end = value_end(start);
        const char *piece = trimmed(arena, start, end);
        const Node *value = NULL;
        if (!*piece) {
            return tree_error(error, list, NULL, "'%.100s' has an empty value; remove the extra comma", text);
        }
        if (!tree_parse(arena, flag, piece, strlen(piece), &value, error)) {
            return false;
        }
        tree_add(arena, list, NULL, value);
        if (!*end) {
            return true;
        }
        start = end + 1;
    }
}

static KeyList rows_of(Arena *arena, const KeyList *known, const char *key) {
    KeyList rows = {0};
    for (int i = 0; i < known->count; i++) {
        if (strcmp(known->items[i].path, key) == 0) {
            ARRAY_PUSH(arena, &rows, known->items[i]);
        }
    }
    return rows;
}

const char *key_last_part(const char *key) {
    return strrchr(key, '.') ? strrchr(key, '.') + 1 : key;
}

/* Such a value has a reader of its own, which alone knows the keys inside it. */
static bool lies_in_tree(const KeyList *known, const char *key) {
    for (int i = 0; i < known->count; i++) {
        const ListedKey *row = &known->items[i];
        size_t length = strlen(row->path);
        if (row->key->type == KEY_TREE && !row->key->section && strchr(row->path, '.') &&
            strncmp(key, row->path, length) == 0 && key[length] == '.') {
            return true;
        }
    }
    return false;
}

static bool refuse_key(const Reader *reader, const char *key) {
    Strings paths = {0}, homes = {0};
    for (int i = 0; i < reader->known->count; i++) {
        const char *path = reader->known->items[i].path;
        ARRAY_PUSH(reader->arena, &paths, path);
        if (strcmp(key_last_part(path), key_last_part(key)) == 0 && !strchr(path, '[')) {
            strings_add(reader->arena, &homes, "'%s'", path);
        }
    }
    int nearest = names_nearest(key, paths.items, paths.count);
    if (nearest < 0 && homes.count == 0) {
        return tree_unknown(reader->error, reader->axis->place, key,
                            "unknown key; 'rigsim schema --keys' lists them");
    }
    return tree_unknown(reader->error, reader->axis->place, key, "unknown key; did you mean %s?",
                        homes.count > 0
                            ? names_join(reader->arena, homes.items, homes.count)
                            : arena_format(reader->arena, "'%s'", reader->known->items[nearest].path));
}

static bool read_keys(Reader *reader) {
    Axis *axis = reader->axis;
    reader->rows = ARENA_NEW(reader->arena, KeyList, LIMIT_KEYS_TOGETHER);
    for (const char *start = reader->name; start;) {
        const char *end = start + strcspn(start, ",");
        const char *key = trimmed(reader->arena, start, end);
        start = *end ? end + 1 : NULL;
        if (axis->keys.count == LIMIT_KEYS_TOGETHER) {
            return tree_error(reader->error, axis->place, reader->name,
                              "more than the limit of %d keys that move together", LIMIT_KEYS_TOGETHER);
        }
        if (strncmp(key, "clusters", strlen("clusters")) == 0 || strcmp(key, "sweep") == 0) {
            return tree_error(reader->error, axis->place, key,
                              "cannot be varied; vary 'cluster', or a key beneath it");
        }
        KeyList rows = rows_of(reader->arena, reader->known, key);
        if (strchr(key, '[') || (rows.count == 0 && !lies_in_tree(reader->known, key))) {
            return refuse_key(reader, key);
        }
        axis->holds_names |= rows.count != 1 || rows.items[0].key->type >= KEY_TEXT;
        reader->rows[axis->keys.count] = rows;
        ARRAY_PUSH(reader->arena, &axis->keys, key);
    }
    return true;
}

/* Whether the value is of the kind that its key takes, whatever the rest of the scenario says. */
static bool check_value(const Reader *reader, int k, const Node *value) {
    const KeyList *rows = &reader->rows[k];
    const char *key = reader->axis->keys.items[k];
    if (value->kind == NODE_NULL && value->blank) {
        return tree_error(reader->error, value, key, "a value is missing; give one, or null for the default");
    }
    if (!layers_check_size(value, reader->error)) {
        return false;
    }
    bool accepted = rows->count == 0 || value->kind == NODE_NULL;
    for (int i = rows->count - 1; i >= 0 && !accepted; i--) { /* the first row has the last word */
        const Key *row = rows->items[i].key;
        bool is_section = row->type == KEY_SECTION;
        size_t size = is_section ? row->section->spec_size : sizeof(IntList);
        accepted = (strcmp(key, "parallel") == 0 && value->text && names_equal(value->text, "auto")) ||
                   keys_read_value(reader->arena, row, value, key, arena_alloc(reader->arena, 1, size),
                                   reader->error);
    }
    return accepted;
}

/* Whether a key takes numbers, and in what unit. One without a row is judged by a sample of its values. */
static bool unit_of(const KeyList *rows, const char *sample, Unit *unit) {
    if (rows->count > 0) {
        const Key *row = rows->items[0].key;
        *unit = row->unit;
        return row->type == KEY_INT || row->type == KEY_NUMBER || row->type == KEY_INTS;
    }
    Error ignored;
    double number = 0;
    for (*unit = UNIT_NONE; *unit <= UNIT_WATTS; (*unit)++) {
        if (units_parse(sample, *unit, &number, &ignored)) {
            return true;
        }
    }
    return false;
}

/* "400Gb/s", as a shell likes it, becomes "400 Gb/s". */
static const char *spaced(Arena *arena, const char *text) {
    Unit unit = UNIT_NONE;
    size_t digits = strspn(text, "0123456789.");
    bool joined = unit_of(&(KeyList){0}, text, &unit) && unit != UNIT_NONE && !strchr(text, ' ') &&
                  digits > 0 && text[digits] != 'e';
    return joined ? arena_format(arena, "%.*s %s", (int)digits, text, text + digits) : text;
}

/* A number or a switch says little without its key; a name or a quantity speaks for itself. */
static void describe(Arena *arena, const char *key, const Node *node, TextBuilder *label) {
    if (node->kind == NODE_MAP && node->children.count > 0) {
        for (int i = 0; i < node->children.count; i++) {
            describe(arena, node->children.items[i]->key, node->children.items[i], label);
        }
        return;
    }
    static const char *const switches[] = {"true", "false", "yes", "no", "on", "off", "none", "auto"};
    const char *text = node->kind == NODE_NULL ? "default" : node->text ? spaced(arena, node->text) : NULL;
    if (!text) {
        TextBuilder items = {0};
        for (int i = 0; i < node->children.count; i++) {
            describe(arena, NULL, node->children.items[i], &items);
        }
        text = arena_format(arena, node->kind == NODE_MAP ? "{%s}" : "[%s]", text_of(&items));
    }
    bool bare = !node->text || !text[strspn(text, "0123456789.e-%")] ||
                names_find(text, switches, COUNT_OF(switches)) >= 0;
    text_append(arena, label, *text_of(label) ? " " : "");
    text_append(arena, label, key && bare ? arena_format(arena, "%s=%s", key, text) : text);
}

static const char *printable(Arena *arena, const TextBuilder *builder) {
    char *text = arena_format(arena, "%s", text_of(builder));
    text_make_printable(text);
    return text;
}

static AxisValue described(Arena *arena, const char *const *keys, const Node *const *nodes, int count) {
    TextBuilder label = {0}, phrase = {0};
    for (int k = 0; k < count; k++) {
        describe(arena, count > 1 ? key_last_part(keys[k]) : NULL, nodes[k], &label);
        describe(arena, key_last_part(keys[k]), nodes[k], &phrase);
    }
    return (AxisValue){.label = printable(arena, &label),
                       .phrase = printable(arena, &phrase),
                       .nodes = arena_copy(arena, nodes, (size_t)count, sizeof(Node *)),
                       .rank = NAN};
}

AxisValue axis_value(Arena *arena, const char *key, const Node *node) {
    return described(arena, &key, &node, 1);
}

static bool add_value(const Reader *reader, const Node *value) {
    Axis *axis = reader->axis;
    int count = axis->keys.count;
    if (count > 1 && (value->kind != NODE_LIST || value->children.count != count)) {
        return tree_error(reader->error, value, reader->name,
                          "%d keys move together, so each value is a list of %d in brackets", count, count);
    }
    const Node *const *nodes = count > 1 ? value->children.items : &value;
    for (int k = 0; k < count; k++) {
        if (!check_value(reader, k, nodes[k])) {
            return false;
        }
    }
    ARRAY_PUSH(reader->arena, &axis->values, described(reader->arena, axis->keys.items, nodes, count));
    return true;
}

typedef struct {
    const char *first, *last, *step; /* `step` starts with + or x */
    Unit unit;
} RangeText;

static bool is_range(const Reader *reader, const Node *node, RangeText *range) {
    const char *dots = node->kind == NODE_SCALAR ? strstr(node->text, "..") : NULL;
    if (!dots || reader->axis->keys.count > 1) {
        return false;
    }
    const char *colon = dots + strcspn(dots, ":");
    *range = (RangeText){.first = trimmed(reader->arena, node->text, dots),
                         .last = trimmed(reader->arena, dots + 2, colon),
                         .step = *colon ? trimmed(reader->arena, colon + 1, colon + strlen(colon)) : NULL};
    return unit_of(&reader->rows[0], range->last, &range->unit);
}

static bool refuse_size(const Reader *reader, const Node *node) {
    return tree_error(reader->error, node, reader->name,
                      "more than the limit of %d points in a sweep; take fewer values or a larger step",
                      SWEEP_LIMIT_POINTS);
}

/* In the unit that `like` is written in, so that a range of Gb/s stays in Gb/s. */
static const char *written_like(Arena *arena, double value, const char *like, Unit unit) {
    size_t length = strlen(like);
    while (length > 0 && !strchr("0123456789. ", like[length - 1])) {
        length--;
    }
    const char *suffix = like + length, *gap = length > 0 && like[length - 1] == ' ' ? " " : "";
    double one = 0;
    Error ignored;
    if (!units_parse(arena_format(arena, "1%s", suffix), unit, &one, &ignored)) {
        return units_format_exact(arena, value, unit);
    }
    return arena_format(arena, "%.12g%s%s", value / one, gap, suffix);
}

static bool add_range(const Reader *reader, const Node *node, RangeText range) {
    Error *error = reader->error;
    bool counts = reader->rows[0].count > 0 && reader->rows[0].items[0].key->type != KEY_NUMBER;
    range.step = !range.step && counts ? "+1" : range.step;
    if (!range.step || !range.step[0] || !strchr("+xX*", range.step[0])) {
        return tree_error(error, node, reader->name,
                          "'%.60s' needs a step: A..B:+N adds N each time, and A..B:xN multiplies by it",
                          node->text);
    }
    bool adds = range.step[0] == '+';
    double first = 0, last = 0, step = 0;
    if (!units_parse(range.first, range.unit, &first, error) ||
        !units_parse(range.last, range.unit, &last, error) ||
        !units_parse(range.step + 1, adds ? range.unit : UNIT_NONE, &step, error)) {
        return tree_error(error, node, reader->name, "in the range '%.60s', %s", node->text, error->message);
    }
    const char *fault = first > last          ? "runs backwards; put the smaller end first"
                        : adds && step <= 0   ? "never ends; add more than 0"
                        : !adds && step <= 1  ? "never ends; multiply by more than 1"
                        : !adds && first <= 0 ? "never ends; start above 0, or add with +N"
                                              : NULL;
    if (fault) {
        return tree_error(error, node, reader->name, "the range '%.60s' %s", node->text, fault);
    }
    double steps = floor((adds ? (last - first) / step : log(last / first) / log(step)) + ROUNDING);
    if (reader->axis->values.count + steps >= SWEEP_LIMIT_POINTS) {
        return refuse_size(reader, node);
    }
    for (int i = 0; i <= (int)steps; i++) {
        Node *value = tree_copy(reader->arena, node);
        value->quoted = false;
        value->text = written_like(reader->arena, adds ? first + i * step : first * pow(step, i),
                                   first != 0 ? range.first : range.last, range.unit);
        if (!add_value(reader, value)) {
            return false;
        }
    }
    return true;
}

/* Ranks the values by key number `k`, or by the key `inner` in its mappings, if that is a number in all of
 * them and not always the same. */
static bool rank_by(const Reader *reader, int k, const char *inner) {
    Axis *axis = reader->axis;
    KeyList rows =
        inner ? rows_of(reader->arena, reader->known, keys_path(reader->arena, axis->keys.items[k], inner))
              : reader->rows[k];
    bool differ = false;
    for (int i = 0; i < axis->values.count; i++) {
        AxisValue *value = &axis->values.items[i];
        const Node *node = inner ? tree_get(value->nodes[k], inner) : value->nodes[k];
        Unit unit = UNIT_NONE;
        Error ignored;
        if (!node || !node->text || !unit_of(&rows, node->text, &unit) ||
            !units_parse(node->text, unit, &value->rank, &ignored)) {
            return false;
        }
        differ = differ || value->rank != axis->values.items[0].rank;
    }
    return differ || axis->values.count == 1;
}

static void rank_values(const Reader *reader) {
    Axis *axis = reader->axis;
    for (int k = 0; k < axis->keys.count; k++) {
        const Node *sample = axis->values.items[0].nodes[k];
        for (int i = -1; i < (sample->kind == NODE_MAP ? sample->children.count : 0); i++) {
            if (rank_by(reader, k, i < 0 ? NULL : sample->children.items[i]->key)) {
                return;
            }
        }
    }
    for (int i = 0; i < axis->values.count; i++) {
        axis->values.items[i].rank = NAN;
    }
}

bool axis_read(Arena *arena, const KeyList *known, const char *name, const Node *values, Axis *axis,
               Error *error) {
    *axis = (Axis){.place = values};
    Reader reader = {.arena = arena, .known = known, .name = name, .axis = axis, .error = error};
    if (!read_keys(&reader)) {
        return false;
    }
    bool is_list = values->kind == NODE_LIST;
    if (is_list && values->children.count == 0) {
        return tree_error(error, values, name, "the list is empty; give the values to try");
    }
    for (int i = 0; i < (is_list ? values->children.count : 1); i++) {
        const Node *value = is_list ? values->children.items[i] : values;
        RangeText range;
        if (axis->values.count >= SWEEP_LIMIT_POINTS) {
            return refuse_size(&reader, value);
        }
        if (is_range(&reader, value, &range) ? !add_range(&reader, value, range)
                                             : !add_value(&reader, value)) {
            return false;
        }
    }
    rank_values(&reader);
    return true;
}
