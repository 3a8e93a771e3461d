/* The event queue: a heap with at most one event for each task, which can be moved.
 * Events are totally ordered, by time and then by task number. */
#ifndef SIM_ENGINE_QUEUE_H
#define SIM_ENGINE_QUEUE_H

#include <assert.h>

#include "sim/base/arena.h"
#include "sim/engine/clock.h"

#define BEFORE_ALL_PS (-CLOCK_LIMIT_PS)

typedef struct {
    Picoseconds time_ps;
    int task;
} Event;

typedef struct {
    Event *heap; /* from index 1 */
    int *places; /* for each task; 0 when it has no event */
    int count;
    bool has_gap; /* at the top, where one was popped: most events cause another, which can take that place */
} EventQueue;

EventQueue queue_new(Arena *arena, int tasks);
/* For so many of the tasks. Queues with no task in common may share `places`. */
EventQueue queue_of_some(Arena *arena, int tasks, int *places);
/* Adds the task's event, or moves the one it has. */
void queue_schedule(EventQueue *queue, int task, Picoseconds time_ps);
/* Only then are the events those in the heap from 1 to `count`. */
void queue_close_gap(EventQueue *queue);

static inline Picoseconds queue_next_ps(EventQueue *queue) {
    if (queue->has_gap) {
        queue_close_gap(queue);
    }
    return queue->count ? queue->heap[1].time_ps : INT64_MAX;
}

static inline Event queue_pop(EventQueue *queue) {
    assert(queue->count > 0);
    Event first = {queue_next_ps(queue), 0};
    first.task = queue->heap[1].task;
    queue->heap[1].time_ps = BEFORE_ALL_PS;
    queue->places[first.task] = 0;
    queue->count--;
    queue->has_gap = true;
    return first;
}

#endif
