#include "analysis/studies/compare/shortlist.h"

#include "topologies/system.h"

#define CARDS_IN_A_MACHINE 8
#define MOST_GPUS 32768
/* Families that are simulated side by side. It is fixed, so that the threads do not change the answer. */
#define WAVE 4
#define MOST_TRIES 10 /* sizes of one family */
/* What a plan may gain over the probe, by a luckier shape or by sharding what the probe holds whole. */
#define BOUND_SHARE 0.9
#define PROBE_TOKENS 32768
#define PROBE_IMAGES 128

/* Cards or systems: 1 to 8, then 12, 16, 24, 32, 48 and so on. */
static int next_count(int count) {
    return count < CARDS_IN_A_MACHINE ? count + 1 : count & (count - 1) ? count / 3 * 4 : count / 2 * 3;
}

typedef struct {
    const char *name;
    const Device *card;  /* NULL for a system */
    int unit_gpus;       /* in one card or system */
    double alone_s;      /* the whole job's kernels on one GPU; 0 when unknown */
    int count;           /* of the candidate; 0 before the first */
    Scenario *candidate; /* the size to simulate next; NULL when none is left */
    double bound;        /* on the candidate's time or cost, whichever is the goal */
    int tries;
    double least_gpus, least_cost_usd; /* what the probe and the tries so far imply */
    double fastest_gpus, fastest_s;    /* of the tries that fit */
    StudyPoint best;                   /* of those that keep the limits */
} Family;

typedef struct {
    Arena *arena;
    const Node *document;
    Limits limits;
    Measure goal;
    bool grows; /* to many nodes, from the smallest size up; otherwise from one full machine down */
    ARRAY(Family) families;
    int unpriced, simulated;
    Error failure; /* an ERROR_SYSTEM while reading or probing, which fails the search */
} Lister;

static void keep_failure(Lister *lister, const Error *error) {
    if (error->kind == ERROR_SYSTEM) {
        lister->failure = *error;
    }
}

static bool read_size(Lister *lister, const char *name, int count, Scenario **scenario) {
    Arena *arena = lister->arena;
    const Node *document = lister->document;
    Scenarios scenarios = {0};
    Error refusal = {0}; /* most often a count that fills no whole nodes */
    const Node *cluster = tree_scalar(arena, arena_format(arena, "%dx%s", count, name), true);
    bool read = scenario_set(arena, &document, "cluster", cluster, &refusal) &&
                scenario_read(arena, document, &scenarios, &refusal);
    keep_failure(lister, &refusal);
    *scenario = scenarios.items;
    return read && (*scenario)->impossible.kind == ERROR_NONE;
}

typedef struct {
    const Job *job;
    Family *family;
} Probe;

static bool probe_one_gpu(Arena *scratch, void *context, Error *error) {
    const Probe *probe = context;
    Job *job = arena_copy(scratch, probe->job, 1, sizeof *job);
    TrainingSpec *training = &job->training;
    job->cluster.nodes = job->cluster.gpus_per_node = 1;
    job->parallel =
        (ParallelSpec){.data = 1, .tensor = 1, .pipeline = 1, .context = 1, .expert = 1, .chunks = 1};
    int tokens = workload_figures(job).tokens_per_sample;
    if (!training->micro_batch) {
        training->micro_batch = tokens > 0 ? (PROBE_TOKENS + tokens - 1) / tokens : PROBE_IMAGES;
    }
    training->global_batch = training->micro_batch;
    Simulation simulation;
    if (!simulation_prepare(scratch, job, &simulation, error)) {
        return false;
    }
    const Role *role = &simulation.workforce.roles.items[simulation.workforce.participants.items[0].role];
    double batches = work_of(probe->job).samples / training->global_batch;
    probe->family->alone_s = batches * role->threads.items[0].step->account_s[ACCOUNT_COMPUTE];
    /* The GPUs must hold the weights and the optimizer between them. */
    probe->family->least_gpus = BOUND_SHARE * role->resident.total_bytes / job->cluster.gpu.memory_bytes;
    return true;
}

static double cost_bound_usd(Arena *arena, const Scenario *scenario, double time_s) {
    Prices prices = prices_of(arena, scenario);
    return costs_of(&scenario->economics, &prices, 0, time_s).job_usd[scenario->economics.basis];
}

