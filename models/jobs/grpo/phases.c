/* The time of each phase alone. Once a pipeline is full every further pass adds the same, so a phase of many
 * is found from two short ones. */
#include <math.h>

#include "models/jobs/grpo/loop.h"

typedef enum {
    PART_ONCE,
    PART_REPEATED,
    PART_AFTER,
    PART_COUNT
} PhasePart;

static bool part_s(Arena *arena, const Simulation *simulation, RlPhase phase, PhasePart part, double *seconds,
                   Error *error) {
    static const Block nothing = {0};
    const GrpoLoop *loop = simulation->details;
    const Folding *folding = &simulation->folding;
    World world = folding->world;
    world.steps = 1;
    world.threads.items = arena_copy(arena, world.threads.items, (size_t)world.threads.count, sizeof(Thread));
    for (int t = 0; t < world.threads.count; t++) {
        int role = simulation->workforce.participants
                       .items[folding->simulated.items[folding->thread_owners[t]].first]
                       .role;
        const PhaseProgram *program = &loop->roles.items[role].phases[phase];
        const Block *parts[PART_COUNT] = {program->once, program->repeated ? program->repeated : &nothing,
                                          program->after};
        world.threads.items[t].step = parts[part];
    }
    Outcome outcome;
    if (!engine_run(arena, &world, NULL, &outcome, error)) {
        return false;
    }
    *seconds = clock_to_s(outcome.step_ends_ps[1] - outcome.step_ends_ps[0]);
    return true;
}

bool grpo_phases_s(Arena *arena, const Simulation *simulation, double seconds[RL_PHASES], Error *error) {
    int few = 2 * simulation->job->parallel.pipeline;
    Simulation shorter, longer;
    if (!grpo_shortened(arena, simulation, few, &shorter, error) ||
        !simulation_fold(arena, &shorter, error) ||
        !grpo_shortened(arena, simulation, 2 * few, &longer, error) ||
        !simulation_fold(arena, &longer, error)) {
        return false;
    }
    const GrpoLoop *loop = longer.details;
    for (RlPhase phase = 0; phase < RL_PHASES; phase++) {
        double parts_s[PART_COUNT], shorter_s = 0;
        for (PhasePart part = 0; part < PART_COUNT; part++) {
            if (!part_s(arena, &longer, phase, part, &parts_s[part], error)) {
                return false;
            }
        }
        int left_out = loop->passes[phase] - loop->built_passes[phase];
        if (left_out > 0 && !part_s(arena, &shorter, phase, PART_REPEATED, &shorter_s, error)) {
            return false;
        }
        double repeated_s = parts_s[PART_REPEATED] + left_out * (parts_s[PART_REPEATED] - shorter_s) / few;
        seconds[phase] = parts_s[PART_ONCE] + loop->repeats[phase] * repeated_s + parts_s[PART_AFTER];
    }
    return true;
}

double grpo_learning_s(const double seconds[RL_PHASES]) {
    double sum_s = 0;
    for (RlPhase phase = RL_REWARD; phase < RL_HANDOVER; phase++) {
        sum_s += seconds[phase];
    }
    return sum_s;
}

double grpo_step_s(const Job *job, const double seconds[RL_PHASES]) {
    double generating_s = seconds[RL_GENERATION];
    return seconds[RL_HANDOVER] + (job->rl.mode == RL_ASYNC ? fmax(generating_s, grpo_learning_s(seconds))
                                                            : generating_s + grpo_learning_s(seconds));
}
