#include "cli/text/progress.h"

#include <pthread.h>
#include <time.h>

#include "cli/text/print.h"

#define BAR_COLUMNS 40
#define TICK_NS 250000000L

/* There is one terminal. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t ended;
    pthread_t ticker;
    bool ticks, counts, drawn;
    atomic_int thousandths;
} line = {.lock = PTHREAD_MUTEX_INITIALIZER, .ended = PTHREAD_COND_INITIALIZER};

static void clear(void) {
    fputs(line.drawn ? "\r\033[K" : "", stderr);
    line.drawn = false;
}

static void draw_bar(long finished, long total) {
    for (long column = 0; column < BAR_COLUMNS; column++) {
        fputs(column * total < finished * BAR_COLUMNS ? "█" : "░", stderr);
    }
}

/* Processor time, so that waiting for the user's input is no work. */
static void draw_work(time_t started) {
    if (line.counts || clock() < CLOCKS_PER_SEC) {
        return;
    }
    int thousandths = atomic_load(&line.thousandths);
    clear();
    if (thousandths > 0) {
        draw_bar(thousandths, 1000);
    }
    fprintf(stderr, "%s, %.0f s", thousandths > 0 ? " simulating" : "working", difftime(time(NULL), started));
    line.drawn = true;
}

static void *tick(void *unused) {
    time_t started = time(NULL);
    pthread_mutex_lock(&line.lock);
    while (line.ticks) {
        draw_work(started);
        struct timespec until;
        timespec_get(&until, TIME_UTC);
        until.tv_sec += (until.tv_nsec + TICK_NS) / 1000000000L;
        until.tv_nsec = (until.tv_nsec + TICK_NS) % 1000000000L;
        pthread_cond_timedwait(&line.ended, &line.lock, &until);
    }
    pthread_mutex_unlock(&line.lock);
    return unused;
}

void progress_begin(void) {
    pthread_mutex_lock(&line.lock);
    line.ticks = print_is_decorated(stderr) && pthread_create(&line.ticker, NULL, tick, NULL) == 0;
    pthread_mutex_unlock(&line.lock);
}

void progress_end(void) {
    pthread_mutex_lock(&line.lock);
    bool ticked = line.ticks;
    line.ticks = false;
    clear();
    pthread_cond_signal(&line.ended);
    pthread_mutex_unlock(&line.lock);
    if (ticked) {
        pthread_join(line.ticker, NULL);
    }
}

void progress_count(void *context, int finished, int total) {
    (void)context;
    pthread_mutex_lock(&line.lock);
    clear();
    line.counts = line.drawn = finished < total;
    if (line.counts) {
        draw_bar(finished, total);
        fprintf(stderr, " %d of %d", finished, total);
    }
    pthread_mutex_unlock(&line.lock);
}

atomic_int *progress_thousandths(void) {
    return &line.thousandths;
}
