/* Skips the laps of a long loop, such as a step's micro-batches, once they repeat each other.
 *
 * Whenever the first thread starts a lap of an outermost loop, all that decides the engine's future is summed
 * up in a hash, with times counted from the present. If that equals the hash of a lap before, the stretch
 * between the two will recur until some thread's loop ends. Its totals are then added so many times, and the
 * loops are wound on. The engine's own clock stays where it is. */
#ifndef SIM_ENGINE_LAPS_H
#define SIM_ENGINE_LAPS_H

#include "sim/engine/engine_state.h"

Laps *laps_new(const Engine *engine);
/* For a world of one island, between two events. */
void laps_skip_repeats(Engine *engine);

#endif
