/* The plan search for an actor-learner loop's learners. Their space is small, so the whole loop is simulated
 * for each layout, with environments that always take their mean time and actors that wait for each update.
 */
#ifndef ANALYSIS_SEARCH_RL_PLANS_H
#define ANALYSIS_SEARCH_RL_PLANS_H

#include "analysis/search/search.h"

/* What search_plans does for a job with an `rl` section. */
bool rl_search_plans(Arena *arena, const Job *job, SearchOptions options, Search *search, Error *error);

#endif
