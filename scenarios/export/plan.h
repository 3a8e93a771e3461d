/* A plan as the document that the tables' rows ask. Private to this folder. */
#ifndef SCENARIOS_EXPORT_PLAN_H
#define SCENARIOS_EXPORT_PLAN_H

#include "scenarios/reader/scenario.h"

/* The resolved scenario, with the defaults that it leaves unwritten. */
const Node *plan_document(Arena *arena, const Scenario *scenario);
/* Adds the figures that frameworks want and rigsim has no key for, under `derived`. The plan is complete. */
const Node *plan_with_derived(Arena *arena, const Node *document, const Job *job);

#endif
