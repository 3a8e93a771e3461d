/* Fits the constants in topologies/catalog/links.yaml to the core cases of cases/collectives.jsonl. */
#include <math.h>
#include <string.h>

#include "analysis/fit/case_errors.h"
#include "analysis/fit/constants_file.h"
#include "analysis/fit/least_squares.h"
#include "analysis/fit/records.h"
#include "fit_commands.h"
#include "models/collectives/transfer.h"
#include "sim/base/names.h"

#define ROBUST_SCALE 0.08
#define ITERATIONS 60

/* What a constant is pulled towards, inside a node and between nodes, and how hard. The latencies are
 * those of NCCL's tuning model. A key without a row keeps its value wherever the cases are silent. */
typedef struct {
    const char *key;
    double local, network, pull;
} Prior;

static const Prior priors[] = {
    {"efficiency", 0.8, 0.93, 0.3},
    {"direct_efficiency", 0.95, 0.95, 0.4},
    {"ll_efficiency", 0.4, 0.25, 0.25},
    {"switch_efficiency", 0.8, 0, 0.1},
    {"start", 6.6e-6, 0, 0.2},
    {"step", 1e-6, 5e-6, 0.2},
    {"bulk_step", 2.4e-6, 9e-6, 0.2},
    {"post", 0, 2e-6, 0.35},
    {"switch_latency", 25e-6, 0, 0.05},
    {"ramp_slowdown", 0.3, 0.6, 0.12},
    {"ramp_latencies", 2, 2, 0.1},
    {"ll128_efficiency", 0.9, 0, 0.5},
    {"ll128_start", 7.4e-6, 0, 0.03},
    {"ll128_step_share", 0.35, 0, 0.2},
    {"bulk_start", 5e-6, 0, 0.03},
    {"bulk_post_factor", 3, 0, 0.2},
    {"tree_local_efficiency", 0.72, 0, 0.2},
    {"tree_network_efficiency", 0.92, 0, 0.3},
    {"tree_ramp_factor", 2, 0, 0.2},
    {"send_ramp_factor", 0.5, 0, 0.1},
    {"mixed_ring_efficiency", 0.85, 0, 1.5},
    {"ring_slice", 512 * KIB, 0, 0.1},
    {"copy_memory_share", 0.2, 0, 0.05},
    {"pcie_ring_rate", 42e9, 0, 0.1},
    {"socket_ring_rate", 22e9, 0, 0.1},
    {"staged_socket_efficiency", 0.82, 0, 0.2},
    {"transports.pcie-staged.efficiency", 0.74, 0, 0.5},
    {"transports.nvlink2.tree_rate", 18.5e9, 0, 0.5},
    {"transports.nvlink3.tree_rate", 23.6e9, 0, 0.5},
    {"transports.nvlink4.tree_rate", 41.4e9, 0, 0.5},
    {"transports.nvlink5.tree_rate", 42.8e9, 0, 0.5},
};

typedef struct {
    const char *id, *source;
    bool core;
    int cluster;
    Transfer transfer;
    Algorithm algorithm;
    Footprint footprint;
    double measured_s;
    double error, left_out_error; /* predicted / measured - 1 */
} Case;

typedef struct {
    const char *text;
    Cluster cluster;
} KnownCluster;

typedef struct {
    LinkCatalog *catalog;
    ARRAY(KnownCluster) clusters;
    ARRAY(Case) cases;
    ARRAY(FitParameter) parameters;
    ARRAY(Unit) units; /* of each parameter */
    Strings sources;   /* of the core cases */
    double *residuals; /* where the present evaluation writes */
} Fit;

static bool find_cluster(Arena *arena, Fit *fit, const Node *row, int *index, Error *error) {
    const Node *node = tree_find(row, "scenario.cluster");
    if (!node) {
        return tree_error(error, row, "scenario.cluster", "a case needs a cluster");
    }
    KnownCluster known = {.text = tree_to_yaml(arena, node)};
    for (*index = 0; *index < fit->clusters.count; ++*index) {
        if (strcmp(fit->clusters.items[*index].text, known.text) == 0) {
            return true;
        }
    }
    Notes remarks = {0};
    if (!cluster_read(arena, node, "cluster", &known.cluster, &remarks, &remarks, error)) {
        return false;
    }
    ARRAY_PUSH(arena, &fit->clusters, known);
    return true;
}

