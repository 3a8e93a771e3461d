/* Sets the engine up, keeps its time, and gathers the outcome. */
#include "sim/engine/engine_state.h"
#include "sim/engine/islands.h"
#include "sim/engine/laps.h"

#include <assert.h>
#include <math.h>

#define EVENTS_BETWEEN_REPORTS 65536

static int stream_count(const Thread *thread) {
    return thread->step->streams > 0 ? thread->step->streams : 1;
}

static void create_hosts(Engine *engine) {
    const World *world = engine->world;
    for (int t = 0; t < world->threads.count; t++) {
        engine->stream_count += stream_count(&world->threads.items[t]);
    }
    engine->hosts = ARENA_NEW(engine->arena, Host, world->threads.count);
    engine->streams = ARENA_NEW(engine->arena, Stream, engine->stream_count);
    int task = 0;
    for (int t = 0; t < world->threads.count; t++) {
        Host *host = &engine->hosts[t];
        host->thread = &world->threads.items[t];
        host->index = t;
        host->frames = ARENA_NEW(engine->arena, Frame, host->thread->step->depth + 1);
        host->streams = &engine->streams[task];
        host->channels = host->thread->channels;
        host->cohort = world->jitter > 0 && host->thread->members > 1
                           ? cohort_new(engine->arena, host->thread->members)
                           : NULL;
        host->stretch = 1 + host->thread->slowdown;
        host->background = host->thread->background;
        host->streams[MAIN_STREAM].is_main = true;
        random_start(&host->random, world->seed, (uint64_t)t);
        for (int s = 0; s < stream_count(host->thread); s++) {
            host->streams[s].host = host;
            host->streams[s].device = host->thread->device;
            host->streams[s].task = task++;
        }
        host_start(host);
        engine->foreground_threads += !host->thread->background;
    }
    assert(engine->foreground_threads > 0);
}

static void create(Engine *engine) {
    Arena *arena = engine->arena;
    const World *world = engine->world;
    engine->paths.arena = arena;
    create_hosts(engine);
    int tasks = engine->stream_count + world->channels.count;

    engine->share = share_new(arena, world->resources + 2 * world->devices, tasks);
    engine->devices = ARENA_NEW(arena, DeviceState, world->devices);
    engine->step_arrivals = ARENA_NEW(arena, int, world->warmup_steps + world->steps);
    engine->meetings = ARENA_NEW(arena, Meeting, world->channels.count);
    for (int c = 0; c < world->channels.count; c++) {
        engine->meetings[c].full_speed_s = ARENA_NEW(arena, double, world->channels.items[c].variant_count);
    }
    engine->counters = ARENA_NEW(arena, Counter, world->counters.count);
    for (int c = 0; c < world->counters.count; c++) {
        engine->counters[c].value = world->counters.items[c];
    }
    bool watched = engine->observer.span || engine->observer.traffic || engine->observer.rates;
    islands_find(engine, watched);
    if (!watched && !world->runs_every_lap && world->jitter == 0 && !engine->bridge_users) {
        engine->laps = laps_new(engine);
    }
}

void engine_end_step(Engine *engine, Host *host) {
    const World *world = engine->world;
    int step = host->done_steps++, recorded = step + 1 - world->warmup_steps;
    if (host->background) {
        return;
    }
    Picoseconds *ends_ps = engine->outcome->step_ends_ps, now_ps = engine->now_ps + engine->skipped_ps;
    if (recorded >= 0 && now_ps >= ends_ps[recorded]) {
        ends_ps[recorded] = now_ps;
        if (recorded == 0 || recorded == world->steps) {
            path_assign(&engine->paths, recorded == 0 ? &engine->warmup_path : &engine->last_path,
                        &engine->cause);
        }
    }
    if (++engine->step_arrivals[step] == engine->foreground_threads) {
        engine->ended_steps++;
        engine->finished = recorded == world->steps;
    }
}

static bool deadlock(const Engine *engine, Error *error) {
    const char *waits = "";
    int named = 0;
    for (int s = 0; s < engine->stream_count && named < 4; s++) {
        const Stream *stream = &engine->streams[s];
        if (stream->state == STREAM_WAITING && !op_awaits(stream_head(stream)->op)) {
            const Host *host = stream->host;
            const char *name = host->thread->name ? host->thread->name
                                                  : arena_format(engine->arena, "thread %d", host->index);
            const char *op = stream_head(stream)->op->name;
            waits = arena_format(engine->arena, "%s%s %s waits in %s", waits, named++ ? ";" : "", name,
                                 op ? op : "an unnamed task");
        }
    }
    return error_system(error, "deadlock at %.9f s:%s", clock_to_s(engine->now_ps), waits);
}

static void advance_runnable(Engine *engine) {
    for (int i = 0; i < engine->runnable.count; i++) {
        Stream *stream = engine->runnable.items[i];
        stream_advance(engine, stream);
        stream->runnable = false;
    }
    engine->runnable.count = 0;
}

static double expected_ops(const World *world) {
    double ops = 0;
    for (int t = 0; t < world->threads.count; t++) {
        ops += world->threads.items[t].step->executed_ops * (world->warmup_steps + world->steps);
    }
    return ops;
}

static void report_progress(const Engine *engine) {
    double issued_ops = 0;
    for (int t = 0; t < engine->world->threads.count; t++) {
        issued_ops += (double)engine->hosts[t].issued_ops;
    }
    atomic_store(engine->observer.thousandths,
                 (int)fmin(1000, 1000 * issued_ops / expected_ops(engine->world)));
}

