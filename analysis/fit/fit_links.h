/* Fits the constants in topologies/catalog/links.yaml to measured collectives. */
#ifndef ANALYSIS_FIT_FIT_LINKS_H
#define ANALYSIS_FIT_FIT_LINKS_H

#include <stdio.h>

#include "sim/base/arena.h"

/* Reads cases/collectives.jsonl under `reference_dir`, fits to the core cases, and rewrites the catalogue
 * under `source_dir`. The report gives the error by source, also with that source left out of the fit. */
bool fit_links(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);

#endif
