/* Islands: parts of a large world that run on alone for as long as nothing can reach them. Thousands of ranks
 * in the order of time touch other memory at every event; one island stays in the processor's cache.
 *
 * A bridge is a channel with many members, such as a data-parallel group. An island is the threads that the
 * other channels, and their resources, join: a pipeline, say. It may run ahead of the rest
 * - until a bridge in which one of its streams waits could start to work, or end, and
 * - unless one of its own transfers is entangled: it contends with a bridge for a resource, so that each
 * one's rate depends on the other's.
 *
 * Each bridge has a queue to itself, and runs in the order of time. Every time is as with a single queue,
 * though of two chains of tasks that tie, the other may become the critical path. */
#ifndef SIM_ENGINE_ISLANDS_H
#define SIM_ENGINE_ISLANDS_H

#include "sim/engine/engine_state.h"

/* Fills in the engine's islands. It leaves `bridge_users` NULL when there is only one. */
void islands_find(Engine *engine, bool only_one);
/* `earliest_ps` is the time of the first event in any queue. */
Picoseconds island_horizon_ps(const Island *island, Picoseconds earliest_ps);
/* Whether the running island's next event may go before the earlier ones of others. */
bool island_may_run_ahead(const Engine *engine, Island *island);

void island_enter_bridge(Engine *engine, const Stream *stream, const Meeting *bridge);
/* Each follows the change to the share. */
void islands_start_transfer(Engine *engine, Meeting *meeting);
void islands_finish_transfer(Engine *engine, Meeting *meeting);

#endif
