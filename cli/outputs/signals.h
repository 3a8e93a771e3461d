/* Ctrl-C, a closed pipe and a file-size limit. */
#ifndef CLI_OUTPUTS_SIGNALS_H
#define CLI_OUTPUTS_SIGNALS_H

#include <stdatomic.h>

#include "sim/base/output_file.h"

/* Failed writes become ordinary errors, and an interruption removes half-written files before it ends the
 * program. */
void signals_install(void);
/* Pass this to output_open, so that an interruption finds the file. */
PendingOutputs *signals_pending_outputs(void);
/* For long work that keeps its finished part: the next interruption only sets the flag returned, and the
 * program ends by that signal once the command has returned. A second one ends it at once. */
const atomic_bool *signals_defer_interruption(void);
/* From now on an interruption ends the program at once again. Tells whether one was deferred. */
bool signals_stop_deferring(void);
/* Ends the program if an interruption was deferred. */
void signals_finish(void);

#endif
