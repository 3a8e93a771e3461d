/* Sets the engine up, keeps its time, and gathers the outcome. */
#include "sim/engine/engine_state.h"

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
    engine->queue = queue_new(arena, tasks);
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
}

void engine_end_step(Engine *engine, Host *host) {
    const World *world = engine->world;
    int step = host->done_steps++;
    if (host->thread->background || ++engine->step_arrivals[step] < engine->foreground_threads) {
        return;
    }
    int recorded = ++engine->ended_steps - world->warmup_steps;
    if (recorded >= 0) {
        engine->outcome->step_ends_ps[recorded] = engine->now_ps;
    }
    if (recorded == 0) {
        path_assign(&engine->paths, &engine->warmup_path, &engine->cause);
    }
    if (recorded == world->steps) {
        for (int account = 0; account < ACCOUNT_LIMIT; account++) {
            engine->outcome->critical_path.seconds[account] =
                clock_to_s(path_ps(&engine->cause, account) - path_ps(&engine->warmup_path, account));
        }
        engine->finished = true;
    }
}

static bool deadlock(const Engine *engine, Error *error) {
    const char *waits = "";
    int named = 0;
    for (int s = 0; s < engine->stream_count && named < 4; s++) {
        const Stream *stream = &engine->streams[s];
        if (stream->state == STREAM_WAITING && stream_head(stream)->op->code != OP_AWAIT) {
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

/* The threads wait for each other, so the first stands for all. */
static void report_progress(const Engine *engine) {
    const World *world = engine->world;
    double ops = world->threads.items[0].step->executed_ops * (world->warmup_steps + world->steps);
    if (engine->observer.thousandths) {
        atomic_store(engine->observer.thousandths,
                     (int)fmin(1000, 1000 * (double)engine->hosts[0].issued_ops / ops));
    }
}

static bool run_events(Engine *engine, Error *error) {
    long most_events = engine->world->most_events ? engine->world->most_events : ENGINE_LIMIT_EVENTS;
    for (advance_runnable(engine); !engine->finished; advance_runnable(engine)) {
        if (queue_next_ps(&engine->queue) > engine->now_ps) {
            /* All that happens at one instant shares one solve. */
            const FlowList *changed = share_solve(engine->share);
            for (int i = 0; i < changed->count; i++) {
                task_rate_changed(engine, changed->items[i]);
            }
        }
        if (!engine->queue.count) {
            return deadlock(engine, error);
        }
        Event event = queue_pop(&engine->queue);
        if (event.time_ps >= CLOCK_LIMIT_PS) {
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
        if (++engine->outcome->events > most_events) {
            return error_input(error, "the simulation passed rigsim's limit of %.0g events",
                               (double)most_events);
        }
        if (engine->outcome->events % EVENTS_BETWEEN_REPORTS == 0) {
            report_progress(engine);
        }
        if (event.task < engine->stream_count) {
            stream_event(engine, &engine->streams[event.task]);
        } else {
            meeting_event(engine, event.task - engine->stream_count);
        }
    }
    return true;
}

static void gather(const Engine *engine) {
    const World *world = engine->world;
    for (int c = 0; c < world->channels.count; c++) {
        const Channel *channel = &world->channels.items[c];
        meeting_report_traffic(engine, &engine->meetings[c]);
        for (int v = 0; v < channel->variant_count; v++) {
            for (int d = 0; d < channel->variants[v].demand_count; d++) {
                Demand demand = channel->variants[v].demands[d];
                engine->outcome->resource_busy_s[demand.resource] +=
                    demand.amount * engine->meetings[c].full_speed_s[v];
            }
        }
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
    double ops = 0;
    for (int t = 0; t < world->threads.count; t++) {
        ops += world->threads.items[t].step->executed_ops * (world->warmup_steps + world->steps);
    }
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
