/* What a result's kind of job has to say of it. */
#ifndef ANALYSIS_REPORT_KIND_REPORT_H
#define ANALYSIS_REPORT_KIND_REPORT_H

#include "analysis/run/result.h"

/* "overloaded", when it cannot keep up with what was asked; otherwise NULL. */
const char *result_shortfall(const Result *result);
/* Whether the arrival of work sets its throughput, and not the GPUs. */
bool result_is_paced(const Result *result);
Panels result_panels(Arena *arena, const Result *result);
/* What must fit; or more, where an engine fills what is left with its cache. */
double result_used_bytes(const Result *result);
/* "step", or "run". */
const char *result_step_noun(const Result *result);
/* Adds each kind's own field, which is null for the others; `shortfall`; and the kind's columns, as numbers
 * in `figures` and for people in `figure_texts`. */
void result_add_kind_json(Arena *arena, const Result *result, json_t *document);
/* Both are new references. The first is such a `figure_texts`. */
json_t *result_figure_texts(Arena *arena, const Result *result);
json_t *result_panels_json(Arena *arena, const Result *result);

#endif
