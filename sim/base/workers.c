/* For sched_getaffinity: a batch scheduler or a container gives a process only some of the cores. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "sim/base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

/* The smallest default, musl's, is too little for a simulation. */
#define STACK_BYTES ((size_t)8 << 20)

typedef struct {
    const Workers *workers;
    WorkerTask *task;
    void *context;
    int count;
    pthread_mutex_t lock; /* guards the rest */
    int started, done;
    int first_failed; /* `count` while none has */
    Error *error;
} Loop;

typedef struct {
    Loop *loop;
    pthread_t thread;
    Arena kept;
    WorkItem item;
} Worker;

int workers_core_count(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        return CPU_COUNT(&cores);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online < 1 ? 1 : (int)online;
}

static bool claim_item(Loop *loop, int *index) {
    pthread_mutex_lock(&loop->lock);
    bool stopped = loop->workers->stop && atomic_load(loop->workers->stop);
    bool claimed = !stopped && loop->started < loop->first_failed;
    if (claimed) {
        *index = loop->started++;
    }
    pthread_mutex_unlock(&loop->lock);
    return claimed;
}

static void finish_item(Loop *loop, int index, const Error *failure) {
    pthread_mutex_lock(&loop->lock);
    if (failure && index < loop->first_failed) {
        loop->first_failed = index;
        *loop->error = *failure;
    }
    loop->done++;
    if (loop->workers->progress) {
        loop->workers->progress(loop->workers->progress_context, loop->done, loop->count);
    }
    pthread_mutex_unlock(&loop->lock);
}

static bool run_with_both_arenas(Arena *kept, void *context, Error *error) {
    Worker *worker = context;
    worker->item.kept = kept;
    return worker->loop->task(&worker->item, worker->loop->context, error);
}

static bool run_with_scratch(Arena *scratch, void *context, Error *error) {
    Worker *worker = context;
    worker->item.scratch = scratch;
    return arena_guard(&worker->kept, run_with_both_arenas, worker, error);
}

static void *work(void *context) {
    Worker *worker = context;
    while (claim_item(worker->loop, &worker->item.index)) {
        Error error;
        bool succeeded = arena_with_scratch(run_with_scratch, worker, &error);
        worker->kept.on_exhaustion = NULL; /* its guard is skipped when the scratch runs out */
        finish_item(worker->loop, worker->item.index, succeeded ? NULL : &error);
    }
    return NULL;
}

/* Returns the size of the team, which is smaller when the system refuses a thread. */
static int start_threads(Worker *team, int wanted) {
    pthread_attr_t attributes;
    if (wanted < 2 || pthread_attr_init(&attributes) != 0) {
        return 1;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int size = 1;
    while (size < wanted && pthread_create(&team[size].thread, &attributes, work, &team[size]) == 0) {
        size++;
    }
    pthread_attr_destroy(&attributes);
    return size;
}

bool workers_run(Arena *arena, const Workers *workers, int count, WorkerTask *task, void *context,
                 int *finished, Error *error) {
    int wanted = workers->threads > 0 ? workers->threads : workers_core_count();
    wanted = wanted < WORKERS_MAX_THREADS ? wanted : WORKERS_MAX_THREADS;
    wanted = wanted < count ? wanted : count > 0 ? count : 1;
    Worker *team = ARENA_NEW(arena, Worker, wanted);
    Loop loop = {.workers = workers,
                 .task = task,
                 .context = context,
                 .count = count,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .first_failed = count,
                 .error = error};
    for (int i = 0; i < wanted; i++) {
        team[i].loop = &loop;
    }
    int size = start_threads(team, wanted);
    work(&team[0]);
    for (int i = 0; i < size; i++) {
        if (i > 0) {
            pthread_join(team[i].thread, NULL);
        }
        arena_adopt(arena, &team[i].kept);
        team[i].loop = NULL;
    }
    pthread_mutex_destroy(&loop.lock);
    if (finished) {
        *finished = loop.first_failed < loop.started ? loop.first_failed : loop.started;
    }
    return loop.first_failed == count;
}