static bool read_case(Arena *arena, Fit *fit, const Node *row, Error *error) {
    Case item = {.id = record_text(row, "id"),
                 .source = record_text(row, "source"),
                 .core = strcmp(record_text(row, "trust"), "core") == 0};
    const char *forced = record_text(row, "scenario.software.collective_algorithm");
    int op = names_find(record_text(row, "op"), transfer_op_names, COLLECTIVE_OP_COUNT);
    int algorithm = *forced ? names_find(forced, algorithm_names, ALGORITHM_NVLS + 1) : ALGORITHM_AUTO;
    if (op < 0 || algorithm < 0) {
        return tree_error(error, row, op < 0 ? "op" : "collective_algorithm",
                          "expected a name that rigsim knows");
    }
    item.transfer.op = (TransferOp)op;
    item.algorithm = (Algorithm)algorithm;
    Fabric *fabric = NULL;
    if (!record_number(row, "bytes", &item.transfer.amount, error) ||
        !record_number(row, "measured.time_s", &item.measured_s, error) ||
        !find_cluster(arena, fit, row, &item.cluster, error) ||
        !fabric_build_from(arena, &fit->clusters.items[item.cluster].cluster, fit->catalog, &fabric, error)) {
        return false;
    }
    int count = cluster_gpus(&fit->clusters.items[item.cluster].cluster);
    if (item.measured_s <= 0 || item.transfer.amount < 0 || count < 2) {
        return tree_error(error, row, NULL,
                          "expected a time above 0, a size of 0 or more, and two or more GPUs");
    }
    int *gpus = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        gpus[i] = i;
    }
    transfer_footprint(arena, fabric, item.transfer.op, gpus, count, &item.footprint);
    ARRAY_PUSH(arena, &fit->cases, item);
    if (item.core) {
        strings_add(arena, &fit->sources, "%s", item.source);
    }
    return true;
}

/* Every number that the file gives in this spec becomes a parameter. */
static void add_parameters(Arena *arena, Fit *fit, const KeyTable *table, const char *path, Origin *spec,
                           bool between_nodes) {
    for (int i = 0; i < table->count; i++) {
        const Key *key = &table->keys[i];
        if (key->type != KEY_NUMBER || !origin_given(spec, key->offset)) {
            continue;
        }
        FitParameter parameter = {.name = arena_format(arena, "%s.%s", path, key->name),
                                  .value = (double *)((char *)spec + key->offset),
                                  .minimum = key->minimum,
                                  .maximum = key->maximum};
        for (int p = 0; p < COUNT_OF(priors); p++) {
            if (strcmp(priors[p].key, key->name) == 0 || strcmp(priors[p].key, parameter.name) == 0) {
                parameter.prior = between_nodes ? priors[p].network : priors[p].local;
                parameter.pull = priors[p].pull;
            }
        }
        ARRAY_PUSH(arena, &fit->parameters, parameter);
        ARRAY_PUSH(arena, &fit->units, key->unit);
    }
}

static bool load(Arena *arena, const char *reference_dir, const ConstantsFile *file, Fit *fit, Error *error) {
    const char *path = arena_format(arena, "%s/cases/collectives.jsonl", reference_dir);
    const Node *rows = NULL;
    if (!link_catalog_read(arena, file->root, fit->catalog, error) ||
        !records_load_json_lines(arena, path, &rows, error)) {
        return false;
    }
    for (int i = 0; i < rows->children.count; i++) {
        if (!read_case(arena, fit, rows->children.items[i], error)) {
            return false;
        }
    }
    if (fit->sources.count == 0) {
        return error_input(error, "%s: no case has \"trust\": \"core\", so there is nothing to fit", path);
    }
    add_parameters(arena, fit, &collective_keys, "collectives", &fit->catalog->collectives.origin, false);
    for (int i = 0; i < fit->catalog->transports.count; i++) {
        Transport *transport = &fit->catalog->transports.items[i];
        if (transport->fitted) {
            add_parameters(arena, fit, &transport_keys, arena_format(arena, "transports.%s", transport->name),
                           &transport->origin, transport->post_s > 0);
        }
    }
    return true;
}