static double time_bound_s(const Family *family) {
    return BOUND_SHARE * family->alone_s / family->count / family->unit_gpus;
}

/* What can be said of the family's present size without reading it. */
static bool is_too_small(const Lister *lister, const Family *family) {
    double gpus = (double)family->count * family->unit_gpus;
    return gpus < family->least_gpus || time_bound_s(family) > lister->limits.deadline_s;
}

static bool is_sold(Lister *lister, const Family *family) {
    bool sold = true;
    return (!family->card ||
            board_sold_with(lister->arena, family->card, family->count, &sold, &lister->failure)) &&
           sold;
}

static void find_candidate(Lister *lister, Family *family) {
    double best = family->best.result ? point_measure(&family->best, lister->goal) : INFINITY;
    while (family->tries < MOST_TRIES) {
        family->count = lister->grows ? next_count(family->count) : family->count - 1;
        if (family->count < 1 || family->count * family->unit_gpus > MOST_GPUS) {
            break;
        }
        if (is_too_small(lister, family) || !is_sold(lister, family) ||
            !read_size(lister, family->name, family->count, &family->candidate) ||
            (!lister->grows && family->candidate->job.cluster.nodes > 1)) {
            continue;
        }
        double cost_usd = cost_bound_usd(lister->arena, family->candidate, time_bound_s(family));
        cost_usd = isnan(cost_usd) ? INFINITY : fmax(cost_usd, family->least_cost_usd);
        bool too_dear = isinf(cost_usd) || cost_usd > lister->limits.budget_usd;
        family->bound = lister->goal == MEASURE_TIME ? time_bound_s(family) : cost_usd;
        /* Further sizes only raise the bound on the goal, and larger ones the bound on cost. */
        if (family->bound >= best || (lister->grows && too_dear)) {
            break;
        }
        if (!too_dear) {
            return;
        }
    }
    family->candidate = NULL;
}

/* A system without a price of its own would repeat its card's row. */
static void add_family(Lister *lister, const char *name, bool is_system) {
    Scenario *one = NULL;
    if (!read_size(lister, name, 1, &one)) {
        return;
    }
    const NodeCosts *costs = &one->job.cluster.costs;
    if (is_system &&
        !price_known(basis_is_rent(one->economics.basis) ? costs->system_rent : costs->system_price)) {
        return;
    }
    if (isnan(cost_bound_usd(lister->arena, one, 1))) {
        lister->unpriced++;
        return;
    }
    Family family = {.name = name,
                     .card = is_system ? NULL : &one->job.cluster.gpu,
                     .unit_gpus = cluster_gpus(&one->job.cluster),
                     .count = lister->grows ? 0
                              : is_system   ? 2
                                            : CARDS_IN_A_MACHINE + 1};
    Error unbounded = {0}; /* a job that one GPU cannot run alone has no bound, and is simply tried */
    if (one->job.kind->has_bounds) {
        (void)arena_with_scratch(probe_one_gpu, &(Probe){&one->job, &family}, &unbounded);
        keep_failure(lister, &unbounded);
    }
    find_candidate(lister, &family);
    ARRAY_PUSH(lister->arena, &lister->families, family);
}

/* Returns whether a further size may still be better. A size that was too slow to simulate has only bounds.
 */
static bool learn_growing(const Lister *lister, Family *family, const StudyPoint *point) {
    Job *job = arena_copy(lister->arena, point->result ? &point->result->scenario.job : &point->scenario->job,
                          1, sizeof *job);
    double gpus = cluster_gpus(&job->cluster), time_s, cost_usd;
    if (!point->result) {
        time_s = point->too_slow.least_s_per_sample * work_of(job).samples;
        cost_usd = cost_bound_usd(lister->arena, point->scenario, time_s);
        plan_apply(&point->too_slow.likeliest, job);
    } else if (point_fits(point)) {
        time_s = point_measure(point, MEASURE_TIME);
        cost_usd = point_measure(point, MEASURE_COST);
    } else {
        family->least_gpus = gpus * 1.25;
        return true;
    }
    bool gains = family->fastest_gpus == 0 || time_s < BOUND_SHARE * family->fastest_s;
    bool stalled = !gains && gpus >= 2 * family->fastest_gpus;
    if (gains) {
        family->fastest_gpus = gpus;
        family->fastest_s = time_s;
    }
    /* More GPUs cost more, except that their memory may spare them recomputation and sharding. */
    bool cramped = job->training.recompute != RECOMPUTE_NONE || job->parallel.zero > 1 || gpus < 2;
    double relief = cramped ? 0.7 : 1;
    family->least_cost_usd = relief * cost_usd;
    if (time_s > lister->limits.deadline_s) {
        family->least_gpus = gpus * fmax(1, relief * time_s / lister->limits.deadline_s);
        return !stalled;
    }
    family->least_gpus = 2 * gpus;
    /* Past this size the default batch would grow too, and a larger batch is another job. */
    return 2 * gpus <= job->training.global_batch &&
           (!family->best.result || family->best.result == point->result);
}

