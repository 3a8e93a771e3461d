/* Scaling efficiency: a job's throughput for each GPU, over that of one such GPU alone. */
#ifndef ANALYSIS_ANSWER_SCALING_H
#define ANALYSIS_ANSWER_SCALING_H

#include "analysis/run/result.h"

/* In training the lone GPU runs the whole job on its best micro-batch, with memory no object, so the baseline
 * does not depend on the plan or the GPU count. In other kinds it runs its share of the job. */
bool result_add_scaling(Result *result, Error *error);

#endif
