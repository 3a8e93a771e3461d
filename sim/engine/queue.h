/* The event queue: a heap with at most one event for each task, which can be moved.
 * Events are totally ordered, by time and then by task number. */
#ifndef SIM_ENGINE_QUEUE_H
#define SIM_ENGINE_QUEUE_H

#include "sim/base/arena.h"
#include "sim/engine/clock.h"

typedef struct {
    Picoseconds time_ps;
    int task;
} Event;

typedef struct {
    Event *heap; /* from index 1 */
    int *places; /* for each task; 0 when it has no event */
    int count;
} EventQueue;

EventQueue queue_new(Arena *arena, int tasks);
/* For so many of the tasks. Queues with no task in common may share `places`. */
EventQueue queue_of_some(Arena *arena, int tasks, int *places);
/* Adds the task's event, or moves the one it has. */
void queue_schedule(EventQueue *queue, int task, Picoseconds time_ps);
Event queue_pop(EventQueue *queue);

static inline Picoseconds queue_next_ps(const EventQueue *queue) {
    return queue->count ? queue->heap[1].time_ps : INT64_MAX;
}

#endif
