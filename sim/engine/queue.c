#include "sim/engine/queue.h"

#include <assert.h>

static bool earlier(Event a, Event b) {
    return a.time_ps - (a.task < b.task) < b.time_ps;
}

static void put(EventQueue *queue, int place, Event event) {
    queue->heap[place] = event;
    queue->places[event.task] = place;
}

static void rise(EventQueue *queue, int place, Event event) {
    while (place > 1 && earlier(event, queue->heap[place / 2])) {
        put(queue, place, queue->heap[place / 2]);
        place /= 2;
    }
    put(queue, place, event);
}

/* Walks the gap down to a leaf and lets the event rise from there: most events belong near the leaves. */
static void refill(EventQueue *queue, int place, Event event) {
    for (int child = 2 * place; child <= queue->count; child = 2 * place) {
        child += child < queue->count && earlier(queue->heap[child + 1], queue->heap[child]);
        put(queue, place, queue->heap[child]);
        place = child;
    }
    rise(queue, place, event);
}

EventQueue queue_of_some(Arena *arena, int tasks, int *places) {
    return (EventQueue){.heap = ARENA_NEW(arena, Event, tasks + 1), .places = places};
}

EventQueue queue_new(Arena *arena, int tasks) {
    return queue_of_some(arena, tasks, ARENA_NEW(arena, int, tasks));
}

void queue_schedule(EventQueue *queue, int task, Picoseconds time_ps) {
    Event event = {time_ps, task};
    if (queue->places[task]) {
        refill(queue, queue->places[task], event);
    } else {
        rise(queue, ++queue->count, event);
    }
}

Event queue_pop(EventQueue *queue) {
    assert(queue->count > 0);
    Event first = queue->heap[1];
    Event last = queue->heap[queue->count--];
    if (queue->count) {
        refill(queue, 1, last);
    }
    queue->places[first.task] = 0;
    return first;
}
