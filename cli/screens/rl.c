#include "cli/screens/rl.h"

#include "analysis/cost/prices.h"
#include "analysis/search/rl_splits.h"
#include "cli/text/table.h"
#include "models/jobs/rl/layout.h"
#include "sim/base/text.h"

static void add_busy(Arena *arena, Table *table, const char *what, double busy) {
    table_cell(arena, table, what);
    table_format(arena, table, "%.0f%% busy", 100 * busy);
}

static void print_busy(Arena *arena, const Result *result) {
    const RlSpec *rl = &result->scenario.job.rl;
    const RlFigures *figures = &result->rl;
    print_paragraph(arena, STYLE_BOLD, "", "\nA step is %s of %s, then %s, %s",
                    text_counted(arena, rl->rollout_steps, "step"),
                    text_counted(arena, rl->envs, "environment"),
                    text_counted(arena, (double)rl->epochs * rl->minibatches, "update"),
                    rl->mode == RL_SYNC ? "in turn" : "beside the next rollout");
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_RIGHT, "");
    if (rl->actor_gpus > 0) {
        add_busy(arena, &table,
                 arena_format(arena, "%s acting", text_counted(arena, figures->acting_gpus, "GPU")),
                 figures->acting_gpus_busy);
    }
    add_busy(arena, &table,
             arena_format(arena, "%s %s", text_counted(arena, figures->learning_gpus, "GPU"),
                          rl->actor_gpus == RL_GPUS_SHARED ? "acting and learning" : "learning"),
             figures->learning_gpus_busy);
    if (figures->env_cores > 0) {
        add_busy(arena, &table,
                 arena_format(arena, "%s stepping environments%s",
                              text_counted(arena, figures->env_cores, "core"),
                              rl->actor_gpus == 0 ? " and the policy" : ""),
                 figures->env_cores_busy);
    }
    table_print(arena, &table);
}

static const char *split_text(Arena *arena, const Result *result, int actor_gpus) {
    if (actor_gpus > 0) {
        return arena_format(arena, "%d acting, %d learning", actor_gpus, result->gpus - actor_gpus);
    }
    return actor_gpus == 0 ? "learning, while the cores act" : "each acting and learning";
}

static void add_split(Arena *arena, Table *table, const Result *result, const RlSplit *split) {
    const Job *job = &result->scenario.job;
    const RlSplit *best = &result->rl.best;
    bool own = split->actor_gpus == job->rl.actor_gpus && split->cpu_cores == rl_layout(job).env_node_cores;
    bool is_best = split->actor_gpus == best->actor_gpus && split->cpu_cores == best->cpu_cores;
    table_cell(arena, table, split_text(arena, result, split->actor_gpus));
    if (result->rl.env_cores > 0) {
        table_format(arena, table, "%d", split->cpu_cores);
    }
    table_cell(arena, table, figures_text(arena, split->env_steps_per_s));
    table_format(arena, table, "%.2f×", split->env_steps_per_s / result->samples_per_s);
    table_cell(arena, table, !split->fits ? "does not fit" : own ? "as given" : is_best ? "best" : "");
}

static void print_best(Arena *arena, const Result *result) {
    const RlSplit *best = &result->rl.best;
    const char *gpus =
        best->actor_gpus > 0
            ? arena_format(arena, "%s acting and %d learning", text_counted(arena, best->actor_gpus, "GPU"),
                           result->gpus - best->actor_gpus)
            : arena_format(arena, "%s %s", text_counted(arena, result->gpus, "GPU"),
                           best->actor_gpus == 0 ? "learning" : "acting and learning");
    const char *cores = result->rl.env_cores > 0 ? arena_format(arena, ", with %s a node",
                                                                text_counted(arena, best->cpu_cores, "core"))
                                                 : "";
    print_paragraph(arena, STYLE_BOLD, "", "\nBest split: %s%s", gpus, cores);
}

static void print_splits(Arena *arena, const Result *result) {
    const RlFigures *figures = &result->rl;
    print_best(arena, result);
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "GPUs");
    if (figures->env_cores > 0) {
        table_column(arena, &table, ALIGN_RIGHT, "cores");
    }
    table_column(arena, &table, ALIGN_RIGHT, "env steps/s");
    table_column(arena, &table, ALIGN_RIGHT, "speed");
    table_column(arena, &table, ALIGN_LEFT, "");
    for (int i = 0; i < figures->gpu_splits.count; i++) {
        const RlSplit *split = &figures->gpu_splits.items[i];
        bool has_ladder = figures->core_counts.count > 0 && split->actor_gpus == figures->best.actor_gpus;
        for (int j = 0; j < (has_ladder ? figures->core_counts.count : 1); j++) {
            add_split(arena, &table, result, has_ladder ? &figures->core_counts.items[j] : split);
        }
    }
    table_print(arena, &table);
    if (figures->core_counts.count > 0) {
        print_paragraph(arena, STYLE_FAINT, "  ", "Cores are doubled while that gains over %.0f%%.",
                        100 * (RL_WORTHWHILE_GAIN - 1));
    }
}

void print_rl(Arena *arena, const Result *result) {
    if (!result->scenario.job.rl.enabled) {
        return;
    }
    print_busy(arena, result);
    if (result->rl.gpu_splits.count + result->rl.core_counts.count > 1 && result->rl.best.fits) {
        print_splits(arena, result);
    }
}
