#include <gsl/gsl_rng.h>
#include <math.h>
#include <string.h>

#include "sim/base/figures.h"
#include "sim/base/units.h"
#include "tests/support/check.h"

static void every_spelling_gives_the_exact_value(void **state) {
    (void)state;
    static const struct {
        Unit unit;
        double value;
        const char *spellings[10];
    } cases[] = {
        {UNIT_NONE, 1e9, {"1e9", "1E+9", "1_000_000_000", "1B", "1 billion", "1000M", "+1g", "0.001T"}},
        {UNIT_NONE, 1100000000, {"1.1B", "1.1e9"}},
        {UNIT_NONE, 0.05, {"5%", "5 %", ".05", "5e-2"}},
        {UNIT_BYTES, 80e9, {"80 GB", "80GB", "80gb", "80\u00a0GB", "0.08 TB", "8e10 bytes"}},
        {UNIT_BYTES, 85899345920, {"80 GiB", "80gib", "81920 MiB"}},
        {UNIT_BYTES_PER_S,
         50e9,
         {"400 Gb/s", "400Gbps", "400 Gbit/s", "400 gbit/s", "400GbE", "50 GB/s", "50GBps", "0.4 Tb/s"}},
        {UNIT_FLOPS_PER_S, 312e12, {"312 TFLOP/s", "312TFLOPS", "312 tflops", "0.312 PFLOP/s"}},
        {UNIT_SECONDS, 0.00052, {"520 us", "520µs", "0.52 ms", "520000 ns"}},
        {UNIT_SECONDS, 172800, {"2 days", "48 h", "2880 min"}},
        {UNIT_SECONDS, 0, {"0", "0 s", "-0.0"}},
        {UNIT_WATTS, 700, {"700 W", "700w", "0.7 kW"}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (const char *const *text = cases[i].spellings; *text; text++) {
            double value = NAN;
            Error error = {0};
            assert_ok(units_parse(*text, cases[i].unit, &value, &error), &error);
            check_near(value, cases[i].value, 0, *text, __FILE__, __LINE__);
        }
    }
}

static void doubtful_text_is_refused_with_its_cause(void **state) {
    (void)state;
    static const struct {
        Unit unit;
        const char *text, *cause;
    } cases[] = {
        {UNIT_BYTES_PER_S, "400 gb/s", "Gb/s for bits or GB/s for bytes"},
        {UNIT_BYTES_PER_S, "400 GBPS", "bits or bytes"},
        {UNIT_BYTES_PER_S, "400", "needs a unit"},
        {UNIT_BYTES_PER_S, "400 GB", "wrong unit"},
        {UNIT_BYTES, "80 Gb", "wrong unit"},
        {UNIT_BYTES, "80G", "wrong unit"},
        {UNIT_FLOPS_PER_S, "3 TiFLOP/s", "wrong unit"},
        {UNIT_SECONDS, "5 m", "wrong unit"},
        {UNIT_WATTS, "5 mW", "wrong unit"},
        {UNIT_NONE, "1,5", "comma"},
        {UNIT_NONE, "1,000", "comma"},
        {UNIT_NONE, "1.000.000", "wrong unit"},
        {UNIT_NONE, "1 000", "wrong unit"},
        {UNIT_NONE, "8x", "wrong unit"},
        {UNIT_NONE, "0x10", "wrong unit"},
        {UNIT_NONE, "1:30", "wrong unit"},
        {UNIT_NONE, "010", "octal"},
        {UNIT_NONE, ".inf", "not a finite number"},
        {UNIT_NONE, "NaN", "not a finite number"},
        {UNIT_NONE, "1e999", "too large"},
        {UNIT_NONE, "1e99999999999999999999", "too large"},
        {UNIT_NONE, "1e-999", "too small"},
        {UNIT_NONE, "", "not a number"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        Error error = {0};
        assert_false(units_parse(cases[i].text, cases[i].unit, &value, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[i].cause);
    }
}

static void people_get_three_figures(void **state) {
    assert_string_equal(units_format(*state, 24.37e9, UNIT_BYTES_PER_S), "24.4 GB/s");
    assert_string_equal(units_format(*state, 0.001324, UNIT_SECONDS), "1.32 ms");
    assert_string_equal(units_format(*state, 999.7e6, UNIT_BYTES), "1 GB");
    assert_string_equal(units_format(*state, 0, UNIT_SECONDS), "0 s");
    assert_string_equal(units_format_memory(*state, 80e9), "74.5 GiB");
    assert_string_equal(units_format_exact(*state, 80 * GIB, UNIT_BYTES), "80 GiB");
}

static void rounding_up_never_gives_an_exponent(void **state) {
    assert_string_equal(figures_text(*state, 999.6), "1,000");
    assert_string_equal(figures_text(*state, -999600), "-1,000,000");
    for (int power = 0; power <= 12; power++) {
        for (int short_by = 0; short_by < 100; short_by++) {
            double value = pow(10, power) * (1 - short_by * 1e-5);
            assert_null(strchr(figures_text(*state, value), '+'));
            assert_null(strchr(money_text(*state, (Currency){0}, value), '+'));
            assert_null(strchr(units_format(*state, value, UNIT_NONE), '+'));
            assert_null(strchr(units_format_memory(*state, value), '+'));
        }
    }
}

static void exact_text_reads_back_as_the_same_value(void **state) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (int i = 0; i < 3000; i++) {
        Unit unit = (Unit)(i % (UNIT_WATTS + 1));
        double value = exp(80 * gsl_rng_uniform(random) - 30);
        value = i % 5 ? value : ceil(value);
        double again = 0;
        Error error = {0};
        assert_ok(units_parse(units_format_exact(*state, value, unit), unit, &again, &error), &error);
        assert_near(again, value, 0);
    }
    gsl_rng_free(random);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_exact_value),
        cmocka_unit_test(doubtful_text_is_refused_with_its_cause),
        arena_test(people_get_three_figures),
        arena_test(rounding_up_never_gives_an_exponent),
        arena_test(exact_text_reads_back_as_the_same_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
