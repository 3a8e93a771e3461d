/* One random stream for each entity, so that draws do not depend on the order of events. */
#ifndef SIM_ENGINE_RANDOM_H
#define SIM_ENGINE_RANDOM_H

#include <gsl/gsl_rng.h>
#include <stdint.h>

#include "sim/base/arena.h"

/* A GSL generator with 64 bits of state: GSL's own take 32-bit seeds, which collide among many ranks. */
gsl_rng *random_stream(Arena *arena, uint64_t seed, uint64_t entity);
/* The same in a place of the caller's, which must not move. */
typedef struct {
    gsl_rng generator;
    uint64_t state;
} RandomStream;

void random_start(RandomStream *stream, uint64_t seed, uint64_t entity);
/* A log-normal factor with a mean of 1 and the given coefficient of variation. */
double random_factor(gsl_rng *stream, double variation);
/* Its two halves, for many draws with one variation. */
double random_sigma(double variation);
double random_factor_of_sigma(gsl_rng *stream, double sigma);

/* SplitMix64's finaliser (Steele, Lea and Flood, 2014): every input bit reaches every output bit. */
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}
/* The expected largest of `count` standard normal draws, by Blom's estimate; 0 for one draw. */
double random_expected_maximum(double count);

#endif
