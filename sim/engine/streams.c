/* Runs the entries of streams: kernels on devices, transfers in meetings, and waits. */
#include <assert.h>
#include <math.h>

#include "sim/engine/engine_state.h"
#include "sim/engine/islands.h"

/* However many transfers run, a device keeps this much for its kernels. */
#define LEAST_UNRESERVED 0.1

/* The step that is being recorded, or -1. A background thread follows the others' steps, not its own. */
static int recorded_step(const Engine *engine, const Host *host) {
    const World *world = engine->world;
    int step = (host->background ? engine->ended_steps : host->done_steps) - world->warmup_steps;
    return step < world->steps ? step : world->steps - 1;
}

/* Whether its traffic counts towards the recorded steps. Work that only fills a queue does not. */
static bool is_measured(const Engine *engine, const Host *host) {
    int own_step = host->done_steps - engine->world->warmup_steps;
    return host->thread->runs_ahead ? own_step >= 0 && own_step < engine->world->steps
                                    : recorded_step(engine, host) >= 0;
}

static void report_span(const Engine *engine, const Stream *stream, Span span) {
    const Host *host = stream->host;
    EntryLabel label = stream->done < stream->issued ? stream->labels[stream->done & (stream->size - 1)]
                                                     : (EntryLabel){0, NO_LABEL, NO_LABEL};
    span.thread = host->index;
    span.stream = (int)(stream - host->streams);
    span.step = recorded_step(engine, host);
    span.layer = label.layer;
    span.micro_batch = label.micro_batch;
    span.memory_bytes = span.op ? label.memory_bytes : 0;
    engine->observer.span(engine->observer.context, &span);
}

/* Gives the stream's time up to `end_ps` to an account. `op` is NULL for a wait, `meeting` for all but a
 * transfer. */
static inline void book(Engine *engine, Stream *stream, Picoseconds end_ps, int account, const Op *op,
                        const Meeting *meeting) {
    Picoseconds start_ps = stream->accounted_ps;
    stream->accounted_ps = end_ps;
    if ((!stream->is_main && !op) || recorded_step(engine, stream->host) < 0) {
        return;
    }
    if (stream->is_main) {
        stream->host->account_ps[account] += end_ps - start_ps;
    }
    if (engine->observer.span) {
        report_span(engine, stream,
                    (Span){.account = account,
                           .op = op,
                           .flow = meeting ? meeting->flow : NULL,
                           .channel = meeting ? (int)(meeting - engine->meetings) : 0,
                           .start_ps = start_ps,
                           .end_ps = end_ps});
    }
}

static inline void book_wait(Engine *engine, Stream *stream, Picoseconds until_ps, int account) {
    if (until_ps > stream->accounted_ps) {
        book(engine, stream, until_ps, account, NULL, NULL);
    }
}

void stream_account_wait(Engine *engine, Stream *stream, Picoseconds until_ps, int account) {
    book_wait(engine, stream, until_ps, account);
}

static void finish_entry(Engine *engine, Stream *stream) {
    Host *host = stream->host;
    const Op *op = stream_head(stream)->op;
    host->queued_launches -= op->launches;
    stream->done += entry_places(op);
    /* With many ranks the rings do not fit the cache, and these entries were written long ago. */
    __builtin_prefetch(&stream->entries[(stream->done + 4) & (stream->size - 1)]);
    stream->finished_task_start_ps = stream->started_ps;
    stream->state = STREAM_IDLE;
    while (stream->awaiters.stream && stream->done >= stream->awaiters.count) {
        Stream *waiter = stream->awaiters.stream;
        stream->awaiters = waiter->next_awaiter;
        waiter->state = STREAM_IDLE;
        stream_wake(engine, waiter);
    }
    if (!host->blocked || host->queued_launches < LAUNCH_QUEUE_RESUME) {
        host_issue(engine, host);
    }
}

/* Leads are kept on the main stream only. */
static Cohort *cohort_of(const Stream *stream) {
    return stream->is_main ? stream->host->cohort : NULL;
}

static void hold_members(const Engine *engine, const Stream *stream, Picoseconds until_ps) {
    if (cohort_of(stream)) {
        cohort_hold(stream->host->cohort, (double)(engine->now_ps - until_ps));
    }
}

/* A cohort's task lasts as long as its last member's, and the others spend the difference waiting. */
static void book_members_wait(Engine *engine, const Stream *stream, int account) {
    Host *host = stream->host;
    if (cohort_of(stream) && recorded_step(engine, host) >= 0) {
        Picoseconds waited_ps = (Picoseconds)host->cohort->waited_ps;
        host->account_ps[account] -= waited_ps;
        host->account_ps[engine->world->cohort_account] += waited_ps;
        engine->outcome->device_busy_s[stream->device] -= clock_to_s(waited_ps);
        host->cohort->waited_ps = 0;
    }
}

