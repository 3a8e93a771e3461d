#include "models/spec/captured_job.h"

static RecordingMode wanted_mode(const Job *job) {
    const TrainingSpec *training = &job->training;
    if (job_element_bytes(job) == 4) {
        return MODE_FP32;
    }
    /* FSDP gathers 16-bit weights, so its layers have nothing to cast. */
    bool gathers = job->parallel.zero >= 2 && job->parallel.data > 1;
    bool came_half = job->model.captured.recording->own_mode == MODE_HALF && !GIVEN(training, weights);
    return gathers || came_half || training->weights != STORAGE_FP32 ? MODE_HALF : MODE_AUTOCAST;
}

static bool has_mode(const Job *job, RecordingMode mode) {
    return job->model.captured.recording->passes[mode].order.count > 0;
}

RecordingMode captured_mode(const Job *job) {
    RecordingMode wanted = wanted_mode(job);
    return has_mode(job, wanted) ? wanted : job->model.captured.recording->own_mode;
}

static bool check_samples(const TrainingSpec *training, const Recording *recording, Error *error) {
    if (GIVEN(training, seq_len) && training->seq_len != recording->tokens) {
        return key_error(error, &training->origin, "seq_len",
                         "the model was captured at %s; capture it again with other inputs",
                         recording->inputs);
    }
    if (GIVEN(training, image_size) &&
        (training->image_size != recording->image_height || training->image_size != recording->image_width)) {
        return key_error(error, &training->origin, "image_size",
                         "the model was captured at %s; capture it again with other inputs",
                         recording->inputs);
    }
    if (GIVEN(training, tokens) && !recording->tokens) {
        return key_error(error, &training->origin, "tokens",
                         "the model's first input is not text; give the job's length as samples or steps");
    }
    return true;
}

static bool check_training(const Job *job, Error *error) {
    const TrainingSpec *training = &job->training;
    const Recording *recording = job->model.captured.recording;
    bool wide = job_element_bytes(job) == 4;
    if (training->finetune != FINETUNE_FULL) {
        return key_impossible(error, &training->origin, "finetune",
                              "a captured model trains what its module does; add the adapters to the module, "
                              "as PEFT does, and capture that");
    }
    if (wide ? !has_mode(job, MODE_FP32) : recording->own_mode == MODE_FP32) {
        return key_impossible(error, &training->origin, "precision",
                              "the module did not run in %s when it was captured; use %s",
                              wide ? "fp32" : "16 bits", wide ? "bf16 or fp16" : "tf32 or fp32");
    }
    if (training->recompute == RECOMPUTE_SELECTIVE && !recording->attends) {
        return key_impossible(error, &training->origin, "recompute",
                              "selective recomputes scaled_dot_product_attention, which the module does not "
                              "call; use none, per-op or full");
    }
    return true;
}

static void note_idle_keys(Arena *arena, const Job *job, Notes *notes) {
    const SoftwareSpec *software = &job->software;
    const Recording *recording = job->model.captured.recording;
    const char *own = "a captured model runs its module's own operators";
    const struct {
        bool set;
        const char *key, *reason;
    } idle[] = {
        {GIVEN(software, attention) && !recording->attends, "software.attention",
         "the module does not call scaled_dot_product_attention"},
        {software->fused_norm != job->stack.defaults.fused_norm, "software.fused_norm", own},
        {software->chunked_loss != job->stack.defaults.chunked_loss, "software.chunked_loss", own},
        {job->training.dropout, "training.dropout", own},
        {job->training.recompute != RECOMPUTE_NONE && !recording->has_blocks, "training.recompute",
         "the module is a single layer"},
    };
    for (int i = 0; i < COUNT_OF(idle); i++) {
        if (idle[i].set) {
            notes_add(arena, notes, NOTE_NO_EFFECT, idle[i].key, "%s has no effect: %s.", idle[i].key,
                      idle[i].reason);
        }
    }
    if (job->training.precision == PRECISION_FP8 && recording->convolution_flops > 0) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "training.precision",
                  "Only the blocks' linear layers multiply in FP8; convolutions stay in bf16.");
    }
}

bool captured_resolve(Arena *arena, Job *job, Notes *assumptions, Error *error) {
    const Recording *recording = job->model.captured.recording;
    if (!captured_read_passes(arena, &job->model.captured, error) ||
        !check_samples(&job->training, recording, error)) {
        return false;
    }
    job->training.seq_len = recording->tokens;
    notes_add(arena, assumptions, NOTE_ASSUMED, "model", "Samples of the captured size: %s (model).",
              recording->inputs);
    return true;
}

bool captured_check(Arena *arena, const Job *job, Notes *notes, Error *error) {
    const ParallelSpec *plan = &job->parallel;
    const char *split = plan->tensor > 1     ? "tensor"
                        : plan->pipeline > 1 ? "pipeline"
                        : plan->context > 1  ? "context"
                        : plan->expert > 1   ? "expert"
                                             : NULL;
    if (split) {
        return key_impossible(error, &plan->origin, split,
                              "a captured model does not say how its layers would be split; use data, with "
                              "zero to shard it");
    }
    if (!check_training(job, error)) {
        return false;
    }
    note_idle_keys(arena, job, notes);
    if (captured_mode(job) != wanted_mode(job)) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "training.weights",
                  "The module did not run in its %s mode when it was captured, so its %s mode stands in.",
                  recording_mode_names[wanted_mode(job)], recording_mode_names[captured_mode(job)]);
    }
    return true;
}
