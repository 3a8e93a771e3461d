/* What the options of sbatch or srun ask for. */
#ifndef SCENARIOS_IMPORT_SHELL_SLURM_H
#define SCENARIOS_IMPORT_SHELL_SLURM_H

#include "scenarios/import/shell/lexer.h"

/* Each is 0 where nothing is said, and negative where it is no plain number, as in --nodes=2-4. */
typedef struct {
    int nodes, gpus, gpus_per_node, gpus_per_task, tasks, tasks_per_node;
} Allocation;

/* Options add to `allocation`, or replace what it had. */
void slurm_read(Words options, Allocation *allocation);
/* `allocation` with the nodes and the GPUs in each, where they follow from the rest. */
Allocation slurm_completed(Allocation allocation);

#endif
