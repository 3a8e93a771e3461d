#include "analysis/calibration/evidence.h"

#include <ctype.h>
#include <string.h>

#include "analysis/answer/answer.h"
#include "analysis/run/collective.h"
#include "analysis/search/search.h"
#include "analysis/studies/validation.h"
#include "models/simulation/simulation.h"

#define MOST_GPUS_IN_HOST 16

static bool check_same(const char *file, const char *key, const char *name, const char *first, Error *error) {
    return strcmp(name, first) == 0 ||
           tree_error(error, &(Node){.file = file}, key,
                      "%s, but an earlier file has %s; an overlay is for one GPU and one stack, so calibrate "
                      "each apart",
                      name, first);
}

static bool check_hardware(Evidence *evidence, const char *file, const Scenario *scenario, Error *error) {
    evidence->hardware = evidence->hardware ? evidence->hardware : scenario;
    return check_same(file, "cluster.gpu", scenario->job.cluster.gpu.name,
                      evidence->hardware->job.cluster.gpu.name, error);
}

static void add_single(Arena *arena, EvidenceSet *set, Experiment experiment, double measured) {
    if (measured > 0) {
        experiment.first = set->readings.count;
        ARRAY_PUSH(arena, &set->experiments, experiment);
        ARRAY_PUSH(arena, &set->readings, (Reading){.measured = measured});
    }
}

bool evidence_add_run(Arena *arena, Evidence *evidence, const char *file, const Node *document,
                      Error *error) {
    Scenario *scenario = NULL;
    if (!measured_run_read(arena, file, document, &scenario, error)) {
        return false;
    }
    if (plan_is_guessed(&scenario->job)) {
        return tree_error(
            error, &(Node){.file = file}, scenario->job.parallel.search ? "parallel" : "training.micro_batch",
            "left open, and the constants would make up for a wrong guess; state it as the run had "
            "it, as in 'parallel: {zero: 3}' and 'training: {micro_batch: 2}'");
    }
    evidence->software = evidence->software ? evidence->software : scenario;
    if (!check_hardware(evidence, file, scenario, error) ||
        !check_same(file, "software.stack", scenario->job.stack.name, evidence->software->job.stack.name,
                    error)) {
        return false;
    }
    Experiment experiment = {file, document, scenario, .count = 1};
    add_single(arena, &evidence->sets[EVIDENCE_STEP_TIME], experiment, scenario->measured.step_time_s);
    add_single(arena, &evidence->sets[EVIDENCE_MEMORY], experiment, scenario->measured.peak_memory_bytes);
    return true;
}

static bool read_cluster(Arena *arena, const Node *document, const Scenario **scenario, Error *error) {
    Scenarios scenarios = {0};
    if (!scenario_read_hardware(arena, document, &scenarios, error)) {
        return false;
    }
    *scenario = &scenarios.items[0];
    return scenarios.count == 1 || tree_error(error, tree_get(document, "clusters"), "clusters",
                                              "give the one cluster that nccl-tests ran on");
}

static const Node *count_node(Arena *arena, int count) {
    return tree_scalar(arena, arena_format(arena, "%d", count), false);
}

/* Narrows the experiment's cluster to the ranks that the table lists. */
static bool take_part(Arena *arena, const NcclTable *table, Experiment *experiment, Error *error) {
    const Cluster *cluster = &experiment->scenario->job.cluster;
    /* A rack that is one node to rigsim is several hosts to NCCL. */
    bool same_hosts = table->hosts == cluster->nodes ||
                      (cluster->gpus_per_node > MOST_GPUS_IN_HOST && table->hosts % cluster->nodes == 0);
    if (table->ranks == 0 || (table->ranks == cluster_gpus(cluster) && same_hosts)) {
        return true;
    }
    int each = table->ranks / table->hosts;
    if (table->ranks % table->hosts != 0 || table->hosts > cluster->nodes || each > cluster->gpus_per_node) {
        return tree_error(
            error, &(Node){.file = table->file, .line = table->line}, NULL,
            "it lists %d GPUs on %d host%s, but the cluster has %d node%s of %d; give the cluster "
            "that it ran on",
            table->ranks, table->hosts, table->hosts == 1 ? "" : "s", cluster->nodes,
            cluster->nodes == 1 ? "" : "s", cluster->gpus_per_node);
    }
    /* The resolved scenario names the board, which would otherwise follow the new count. */
    const Node *document = scenario_write(arena, experiment->scenario);
    document = tree_set(arena, document, "cluster.nodes", count_node(arena, table->hosts));
    experiment->document = tree_set(arena, document, "cluster.gpus_per_node", count_node(arena, each));
    return read_cluster(arena, experiment->document, &experiment->scenario, error);
}

