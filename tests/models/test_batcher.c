#include <gsl/gsl_randist.h>
#include <math.h>

#include "models/jobs/generation/batcher.h"
#include "sim/engine/random.h"
#include "tests/support/check.h"

#define MOST_REQUESTS 60

static double linear_s(void *context, const Iteration *iteration) {
    (void)context;
    return 5e-3 + 1e-4 * (iteration->decoding + iteration->prompt_tokens) + 3e-6 * iteration->cached_tokens +
           2e-4 * iteration->prompts + 1e-7 * iteration->prompt_scores;
}

/* The oracle: one pass at a time, with every sum counted afresh. */
typedef struct {
    Request *request;
    int made, admitted_with; /* output tokens: now, and when it was admitted */
    int read;                /* tokens whose keys have been computed */
} Plain;

typedef struct {
    const BatcherRules *rules;
    Plain running[MOST_REQUESTS], queue[MOST_REQUESTS];
    int running_count, queue_count, sent;
    double now_s;
    long preemptions;
} PlainServer;

static bool decodes(const Plain *plain) {
    return plain->made > plain->admitted_with;
}

static double room_of(const BatcherRules *rules, const Plain *plain, int made) {
    return plain->request->prompt - plain->request->shared + made + rules->wasted_tokens;
}

static double promised_to(const BatcherRules *rules, const Plain *plain) {
    return room_of(rules, plain, plain->admitted_with) +
           rules->reserved_output * (plain->request->output - 1 - plain->admitted_with);
}

/* After the next pass. */
static double needed_tokens(const PlainServer *server) {
    double tokens = 0;
    for (int i = 0; i < server->running_count; i++) {
        tokens += room_of(server->rules, &server->running[i], server->running[i].made);
    }
    return tokens;
}

static double ready_at_s(const PlainServer *server, const Request *request) {
    return request->sent_s + server->rules->front_s + request->prompt * server->rules->prompt_token_s;
}

static bool plain_admit(PlainServer *server, double budget, bool first_prompt) {
    const BatcherRules *rules = server->rules;
    if (server->queue_count == 0 || server->running_count == rules->max_batch ||
        ready_at_s(server, server->queue[0].request) > server->now_s) {
        return false;
    }
    Plain head = server->queue[0];
    head.admitted_with = head.made;
    head.read = head.request->shared;
    double promised = promised_to(rules, &head);
    for (int i = 0; i < server->running_count; i++) {
        promised += promised_to(rules, &server->running[i]);
    }
    bool full =
        fmax(promised, needed_tokens(server) + room_of(rules, &head, head.made)) > rules->cache_tokens;
    bool too_long = rules->batching == BATCHING_WHOLE && !first_prompt &&
                    head.request->prompt + head.made - head.read > budget;
    if ((full && server->running_count > 0) || too_long) {
        return false;
    }
    server->running[server->running_count++] = head;
    server->queue_count--;
    for (int i = 0; i < server->queue_count; i++) {
        server->queue[i] = server->queue[i + 1];
    }
    return true;
}

static bool plain_evict(PlainServer *server) {
    long before = server->preemptions;
    while (server->running_count > 1 && needed_tokens(server) > server->rules->cache_tokens) {
        for (int i = server->queue_count++; i > 0; i--) {
            server->queue[i] = server->queue[i - 1];
        }
        server->queue[0] = server->running[--server->running_count];
        server->preemptions++;
    }
    return server->preemptions > before;
}

static Iteration plain_schedule(PlainServer *server) {
    const BatcherRules *rules = server->rules;
    bool admits = !plain_evict(server), apart = rules->batching == BATCHING_PROMPTS_FIRST;
    Iteration pass = {0};
    for (int i = 0; i < server->running_count; i++) {
        pass.decoding += decodes(&server->running[i]);
        pass.cached_tokens +=
            decodes(&server->running[i]) ? server->running[i].request->prompt + server->running[i].made : 0;
    }
    double budget = rules->max_tokens - (apart ? 0 : pass.decoding);
    for (int i = 0; budget > 0 &&
                    (i < server->running_count || (admits && plain_admit(server, budget, pass.prompts == 0)));
         i++) {
        Plain *plain = &server->running[i];
        if (!decodes(plain)) {
            double left = plain->request->prompt + plain->made - plain->read;
            double tokens = rules->batching == BATCHING_WHOLE ? left : fmin(left, budget);
            pass.prompts++;
            pass.prompt_tokens += tokens;
            pass.prompt_scores += tokens * plain->read + tokens * tokens / 2;
            plain->read += (int)tokens;
            budget -= tokens;
        }
    }
    if (apart && pass.prompts > 0) {
        pass.decoding = pass.cached_tokens = 0;
    }
    return pass;
}

static long plain_run(const BatcherRules *rules, Request *requests, int count) {
    PlainServer server = {.rules = rules, .sent = rules->clients ? rules->clients : count};
    for (int i = 0; i < server.sent; i++) {
        server.queue[server.queue_count++] = (Plain){.request = &requests[i]};
    }
    while (server.running_count + server.queue_count > 0) {
        if (server.running_count == 0) {
            server.now_s = fmax(server.now_s, ready_at_s(&server, server.queue[0].request));
        }
        Iteration pass = plain_schedule(&server);
        server.now_s += linear_s(NULL, &pass);
        int kept = 0;
        for (int i = 0; i < server.running_count; i++) {
            Plain plain = server.running[i];
            if (decodes(&plain) ? pass.decoding > 0 : plain.read == plain.request->prompt + plain.made) {
                plain.request->first_token_s =
                    plain.made++ == 0 ? server.now_s : plain.request->first_token_s;
                plain.request->last_token_s = server.now_s;
            }
            if (plain.made < plain.request->output) {
                server.running[kept++] = plain;
            } else if (server.sent < count) {
                requests[server.sent].sent_s = server.now_s;
                server.queue[server.queue_count++] = (Plain){.request = &requests[server.sent++]};
            }
        }
        server.running_count = kept;
    }
    return server.preemptions;
}

