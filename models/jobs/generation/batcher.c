#include "models/jobs/generation/batcher.h"

#include <assert.h>
#include <math.h>

#include "sim/engine/queue.h"

/* A request that has been admitted, or was and must be again. */
typedef struct {
    int request;
    int made;          /* output tokens when it was admitted, or when it began to decode */
    int read;          /* of its prompt and those, while it is reading them */
    int64_t since;     /* the count of decoding passes when it began to decode */
    int64_t admission; /* 0 for a free seat */
    double reserved;   /* tokens of the cache that are promised to it */
} Seat;

typedef struct {
    const BatcherRules *rules;
    const IterationCosts *costs;
    Request *requests;
    int count, next, sent; /* `next` is the first never admitted, and `sent` the first with no time yet */
    int finished;
    Seat *seats;
    int seat_count, taken;
    int *free_seats;
    int *reading, reading_count; /* seats, oldest first */
    Seat *evicted;               /* a stack */
    int evicted_count;
    EventQueue ends; /* of the decoding seats, in decoding passes */
    int64_t decoded, admissions;
    double context_tokens;        /* that the decoding requests attend to */
    double held_tokens, reserved; /* of the cache: in use, and promised */
    int padded_prompt, padded_output;
    bool cache_bound, batch_bound; /* why the last admission stopped */
    BatcherOutcome outcome;        /* its end is the present time */
} Batcher;

static double ready_s(const Batcher *batcher, int index) {
    const Request *request = &batcher->requests[index];
    return request->sent_s + batcher->rules->front_s + request->prompt * batcher->rules->prompt_token_s;
}

static double next_ready_s(const Batcher *batcher) {
    return batcher->evicted_count > 0      ? 0
           : batcher->next < batcher->sent ? ready_s(batcher, batcher->next)
                                           : INFINITY;
}

static int prompt_of(const Batcher *batcher, const Seat *seat) {
    return batcher->padded_prompt ? batcher->padded_prompt : batcher->requests[seat->request].prompt;
}

static int output_of(const Batcher *batcher, const Seat *seat) {
    return batcher->padded_output ? batcher->padded_output : batcher->requests[seat->request].output;
}

static double own_tokens(const Batcher *batcher, const Seat *seat, double made) {
    return prompt_of(batcher, seat) + made - batcher->requests[seat->request].shared +
           batcher->rules->wasted_tokens;
}

static void vacate(Batcher *batcher, int index, double made) {
    Seat *seat = &batcher->seats[index];
    batcher->held_tokens -= own_tokens(batcher, seat, made);
    batcher->reserved -= seat->reserved;
    seat->admission = 0;
    batcher->free_seats[--batcher->taken] = index;
}

static void finish(Batcher *batcher, int index, double made) {
    batcher->requests[batcher->seats[index].request].last_token_s = batcher->outcome.end_s;
    vacate(batcher, index, made);
    batcher->finished++;
    if (batcher->sent < batcher->count) {
        batcher->requests[batcher->sent++].sent_s = batcher->outcome.end_s;
    }
}

/* The newest request gives up its cache, and later reads its prompt and its output so far again. */
static void evict_newest(Batcher *batcher) {
    int newest = 0;
    for (int i = 1; i < batcher->seat_count; i++) {
        newest = batcher->seats[i].admission > batcher->seats[newest].admission ? i : newest;
    }
    Seat seat = batcher->seats[newest];
    if (batcher->reading_count > 0) {
        batcher->reading_count--;
        vacate(batcher, newest, seat.made);
    } else {
        seat.made += (int)(batcher->decoded - seat.since);
        queue_schedule(&batcher->ends, newest, 0);
        queue_pop(&batcher->ends);
        batcher->context_tokens -= prompt_of(batcher, &seat) + seat.made;
        vacate(batcher, newest, seat.made - 1);
    }
    batcher->evicted[batcher->evicted_count++] = seat;
    batcher->outcome.preemptions++;
}

static void pad_batch(Batcher *batcher) {
    batcher->padded_prompt = batcher->padded_output = 0;
    for (int i = batcher->next; i < batcher->sent && i < batcher->next + batcher->seat_count &&
                                ready_s(batcher, i) <= batcher->outcome.end_s;
         i++) {
        const Request *request = &batcher->requests[i];
        batcher->padded_prompt =
            request->prompt > batcher->padded_prompt ? request->prompt : batcher->padded_prompt;
        batcher->padded_output =
            request->output > batcher->padded_output ? request->output : batcher->padded_output;
    }
}

