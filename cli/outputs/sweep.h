/* What `sweep`, `scale` and `merge` share. */
#ifndef CLI_OUTPUTS_SWEEP_H
#define CLI_OUTPUTS_SWEEP_H

#include "analysis/studies/sweep/answer.h"
#include "cli/arguments/command.h"

#define SWEEP_ACCEPTS                                                                                        \
    (ACCEPTS_JSON | ACCEPTS_CSV | ACCEPTS_OUTPUT | ACCEPTS_TIMELINES | ACCEPTS_REPORT | ACCEPTS_THREADS |    \
     ACCEPTS_DETAILS)
#define SWEEP_OUTPUT_FLAG                                                                                    \
    {                                                                                                        \
        .name = "--output", .letter = "-o", .value = "FILE.h5",                                              \
        .help = "Write results as HDF5, or as JSON to a FILE.json"                                           \
    }
#define SWEEP_SHARD_FLAG                                                                                     \
    {                                                                                                        \
        .name = "--shard", .value = "I/N",                                                                   \
        .help = "Run only share I of N, for 'rigsim merge'; auto under a Slurm array or mpirun"              \
    }

typedef bool SweepMaker(Arena *arena, const Arguments *arguments, const Node *document, Sweep *sweep,
                        Error *error);

/* The whole of a command: reads the scenario and --shard, runs what `make` describes, and gives the answer.
 */
bool run_sweep(Arena *arena, const Arguments *arguments, SweepMaker *make, Error *error);
/* Fails, before any long work, on an -o that cannot hold what is asked for. */
bool check_sweep_outputs(const Arguments *arguments, Error *error);
/* Concludes an answer, writes it to the file of -o, and prints it as the flags ask. */
bool output_sweep(Arena *arena, const Arguments *arguments, SweepAnswer *answer, Error *error);

#endif
