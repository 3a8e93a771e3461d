#include "models/spec/lengths/lengths.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#define MOST_TOKENS (1 << 24)
/* Instruction and chat data sets have deviations of 0.5 to 1 times their mean. */
#define USUAL_VARIATION 0.6
/* Where no maximum is given, one sample in some thirty thousand is cut. */
#define USUAL_CUT_DEVIATIONS 4
#define WIDEST_LOG_DEVIATION 4.0
#define BISECTIONS 48
#define QUADRATURE_POINTS 64

typedef struct {
    Origin origin;
    double mean, deviation, max;
} StatedLengths;

static const Key length_rows[] = {
    {KEY("mean", KEY_NUMBER, StatedLengths, mean), .minimum = 1, .maximum = MOST_TOKENS,
     .help = "The mean tokens, after the cut at max."},
    {KEY("deviation", KEY_NUMBER, StatedLengths, deviation), .maximum = MOST_TOKENS,
     .help = "Their standard deviation; the spread is log-normal."},
    {KEY("max", KEY_NUMBER, StatedLengths, max), .minimum = 1, .maximum = MOST_TOKENS,
     .help = "Longer ones are cut to this many tokens."},
};
const KeyTable lengths_keys = KEY_TABLE(StatedLengths, length_rows);

/* The mean of min(length, max) to a power. */
static double moment(const Lengths *lengths, double power) {
    double sigma = lengths->log_deviation, cut = (log(lengths->max) - lengths->log_mean) / sigma;
    double uncut = exp(power * lengths->log_mean + power * power * sigma * sigma / 2);
    return uncut * gsl_cdf_ugaussian_P(cut - power * sigma) +
           pow(lengths->max, power) * gsl_cdf_ugaussian_Q(cut);
}

static double deviation_of(const Lengths *lengths) {
    return sqrt(fmax(0, moment(lengths, 2) - pow(moment(lengths, 1), 2)));
}

/* Cutting lowers the mean, so the uncut spread lies higher. */
static void match_mean(Lengths *lengths) {
    double sigma = lengths->log_deviation;
    double low = log(lengths->mean) - sigma * sigma / 2, high = log(lengths->max) + 8 * sigma;
    for (int i = 0; i < BISECTIONS; i++) {
        lengths->log_mean = (low + high) / 2;
        *(moment(lengths, 1) < lengths->mean ? &low : &high) = lengths->log_mean;
    }
}

Lengths lengths_fixed(double tokens) {
    return (Lengths){.mean = tokens, .max = tokens, .log_mean = log(tokens)};
}

Lengths lengths_spread(double mean, double deviation, double max) {
    if (deviation <= 0 || max <= mean) {
        return lengths_fixed(mean);
    }
    Lengths lengths = {.mean = mean, .max = max};
    double low = 0, high = WIDEST_LOG_DEVIATION;
    for (int i = 0; i < BISECTIONS; i++) {
        lengths.log_deviation = (low + high) / 2;
        match_mean(&lengths);
        *(deviation_of(&lengths) < deviation ? &low : &high) = lengths.log_deviation;
    }
    lengths.deviation = high < WIDEST_LOG_DEVIATION ? deviation : deviation_of(&lengths);
    return lengths;
}

Lengths lengths_cut(const Lengths *lengths, double max) {
    if (max >= lengths->max) {
        return *lengths;
    }
    if (lengths->deviation == 0) {
        return lengths_fixed(fmin(max, lengths->mean));
    }
    Lengths cut = *lengths;
    cut.max = max;
    cut.mean = fmin(max, moment(&cut, 1));
    cut.deviation = deviation_of(&cut);
    return cut;
}

static double at_score(const Lengths *lengths, double score) {
    if (lengths->deviation == 0) {
        return lengths->mean;
    }
    return fmax(1, fmin(lengths->max, exp(lengths->log_mean + lengths->log_deviation * score)));
}

double lengths_quantile(const Lengths *lengths, double share) {
    return at_score(lengths, gsl_cdf_ugaussian_Pinv(share));
}

double lengths_longest(const Lengths *lengths, double count) {
    if (count <= 1 || lengths->deviation == 0) {
        return lengths->mean;
    }
    /* The longest of n is the quantile at u^(1/n), for a uniform u. Points crowd towards the long tail. */
    double sum = 0;
    for (int i = 0; i < QUADRATURE_POINTS; i++) {
        double root = (i + 0.5) / QUADRATURE_POINTS;
        double beyond = -expm1(log1p(-root * root) / count);
        sum += 2 * root * at_score(lengths, gsl_cdf_ugaussian_Qinv(beyond));
    }
    return fmax(lengths->mean, sum / QUADRATURE_POINTS);
}

static void complete(Arena *arena, StatedLengths *stated, Notes *assumptions) {
    const char *path = stated->origin.path;
    if (!GIVEN(stated, deviation)) {
        /* Half of the most that fits between 0 and max. */
        double room = GIVEN(stated, max) ? sqrt(stated->mean * (stated->max - stated->mean)) / 2 : HUGE_VAL;
        stated->deviation = round(fmin(USUAL_VARIATION * stated->mean, room));
        const char *key = keys_path(arena, path, "deviation");
        notes_add(arena, assumptions, NOTE_ASSUMED, key, "Lengths with a deviation of %.0f tokens (%s).",
                  stated->deviation, key);
    }
    if (!GIVEN(stated, max)) {
        double sigma = sqrt(log1p(pow(stated->deviation / stated->mean, 2)));
        stated->max = fmin(MOST_TOKENS, ceil(stated->mean * exp(sigma * USUAL_CUT_DEVIATIONS)));
        const char *key = keys_path(arena, path, "max");
        if (stated->deviation > 0) {
            notes_add(arena, assumptions, NOTE_ASSUMED, key, "Lengths of at most %.0f tokens (%s).",
                      stated->max, key);
        }
    }
}

bool lengths_read(Arena *arena, const Node *node, const char *path, Lengths *lengths, Notes *assumptions,
                  Error *error) {
    StatedLengths stated = {0};
    if (node->kind != NODE_MAP) {
        if (!keys_read_value(arena, &length_rows[0], node, path, &stated.mean, error)) {
            return false;
        }
        *lengths = lengths_fixed(stated.mean);
        return true;
    }
    if (!keys_read(arena, &lengths_keys, node, path, &stated, error)) {
        return false;
    }
    if (!GIVEN(&stated, mean)) {
        return key_error(error, &stated.origin, "mean", "missing; give the mean length in tokens");
    }
    if (GIVEN(&stated, max) && stated.max < stated.mean) {
        return key_error(error, &stated.origin, "max", "%g is less than the mean, %g", stated.max,
                         stated.mean);
    }
    complete(arena, &stated, assumptions);
    *lengths = lengths_spread(stated.mean, stated.deviation, stated.max);
    if (lengths->deviation < 0.99 * stated.deviation) {
        const char *key = keys_path(arena, path, "deviation");
        notes_add(arena, assumptions, NOTE_APPROXIMATED, key,
                  "%s is simulated as %.0f tokens, the most that its mean and max allow.", key,
                  lengths->deviation);
    }
    return true;
}

const Node *lengths_write(Arena *arena, const Lengths *lengths) {
    if (lengths->deviation == 0) {
        return lengths->mean > 0
                   ? tree_scalar(arena, units_format_exact(arena, lengths->mean, UNIT_NONE), false)
                   : NULL;
    }
    return keys_write(
        arena, &lengths_keys,
        &(StatedLengths){.mean = lengths->mean, .deviation = lengths->deviation, .max = lengths->max});
}
