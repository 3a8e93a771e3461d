#include "analysis/run/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/bottleneck.h"
#include "analysis/run/default_headroom.h"
#include "models/spec/admits.h"

typedef struct {
    Arena *arena;
    const Recorder *recorder;
    Result *result;
} Request;

static int busier_first(const void *a, const void *b) {
    const LinkUse *first = a, *second = b;
    return first->busy != second->busy ? (first->busy < second->busy ? 1 : -1)
                                       : strcmp(first->kind, second->kind);
}

static void measure_links(Arena *arena, const Simulation *simulation, Result *result) {
    const Folding *folding = &simulation->folding;
    double recorded_s = result->step_time_s * folding->world.steps;
    for (int r = 0; r < folding->links.count; r++) {
        int link = folding->links.items[r].first;
        LinkUse use = {fabric_link_kind(simulation->fabric, link), NULL,
                       simulation->outcome.resource_busy_s[r] / recorded_s};
        int at = 0;
        while (at < result->links.count && strcmp(result->links.items[at].kind, use.kind) != 0) {
            at++;
        }
        if (at == result->links.count && use.busy > 0) {
            ARRAY_PUSH(arena, &result->links, (LinkUse){.kind = arena_format(arena, "%s", use.kind)});
        }
        if (use.busy > 0 && use.busy > result->links.items[at].busy * (1 + LINK_ROUNDING)) {
            result->links.items[at].name = fabric_link_name(arena, simulation->fabric, link);
            result->links.items[at].busy = use.busy;
        }
    }
    if (result->links.count > 0) {
        qsort(result->links.items, (size_t)result->links.count, sizeof(LinkUse), busier_first);
    }
}

static void measure_ranks(const Simulation *simulation, Result *result) {
    const Folding *folding = &simulation->folding;
    const Workforce *workforce = &simulation->workforce;
    double steps = folding->world.steps, accounted_s = 0;
    for (int s = 0; s < folding->simulated.count; s++) {
        Representative ranks = folding->simulated.items[s];
        const Role *role = &workforce->roles.items[workforce->participants.items[ranks.first].role];
        if (!role->device) {
            continue;
        }
        double share = (double)ranks.count / result->gpus;
        for (int account = 0; account < ACCOUNT_COUNT; account++) {
            double seconds = share *
                             simulation->outcome.thread_accounts[folding->first_threads[s]].seconds[account] /
                             steps;
            result->breakdown.seconds[account] += seconds;
            accounted_s += seconds;
        }
    }
    for (int account = 0; account < ACCOUNT_COUNT; account++) {
        /* Behind a queue, a rank's own steps can end a little before or after everyone's. */
        result->breakdown.seconds[account] *= result->step_time_s / accounted_s;
        result->critical_path.seconds[account] = simulation->outcome.critical_path.seconds[account] / steps;
    }
}

static void add_activity(Activity *sum, Activity more, double share) {
    sum->kernels += share * more.kernels;
    sum->arithmetic += share * more.arithmetic;
    sum->memory += share * more.memory;
}

static void measure_activity(Arena *arena, const Simulation *simulation, Result *result) {
    const Folding *folding = &simulation->folding;
    const Cluster *cluster = &simulation->job->cluster;
    result->kind_activity = ARENA_NEW(arena, Activity, cluster_kinds(cluster));
    for (int s = 0; s < folding->simulated.count; s++) {
        Representative ranks = folding->simulated.items[s];
        const Participant *first = &simulation->workforce.participants.items[ranks.first];
        const Role *role = &simulation->workforce.roles.items[first->role];
        if (!role->device) {
            continue;
        }
        Activity seconds = {.kernels = simulation->outcome.device_busy_s[s] / folding->world.steps};
        for (int t = 0; t < role->threads.count; t++) {
            const RoleThread *thread = &role->threads.items[t];
            if (!thread->background || simulation->job->kind->background_runs_each_step) {
                seconds.arithmetic += thread->step->arithmetic_s;
                seconds.memory += thread->step->memory_bound_s;
            }
        }
        int kind = cluster_kind_of(cluster, first->gpu);
        double per_s = ranks.count / result->step_time_s;
        add_activity(&result->activity, seconds, per_s / result->gpus);
        add_activity(&result->kind_activity[kind], seconds, per_s / cluster_kind_gpus(cluster, kind));
    }
}