/* Its owner has no more use for it, so a swap saves counting users. */
static void take_over_path(Engine *engine, Path *path) {
    Path cause = *path;
    *path = engine->cause;
    engine->cause = cause;
}

static inline void set_speed(Engine *engine, int task, Progress *progress, double speed) {
    progress->left_ps -= (double)(engine->now_ps - progress->updated_ps) * progress->speed;
    progress->updated_ps = engine->now_ps;
    progress->speed = speed;
    double needed_ps = progress->left_ps > 0 ? progress->left_ps / speed : 0;
    task_schedule(engine, task, engine->now_ps + clock_round(needed_ps));
}

/* The kernels of a task take turns, so each kind is slowed by the loss of what it is bound by. */
static void set_kernel_speed(Engine *engine, Stream *stream) {
    const DeviceState *device = &engine->devices[stream->device];
    const Op *op = stream->running;
    double speed = device->shared ? share_rate(engine->share, stream->task) : 1;
    if (device->reservations && op->work_ps > 0) {
        double arithmetic = fmax(1 - device->arithmetic_reserved, LEAST_UNRESERVED);
        double memory = fmax(1 - device->memory_reserved, LEAST_UNRESERVED);
        speed *=
            op->work_ps / ((op->work_ps - op->memory_bound_ps) / arithmetic + op->memory_bound_ps / memory);
    }
    set_speed(engine, stream->task, &stream->progress, speed);
}

static void share_device(Engine *engine, Stream *stream) {
    const Op *op = stream->running;
    int arithmetic = engine->world->resources + 2 * stream->device;
    double work_ps = fmax(op->work_ps, 1);
    stream->demands[0] = (Demand){arithmetic, fmin(op->occupied_ps / work_ps, 1)};
    stream->demands[1] = (Demand){arithmetic + 1, op->memory_bound_ps / work_ps};
    share_add(engine->share, stream->task, stream->demands, 2);
}

static double draw_work_ps(Engine *engine, const Stream *stream, const Op *op, double work_ps) {
    Host *host = stream->host;
    if (op->variation) {
        work_ps *= op->variation->draw(op->variation->parameters, &host->random.generator);
    }
    if (engine->world->jitter > 0 && op->work_ps > 0) {
        KernelSpread *spread = &engine->spreads[(uintptr_t)op / sizeof *op % SPREAD_SLOTS];
        if (spread->op != op) {
            /* The kernels vary independently, so their sum varies less than each. */
            *spread = (KernelSpread){
                op, random_sigma(engine->world->jitter * sqrt(op->work_squares) / op->work_ps)};
        }
        work_ps = cohort_of(stream)
                      ? cohort_work_ps(host->cohort, &host->random.generator, work_ps, spread->sigma)
                      : work_ps * random_factor_of_sigma(&host->random.generator, spread->sigma);
    }
    return work_ps;
}

static inline double drawn_work_ps(Engine *engine, const Stream *stream, const Op *op, double work_ps) {
    return op->variation || engine->world->jitter > 0 ? draw_work_ps(engine, stream, op, work_ps) : work_ps;
}

static void start_kernels(Engine *engine, Stream *stream, const Op *op) {
    stream->running = op;
    Host *host = stream->host;
    assert(stream->device != NO_DEVICE);
    DeviceState *device = &engine->devices[stream->device];
    if (!device->running) {
        device->busy_since_ps = engine->now_ps;
    } else {
        /* A kernel alone has its device to itself, and is kept out of the solver. */
        if (!device->shared) {
            share_device(engine, device->running);
        }
        device->shared = true;
        share_device(engine, stream);
    }
    stream->next_running = device->running;
    device->running = stream;
    hold_members(engine, stream, stream_head(stream)->ready_ps);
    stream->state = STREAM_RUNNING;
    stream->started_ps = engine->now_ps;
    path_assign(&engine->paths, &stream->path, &engine->cause);
    double work_ps = drawn_work_ps(engine, stream, op, op->work_ps * host->stretch);
    stream->progress = (Progress){.left_ps = work_ps, .updated_ps = engine->now_ps};
    set_kernel_speed(engine, stream);
}

static void finish_kernels(Engine *engine, Stream *stream) {
    const Op *op = stream->running;
    int index = stream->device;
    DeviceState *device = &engine->devices[index];
    Stream **link = &device->running;
    while (*link != stream) {
        link = &(*link)->next_running;
    }
    *link = stream->next_running;
    if (device->shared) {
        share_remove(engine->share, stream->task);
    }
    device->shared = device->shared && device->running;
    if (recorded_step(engine, stream->host) >= 0) {
        engine->outcome->device_busy_s[index] += clock_to_s(engine->now_ps - device->busy_since_ps);
    }
    device->busy_since_ps = engine->now_ps;
    path_add(&engine->paths, &stream->path, op->account, engine->now_ps - stream->started_ps);
    book(engine, stream, engine->now_ps, op->account, op, NULL);
    book_members_wait(engine, stream, op->account);
    finish_entry(engine, stream);
}

