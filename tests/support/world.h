/* For tests of the engine: small worlds written in milliseconds, and the spans of a run. */
#ifndef TESTS_SUPPORT_WORLD_H
#define TESTS_SUPPORT_WORLD_H

#include "sim/engine/engine.h"
#include "tests/support/check.h"

#define MS 1e-3
/* Fails unless a time in picoseconds is `ms` milliseconds. */
#define assert_ms(time_ps, ms) assert_near(clock_to_s(time_ps), (ms)*MS, 1e-8)

enum {
    FOR_WORK,
    FOR_TRAFFIC,
    FOR_WAITING,
    FOR_HOST
};

typedef struct {
    Outcome outcome;
    ARRAY(Span) spans;
    Arena *arena;
} Recording;

/* One step without a warm-up, on 4 resources and 4 devices. */
World world_of_one_step(void);
/* Adds a thread whose ports and counters are the world's own numbers, and returns its program to fill. */
Block *world_thread(Arena *arena, World *world, int device);
/* Adds a channel whose one flow needs all of `resource`, and returns that flow. */
Flow *world_channel(Arena *arena, World *world, int members, int resource, double work_ms);

/* A kernel that is bound by arithmetic, fills its device and costs the host nothing. */
Kernel plain_kernel(double ms);
void add_work(Arena *arena, Block *block, int stream, double ms);
void add_transfer(Arena *arena, Block *block, int stream, int channel);
/* A signal, a wait or a counter's op, with an amount of 1. */
void add_control(Arena *arena, Block *block, OpCode code, int stream, int index);

/* Fails unless the run succeeds, and its critical path adds up to its steps. */
Recording world_record(Arena *arena, const World *world);
/* The `nth` task, from 0, that ended on a thread's stream. */
Span recorded_task(const Recording *recording, int thread, int stream, int nth);
double accounts_total_s(const Accounts *accounts);

#endif