/* Seats the head of the queue, if it is there and the limits allow. `budget` is what is left of the pass. */
static bool admit(Batcher *batcher, double budget, bool first_prompt) {
    const BatcherRules *rules = batcher->rules;
    if (next_ready_s(batcher) > batcher->outcome.end_s) {
        return false;
    }
    Seat seat = batcher->evicted_count ? batcher->evicted[batcher->evicted_count - 1]
                                       : (Seat){.request = batcher->next};
    seat.read = batcher->requests[seat.request].shared;
    double own = own_tokens(batcher, &seat, seat.made);
    seat.reserved = own + rules->reserved_output * (output_of(batcher, &seat) - 1 - seat.made);
    batcher->batch_bound = batcher->taken == batcher->seat_count;
    batcher->cache_bound = !batcher->batch_bound && batcher->taken > 0 &&
                           fmax(batcher->held_tokens + batcher->ends.count + own,
                                batcher->reserved + seat.reserved) > rules->cache_tokens;
    bool whole = rules->batching == BATCHING_WHOLE || rules->batching == BATCHING_PADDED;
    if (batcher->batch_bound || batcher->cache_bound ||
        (whole && !first_prompt && prompt_of(batcher, &seat) + seat.made - seat.read > budget)) {
        return false;
    }
    batcher->next += batcher->evicted_count == 0;
    batcher->evicted_count -= batcher->evicted_count > 0;
    seat.admission = ++batcher->admissions;
    int index = batcher->free_seats[batcher->taken++];
    batcher->seats[index] = seat;
    batcher->reading[batcher->reading_count++] = index;
    batcher->held_tokens += own;
    batcher->reserved += seat.reserved;
    return true;
}

/* Adds prompts to the pass: first the one that is partly read, then new ones. */
static void add_prompts(Batcher *batcher, bool admits, Iteration *iteration) {
    Batching batching = batcher->rules->batching;
    double budget =
        batcher->rules->max_tokens - (batching == BATCHING_PROMPTS_FIRST ? 0 : batcher->ends.count);
    if (batching == BATCHING_PADDED && batcher->taken > 0) {
        batcher->batch_bound = next_ready_s(batcher) <= batcher->outcome.end_s;
        return;
    }
    if (batching == BATCHING_PADDED) {
        pad_batch(batcher);
    }
    for (int i = 0; budget > 0 && (i < batcher->reading_count || (admits && admit(batcher, budget, i == 0)));
         i++) {
        Seat *seat = &batcher->seats[batcher->reading[i]];
        double tokens = prompt_of(batcher, seat) + seat->made - seat->read;
        tokens = batching == BATCHING_CHUNKED || batching == BATCHING_PROMPTS_FIRST ? fmin(tokens, budget)
                                                                                    : tokens;
        iteration->prompts++;
        iteration->prompt_tokens += tokens;
        iteration->prompt_scores += tokens * (seat->read + tokens / 2);
        seat->read += (int)tokens;
        budget -= tokens;
    }
}

static Iteration mean_of(Iteration first, double times) {
    first.cached_tokens += first.decoding * (times - 1) / 2;
    return first;
}

static double seconds_of(const Batcher *batcher, Iteration iteration) {
    return batcher->costs->seconds(batcher->costs->context, &iteration);
}

/* Passes that only decode, and surely come before anything else can happen. */
static double quiet_passes(Batcher *batcher, const Iteration *iteration) {
    double room = floor((batcher->rules->cache_tokens - batcher->held_tokens) / iteration->decoding);
    double times = fmax(1, fmin(room, (double)(queue_next_ps(&batcher->ends) - batcher->decoded)));
    double wait_s = next_ready_s(batcher) - batcher->outcome.end_s;
    if (times > 1 && isfinite(wait_s) && !batcher->cache_bound && !batcher->batch_bound) {
        double passes =
            wait_s > 0 ? ceil(wait_s / seconds_of(batcher, mean_of(*iteration, 2 * times - 1))) : 1;
        times = fmin(times, passes);
    }
    return times;
}

