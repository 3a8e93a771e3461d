/* A generator's run as a program for the event engine, which adds what one replica cannot know: links that
 * replicas share, and faults. Each stretch of the run becomes one pass, whose kernels and transfers stand for
 * all of that stretch's. */
#ifndef MODELS_JOBS_GENERATION_PROGRAM_H
#define MODELS_JOBS_GENERATION_PROGRAM_H

#include "models/jobs/generation/generator.h"
#include "models/workforce/emit.h"
#include "models/workforce/memory.h"

/* For the participants from `first` on, with every duration times `scale`. */
const Block *generation_program(Arena *arena, Workforce *workforce, int first, const Generator *generator,
                                const GeneratorRun *run, double scale);
/* The GPU finishes what it has, and then does nothing for so long. */
void generation_pause(Arena *arena, Workforce *workforce, Block *block, Account account, double seconds);
/* Adds or, with a `sign` of -1, frees what the engine holds. */
void generation_allocate(Block *block, const ReplicaMemory *memory, double sign);
/* For an engine that does not fit: `report` with that engine's GPU as the fullest. */
MemoryReport generation_overflow(const ReplicaMemory *memory, const MemoryReport *report);

#endif
