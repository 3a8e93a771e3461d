#include "sim/engine/queue.h"

static bool earlier(Event a, Event b) {
    return a.time_ps - (a.task < b.task) < b.time_ps;
}

static void put(const EventQueue *queue, int place, Event event) {
    queue->heap[place] = event;
    queue->places[event.task] = place;
}

static inline void rise(const EventQueue *queue, int place, Event event) {
    for (; earlier(event, queue->heap[place >> 1]); place >>= 1) {
        put(queue, place, queue->heap[place >> 1]);
    }
    put(queue, place, event);
}

static inline void sink(const EventQueue *queue, int place, Event event) {
    int last = queue->count + queue->has_gap;
    for (int child = 2 * place; child <= last; child = 2 * place) {
        child += child < last && earlier(queue->heap[child + 1], queue->heap[child]);
        if (earlier(event, queue->heap[child])) {
            break;
        }
        put(queue, place, queue->heap[child]);
        place = child;
    }
    put(queue, place, event);
}

EventQueue queue_of_some(Arena *arena, int tasks, int *places) {
    EventQueue queue = {.heap = ARENA_NEW(arena, Event, tasks + 1), .places = places};
    queue.heap[0].time_ps = BEFORE_ALL_PS;
    return queue;
}

EventQueue queue_new(Arena *arena, int tasks) {
    return queue_of_some(arena, tasks, ARENA_NEW(arena, int, tasks));
}

void queue_schedule(EventQueue *queue, int task, Picoseconds time_ps) {
    Event event = {time_ps, task};
    int place = queue->places[task];
    if (!place) {
        queue->count++;
        place = queue->has_gap ? 1 : queue->count;
        queue->has_gap = false;
    }
    if (earlier(event, queue->heap[place >> 1])) {
        rise(queue, place, event);
    } else {
        sink(queue, place, event);
    }
}

void queue_close_gap(EventQueue *queue) {
    queue->has_gap = false;
    if (queue->count) {
        sink(queue, 1, queue->heap[queue->count + 1]);
    }
}
