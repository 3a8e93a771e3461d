/* The learners' passes over a step's responses: updates are training's own, and scoring is its forward half.
 */
#include <math.h>

#include "models/jobs/grpo/loop.h"
#include "models/parallel/plan.h"
#include "models/workloads/samples.h"

#define MOST_PACKED_SAMPLES 256
#define LARGEST_PASS_TOKENS 131072 /* at which the search for a micro-batch starts */

static Lengths sequence_lengths(const Job *job) {
    const Lengths *prompt = &job->inference.prompt, *output = &job->inference.output;
    return job->rl.padded_to > 0
               ? lengths_fixed(job->rl.padded_to)
               : lengths_spread(prompt->mean + output->mean, hypot(prompt->deviation, output->deviation),
                                prompt->max + output->max);
}

/* First fit, longest first, on a sample of the sequences. One that is too long gets a pass of its own. */
static int packed_passes(const Lengths *lengths, int sequences, double budget) {
    double filled[MOST_PACKED_SAMPLES] = {0};
    int samples = sequences < MOST_PACKED_SAMPLES ? sequences : MOST_PACKED_SAMPLES, passes = 0;
    for (int i = samples - 1; i >= 0; i--) {
        double length = lengths_quantile(lengths, (i + 0.5) / samples);
        int pass = 0;
        while (pass < passes && filled[pass] + length > budget) {
            pass++;
        }
        passes += pass == passes;
        filled[pass] += length;
    }
    /* The last pass of a sample would be filled by the sequences that it leaves out. */
    double unfilled = samples < sequences ? fmax(0, 1 - filled[passes - 1] / budget) : 0;
    return (int)fmin(sequences, ceil((passes - unfilled) * sequences / samples));
}

/* All passes but one are of the mean size. That one is the fullest that memory must hold. */
static ShapeClasses pack(Arena *arena, Job *update, int sequences, double budget) {
    const Lengths *lengths = &update->training.lengths;
    int passes = packed_passes(lengths, sequences, budget);
    double tokens = sequences * lengths->mean, seen = lengths_mean_square(lengths) / lengths->mean;
    double most =
        fmin(tokens, fmax(tokens / passes, lengths->deviation > 0 ? fmax(budget, lengths->max) : 0));
    double usual = passes > 1 ? fmax(1, (tokens - most) / (passes - 1)) : tokens;
    BatchShape *shapes = ARENA_NEW(arena, BatchShape, 2);
    shapes[0] = (BatchShape){1, round(usual), .backward = true, .sample_tokens = fmin(seen, round(usual))};
    shapes[1] = (BatchShape){1, round(most), .backward = true, .sample_tokens = fmin(seen, round(most))};
    int *class_of = ARENA_NEW(arena, int, passes);
    class_of[passes > 1] = 1;
    update->training.micro_batch = 1;
    update->training.global_batch = passes * update->parallel.data;
    return (ShapeClasses){2, shapes, class_of};
}

static Job *minibatch_job(Arena *arena, const Job *job, bool critic) {
    const RolloutTimes *times = &job->inference.engine->rl;
    Job *update = arena_copy(arena, job, 1, sizeof *job);
    TrainingSpec *training = &update->training;
    training->lengths = sequence_lengths(job);
    training->seq_len = (int)ceil(training->lengths.max);
    DEFAULT_TO(training, padding_free, true);
    StackTuning *tuning = &update->stack.tuning;
    tuning->matmul_time *= times->learner_time;
    tuning->micro_batch_s += times->pass_s;
    tuning->eager.loss_traffic_bytes += times->logit_bytes;
    tuning->compiled.loss_traffic_bytes += times->logit_bytes;
    if (critic) {
        update->model.transformer.head = HEAD_SPAN;
        update->model.transformer.classes = 1;
    }
    return update;
}

bool learner_build(Arena *arena, Job *job, Workforce *workforce, Learner *learner, Notes *notes,
                   Error *error) {
    int sequences = (int)ceil((double)grpo_responses(job) / job->rl.minibatches / job->parallel.data);
    if (job->training.micro_batch == 0) {
        job->training.micro_batch = (int)fmin(
            sequences, exp2(fmax(0, floor(log2((double)LARGEST_PASS_TOKENS / job->training.seq_len)))));
    }
    Job *update = minibatch_job(arena, job, learner->critic);
    TrainingSpec *training = &update->training;
    TrainingSetup setup = {0};
    bool own_batch = learner->critic && job->rl.critic_micro_batch > 0;
    if (job->rl.tokens_per_pass > 0 && !own_batch) {
        setup.classes =
            pack(arena, update, sequences, (double)job->rl.tokens_per_pass * job->parallel.context);
    } else {
        /* The sequences are spread evenly over as many passes as the micro-batch needs. */
        double passes =
            ceil((double)sequences / (own_batch ? job->rl.critic_micro_batch : training->micro_batch));
        training->micro_batch = (int)ceil(sequences / passes);
        training->global_batch = (int)passes * training->micro_batch * job->parallel.data;
    }
    if (!plan_check(arena, update, job_training_gpus(job), notes, error)) {
        return false;
    }
    learner->passes = job_micro_batches(update);
    training->global_batch =
        (int)fmin(learner->passes, learner->most_passes) * training->micro_batch * job->parallel.data;
    training_build(arena, update, setup, workforce, notes);
    int *role_of = ARENA_NEW(arena, int, workforce->ranks);
    for (int rank = 0; rank < workforce->ranks; rank++) {
        role_of[rank] = workforce->participants.items[rank].role;
    }
    BatchShape usual = samples_largest_batch(update, job->parallel.zero == 3 ? job->parallel.data : 1);
    if (setup.classes.count > 0) {
        usual = setup.classes.shapes[0];
        usual.new_tokens = round(sequences * training->lengths.mean / learner->passes);
        usual.sample_tokens = fmin(usual.sample_tokens, usual.new_tokens);
    }
    learner->job = update;
    learner->usual = usual;
    learner->roles = workforce->roles.items;
    learner->role_count = workforce->roles.count;
    learner->role_of = role_of;
    *workforce = (Workforce){.families = workforce->families,
                             .communicators = workforce->communicators,
                             .ranks = workforce->ranks,
                             .network_stretch = workforce->network_stretch};
    return true;
}

