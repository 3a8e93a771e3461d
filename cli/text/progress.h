/* One line on standard error, if that is a terminal, that shows how far long work has come. */
#ifndef CLI_TEXT_PROGRESS_H
#define CLI_TEXT_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>

/* Once the program has worked for a second, the line says so until progress_end. */
void progress_begin(void);
/* Clears the line until the next progress_begin, and says whether it had begun. Whatever prints calls this
 * first. */
bool progress_end(void);
/* For Workers.progress: a bar of a study's rows, which goes when the last is finished. */
void progress_count(void *context, int finished, int total);
/* For Observer.thousandths. */
atomic_int *progress_thousandths(void);

#endif