static void arrive(Engine *engine, Stream *stream, const Entry *entry) {
    int index = stream->host->channels[entry->op->index];
    const Channel *channel = &engine->world->channels.items[index];
    Meeting *meeting = &engine->meetings[index];
    assert(meeting->arrivals < channel->members && entry->op->amount < channel->variant_count);
    stream->state = STREAM_WAITING;
    stream->running = entry->op;
    stream->next_waiter = meeting->arrived;
    meeting->arrived = stream;
    meeting->start_ps = clock_later(meeting->start_ps, clock_later(entry->ready_ps, engine->now_ps));
    book_wait(engine, stream, clock_later(entry->ready_ps, engine->now_ps), engine->world->host_account);
    if (engine->now_ps >= meeting->last_arrival_ps) {
        meeting->last_arrival_ps = engine->now_ps;
        path_assign(&engine->paths, &meeting->path, &engine->cause);
    }
    if (meeting->is_bridge) {
        island_enter_bridge(engine, stream, meeting);
    }
    if (++meeting->arrivals == channel->members) {
        meeting->flow = &channel->variants[entry->op->amount];
        path_add(&engine->paths, &meeting->path, engine->world->host_account,
                 meeting->start_ps - meeting->last_arrival_ps);
        task_schedule(engine, engine->stream_count + index, meeting->start_ps + meeting->flow->latency_ps);
    }
}

static void reserve(Engine *engine, const Meeting *meeting, int sign) {
    const Flow *flow = meeting->flow;
    if (flow->arithmetic_share == 0 && flow->memory_share == 0) {
        return;
    }
    for (const Stream *member = meeting->arrived; member; member = member->next_waiter) {
        if (member->device == NO_DEVICE) {
            continue;
        }
        DeviceState *device = &engine->devices[member->device];
        device->reservations += sign;
        device->arithmetic_reserved =
            device->reservations ? device->arithmetic_reserved + sign * flow->arithmetic_share : 0;
        device->memory_reserved =
            device->reservations ? device->memory_reserved + sign * flow->memory_share : 0;
        for (Stream *running = device->running; running; running = running->next_running) {
            set_kernel_speed(engine, running);
        }
    }
}

void meeting_report_traffic(const Engine *engine, const Meeting *meeting) {
    int step = engine->ended_steps - engine->finished - engine->world->warmup_steps;
    if (engine->observer.traffic && meeting->working && step >= 0 &&
        engine->now_ps > meeting->progress.updated_ps) {
        engine->observer.traffic(engine->observer.context, meeting->flow, meeting->progress.speed, step,
                                 meeting->progress.updated_ps, engine->now_ps);
    }
}

static void start_transfer(Engine *engine, Meeting *meeting, int task) {
    const Stream *last = meeting->arrived;
    meeting->working = true;
    meeting->work_ps = drawn_work_ps(engine, last, last->running, meeting->flow->work_ps);
    meeting->progress = (Progress){.left_ps = meeting->work_ps, .updated_ps = engine->now_ps};
    share_add(engine->share, task, meeting->flow->demands, meeting->flow->demand_count);
    if (engine->bridge_users) {
        islands_start_transfer(engine, meeting);
    }
    set_speed(engine, task, &meeting->progress, 1);
    reserve(engine, meeting, 1);
}

static void finish_transfer(Engine *engine, Meeting *meeting, int channel) {
    Stream *member = meeting->arrived;
    const Op *op = member->running;
    meeting_report_traffic(engine, meeting);
    share_remove(engine->share, engine->stream_count + channel);
    if (meeting->is_bridge || meeting->entangled) {
        islands_finish_transfer(engine, meeting);
    }
    reserve(engine, meeting, -1);
    if (is_measured(engine, member->host)) {
        meeting->full_speed_s[op->amount] += meeting->work_ps / PS_PER_S;
    }
    take_over_path(engine, &meeting->path);
    path_add(&engine->paths, &engine->cause, op->account, engine->now_ps - meeting->start_ps);
    path_settle(&engine->paths, &engine->cause);
    meeting->arrived = NULL;
    meeting->arrivals = 0;
    meeting->working = false;
    for (; member; member = member->next_waiter) {
        op = member->running;
        member->started_ps = meeting->start_ps;
        hold_members(engine, member, engine->now_ps);
        book_wait(engine, member, meeting->start_ps, op->wait_account);
        book(engine, member, engine->now_ps, op->account, op, meeting);
        finish_entry(engine, member);
        stream_wake(engine, member);
    }
    meeting->flow = NULL;
}

