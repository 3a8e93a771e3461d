#include "models/jobs/rl/figures.h"
#include "models/jobs/rl/layout.h"
#include "sim/base/figures.h"
#include "sim/base/text.h"

static void add_busy(Arena *arena, Panel *panel, const char *count, const char *what, double busy) {
    panel_cell(arena, panel, "%s %s", count, what);
    panel_cell(arena, panel, "%.0f%% busy", 100 * busy);
}

static Panel busy_panel(Arena *arena, const RlSpec *rl, const RlFigures *figures) {
    Panel panel = {arena_format(arena, "A step is %s of %s, then %s, %s",
                                text_counted(arena, rl->rollout_steps, "step"),
                                text_counted(arena, rl->envs, "environment"),
                                text_counted(arena, (double)rl->epochs * rl->minibatches, "update"),
                                rl->mode == RL_SYNC ? "in turn" : "beside the next rollout"),
                   .alignment = "lr"};
    if (rl->actor_gpus > 0) {
        add_busy(arena, &panel, text_counted(arena, figures->acting_gpus, "GPU"), "acting",
                 figures->acting_gpus_busy);
    }
    add_busy(arena, &panel, text_counted(arena, figures->learning_gpus, "GPU"),
             rl->actor_gpus == RL_GPUS_SHARED ? "acting and learning" : "learning",
             figures->learning_gpus_busy);
    if (figures->env_cores > 0) {
        add_busy(arena, &panel, text_counted(arena, figures->env_cores, "core"),
                 rl->actor_gpus == 0 ? "stepping environments and the policy" : "stepping environments",
                 figures->env_cores_busy);
    }
    return panel;
}

static const char *split_text(Arena *arena, const Measures *measures, int actor_gpus) {
    if (actor_gpus > 0) {
        return arena_format(arena, "%d acting, %d learning", actor_gpus, measures->gpus - actor_gpus);
    }
    return actor_gpus == 0 ? "learning, while the cores act" : "each acting and learning";
}

static void add_split(Arena *arena, Panel *panel, const Job *job, const Measures *measures,
                      const RlSplit *split) {
    const RlSplit *best = &figures_of(measures)->best;
    bool own = split->actor_gpus == job->rl.actor_gpus && split->cpu_cores == rl_layout(job).env_node_cores;
    bool is_best = split->actor_gpus == best->actor_gpus && split->cpu_cores == best->cpu_cores;
    panel_cell(arena, panel, "%s", split_text(arena, measures, split->actor_gpus));
    if (figures_of(measures)->env_cores > 0) {
        panel_cell(arena, panel, "%d", split->cpu_cores);
    }
    panel_cell(arena, panel, "%s", figures_text(arena, split->env_steps_per_s));
    panel_cell(arena, panel, "%.2f×", split->env_steps_per_s / measures->samples_per_s);
    panel_cell(arena, panel, "%s", !split->fits ? "does not fit" : own ? "as given" : is_best ? "best" : "");
}

static const char *best_text(Arena *arena, const Measures *measures) {
    const RlSplit *best = &figures_of(measures)->best;
    const char *gpus =
        best->actor_gpus > 0
            ? arena_format(arena, "%s acting and %d learning", text_counted(arena, best->actor_gpus, "GPU"),
                           measures->gpus - best->actor_gpus)
            : arena_format(arena, "%s %s", text_counted(arena, measures->gpus, "GPU"),
                           best->actor_gpus == 0 ? "learning" : "acting and learning");
    const char *cores =
        figures_of(measures)->env_cores > 0
            ? arena_format(arena, ", with %s a node", text_counted(arena, best->cpu_cores, "core"))
            : "";
    return arena_format(arena, "Best split: %s%s", gpus, cores);
}

static Panel splits_panel(Arena *arena, const Job *job, const Measures *measures) {
    static const char *const with_cores[] = {"GPUs", "cores", "env steps/s", "speed", ""};
    static const char *const without[] = {"GPUs", "env steps/s", "speed", ""};
    const RlFigures *figures = measures->details;
    bool cores = figures->env_cores > 0;
    Panel panel = {best_text(arena, measures), .alignment = cores ? "lrrrl" : "lrrl",
                   .headings = cores ? with_cores : without};
    for (int i = 0; i < figures->gpu_splits.count; i++) {
        const RlSplit *split = &figures->gpu_splits.items[i];
        bool has_ladder = figures->core_counts.count > 0 && split->actor_gpus == figures->best.actor_gpus;
        for (int j = 0; j < (has_ladder ? figures->core_counts.count : 1); j++) {
            add_split(arena, &panel, job, measures, has_ladder ? &figures->core_counts.items[j] : split);
        }
    }
    if (figures->core_counts.count > 0) {
        panel.footnote = arena_format(arena, "Cores are doubled while that gains over %.0f%%.",
                                      100 * (RL_WORTHWHILE_GAIN - 1));
    }
    return panel;
}

Panels rl_panels(Arena *arena, const Job *job, const Measures *measures) {
    const RlFigures *figures = measures->details;
    Panels panels = {0};
    ARRAY_PUSH(arena, &panels, busy_panel(arena, &job->rl, figures));
    if (figures->gpu_splits.count + figures->core_counts.count > 1 && figures->best.fits) {
        ARRAY_PUSH(arena, &panels, splits_panel(arena, job, measures));
    }
    return panels;
}
