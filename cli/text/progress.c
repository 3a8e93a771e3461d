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
    bool ticks, drawn;
    time_t started;
    int finished_rows, rows;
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

static void draw(void) {
    /* Processor time, so that waiting for the user's input is no work. */
    bool is_long = line.ticks && clock() >= CLOCKS_PER_SEC, counts = line.finished_rows < line.rows;
    int thousandths = atomic_load(&line.thousandths);
    clear();
    if (counts) {
        draw_bar(line.finished_rows, line.rows);
        fprintf(stderr, " %d of %d", line.finished_rows, line.rows);
    } else if (is_long && thousandths > 0) {
        draw_bar(thousandths, 1000);
        fputs(" simulating", stderr);
    } else if (is_long) {
        fputs("working", stderr);
    }
    if (is_long) {
        fprintf(stderr, ", %.0f s", difftime(time(NULL), line.started));
    }
    line.drawn = counts || is_long;
}

static void *tick(void *unused) {
    pthread_mutex_lock(&line.lock);
    while (line.ticks) {
        draw();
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
    line.started = line.started ? line.started : time(NULL);
    line.ticks = print_is_decorated(stderr) && pthread_create(&line.ticker, NULL, tick, NULL) == 0;
    pthread_mutex_unlock(&line.lock);
}

bool progress_end(void) {
    pthread_mutex_lock(&line.lock);
    bool ticked = line.ticks;
    line.ticks = false;
    clear();
    pthread_cond_signal(&line.ended);
    pthread_mutex_unlock(&line.lock);
    if (ticked) {
        pthread_join(line.ticker, NULL);
    }
    return ticked;
}

void progress_count(void *context, int finished, int total) {
    (void)context;
    pthread_mutex_lock(&line.lock);
    line.finished_rows = finished;
    line.rows = total;
    draw();
    pthread_mutex_unlock(&line.lock);
}

atomic_int *progress_thousandths(void) {
    return &line.thousandths;
}