/* Whether the driver's name has the first word of the label with a digit in it, such as A100 or 4090. */
static bool names_device(Arena *arena, const char *driver_name, const char *label) {
    const char *word = label + strcspn(label, "0123456789");
    while (word > label && isalpha((unsigned char)word[-1])) {
        word--;
    }
    return strstr(driver_name, arena_format(arena, "%.*s", (int)strcspn(word, " "), word)) != NULL;
}

bool evidence_add_table(Arena *arena, Evidence *evidence, const NcclTable *table, const Node *document,
                        int asked_op, Error *error) {
    EvidenceSet *set = &evidence->sets[EVIDENCE_COLLECTIVE];
    Experiment experiment = {table->file, document, .first = set->readings.count, .count = table->rows.count};
    if (!read_cluster(arena, document, &experiment.scenario, error) ||
        !take_part(arena, table, &experiment, error) ||
        !check_hardware(evidence, table->file, experiment.scenario, error)) {
        return false;
    }
    const Cluster *cluster = &experiment.scenario->job.cluster;
    if (cluster_gpus(cluster) < 2) {
        return tree_error(error, &(Node){.file = table->file, .line = table->line}, NULL,
                          "one GPU alone uses no link; run nccl-tests on two or more, and give that cluster");
    }
    if (!nccl_table_op(arena, table, cluster_gpus(cluster), asked_op, &experiment.op, error)) {
        return false;
    }
    if (table->ranks == 0) {
        notes_add(arena, &evidence->notes, NOTE_ASSUMED, "cluster",
                  "%s does not list all its devices, so it is taken to have run on all of %s.", table->file,
                  cluster->label);
    } else if (*table->device && !names_device(arena, table->device, cluster->gpu.label)) {
        notes_add(arena, &evidence->notes, NOTE_WARNING, "cluster.gpu",
                  "%s ran on the %s, but the cluster has the %s. Is it the right one?", table->file,
                  table->device, cluster->gpu.label);
    }
    ARRAY_PUSH(arena, &set->experiments, experiment);
    for (int i = 0; i < table->rows.count; i++) {
        ARRAY_PUSH(
            arena, &set->readings,
            (Reading){.size_bytes = table->rows.items[i].bytes, .measured = table->rows.items[i].time_s});
    }
    return true;
}

static bool predict_table(Arena *scratch, const EvidenceSet *set, const Experiment *experiment,
                          const Node *document, double *predictions, Error *error) {
    const Scenario *scenario = NULL;
    CollectiveTimes times = {0};
    for (int i = 0; i < experiment->count; i++) {
        ARRAY_PUSH(scratch, &times,
                   (CollectiveTime){.bytes = set->readings.items[experiment->first + i].size_bytes});
    }
    if (!read_cluster(scratch, document, &scenario, error) ||
        !collective_simulate(scratch, &scenario->job, experiment->op, &times, &(Notes){0}, error)) {
        return false;
    }
    for (int i = 0; i < times.count; i++) {
        predictions[experiment->first + i] = times.items[i].time_s;
    }
    return true;
}

bool evidence_predict(Arena *scratch, const Evidence *evidence, EvidenceKind kind,
                      const Experiment *experiment, const Node *document, double *predictions, Error *error) {
    if (kind == EVIDENCE_COLLECTIVE) {
        return predict_table(scratch, &evidence->sets[kind], experiment, document, predictions, error);
    }
    Scenario *scenario = NULL;
    if (!measured_run_read(scratch, experiment->file, document, &scenario, error)) {
        return false;
    }
    bool is_complete = !search_is_needed(&scenario->job);
    Result *result = ARENA_NEW(scratch, Result, 1);
    if (kind == EVIDENCE_MEMORY && is_complete) {
        Simulation simulation;
        if (!simulation_prepare(scratch, &scenario->job, &simulation, error)) {
            return false;
        }
        result->memory = simulation.memory;
    } else if (!(is_complete
                     ? result_simulate(scratch, scenario, NULL, result, error)
                     : answer_scenario(scratch, scenario, (AnswerOptions){.threads = 1}, result, error))) {
        return false;
    }
    predictions[experiment->first] = kind == EVIDENCE_MEMORY
                                         ? memory_of_kind(&result->memory, scenario->measured.memory_kind)
                                         : result->step_time_s;
    return true;
}
