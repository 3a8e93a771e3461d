#include "cli/outputs/signals.h"

#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

/* A signal handler has no other way to reach the program. */
static PendingOutputs pending;
static atomic_bool deferring;
static atomic_bool interrupted;
static atomic_int deferred_signal;

/* Dying by the signal itself lets a calling shell stop its loop too. */
static void end_by(int number) {
    static const char message[] = "\nrigsim: interrupted\n";
    output_remove_pending(&pending);
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interruption(int number) {
    if (atomic_exchange(&deferring, false)) {
        atomic_store(&deferred_signal, number);
        atomic_store(&interrupted, true);
    } else {
        end_by(number);
    }
}

void signals_install(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Batch systems warn of the end of a job with the last three. */
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};
    struct sigaction action = {.sa_handler = on_interruption, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction inherited;
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) { /* nohup */
            sigaction(endings[i], &action, NULL);
        }
    }
}

PendingOutputs *signals_pending_outputs(void) {
    return &pending;
}

const atomic_bool *signals_defer_interruption(void) {
    atomic_store(&deferring, !atomic_load(&interrupted));
    return &interrupted;
}

bool signals_stop_deferring(void) {
    atomic_store(&deferring, false);
    return atomic_load(&interrupted);
}

void signals_finish(void) {
    if (atomic_load(&interrupted)) {
        end_by(atomic_load(&deferred_signal));
    }
}
