/* Max-min fair sharing. It knows nothing of hardware.
 *
 * Each resource has a capacity of 1. A flow draws on several in fixed proportions, and its rate, from 0 to 1,
 * is relative to its speed alone. All rates rise together until a resource fills; the flows on it stay
 * there and the others go on rising.
 *
 * Example: A asks for all of X; B for all of X and half of Y; C for all of Y. X fills with A and B at 1/2.
 * That leaves 3/4 of Y, which is C's rate.
 *
 * Adding or removing a flow costs its demands. A solve visits only the flows joined to a change by resources
 * that are asked for more than they have. A wide flow would join a whole cluster to each change, though its
 * rate seldom moves, so a solve first pins it at that rate, and goes through it only if the result is not
 * fair. */
#ifndef SIM_ENGINE_SHARE_H
#define SIM_ENGINE_SHARE_H

#include "sim/base/arena.h"

#define SHARE_WIDE_DEMANDS 32

typedef struct {
    int resource;
    double amount; /* of the capacity, at rate 1 */
} Demand;

typedef struct Share Share;
typedef ARRAY(int) FlowList;

Share *share_new(Arena *arena, int resources, int flows);
/* The flow starts at rate 1. `demands` names each resource once and must last until the flow is removed. */
void share_add(Share *share, int flow, const Demand *demands, int count);
void share_remove(Share *share, int flow);
/* Brings the rates up to date and lists the flows whose rate changed, until the next solve. */
const FlowList *share_solve(Share *share);
/* Whether a solve may change a rate. */
bool share_is_stale(const Share *share);
double share_rate(const Share *share, int flow);
/* Whether the resource is asked for more than it has, if `more` is asked too. */
bool share_is_contended(const Share *share, int resource, double more);
/* How much of a resource is in use at the present rates. */
double share_load(const Share *share, int resource);
/* The oracle: the largest difference between a present rate and the plain solution of the whole problem. */
double share_distance_from_full_solve(const Share *share, Arena *scratch);

#endif