static bool evaluate_in(Arena *scratch, void *context, Error *error) {
    Fit *fit = context;
    link_catalog_inherit(fit->catalog);
    Fabric **fabrics = ARENA_NEW(scratch, Fabric *, fit->clusters.count);
    for (int i = 0; i < fit->cases.count; i++) {
        const Case *item = &fit->cases.items[i];
        Fabric **fabric = &fabrics[item->cluster];
        if (!*fabric && !fabric_build_from(scratch, &fit->clusters.items[item->cluster].cluster, fit->catalog,
                                           fabric, error)) {
            return false;
        }
        TransferCost cost = transfer_cost(*fabric, &item->footprint, item->transfer, item->algorithm);
        fit->residuals[i] = log((cost.latency_s + cost.transfer_s) / item->measured_s);
    }
    return true;
}

static bool evaluate(void *context, double *residuals, Error *error) {
    ((Fit *)context)->residuals = residuals;
    return arena_with_scratch(evaluate_in, context, error);
}

/* Fits to the core cases that are not from the source `left_out` (NULL: to all), and gives their residuals
 * and those of the others. Rough cases only hint, so they are never fitted to. */
static bool solve(Arena *arena, const Fit *fit, const char *left_out, Error *error) {
    Fit part = *fit;
    part.cases.items = ARENA_NEW(arena, Case, fit->cases.count);
    part.cases.count = 0;
    for (int i = 0; i < fit->cases.count; i++) {
        const Case *item = &fit->cases.items[i];
        if (item->core && (!left_out || strcmp(item->source, left_out) != 0)) {
            part.cases.items[part.cases.count++] = *item;
        }
    }
    FitProblem problem = {.parameters = fit->parameters.items,
                          .parameter_count = fit->parameters.count,
                          .residuals = evaluate,
                          .context = &part,
                          .residual_count = part.cases.count,
                          .robust_scale = ROBUST_SCALE,
                          .step = 1e-3,
                          .iterations = ITERATIONS};
    return least_squares_solve(arena, &problem, NULL, error);
}

/* Starts from the priors, so that the result depends on the cases and not on an earlier fit. */
static bool fit_and_score(Arena *arena, Fit *fit, const char *left_out, Error *error) {
    for (int i = 0; i < fit->parameters.count; i++) {
        FitParameter *parameter = &fit->parameters.items[i];
        *parameter->value = parameter->prior > 0 ? parameter->prior : *parameter->value;
    }
    double *residuals = ARENA_NEW(arena, double, fit->cases.count);
    bool has_cases = !left_out || fit->sources.count > 1;
    if ((has_cases && !solve(arena, fit, left_out, error)) || !evaluate(fit, residuals, error)) {
        return false;
    }
    for (int i = 0; i < fit->cases.count; i++) {
        Case *item = &fit->cases.items[i];
        if (!left_out) {
            item->error = expm1(residuals[i]);
        } else if (strcmp(item->source, left_out) == 0) {
            item->left_out_error = expm1(residuals[i]);
        }
    }
    return true;
}

static void print_report(Arena *arena, const Fit *fit, FILE *report) {
    CaseErrors errors = {0};
    for (int i = 0; i < fit->cases.count; i++) {
        const Case *item = &fit->cases.items[i];
        const char *label = arena_format(arena, "%s of %s on %s", transfer_op_names[item->transfer.op],
                                         units_format(arena, item->transfer.amount, UNIT_BYTES),
                                         fit->clusters.items[item->cluster].cluster.label);
        ARRAY_PUSH(arena, &errors,
                   (CaseError){item->id, item->source, label, item->core, item->error, item->left_out_error});
    }
    case_errors_print(arena, &errors, "time", report);
}

bool fit_links(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    ConstantsFile file;
    Fit fit = {.catalog = ARENA_NEW(arena, LinkCatalog, 1)};
    if (!constants_file_load(arena, arena_format(arena, "%s/topologies/catalog/links.yaml", source_dir),
                             &file, error) ||
        !load(arena, reference_dir, &file, &fit, error)) {
        return false;
    }
    for (int i = 0; i < fit.sources.count; i++) {
        if (!fit_and_score(arena, &fit, fit.sources.items[i], error)) {
            return false;
        }
    }
    if (!fit_and_score(arena, &fit, NULL, error)) {
        return false;
    }
    for (int i = 0; i < fit.parameters.count; i++) {
        const FitParameter *parameter = &fit.parameters.items[i];
        if (!constants_file_set(arena, &file, parameter->name, *parameter->value, fit.units.items[i],
                                error)) {
            return false;
        }
    }
    if (!constants_file_save(arena, &file, error)) {
        return false;
    }
    print_report(arena, &fit, report);
    fprintf(report, "\nWrote %d constants to %s\n", fit.parameters.count, file.path);
    return true;
}