static double cluster_flops_per_s(const Job *job) {
    const Cluster *cluster = &job->cluster;
    double usual = datasheet_flops_per_s(&cluster->gpu, job->training.precision);
    double total = usual * cluster_gpus(cluster);
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        const OtherGpus *others = &cluster->other_gpus.items[i];
        total += others->count * (datasheet_flops_per_s(&others->device, job->training.precision) - usual);
    }
    return total;
}

Measures result_measures(const Result *result) {
    return (Measures){result->model,         result->gpus,        result->events,
                      result->memory.fits,   result->step_time_s, result->samples_per_s,
                      result->tokens_per_s,  result->mfu,         result->breakdown,
                      result->critical_path, result->bottleneck,  result->cpu_cores_needed,
                      result->details};
}

static void take_measures(Result *result, const Measures *measures) {
    result->model = measures->model;
    result->step_time_s = measures->step_time_s;
    result->samples_per_s = measures->samples_per_s;
    result->tokens_per_s = measures->tokens_per_s;
    result->mfu = measures->mfu;
    result->breakdown = measures->breakdown;
    result->critical_path = measures->critical_path;
    result->bottleneck = measures->bottleneck;
    result->cpu_cores_needed = measures->cpu_cores_needed;
    result->details = measures->details;
}

bool result_explore(Arena *arena, Result *result, int threads, Error *error) {
    const Job *job = &result->scenario.job;
    Measures measures = result_measures(result);
    if (job->kind->explore &&
        !job->kind->explore(arena, job, threads, &measures, &result->scenario.notes, error)) {
        return false;
    }
    take_measures(result, &measures);
    return true;
}

static bool measure(Arena *arena, Arena *scratch, const Simulation *simulation, Result *result,
                    Error *error) {
    const Job *job = simulation->job;
    result->model = workload_figures(job);
    result->gpus = cluster_gpus(&job->cluster);
    result->step_time_s = simulation_step_s(simulation);
    for (int step = 0; step < simulation->folding.world.steps; step++) {
        const Picoseconds *ends_ps = simulation->outcome.step_ends_ps;
        ARRAY_PUSH(arena, &result->step_times_s, clock_to_s(ends_ps[step + 1] - ends_ps[step]));
    }
    result->samples_per_s = job->training.global_batch / result->step_time_s;
    result->tokens_per_s = result->samples_per_s * result->model.tokens_per_sample;
    /* The backward pass is twice the forward one, or once when only adapters are trained. */
    double passes = result->model.passes > 0                  ? result->model.passes
                    : job->training.finetune == FINETUNE_FULL ? 3
                                                              : 2;
    result->mfu =
        passes * result->model.forward_flops_per_sample * result->samples_per_s / cluster_flops_per_s(job);
    result->memory = simulation->memory;
    result->headroom = 1 - result->memory.needed_bytes / result->memory.capacity_bytes;
    result->tight = result->headroom < job->parallel.headroom;
    result->refusal = stack_refusal(arena, job);
    result->events = simulation->outcome.events;
    result->simulated_ranks = simulation->folding.simulated.count;
    measure_ranks(simulation, result);
    measure_activity(arena, simulation, result);
    measure_links(arena, simulation, result);
    Measures measures = result_measures(result);
    if (job->kind->measure && !job->kind->measure(arena, simulation, &measures, error)) {
        return false;
    }
    for (int step = 0; step < result->step_times_s.count; step++) {
        result->step_times_s.items[step] *= measures.step_time_s / result->step_time_s;
    }
    take_measures(result, &measures);
    if (!result->bottleneck && account_is_traffic(bottleneck_account(result))) {
        result->traffic = bottleneck_traffic(scratch, simulation, bottleneck_account(result));
    }
    result->bottleneck = result->bottleneck ? result->bottleneck : bottleneck_sentence(arena, result);
    /* The scenario's own list may be shared with other results. */
    Notes notes = {0};
    notes_extend(arena, &notes, &result->scenario.notes);
    notes_extend(arena, &notes, &simulation->notes);
    const MemoryReport *memory = &result->memory;
    if (memory->fits && result->tight) {
        notes_add(arena, &notes, NOTE_WARNING, "parallel",
                  "A tight fit: only %s of each %s is left free, less than the %.2g%% of parallel.headroom.",
                  units_format_memory(arena, memory->capacity_bytes - memory->needed_bytes),
                  memory->device_label, 100 * job->parallel.headroom);
    }
    result->scenario.notes = notes;
    return true;
}

