#include "analysis/studies/sweep/shard.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/engine/random.h"

extern const EmbeddedFiles topologies_files, models_files;

typedef struct {
    Environment *lookup;
    const void *context;
    Error *error;
} Variables;

/* Among `count` processes, from 0. */
typedef struct {
    long index, count;
} Place;

/* Reads the digits before `ending`. */
static bool read_whole(const char *text, char ending, long *value) {
    const size_t most_digits = 9;
    size_t digits = strspn(text, "0123456789");
    *value = strtol(text, NULL, 10);
    return digits > 0 && digits <= most_digits && text[digits] == ending;
}

/* `value` stays as it is when the variable is not set, unless it is -1, which requires it. */
static bool read_variable(const Variables *variables, const char *name, long *value) {
    const char *text = variables->lookup(variables->context, name);
    if (!text) {
        return *value >= 0 ||
               error_input(variables->error, "--shard auto: %s is not set; give --shard I/N instead", name);
    }
    return read_whole(text, '\0', value) ||
           error_input(variables->error, "--shard auto: %s is '%.40s', which is no whole number", name, text);
}

static bool place_in_array(const Variables *variables, Place *place) {
    long id = -1, first = 0, step = 1, count = -1;
    if (!variables->lookup(variables->context, "SLURM_ARRAY_TASK_ID")) {
        return true;
    }
    if (!read_variable(variables, "SLURM_ARRAY_TASK_ID", &id) ||
        !read_variable(variables, "SLURM_ARRAY_TASK_MIN", &first) ||
        !read_variable(variables, "SLURM_ARRAY_TASK_STEP", &step) ||
        !read_variable(variables, "SLURM_ARRAY_TASK_COUNT", &count)) {
        return false;
    }
    long even_end = first + (count - 1) * step, last = even_end < 0 ? 0 : even_end;
    if (!read_variable(variables, "SLURM_ARRAY_TASK_MAX", &last)) {
        return false;
    }
    if (step < 1 || last != even_end || id < first || id > last || (id - first) % step != 0) {
        return error_input(
            variables->error,
            "--shard auto: task %ld is not one of %ld evenly spaced tasks from %ld to %ld; use an "
            "array such as --array=1-%ld, or give --shard I/N",
            id, count, first, last, count);
    }
    *place = (Place){(id - first) / step, count};
    return true;
}

/* mpirun's own count comes first, because inside a Slurm job it inherits that of srun. A batch script has a
 * SLURM_PROCID too, but only a step has SLURM_STEP_NUM_TASKS. */
static bool place_among_ranks(const Variables *variables, Place *place) {
    static const struct {
        const char *rank, *size;
    } launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                     {"PMI_RANK", "PMI_SIZE"},
                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (int i = 0; i < COUNT_OF(launchers); i++) {
        if (!variables->lookup(variables->context, launchers[i].size)) {
            continue;
        }
        *place = (Place){-1, -1};
        return read_variable(variables, launchers[i].rank, &place->index) &&
               read_variable(variables, launchers[i].size, &place->count) &&
               (place->index < place->count ||
                error_input(variables->error, "--shard auto: %s is %ld, but %s is %ld", launchers[i].rank,
                            place->index, launchers[i].size, place->count));
    }
    return true;
}

static bool read_auto(const Variables *variables, long *number, long *count) {
    Place task = {0}, rank = {0};
    if (!place_in_array(variables, &task) || !place_among_ranks(variables, &rank)) {
        return false;
    }
    if (task.count == 0 && rank.count == 0) {
        return error_input(variables->error,
                           "--shard auto: this is no task of a Slurm array, mpirun or srun; "
                           "start it under one, or give --shard I/N");
    }
    long ranks = rank.count ? rank.count : 1;
    *number = task.index * ranks + rank.index + 1;
    *count = (task.count ? task.count : 1) * ranks;
    return true;
}

bool shard_read(const char *text, Environment *environment, const void *context, Shard *shard, Error *error) {
    long number = 0, count = 0;
    if (names_equal(text, "auto")) {
        if (!read_auto(&(Variables){environment, context, error}, &number, &count)) {
            return false;
        }
    } else if (!read_whole(text, '/', &number) || !read_whole(strchr(text, '/') + 1, '\0', &count) ||
               count < 1) {
        return error_input(error, "--shard %.40s: expected I/N, such as 1/4, or auto", text);
    }
    if (count > SHARD_LIMIT) {
        return error_input(error, "--shard %s: %ld shards are more than the limit of %d", text, count,
                           SHARD_LIMIT);
    }
    if (number < 1 || number > count) {
        return error_input(error, "--shard %s: shards count from 1, so these are 1/%ld to %ld/%ld", text,
                           count, count, count);
    }
    *shard = (Shard){(int)number, (int)count};
    return true;
}

const char *shard_path(Arena *arena, const char *path, Shard shard) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *ending = dot && dot > name ? dot : name + strlen(name);
    const char *count = arena_format(arena, "%d", shard.count);
    return arena_format(arena, "%.*s.shard-%0*d-of-%s%s", (int)(ending - path), path, (int)strlen(count),
                        shard.number, count, ending);
}

int shard_points(Shard shard, int points) {
    return shard.count ? (points + shard.count - shard.number) / shard.count : points;
}

int shard_point(Shard shard, int nth) {
    return shard.count ? nth * shard.count + shard.number - 1 : nth;
}

uint64_t fingerprint_add(uint64_t fingerprint, const char *text) {
    do {
        fingerprint = random_mix(fingerprint + (unsigned char)*text + 1);
    } while (*text++);
    return fingerprint;
}

/* The order of a mapping's keys means nothing. */
static uint64_t add_tree(uint64_t fingerprint, const Node *node) {
    uint64_t own = fingerprint_add(node->kind, node->text ? node->text : "");
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        own += add_tree(node->kind == NODE_MAP ? fingerprint_add(0, child->key) : (uint64_t)i, child);
    }
    return random_mix(random_mix(fingerprint) + own);
}

const char *sweep_fingerprint(Arena *arena, const Sweep *sweep) {
    uint64_t fingerprint = fingerprint_add(sweep->kind, RIGSIM_VERSION);
    const EmbeddedFiles *data[] = {&topologies_files, &models_files};
    for (int d = 0; d < COUNT_OF(data); d++) {
        for (int i = 0; i < data[d]->count; i++) {
            fingerprint = fingerprint_add(fingerprint, data[d]->items[i].text);
        }
    }
    /* The resolved scenario shows what a model's config.json held. */
    fingerprint = add_tree(add_tree(fingerprint, sweep->document), scenario_write(arena, sweep->sample));
    for (int a = 0; a < sweep->grid.count; a++) {
        const Axis *axis = &sweep->grid.items[a];
        for (int k = 0; k < axis->keys.count; k++) {
            fingerprint = fingerprint_add(fingerprint, axis->keys.items[k]);
            for (int v = 0; v < axis->values.count; v++) {
                fingerprint = add_tree(fingerprint, axis->values.items[v].nodes[k]);
            }
        }
    }
    return arena_format(arena, "%016" PRIx64, fingerprint);
}
