/* The command in a script that starts training, split into what its launcher and its program are told. */
#ifndef SCENARIOS_IMPORT_FRAMEWORKS_LAUNCH_H
#define SCENARIOS_IMPORT_FRAMEWORKS_LAUNCH_H

#include "scenarios/import/settings/reading.h"
#include "scenarios/import/shell/script.h"
#include "scenarios/import/shell/slurm.h"

typedef struct {
    Settings launcher; /* with `launcher`, its name, and the environment that gives the GPUs */
    Settings program;  /* with `program`, its name, and `task`, the word after a name such as `swift` */
    Allocation allocation;
    int doubtful_line;
    int line;
    int rejoined_line; /* of flags that no backslash joins to it, or 0 */
    bool is_launched;  /* by srun, a launcher or a framework's own command */
    /* What the import has to say about it, should this be the command. */
    Strings repeated, strays, environment;
    ARRAY(const Unknown *) variables; /* that stand where flags could */
} Launch;

typedef ARRAY(Launch) Launches;

/* Every command that has settings; failing those, the flags that variables hold. */
bool launches_of(Arena *arena, const char *file, const Script *script, Launches *launches, Error *error);
/* Sets the nodes and their GPUs, or asks for them. It follows the launcher's table. */
void launch_count_gpus(Arena *arena, const Launch *launch, Reading *launcher);
/* Lists what of the script was not followed or not read. */
void launch_report(Arena *arena, const Script *script, const Launch *launch, Import *import);

#endif