static bool simulate(Arena *scratch, void *context, Error *error) {
    const Request *request = context;
    const Recorder *recorder = request->recorder;
    Simulation simulation;
    Observer observer = {0};
    if (!simulation_prepare(scratch, &request->result->scenario.job, &simulation, error) ||
        !simulation_fold(scratch, &simulation, error) ||
        (recorder && !recorder->open(recorder->context, &simulation, &observer, error)) ||
        !simulation_run(scratch, &simulation, &observer, error) ||
        (recorder && !recorder->close(recorder->context, &simulation, error))) {
        return false;
    }
    if (simulation_step_s(&simulation) <= 0) {
        return error_input(error, "a step of this job takes no time at all; check the figures under "
                                  "cluster.gpu and software.tuning");
    }
    return measure(request->arena, scratch, &simulation, request->result, error);
}

bool resolve_headroom(Arena *arena, Job *job, Error *error) {
    return job->parallel.headroom >= 0 || default_headroom(arena, &job->parallel.headroom, error);
}

bool result_simulate(Arena *arena, const Scenario *scenario, const Recorder *recorder, Result *result,
                     Error *error) {
    if (scenario->impossible.kind != ERROR_NONE) {
        *error = scenario->impossible;
        return false;
    }
    *result = (Result){.scenario = *scenario, .scaling_efficiency = NAN};
    return resolve_headroom(arena, &result->scenario.job, error) &&
           arena_with_scratch(simulate, &(Request){arena, recorder, result}, error);
}

bool result_of_trial(Arena *arena, Arena *scratch, const Simulation *simulation, Result *trial,
                     Error *error) {
    *trial = (Result){.scenario.job = *simulation->job, .scaling_efficiency = NAN};
    return measure(arena, scratch, simulation, trial, error);
}

bool result_from_trial(Arena *arena, const Scenario *scenario, const Result *trial, Result *result) {
    const SimulationSpec *asked = &scenario->job.simulation;
    if (!trial || asked->jitter > 0 || !asked->fold || asked->steps != trial->step_times_s.count ||
        faults_any(&trial->scenario.job.faults)) {
        return false;
    }
    *result = *trial;
    result->scenario = *scenario;
    result->scenario.job = trial->scenario.job;
    result->scenario.notes = (Notes){0};
    notes_extend(arena, &result->scenario.notes, &scenario->notes);
    notes_extend(arena, &result->scenario.notes, &trial->scenario.notes);
    return true;
}

const char *software_sentence(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    if (job->kind->software) {
        return job->kind->software(arena, job);
    }
    const char *attention =
        model_traits(&job->model).attends
            ? arena_format(arena, ", %s attention", attention_names[job->software.attention])
            : "";
    return arena_format(arena, "%s, %s, %s%s.", job->stack.label, precision_names[job->training.precision],
                        optimizer_names[job->training.optimizer], attention);
}

double result_lost_gpus(const Result *result) {
    return result->gpus * (1 - result->healthy->step_time_s / result->step_time_s);
}