void meeting_event(Engine *engine, int channel) {
    Meeting *meeting = &engine->meetings[channel];
    if (meeting->working) {
        finish_transfer(engine, meeting, channel);
    } else {
        start_transfer(engine, meeting, engine->stream_count + channel);
    }
}

void task_rate_changed(Engine *engine, int task) {
    if (task < engine->stream_count) {
        set_kernel_speed(engine, &engine->streams[task]);
    } else {
        Meeting *meeting = &engine->meetings[task - engine->stream_count];
        meeting_report_traffic(engine, meeting);
        set_speed(engine, task, &meeting->progress, share_rate(engine->share, task));
    }
}

static void await(Engine *engine, Stream *stream, const Entry *entry) {
    Mark mark = stream->entries[(stream->done + 1) & (stream->size - 1)].awaited;
    Stream *awaited = mark.stream;
    if (!mark_reached(mark)) {
        stream->state = STREAM_WAITING;
        Awaiter *link = &awaited->awaiters;
        while (link->stream && link->count < mark.count) {
            link = &link->stream->next_awaiter;
        }
        stream->next_awaiter = *link;
        *link = (Awaiter){stream, mark.count};
        return;
    }
    hold_members(engine, stream, clock_earlier(awaited->accounted_ps, engine->now_ps));
    Picoseconds issued_ps = clock_earlier(entry->ready_ps, engine->now_ps);
    book_wait(engine, stream, issued_ps, engine->world->host_account);
    book_wait(engine, stream, awaited->finished_task_start_ps, entry->op->wait_account);
    book_wait(engine, stream, engine->now_ps, entry->op->account);
    finish_entry(engine, stream);
}

static void take(Engine *engine, Stream *stream, const Op *op) {
    Counter *counter = &engine->counters[stream->host->thread->counters[op->index]];
    if (counter->value >= op->amount) {
        counter->value -= op->amount;
        finish_entry(engine, stream);
        return;
    }
    Stream **link = &counter->waiters;
    while (*link) {
        link = &(*link)->next_waiter;
    }
    *link = stream;
    stream->next_waiter = NULL;
    stream->state = STREAM_WAITING;
}

static void post(Engine *engine, Stream *stream, const Op *op) {
    Counter *counter = &engine->counters[stream->host->thread->counters[op->index]];
    counter->value += op->amount;
    while (counter->waiters && stream_head(counter->waiters)->op->amount <= counter->value) {
        Stream *waiter = counter->waiters;
        const Op *taking = stream_head(waiter)->op;
        counter->waiters = waiter->next_waiter;
        counter->value -= taking->amount;
        book_wait(engine, waiter, engine->now_ps, taking->account);
        finish_entry(engine, waiter);
        stream_wake(engine, waiter);
    }
    finish_entry(engine, stream);
}

/* Runs an entry that the host has issued by now. */
static void start_entry(Engine *engine, Stream *stream, const Op *op) {
    book_wait(engine, stream, engine->now_ps, engine->world->host_account);
    if (op->code == OP_KERNELS) {
        start_kernels(engine, stream, op);
    } else if (op->code == OP_TAKE) {
        take(engine, stream, op);
    } else if (op->code == OP_POST) {
        post(engine, stream, op);
    } else {
        assert(op->code == OP_STEP_END);
        engine_end_step(engine, stream->host);
        finish_entry(engine, stream);
    }
}

void stream_advance(Engine *engine, Stream *stream) {
    while (stream->state == STREAM_IDLE && stream->done < stream->issued && !engine->finished) {
        const Entry *entry = stream_head(stream);
        if (entry->op->code == OP_TRANSFER) {
            arrive(engine, stream, entry);
        } else if (op_awaits(entry->op)) {
            await(engine, stream, entry);
        } else if (entry->ready_ps <= engine->now_ps) {
            start_entry(engine, stream, entry->op);
        } else {
            stream->state = STREAM_DELAYED;
            path_assign(&engine->paths, &stream->path, &engine->cause);
            path_add(&engine->paths, &stream->path, engine->world->host_account,
                     entry->ready_ps - engine->now_ps);
            task_schedule(engine, stream->task, entry->ready_ps);
        }
    }
}

void stream_event(Engine *engine, Stream *stream) {
    if (stream->state == STREAM_RUNNING) {
        finish_kernels(engine, stream);
    }
    take_over_path(engine, &stream->path);
    stream->state = STREAM_IDLE;
    stream_wake(engine, stream);
}
