/* Spreads of lengths, against many draws from them. */
#include <math.h>

#include "models/spec/lengths/lengths.h"
#include "sim/engine/random.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

#define DRAWS 80000
#define GROUP 8

typedef struct {
    double mean, deviation, longest_in_group, below_median;
} Drawn;

static Drawn draw_many(Arena *arena, const Lengths *lengths, double cut) {
    gsl_rng *stream = random_stream(arena, 1, 0);
    double sum = 0, squares = 0, longest_sum = 0, below = 0, median = lengths_quantile(lengths, 0.5);
    for (int i = 0; i < DRAWS; i += GROUP) {
        double longest = 0;
        for (int j = 0; j < GROUP; j++) {
            double tokens = fmin(cut, lengths_quantile(lengths, gsl_rng_uniform_pos(stream)));
            assert_true(tokens >= 1 && tokens <= lengths->max);
            sum += tokens;
            squares += tokens * tokens;
            below += tokens < median;
            longest = fmax(longest, tokens);
        }
        longest_sum += longest;
    }
    double mean = sum / DRAWS;
    return (Drawn){mean, sqrt(squares / DRAWS - mean * mean), longest_sum * GROUP / DRAWS, below / DRAWS};
}

static void draws_have_the_stated_mean_and_deviation_after_the_cut(void **state) {
    static const double cases[][3] = {{300, 150, 4096}, {1000, 600, 2048}, {3234, 2548, 100000}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Lengths lengths = lengths_spread(cases[i][0], cases[i][1], cases[i][2]);
        Drawn drawn = draw_many(*state, &lengths, HUGE_VAL);
        assert_near(drawn.mean, cases[i][0], 0.01);
        assert_near(drawn.deviation, cases[i][1], 0.02);
        assert_near(drawn.below_median, 0.5, 0.02);
        assert_near(lengths_longest(&lengths, GROUP), drawn.longest_in_group, 0.015);
    }
}

static void a_further_cut_shortens_the_same_samples(void **state) {
    Lengths lengths = lengths_spread(1000, 800, 16384), cut = lengths_cut(&lengths, 1024);
    Drawn drawn = draw_many(*state, &lengths, 1024);
    assert_near(cut.mean, drawn.mean, 0.01);
    assert_near(cut.deviation, drawn.deviation, 0.02);
    assert_near(lengths_longest(&cut, 1e6), 1024, 1e-3);
}

static void what_is_left_out_is_chosen_noted_and_written_back(void **state) {
    Lengths first, again;
    Notes assumed = {0}, none = {0};
    Error error;
    assert_ok(lengths_read(*state, yaml_of(*state, "{mean: 500}"), "a", &first, &assumed, &error), &error);
    assert_int_equal(assumed.count, 2);
    assert_ok(lengths_read(*state, lengths_write(*state, &first), "a", &again, &none, &error), &error);
    assert_int_equal(none.count, 0);
    assert_memory_equal(&first, &again, sizeof first);
}

static void lengths_that_cannot_be_name_their_key(void **state) {
    static const char *const cases[][2] = {{"{deviation: 5}", "a.mean"},
                                           {"{mean: 500, max: 100}", "a.max"},
                                           {"{mean: 0}", "a.mean"},
                                           {"[1, 2]", "a"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        assert_false(
            lengths_read(*state, yaml_of(*state, cases[i][0]), "a", &(Lengths){0}, &(Notes){0}, &error));
        assert_string_equal(error.key, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(draws_have_the_stated_mean_and_deviation_after_the_cut),
        arena_test(a_further_cut_shortens_the_same_samples),
        arena_test(what_is_left_out_is_chosen_noted_and_written_back),
        arena_test(lengths_that_cannot_be_name_their_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
