/* How many GPUs a command starts. The launcher's flags come first, then its environment, then Slurm. */
#include <string.h>

#include "scenarios/import/frameworks/launch.h"

static const char nodes_key[] = "cluster.nodes", gpus_key[] = "cluster.gpus_per_node";

/* Each of these is 0 when nothing says, and COUNT_OPEN when it has been asked for. */
static int flag_count(Reading *reading, const char *names, const char *key) {
    const Setting *setting = settings_find(&reading->settings, names);
    if (setting && !setting->open && import_matches(setting->value, "auto gpu -1 *:*")) {
        reading_take(reading, names, key);
        return 0;
    }
    return reading_count(reading, names, key, 0);
}

/* "0,1,2", or DeepSpeed's "host:0,1@other:0,1". */
static int listed_count(Reading *reading, const char *names, int *nodes) {
    const Setting *setting = settings_find(&reading->settings, names);
    if (!setting || (!setting->open &&
                     !strpbrk(strchr(setting->value, ':') ? strchr(setting->value, ':') : setting->value,
                              "0123456789"))) {
        return 0;
    }
    if (!reading_take(reading, names, gpus_key)) {
        return COUNT_OPEN;
    }
    int gpus = 1, hosts = 1;
    for (const char *c = setting->value; *c; c++) {
        gpus += *c == ',' && hosts == 1;
        hosts += *c == '@';
    }
    *nodes = *nodes || hosts == 1 ? *nodes : hosts;
    return gpus;
}

static bool has(const Reading *reading, const char *name, const char *patterns) {
    const Setting *setting = settings_find(&reading->settings, name);
    return value_matches(setting ? setting->value : NULL, patterns);
}

static void put_or_ask(Reading *reading, const char *key, int count, const char *what) {
    const Setting *hidden = settings_find(&reading->settings, "unknown_options");
    if (count > 0) {
        import_put_count(reading->arena, reading->import, key, count);
    } else {
        import_ask(reading->arena, reading->import, key, "8",
                   hidden ? arena_format(reading->arena, "the %s may depend on %s", what, hidden->open)
                          : arena_format(reading->arena, "the command does not give the %s", what));
    }
}

void launch_count_gpus(Arena *arena, const Launch *launch, Reading *launcher) {
    Allocation slurm = launch->allocation;
    const Setting *program = settings_find(&launch->program, "program");
    bool by_environment = program && import_matches(program->value, "swift megatron llamafactory-cli lmf");
    bool is_launched = has(launcher, "launcher", "given");
    int nodes = flag_count(launcher, "nnodes num_nodes", nodes_key);
    int gpus = flag_count(launcher, "nproc_per_node num_gpus", gpus_key);
    if (tree_find(launcher->import->document, "cluster.gpus") && !gpus) {
        return; /* accelerate has counted them */
    }
    nodes = nodes || !by_environment ? nodes : flag_count(launcher, "$NNODES", nodes_key);
    gpus = gpus || !by_environment ? gpus : flag_count(launcher, "$NPROC_PER_NODE", gpus_key);
    gpus = gpus ? gpus : listed_count(launcher, "include gpu_ids", &nodes);
    /* Without a launcher, each of Slurm's tasks is one rank. */
    gpus = gpus || is_launched || slurm.tasks_per_node <= 1 ? gpus : slurm.tasks_per_node;
    gpus = gpus ? gpus : listed_count(launcher, "*_VISIBLE_DEVICES", &nodes);
    if (gpus > 1 && !is_launched && has(launcher, "$NPROC_PER_NODE", "unset") && program &&
        import_matches(program->value, "swift")) {
        strings_add(arena, &launcher->import->unmodelled,
                    "one process that spreads the layers over %d GPUs (simulated as %d ranks)", gpus, gpus);
    }
    gpus = gpus ? gpus : slurm.gpus_per_node;
    nodes = nodes ? nodes : slurm.nodes;
    if (!nodes && !gpus && (slurm.gpus > 0 || slurm.tasks > 1)) {
        import_put_count(arena, launcher->import, "cluster.gpus", slurm.gpus > 0 ? slurm.gpus : slurm.tasks);
    } else if (nodes || gpus || is_launched) {
        bool may_be_several = has(launcher, "launcher", "mpirun") ||
                              has(launcher, "hostfile unknown_options", "given") ||
                              has(launcher, "nnodes num_nodes", "given");
        put_or_ask(launcher, nodes_key, nodes || may_be_several ? nodes : 1, "number of nodes");
        put_or_ask(launcher, gpus_key, gpus, "GPUs in a node");
    }
}