static void run(Batcher *batcher, Iteration iteration, double times) {
    BatcherOutcome *outcome = &batcher->outcome;
    iteration = mean_of(iteration, times);
    double seconds = times * seconds_of(batcher, iteration);
    if (batcher->costs->ran) {
        batcher->costs->ran(batcher->costs->context, &iteration, outcome->end_s, times);
    }
    outcome->end_s += seconds;
    outcome->busy_s += seconds;
    outcome->cache_bound_s += batcher->cache_bound ? seconds : 0;
    outcome->batch_bound_s += batcher->batch_bound ? seconds : 0;
    outcome->iterations += times;
    outcome->batch_sum += times * batcher->taken;
    outcome->largest_batch =
        batcher->taken > outcome->largest_batch ? batcher->taken : outcome->largest_batch;
    batcher->decoded += iteration.decoding > 0 ? (int64_t)times : 0;
    batcher->context_tokens += times * iteration.decoding;
    batcher->held_tokens += times * iteration.decoding;
    outcome->most_cache_tokens = fmax(outcome->most_cache_tokens, batcher->held_tokens);
}

static void end_decoding(Batcher *batcher) {
    while (queue_next_ps(&batcher->ends) <= batcher->decoded) {
        int index = queue_pop(&batcher->ends).task;
        const Seat *seat = &batcher->seats[index];
        batcher->context_tokens -= prompt_of(batcher, seat) + output_of(batcher, seat);
        finish(batcher, index, output_of(batcher, seat) - 1);
    }
}

/* Each prompt that has been read gives a token, and decodes from then on. */
static void end_prompts(Batcher *batcher) {
    int left = 0;
    for (int i = 0; i < batcher->reading_count; i++) {
        int index = batcher->reading[i];
        Seat *seat = &batcher->seats[index];
        if (seat->read < prompt_of(batcher, seat) + seat->made) {
            batcher->reading[left++] = index;
            continue;
        }
        if (seat->made++ == 0) {
            batcher->requests[seat->request].first_token_s = batcher->outcome.end_s;
        }
        if (seat->made == output_of(batcher, seat)) {
            finish(batcher, index, seat->made - 1);
            continue;
        }
        seat->since = batcher->decoded;
        batcher->context_tokens += prompt_of(batcher, seat) + seat->made;
        queue_schedule(&batcher->ends, index, batcher->decoded + output_of(batcher, seat) - seat->made);
    }
    batcher->reading_count = left;
}

static void advance(Batcher *batcher) {
    if (batcher->taken == 0) {
        batcher->outcome.end_s = fmax(batcher->outcome.end_s, next_ready_s(batcher));
    }
    bool evicts = false;
    while (batcher->taken > 1 && batcher->held_tokens + batcher->ends.count > batcher->rules->cache_tokens) {
        evict_newest(batcher);
        evicts = true;
    }
    batcher->cache_bound = batcher->batch_bound = false;
    Iteration iteration = {0};
    add_prompts(batcher, !evicts, &iteration);
    if (iteration.prompts == 0 || batcher->rules->batching != BATCHING_PROMPTS_FIRST) {
        iteration.decoding = batcher->ends.count;
        iteration.cached_tokens = batcher->context_tokens;
    }
    assert(iteration.prompts + iteration.decoding > 0);
    double times = iteration.prompts > 0 ? 1 : quiet_passes(batcher, &iteration);
    batcher->cache_bound |= evicts;
    run(batcher, iteration, times);
    end_decoding(batcher);
    end_prompts(batcher);
}

BatcherOutcome batcher_run(Arena *arena, const BatcherRules *rules, const IterationCosts *costs,
                           Request *requests, int count) {
    int seats = (int)fmin(fmin(rules->max_batch, rules->max_tokens), count);
    Batcher batcher = {
        .rules = rules,
        .costs = costs,
        .requests = requests,
        .count = count,
        .sent = rules->clients > 0 && rules->clients < count ? rules->clients : count,
        .seats = ARENA_NEW(arena, Seat, seats),
        .seat_count = seats,
        .free_seats = ARENA_NEW(arena, int, seats),
        .reading = ARENA_NEW(arena, int, seats),
        .evicted = ARENA_NEW(arena, Seat, seats),
        .ends = queue_new(arena, seats),
    };
    for (int i = 0; i < seats; i++) {
        batcher.free_seats[i] = i;
    }
    while (batcher.finished < count) {
        advance(&batcher);
    }
    return batcher.outcome;
}