static bool run_event(Engine *engine, Event event, Error *error) {
    if (event.time_ps + engine->skipped_ps >= CLOCK_LIMIT_PS) {
        return error_input(error,
                           "the simulated steps would take over %.0f days, which is past rigsim's limit; "
                           "check the work in one step (training.global_batch, or rl) and the link "
                           "speeds, or simulate fewer steps",
                           clock_to_s(CLOCK_LIMIT_PS) / 86400 - 0.5);
    }
    if (engine->observer.rates && event.time_ps > engine->now_ps) {
        engine->observer.rates(engine->observer.context, engine->share, engine->now_ps, event.time_ps);
    }
    engine->now_ps = event.time_ps;
    long most_events = engine->world->most_events ? engine->world->most_events : ENGINE_LIMIT_EVENTS;
    if (++engine->outcome->events > most_events) {
        return error_input(error, "the simulation passed rigsim's limit of %.0g events", (double)most_events);
    }
    if (engine->outcome->events % EVENTS_BETWEEN_REPORTS == 0 && engine->observer.thousandths) {
        report_progress(engine);
    }
    if (event.task < engine->stream_count) {
        stream_event(engine, &engine->streams[event.task]);
    } else {
        meeting_event(engine, event.task - engine->stream_count);
    }
    advance_runnable(engine);
    if (engine->lap_is_due && engine->laps) {
        laps_skip_repeats(engine);
    }
    return true;
}

static void settle_rates(Engine *engine) {
    const FlowList *changed = share_solve(engine->share);
    for (int i = 0; i < changed->count; i++) {
        task_rate_changed(engine, changed->items[i]);
    }
}

static bool may_go_on(Engine *engine, Island *island) {
    return island->queue.count && (queue_next_ps(&island->queue) <= queue_next_ps(&engine->turns) ||
                                   island_may_run_ahead(engine, island));
}

/* Runs the first event of all, and as many more of its island's as no other can disturb. */
static bool take_turn(Engine *engine, Error *error) {
    Event turn = queue_pop(&engine->turns);
    Island *island = engine->island = &engine->islands[turn.task];
    engine->horizon_ps = island_horizon_ps(island, turn.time_ps);
    do {
        if (!run_event(engine, queue_pop(&island->queue), error)) {
            return false;
        }
        /* All that happens at one instant shares one solve. */
        bool same_instant = queue_next_ps(&island->queue) == engine->now_ps && may_go_on(engine, island);
        if (!same_instant && !engine->finished && share_is_stale(engine->share)) {
            if (queue_next_ps(&engine->turns) == engine->now_ps) {
                break;
            }
            settle_rates(engine);
        }
    } while (!engine->finished && may_go_on(engine, island));
    engine->island = NULL;
    if (island->queue.count) {
        queue_schedule(&engine->turns, turn.task, queue_next_ps(&island->queue));
    }
    return true;
}

static bool run_events(Engine *engine, Error *error) {
    advance_runnable(engine);
    if (queue_next_ps(&engine->turns) > 0) {
        settle_rates(engine);
    }
    while (!engine->finished) {
        if (!engine->turns.count) {
            return deadlock(engine, error);
        }
        if (!take_turn(engine, error)) {
            return false;
        }
    }
    return true;
}

void channel_add_busy_s(const Channel *channel, const double *variant_s, double *resource_busy_s) {
    for (int v = 0; v < channel->variant_count; v++) {
        for (int d = 0; d < channel->variants[v].demand_count; d++) {
            Demand demand = channel->variants[v].demands[d];
            resource_busy_s[demand.resource] += demand.amount * variant_s[v];
        }
    }
}

static void gather(const Engine *engine) {
    const World *world = engine->world;
    for (int account = 0; account < ACCOUNT_LIMIT; account++) {
        engine->outcome->critical_path.seconds[account] =
            clock_to_s(path_ps(&engine->last_path, account) - path_ps(&engine->warmup_path, account) +
                       engine->skipped_path_ps[account]);
    }
    for (int c = 0; c < world->channels.count; c++) {
        meeting_report_traffic(engine, &engine->meetings[c]);
        channel_add_busy_s(&world->channels.items[c], engine->meetings[c].full_speed_s,
                           engine->outcome->resource_busy_s);
    }
    for (int t = 0; t < world->threads.count; t++) {
        for (int account = 0; account < ACCOUNT_LIMIT; account++) {
            engine->outcome->thread_accounts[t].seconds[account] =
                (double)engine->hosts[t].account_ps[account] / PS_PER_S;
        }
    }
}

static bool run(Arena *scratch, void *context, Error *error) {
    Engine *engine = context;
    engine->arena = scratch;
    create(engine);
    for (int t = 0; t < engine->world->threads.count; t++) {
        host_issue(engine, &engine->hosts[t]);
    }
    if (!run_events(engine, error)) {
        return false;
    }
    gather(engine);
    return true;
}

bool engine_run(Arena *arena, const World *world, const Observer *observer, Outcome *outcome, Error *error) {
    double ops = expected_ops(world);
    if (ops > ENGINE_LIMIT_OPS) {
        return error_input(
            error,
            "this needs %.2g simulated operations, past rigsim's limit of %.0g; simulate fewer steps "
            "or micro-batches, or leave simulation.fold on and simulation.jitter at 0",
            ops, ENGINE_LIMIT_OPS);
    }
    *outcome = (Outcome){
        .step_ends_ps = ARENA_NEW(arena, Picoseconds, world->steps + 1),
        .thread_accounts = ARENA_NEW(arena, Accounts, world->threads.count),
        .resource_busy_s = ARENA_NEW(arena, double, world->resources),
        .device_busy_s = ARENA_NEW(arena, double, world->devices),
    };
    Engine engine = {.world = world, .outcome = outcome, .observer = observer ? *observer : (Observer){0}};
    return arena_with_scratch(run, &engine, error);
}
