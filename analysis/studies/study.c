#include "analysis/studies/study.h"

#include "analysis/answer/answer.h"

const char *const point_state_names[] = {"unfinished", "done", "impossible", NULL};

typedef struct {
    ARRAY(StudyPoint *) points;
    int threads_each;
} Pending;

StudyPoint *study_add(Arena *arena, Study *study, const char *label, const Scenario *scenario) {
    const Scenario *copy = arena_copy(arena, scenario, 1, sizeof *scenario);
    ARRAY_PUSH(arena, study, (StudyPoint){.label = label, .scenario = copy});
    return &study->items[study->count - 1];
}

StudyPoint *study_add_impossible(Arena *arena, Study *study, const char *label, const char *reason) {
    const char *copy = arena_format(arena, "%s", reason);
    ARRAY_PUSH(arena, study, (StudyPoint){.label = label, .state = POINT_IMPOSSIBLE, .reason = copy});
    return &study->items[study->count - 1];
}

static bool answer_point(const WorkItem *item, void *context, Error *error) {
    const Pending *pending = context;
    StudyPoint *point = pending->points.items[item->index];
    Result *result = ARENA_NEW(item->kept, Result, 1);
    if (answer_scenario(item->kept, point->scenario,
                        (AnswerOptions){.threads = pending->threads_each,
                                        .trial = point->trial,
                                        .deadline_s = point->deadline_s,
                                        .too_slow = &point->too_slow},
                        result, error)) {
        point->result = result;
        point->state = POINT_DONE;
    } else if (error->kind == ERROR_SYSTEM) {
        return error_system(error, "%s: %s", point->label, error->message);
    } else {
        point->reason = arena_format(item->kept, "%s", error_without_flag(error));
        point->reason_key = arena_format(item->kept, "%s", error->key);
        point->state = POINT_IMPOSSIBLE;
    }
    return true;
}

bool study_run(Arena *arena, Study *study, const Workers *workers, Error *error) {
    Pending pending = {0};
    for (int i = 0; i < study->count; i++) {
        if (study->items[i].state == POINT_UNFINISHED) {
            ARRAY_PUSH(arena, &pending.points, &study->items[i]);
        }
    }
    int count = pending.points.count;
    if (count == 0) {
        return true;
    }
    /* Cores that no point would occupy go to the plan searches. */
    int threads = workers->threads > 0 ? workers->threads : workers_core_count();
    pending.threads_each = threads > count ? threads / count : 1;
    if (workers->progress) {
        workers->progress(workers->progress_context, 0, count);
    }
    bool ran = workers_run(arena, workers, count, answer_point, &pending, NULL, error);
    if (workers->progress) {
        workers->progress(workers->progress_context, count, count);
    }
    return ran;
}

int study_count(const Study *study, PointState state) {
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        count += study->items[i].state == state;
    }
    return count;
}

bool study_is_largest(const Study *study, const Result *result) {
    for (int i = 0; i < study->count; i++) {
        const Result *other = study->items[i].result;
        if (other && (other->gpus > result->gpus || other->step_times_s.count > result->step_times_s.count)) {
            return false;
        }
    }
    return true;
}
