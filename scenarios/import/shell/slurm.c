#include "scenarios/import/shell/slurm.h"

#include <stdlib.h>
#include <string.h>

#include "scenarios/import/shell/shell.h"

#define LARGEST_COUNT 32768

/* The number at the end of "8", "a100:8" or "gpu:a100:8". */
static int count_of(const char *value) {
    const char *last = strrchr(value, ':');
    char *end = NULL;
    long count = strtol(last ? last + 1 : value, &end, 10);
    return !*end && count > 0 && count <= LARGEST_COUNT ? (int)count : -1;
}

/* The value of the option at `at` if it is `name`, or NULL. A short option needs no space. */
static const char *value_of(Words options, int at, const char *name) {
    const char *word = options.items[at].text;
    if (!name || strncmp(word, name, strlen(name)) != 0) {
        return NULL;
    }
    const char *rest = word + strlen(name);
    if (!*rest) {
        return at + 1 < options.count ? options.items[at + 1].text : NULL;
    }
    return *rest == '=' ? rest + 1 : name[1] != '-' ? rest : NULL;
}

void slurm_read(Words options, Allocation *allocation) {
    const struct {
        const char *names[2];
        int *count;
    } rows[] = {{{"--nodes", "-N"}, &allocation->nodes},
                {{"--gpus", "-G"}, &allocation->gpus},
                {{"--gpus-per-node", "--gres"}, &allocation->gpus_per_node},
                {{"--gpus-per-task"}, &allocation->gpus_per_task},
                {{"--ntasks", "-n"}, &allocation->tasks},
                {{"--ntasks-per-node", "--tasks-per-node"}, &allocation->tasks_per_node}};
    for (int at = 0; at < options.count; at++) {
        for (int i = 0; i < 2 * COUNT_OF(rows); i++) {
            const char *name = rows[i / 2].names[i % 2], *value = value_of(options, at, name);
            if (value && (strcmp(name, "--gres") != 0 || strncmp(value, "gpu", 3) == 0)) {
                *rows[i / 2].count = count_of(value);
            }
        }
    }
}

Allocation slurm_completed(Allocation a) {
    if (!a.nodes && a.tasks > 0 && a.tasks_per_node > 0) {
        a.nodes = (a.tasks + a.tasks_per_node - 1) / a.tasks_per_node;
    } else if (!a.nodes && a.gpus > 0 && a.gpus_per_node > 0) {
        a.nodes = (a.gpus + a.gpus_per_node - 1) / a.gpus_per_node;
    }
    if (!a.tasks_per_node && a.tasks > 0 && a.nodes > 0) {
        a.tasks_per_node = a.tasks / a.nodes;
    }
    if (!a.gpus_per_node && a.gpus > 0 && a.nodes > 0) {
        a.gpus_per_node = a.gpus / a.nodes;
    } else if (!a.gpus_per_node && a.gpus_per_task > 0 && a.tasks_per_node > 0) {
        a.gpus_per_node = a.gpus_per_task * a.tasks_per_node;
    }
    if (!a.tasks && a.nodes > 0 && a.tasks_per_node > 0) {
        a.tasks = a.nodes * a.tasks_per_node;
    }
    return a;
}

void shell_read_directives(Shell *shell, const char *text) {
    static const char mark[] = "#SBATCH";
    for (int line = 1; *text; line++) {
        text += strspn(text, " \t");
        if (strncmp(text, mark, strlen(mark)) == 0) {
            const char *options = text + strlen(mark);
            Strings words =
                shell_split(shell, arena_format(shell->arena, "%.*s", (int)strcspn(options, "#\n"), options));
            for (int i = 0; i < words.count; i++) {
                ARRAY_PUSH(shell->arena, &shell->script->directives, (Word){words.items[i], line});
            }
        }
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    Allocation asked = {0};
    slurm_read(shell->script->directives, &asked);
    asked = slurm_completed(asked);
    const struct {
        const char *name;
        int count;
    } variables[] = {{"SLURM_NNODES", asked.nodes},
                     {"SLURM_JOB_NUM_NODES", asked.nodes},
                     {"SLURM_GPUS_ON_NODE", asked.gpus_per_node},
                     {"SLURM_GPUS_PER_NODE", asked.gpus_per_node},
                     {"SLURM_NTASKS", asked.tasks},
                     {"SLURM_NPROCS", asked.tasks},
                     {"SLURM_NTASKS_PER_NODE", asked.tasks_per_node}};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        if (variables[i].count > 0) {
            shell_set_text(shell, variables[i].name, arena_format(shell->arena, "%d", variables[i].count));
        }
    }
}
