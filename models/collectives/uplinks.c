/* What scattered nodes and hashed flows do to the leaves' uplinks.
 *
 * A step waits for its slowest group, so every leaf is given the load of the busiest. All leaves then stay
 * alike, and a scattered or hashed cluster folds as a packed one does. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "models/collectives/routes.h"

/* Beyond this many flows for each uplink they are as good as even. */
#define EVEN_FLOWS 1e6
/* Standard deviations above the mean, beyond which no uplink is ever filled. */
#define TAIL_DEVIATIONS 12

/* Dealt in turn, the nodes of any part of a job spread over the leaves as scattered ones do on average. */
int uplinks_leaf(const Fabric *fabric, int node) {
    return fabric->drawn_leaf ? node % fabric->leaves : node / fabric->nodes_per_leaf;
}

/* Adds to each leaf's count the pairs of one group in which a node on it sends to another leaf. */
static void count_leaving(Fabric *fabric, int first, int stride, int nodes, bool exchange) {
    const int *leaf = fabric->drawn_leaf + first;
    int *leaving = fabric->leaf_counts;
    int *present = fabric->leaf_counts + fabric->leaves;
    for (int64_t i = 0; i < nodes; i++) {
        present[leaf[i * stride]]++;
    }
    for (int64_t i = 0; i < nodes; i++) {
        int own = leaf[i * stride];
        leaving[own] += exchange ? nodes - present[own] : own != leaf[(i + 1) % nodes * stride];
    }
    for (int64_t i = 0; i < nodes; i++) {
        present[leaf[i * stride]] = 0;
    }
}

double uplinks_leaving_share(Fabric *fabric, int stride, int group_nodes, bool exchange) {
    UplinkMemo *memo = &fabric->memo;
    if (memo->stride == stride && memo->group_nodes == group_nodes && memo->exchange == exchange) {
        return memo->leaving_share;
    }
    memset(fabric->leaf_counts, 0, 2 * (size_t)fabric->leaves * sizeof(int));
    for (int first = 0; first < fabric->nodes; first++) {
        if (first / stride % group_nodes == 0) {
            int left = (fabric->nodes - 1 - first) / stride + 1;
            count_leaving(fabric, first, stride, left < group_nodes ? left : group_nodes, exchange);
        }
    }
    double most = 0;
    for (int leaf = 0; leaf < fabric->leaves; leaf++) {
        most = fmax(most, fabric->leaf_counts[leaf]);
    }
    memo->stride = stride;
    memo->group_nodes = group_nodes;
    memo->exchange = exchange;
    memo->leaving_share =
        most / (exchange ? group_nodes - 1 : 1) / ceil((double)fabric->nodes / fabric->leaves);
    return memo->leaving_share;
}

/* The expected count in the fullest of `bins`, each of which catches each of `balls` with `chance`. The bins
 * are taken as independent, except that some bin must hold at least the mean. */
static double expected_fullest(int balls, double chance, double bins) {
    double mean = balls * chance;
    int least = (int)ceil(mean);
    double expected = least;
    double at_least = 0; /* the chance that one bin holds `count` or more */
    for (int count = (int)fmin(balls, mean + TAIL_DEVIATIONS * (sqrt(mean) + 1)); count > least; count--) {
        at_least += gsl_ran_binomial_pdf((unsigned)count, chance, (unsigned)balls);
        expected -= expm1(bins * log1p(-at_least));
    }
    return expected;
}

double uplinks_crowding(Fabric *fabric, double flows) {
    double uplinks = fabric->hashed_uplinks;
    if (uplinks <= 1 || flows > EVEN_FLOWS * uplinks || flows > INT32_MAX) {
        return 1;
    }
    UplinkMemo *memo = &fabric->memo;
    int balls = (int)fmax(1, round(flows));
    if (memo->flows != balls) {
        /* Flows collide on their way down to a leaf as they do on their way up. */
        double bins = 2 * uplinks * fabric->leaves * fabric->per_node[LINK_LEAF_OUT];
        memo->flows = balls;
        memo->crowding = expected_fullest(balls, 1 / uplinks, bins) * uplinks / balls;
    }
    return memo->crowding;
}
