/* The parsers of sweeps. The first byte chooses one, and the lines after it are its input:
 *   v  the text of each --vary
 *   y  a `sweep` section
 *   g  the text of --gpus, then a scenario; G is the same with --weak
 *   s  the text of --shard, then the environment as NAME=VALUE
 *   m  shard files, with a form feed between them */
#include <string.h>

#include "analysis/studies/sweep/merge.h"
#include "analysis/studies/sweep/verdict.h"
#include "tests/fuzz/harness.h"

/* Reading a scenario for each of more points than this would only slow the search. */
#define MOST_POINTS_READ 16

static Strings pieces_of(Arena *arena, const char *text, const char *separators) {
    Strings pieces = {0};
    char *rest = NULL;
    for (char *piece = strtok_r(arena_format(arena, "%s", text), separators, &rest); piece;
         piece = strtok_r(NULL, separators, &rest)) {
        ARRAY_PUSH(arena, &pieces, piece);
    }
    return pieces;
}

static bool parse(Arena *arena, const char *text, const Node **root, Error *error) {
    return tree_parse(arena, "fuzz.yaml", text, strlen(text), root, error) &&
           keys_expect_map(*root, NULL, error);
}

/* Ranges are expanded by now, so two dots can only be in a path. */
static bool names_outside_file(const Grid *grid) {
    for (int a = 0; a < grid->count; a++) {
        const Axis *axis = &grid->items[a];
        for (int i = 0; i < axis->values.count * axis->keys.count; i++) {
            if (fuzz_names_outside_file(
                    axis->values.items[i / axis->keys.count].nodes[i % axis->keys.count])) {
                return true;
            }
        }
    }
    return false;
}

static void read_points(Arena *arena, const Sweep *sweep) {
    Study study = {0};
    for (int point = 0; point < grid_points(&sweep->grid) && point < MOST_POINTS_READ; point++) {
        sweep_add_point(arena, sweep, point, &study, &(Error){0});
        const StudyPoint *added = &study.items[point];
        fuzz_require(added->scenario || *added->reason, "a point has a scenario or a reason", added->label);
        fuzz_require(sweep->kind == SWEEP_KEYS || !added->scenario ||
                         cluster_gpus(&added->scenario->job.cluster) ==
                             grid_value(&sweep->grid, point, 0)->rank,
                     "a point has the GPUs that were asked for", added->label);
    }
    sweep_fingerprint(arena, sweep);
}

static bool fuzz_grid(Arena *arena, const Node *section, const Strings *flags, Error *error) {
    Grid grid;
    const Node *document = NULL;
    if (!grid_read(arena, section, flags, &grid, error) ||
        !parse(arena, "{model: gpt2, cluster: 16xa100}", &document, error)) {
        return false;
    }
    int points = grid_points(&grid);
    fuzz_require(points >= 1 && points <= SWEEP_LIMIT_POINTS, "a grid is within the limit", "");
    Sweep sweep;
    if (points > MOST_POINTS_READ || names_outside_file(&grid)) {
        return true;
    }
    if (!sweep_of_keys(arena, tree_set(arena, document, "sweep", section), flags, (Settings){0}, 1, &sweep,
                       error)) {
        return false;
    }
    read_points(arena, &sweep);
    return true;
}

static bool fuzz_gpus(Arena *arena, const char *text, bool weak, Error *error) {
    size_t length = strcspn(text, "\n");
    const char *counts = arena_format(arena, "%.*s", (int)length, text);
    Strings flags = {0};
    ARRAY_PUSH(arena, &flags, arena_format(arena, "cluster.gpus=%s", counts));
    Grid grid = {0};
    const Node *document = NULL;
    if (!parse(arena, text + length, &document, error)) {
        return false;
    }
    if (fuzz_names_outside_file(document) ||
        (grid_read(arena, NULL, &flags, &grid, error) && grid_points(&grid) > MOST_POINTS_READ)) {
        return true;
    }
    Sweep sweep;
    if (!sweep_of_gpus(arena, document, counts, weak, 1, &sweep, error)) {
        return false;
    }
    read_points(arena, &sweep);
    return true;
}

static const char *variable(const void *context, const char *name) {
    const Strings *lines = context;
    for (int i = 1; i < lines->count; i++) {
        if (strncmp(lines->items[i], name, strlen(name)) == 0 && lines->items[i][strlen(name)] == '=') {
            return lines->items[i] + strlen(name) + 1;
        }
    }
    return NULL;
}

static bool fuzz_shard(Arena *arena, const Strings *lines, Error *error) {
    Shard shard;
    if (!shard_read(lines->count ? lines->items[0] : "", variable, lines, &shard, error)) {
        return false;
    }
    fuzz_require(shard.number >= 1 && shard.number <= shard.count && shard.count <= SHARD_LIMIT,
                 "a shard is one of its count", "");
    int last = shard_points(shard, SWEEP_LIMIT_POINTS) - 1;
    fuzz_require(
        shard_point(shard, last) < SWEEP_LIMIT_POINTS && shard_point(shard, last + 1) >= SWEEP_LIMIT_POINTS,
        "a shard's points end with the grid", shard_path(arena, lines->items[lines->count - 1], shard));
    return true;
}

static bool fuzz_merge(Arena *arena, const Strings *files, Error *error) {
    Merge merge = {0};
    for (int i = 0; i < files->count; i++) {
        if (!merge_add(arena, &merge, "shard.json", files->items[i], strlen(files->items[i]), error)) {
            return false;
        }
    }
    if (files->count == 0) {
        return true;
    }
    if (!merge_finish(arena, &merge, error) || !sweep_conclude(arena, &merge.answer, error)) {
        return false;
    }
    fuzz_require(!sweep_interrupted(&merge.answer) && merge.answer.verdict.count > 0,
                 "a merged sweep is whole and has a verdict", "");
    json_t *header = sweep_header_json(&merge.answer);
    fuzz_require(header != NULL, "a merged sweep can be written", "");
    json_decref(header);
    return true;
}

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    const char *text = bytes + (size > 0);
    Strings lines = pieces_of(arena, text, bytes[0] == 'm' ? "\f" : "\n");
    const Node *section = NULL;
    switch (bytes[0]) {
    case 'v':
        return fuzz_grid(arena, NULL, &lines, error);
    case 'y':
        return parse(arena, text, &section, error) && fuzz_grid(arena, section, NULL, error);
    case 'g':
    case 'G':
        return fuzz_gpus(arena, text, bytes[0] == 'G', error);
    case 's':
        return fuzz_shard(arena, &lines, error);
    case 'm':
        return fuzz_merge(arena, &lines, error);
    default:
        return true;
    }
}