bool learner_streams_reference(const Job *job) {
    return job->rl.parked & PARKED_REFERENCE && job->parallel.zero == 3 &&
           job->training.finetune == FINETUNE_FULL;
}

static void pass_on(const Stage *stage, Block *block, int boundary, Side side) {
    const Issuer *issuer = &stage->issuer;
    Exchange exchange = {
        .name = side == SIDE_RECEIVER ? "receive" : "send",
        .groups = placement_neighbours(&issuer->placement, true, false),
        .transfer = {.op = TRANSFER_SEND,
                     .amount =
                         issuer->model->network.layers.items[stage->boundaries[boundary] - 1]->output_bytes},
        .stream = (StreamName)(STREAM_SEND_FORWARD + side),
        .account = ACCOUNT_PIPELINE,
        .phase = PHASE_FORWARD,
        .side = side,
    };
    issue_after(issuer, block, exchange.stream, STREAM_COMPUTE, ACCOUNT_COMPUTE);
    issue_exchange(issuer, block, exchange);
    if (side == SIDE_RECEIVER) {
        issue_after(issuer, block, STREAM_COMPUTE, exchange.stream, ACCOUNT_PIPELINE);
    }
}

static Stage *scoring_stage(Arena *arena, const Learner *learner, const Device *device, bool reference) {
    Job *job = arena_copy(arena, learner->job, 1, sizeof *job);
    job->parallel.chunks = 1;
    job->parallel.schedule = SCHEDULE_1F1B;
    if (reference) {
        job->training.offload = learner_streams_reference(job) ? OFFLOAD_ALL : job->training.offload;
        job->training.lora_rank = 0;
    }
    BatchShape shape = learner->usual;
    shape.backward = false;
    DeviceModel *model = ARENA_NEW(arena, DeviceModel, 1);
    *model = device_model(arena, job, device, shape);
    model->reference = model;
    Stage stage = stage_of(arena, placement_of(job, 0, NULL), model);
    stage.sharding = sharding_of(&stage);
    stage.boundaries =
        schedule_boundaries(arena, stage.pipeline, &model->network, job->stack.tuning.balances_stages);
    return arena_copy(arena, &stage, 1, sizeof stage);
}

const Block *learner_scoring(Arena *arena, Learner *learner, Workforce *workforce, int rank, bool reference) {
    const Device *device = learner->roles[learner->role_of[rank]].device;
    Stage **known = &learner->scoring[reference];
    if (!*known || (*known)->issuer.model->device != device) {
        *known = scoring_stage(arena, learner, device, reference);
    }
    Stage stage = **known;
    const Job *job = stage.job;
    stage.issuer.workforce = workforce;
    stage.index = placement_place(&stage.issuer.placement, rank).stage;

    Block *pass = ARENA_NEW(arena, Block, 1), *passes = ARENA_NEW(arena, Block, 1);
    if (stage.index > 0) {
        pass_on(&stage, pass, stage.index, SIDE_RECEIVER);
    }
    issue_host_work(&stage.issuer, pass, job->stack.tuning.micro_batch_s);
    replicas_reference_pass(&stage, pass, 0);
    if (stage.index < stage.pipeline.stages - 1) {
        pass_on(&stage, pass, stage.index + 1, SIDE_MEMBER);
    }
    block_call(arena, passes, pass, (Loop){stage.pipeline.micro_batches, NO_LABEL, 0, 0, 1});
    issue_exchange(&stage.issuer, passes,
                   (Exchange){"collect_scores",
                              stage_groups(&stage, AMONG_ALL),
                              {.op = TRANSFER_BARRIER},
                              .account = stage.pipeline.stages > 1 ? ACCOUNT_PIPELINE : ACCOUNT_DATA,
                              .phase = PHASE_FORWARD});
    emit_host_wait(arena, passes, STREAM_COMPUTE, ACCOUNT_HOST);
    return passes;
}