static int between(gsl_rng *stream, int low, int high) {
    return low + (int)gsl_rng_uniform_int(stream, (unsigned long)high - (unsigned long)low + 1);
}

static void it_agrees_with_a_token_by_token_batcher(void **state) {
    long preemptions = 0;
    for (int seed = 0; seed < 300; seed++) {
        gsl_rng *stream = random_stream(*state, (uint64_t)seed, 0);
        BatcherRules rules = {.batching = (Batching)(seed % 3),
                              .max_batch = between(stream, 1, 24),
                              .max_tokens = between(stream, 24, 400)};
        rules.cache_tokens = between(stream, 400, 2500);
        rules.wasted_tokens = between(stream, 0, 15) / 2.0;
        rules.reserved_output = between(stream, 0, 2) / 2.0;
        rules.clients = seed / 3 % 3 == 0 ? between(stream, 1, 20) : 0;
        rules.front_s = 1e-3 * between(stream, 0, 9);
        rules.prompt_token_s = 1e-6;
        Request fast[MOST_REQUESTS], plain[MOST_REQUESTS];
        double sent_s = 0;
        for (int i = 0; i < MOST_REQUESTS; i++) {
            sent_s += seed / 3 % 3 == 1 ? gsl_ran_exponential(stream, 0.1) : 0;
            fast[i] = (Request){.prompt = between(stream, 1, 200), .sent_s = sent_s};
            fast[i].output = between(stream, 1, 150);
            fast[i].shared = between(stream, 0, 1) * fast[i].prompt / 2;
            plain[i] = fast[i];
        }
        BatcherOutcome outcome =
            batcher_run(*state, &rules, &(IterationCosts){.seconds = linear_s}, fast, MOST_REQUESTS);
        assert_int_equal(outcome.preemptions, plain_run(&rules, plain, MOST_REQUESTS));
        assert_true(outcome.most_cache_tokens <= rules.cache_tokens &&
                    outcome.largest_batch <= rules.max_batch);
        for (int i = 0; i < MOST_REQUESTS; i++) {
            assert_near(fast[i].first_token_s, plain[i].first_token_s, 1e-9);
            assert_near(fast[i].last_token_s, plain[i].last_token_s, 1e-9);
        }
        preemptions += outcome.preemptions;
    }
    assert_true(preemptions > 100);
}

static double fixed_s(void *context, const Iteration *iteration) {
    (void)iteration;
    return *(const double *)context;
}

/* With one place in the batch it is an M/G/1 queue, whose mean wait is rate × E[S²] / 2(1 - load) by
 * Pollaczek and Khinchine. A service of 1 to 9 passes of 0.1 s has E[S] = 0.5 s and E[S²] = 285 / 9 / 100 s².
 */
static void its_queue_waits_as_pollaczek_and_khinchine_say(void **state) {
    const int count = 200000;
    const double rate = 1.4;
    double pass_s = 0.1, sent_s = 0, waited_s = 0;
    gsl_rng *stream = random_stream(*state, 1, 0);
    Request *requests = ARENA_NEW(*state, Request, count);
    for (int i = 0; i < count; i++) {
        sent_s += gsl_ran_exponential(stream, 1 / rate);
        requests[i] = (Request){.prompt = 5, .output = between(stream, 1, 9), .sent_s = sent_s};
    }
    BatcherRules rules = {.max_batch = 1, .max_tokens = 100, .cache_tokens = INFINITY};
    BatcherOutcome outcome =
        batcher_run(*state, &rules, &(IterationCosts){&pass_s, fixed_s, NULL}, requests, count);
    for (int i = 0; i < count; i++) {
        waited_s += (requests[i].first_token_s - pass_s - requests[i].sent_s) / count;
    }
    assert_near(outcome.busy_s / outcome.end_s, rate * 0.5, 0.01);
    assert_near(waited_s, rate * 285 / 900 / (2 * (1 - rate * 0.5)), 0.03);
}

/* Two places: the first two requests take 7 passes together, and only then does the third begin its 2. */
static void a_padded_batch_ends_with_its_longest(void **state) {
    double pass_s = 1;
    Request requests[] = {
        {.prompt = 10, .output = 3}, {.prompt = 30, .output = 7}, {.prompt = 5, .output = 2}};
    BatcherRules rules = {BATCHING_PADDED, 2, 1000, .cache_tokens = INFINITY};
    BatcherOutcome outcome =
        batcher_run(*state, &rules, &(IterationCosts){&pass_s, fixed_s, NULL}, requests, 3);
    assert_near(requests[0].last_token_s, 7, 1e-12);
    assert_near(requests[2].first_token_s, 8, 1e-12);
    assert_near(outcome.end_s, 9, 1e-12);
    assert_near(outcome.most_cache_tokens, 2 * (30 + 6), 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(it_agrees_with_a_token_by_token_batcher),
        arena_test(its_queue_waits_as_pollaczek_and_khinchine_say),
        arena_test(a_padded_batch_ends_with_its_longest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