static void learn(Lister *lister, Family *family, const StudyPoint *point) {
    family->tries++;
    if (point_qualifies(point, lister->limits) &&
        (!family->best.result ||
         point_measure(point, lister->goal) < point_measure(&family->best, lister->goal))) {
        family->best = *point;
    }
    bool told = point->result || point->too_slow.least_s_per_sample > 0;
    if (!told || !lister->grows || learn_growing(lister, family, point)) {
        find_candidate(lister, family);
    } else {
        family->candidate = NULL;
    }
}

static int families_better_than(const Lister *lister, double value) {
    int count = 0;
    for (int i = 0; i < lister->families.count; i++) {
        const StudyPoint *best = &lister->families.items[i].best;
        count += best->result && point_measure(best, lister->goal) < value;
    }
    return count;
}

/* Takes the candidate with the lowest bound from its family; NULL when none can reach the list. */
static Family *take_candidate(const Lister *lister, Study *wave) {
    Family *lowest = NULL;
    for (int i = 0; i < lister->families.count; i++) {
        Family *family = &lister->families.items[i];
        lowest = family->candidate && (!lowest || family->bound < lowest->bound) ? family : lowest;
    }
    if (!lowest || families_better_than(lister, lowest->bound) >= SHORTLIST_ROWS) {
        return NULL;
    }
    StudyPoint *point = study_add(lister->arena, wave, lowest->candidate->cluster_name, lowest->candidate);
    point->deadline_s = lister->grows ? lister->limits.deadline_s : 0;
    lowest->candidate = NULL;
    return lowest;
}

static bool is_stopped(const Workers *workers) {
    return workers->stop && atomic_load(workers->stop);
}

static void add_families(Lister *lister) {
    static const EntryFile files[] = {ENTRIES_DEVICES, ENTRIES_SYSTEMS};
    for (int f = 0; f < COUNT_OF(files); f++) {
        Strings names = {0};
        entries_names(lister->arena, files[f], false, &names);
        for (int i = 0; i < names.count; i++) {
            add_family(lister, names.items[i], files[f] == ENTRIES_SYSTEMS);
        }
    }
}

static bool search(Lister *lister, const Workers *workers, Error *error) {
    while (!is_stopped(workers) && lister->failure.kind == ERROR_NONE) {
        Study wave = {0};
        ARRAY(Family *) taken = {0};
        for (Family *family = NULL; taken.count < WAVE && (family = take_candidate(lister, &wave));) {
            ARRAY_PUSH(lister->arena, &taken, family);
        }
        if (wave.count == 0) {
            break;
        }
        if (!study_run(lister->arena, &wave, workers, error)) {
            return false;
        }
        for (int i = 0; i < taken.count; i++) {
            learn(lister, taken.items[i], &wave.items[i]);
        }
        lister->simulated += wave.count;
    }
    if (lister->failure.kind != ERROR_NONE) {
        *error = lister->failure;
        return false;
    }
    return true;
}

static int add_best(const Lister *lister, Study *study) {
    int added = 0;
    for (int i = 0; i < lister->families.count; i++) {
        const StudyPoint *best = &lister->families.items[i].best;
        if (best->result &&
            families_better_than(lister, point_measure(best, lister->goal)) < SHORTLIST_ROWS) {
            ARRAY_PUSH(lister->arena, study, *best);
            added++;
        }
    }
    return added;
}

