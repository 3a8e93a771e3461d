#include "sim/engine/random.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

static uint64_t next_bits(void *state) {
    uint64_t *counter = state;
    *counter += 0x9e3779b97f4a7c15U;
    return random_mix(*counter);
}

static void set_seed(void *state, unsigned long seed) {
    *(uint64_t *)state = seed;
}

static unsigned long next_integer(void *state) {
    return (unsigned long)(next_bits(state) >> 32);
}

static double next_fraction(void *state) {
    return (double)(next_bits(state) >> 11) * 0x1p-53;
}

static const gsl_rng_type split_mix = {"splitmix64", 0xffffffffUL, 0, sizeof(uint64_t), set_seed,
                                       next_integer, next_fraction};

void random_start(RandomStream *stream, uint64_t seed, uint64_t entity) {
    stream->state = random_mix(random_mix(seed + 1) + entity);
    stream->generator = (gsl_rng){&split_mix, &stream->state};
}

gsl_rng *random_stream(Arena *arena, uint64_t seed, uint64_t entity) {
    RandomStream *stream = ARENA_NEW(arena, RandomStream, 1);
    random_start(stream, seed, entity);
    return &stream->generator;
}

double random_sigma(double variation) {
    return sqrt(log1p(variation * variation));
}

double random_factor_of_sigma(gsl_rng *stream, double sigma) {
    return exp(gsl_ran_gaussian_ziggurat(stream, sigma) - sigma * sigma / 2);
}

double random_factor(gsl_rng *stream, double variation) {
    return random_factor_of_sigma(stream, random_sigma(variation));
}

double random_expected_maximum(double count) {
    return gsl_cdf_ugaussian_Pinv((count - 0.375) / (count + 0.25));
}
