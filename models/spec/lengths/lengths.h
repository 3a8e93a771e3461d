/* How many tokens samples, prompts or responses have: one number, or a log-normal spread cut at a maximum. */
#ifndef MODELS_SPEC_LENGTHS_H
#define MODELS_SPEC_LENGTHS_H

#include "sim/base/notes.h"
#include "sim/document/keys.h"

/* In tokens. A mean of 0 means that none was stated. */
typedef struct {
    double mean;      /* after the cut */
    double deviation; /* 0: all are alike */
    double max;       /* longer ones are cut to this */
    double log_mean, log_deviation;
} Lengths;

/* For a key's row: {KEY("lengths", KEY_TREE, Spec, node), .section = &lengths_keys, ...}. */
extern const KeyTable lengths_keys;

/* `node` is a number or a mapping, at the dotted `path`. What it leaves out is chosen and noted. */
bool lengths_read(Arena *arena, const Node *node, const char *path, Lengths *lengths, Notes *assumptions,
                  Error *error);
/* What lengths_read reads back to the same values; NULL for none. */
const Node *lengths_write(Arena *arena, const Lengths *lengths);

Lengths lengths_fixed(double tokens);
/* `deviation` is that after the cut, or the most that `mean` and `max` allow. */
Lengths lengths_spread(double mean, double deviation, double max);
/* The same samples, cut at `max` too. */
Lengths lengths_cut(const Lengths *lengths, double max);

/* The length that `share` of the samples do not exceed. */
double lengths_quantile(const Lengths *lengths, double share);
/* The expected longest of `count` samples. */
double lengths_longest(const Lengths *lengths, double count);

/* Attention's work follows this. */
static inline double lengths_mean_square(const Lengths *lengths) {
    return lengths->mean * lengths->mean + lengths->deviation * lengths->deviation;
}

#endif