/* Rent hardly depends on the size, so the winner's family may meet the deadline safely for little more. */
static bool add_safe_size(const Lister *lister, const Workers *workers, Study *study, Error *error) {
    const Family *winner = NULL;
    for (int i = 0; i < lister->families.count && !winner; i++) {
        const Family *family = &lister->families.items[i];
        bool wins = family->best.result &&
                    families_better_than(lister, point_measure(&family->best, lister->goal)) == 0;
        winner = wins ? family : NULL;
    }
    const JobProjection *projection = winner ? winner->best.result->projection : NULL;
    if (!projection || projection->time_high_s <= lister->limits.deadline_s) {
        return true;
    }
    Lister safe = {lister->arena, lister->document, lister->limits, lister->goal, .grows = true};
    safe.limits.deadline_s *= projection->time_s / projection->time_high_s;
    Family family = {.name = winner->name,
                     .card = winner->card,
                     .unit_gpus = winner->unit_gpus,
                     .alone_s = winner->alone_s,
                     .least_gpus = winner->best.result->gpus + 1};
    find_candidate(&safe, &family);
    ARRAY_PUSH(safe.arena, &safe.families, family);
    if (!search(&safe, workers, error)) {
        return false;
    }
    add_best(&safe, study);
    return true;
}

bool shortlist_add(Arena *arena, const Node *document, const Workers *workers, Comparison *comparison,
                   Error *error) {
    Limits limits = comparison->limits;
    bool hurried = isfinite(limits.deadline_s);
    /* What is asked; then the cheapest, whatever the budget; then the fastest single machines. */
    Lister listers[] = {
        {arena, document, limits, limits_goal(limits), .grows = hurried},
        {arena, document, {limits.deadline_s, INFINITY}, MEASURE_COST, .grows = hurried},
        {arena, document, NO_LIMITS, MEASURE_TIME, .grows = false},
    };
    bool worth_trying[] = {true, isfinite(limits.budget_usd), hurried};
    int simulated = 0, added = 0;
    for (int i = 0; i < COUNT_OF(listers) && added == 0; i++) {
        if (worth_trying[i]) {
            add_families(&listers[i]);
        }
        if (!search(&listers[i], workers, error)) {
            return false;
        }
        simulated += listers[i].simulated;
        added = add_best(&listers[i], &comparison->study);
    }
    if (!add_safe_size(&listers[0], workers, &comparison->study, error)) {
        return false;
    }
    comparison->of_catalogue = true;
    comparison->interrupted = is_stopped(workers);
    if (comparison->interrupted) {
        return true;
    }
    notes_add(arena, &comparison->assumptions, NOTE_REMARK, "",
              "The best size of each of %d cards and systems, %s; %d were examined, and bounds ruled out the "
              "rest. %d cards have no %s in the catalogue.",
              listers[0].families.count, hurried ? "on as many nodes as it takes" : "in one machine",
              simulated, listers[0].unpriced, basis_is_rent(comparison->basis) ? "rent" : "price");
    return true;
}

static bool ranks_before(const Comparison *comparison, const StudyPoint *a, const StudyPoint *b) {
    Limits limits = comparison->limits;
    if (point_qualifies(a, limits) != point_qualifies(b, limits) || !point_fits(a) || !point_fits(b)) {
        return point_qualifies(a, limits) || (point_fits(a) && !point_fits(b));
    }
    /* Those that miss are ordered by what they miss. */
    Measure measure = point_qualifies(a, limits) ? limits_goal(limits)
                      : point_measure(a, MEASURE_TIME) > limits.deadline_s ||
                              point_measure(b, MEASURE_TIME) > limits.deadline_s
                          ? MEASURE_TIME
                          : MEASURE_COST;
    return point_measure(a, measure) < point_measure(b, measure) ||
           (isnan(point_measure(b, measure)) && !isnan(point_measure(a, measure)));
}

void shortlist_sort(Comparison *comparison) {
    StudyPoint *points = comparison->study.items;
    for (int i = 1; i < comparison->study.count; i++) {
        for (int at = i; at > 0 && ranks_before(comparison, &points[at], &points[at - 1]); at--) {
            StudyPoint moved = points[at];
            points[at] = points[at - 1];
            points[at - 1] = moved;
        }
    }
}
