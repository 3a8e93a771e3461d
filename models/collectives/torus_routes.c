/* Traffic on a torus. A chip's two links along an axis are pooled, and what it sends past its neighbour
 * is charged to its own links once for each hop: exact when the chips in between do the same, as they do
 * when every group of a job runs at once. */
#include <math.h>
#include <stdlib.h>

#include "models/collectives/routes.h"
#include "sim/base/integers.h"

/* How a group lies along one axis. */
typedef struct {
    int places;   /* that hold members */
    int spacing;  /* hops from one place to the next */
    bool is_ring; /* they go all the way round, so both directions carry traffic */
} Span;

static int coordinate(const Torus *torus, int slot, int axis) {
    for (int before = 0; before < axis; before++) {
        slot /= torus->length[before];
    }
    return slot % torus->length[axis];
}

static Span span_along(const Torus *torus, NodeMembers members, int axis) {
    int origin = coordinate(torus, member_slot(members, 0), axis);
    int low = origin;
    int high = origin;
    int spacing = 0;
    for (int i = 1; i < members.count; i++) {
        int place = coordinate(torus, member_slot(members, i), axis);
        low = place < low ? place : low;
        high = place > high ? place : high;
        spacing = (int)greatest_common_divisor(spacing, abs(place - origin));
    }
    if (spacing == 0) {
        return (Span){.places = 1};
    }
    int places = (high - low) / spacing + 1;
    return (Span){places, spacing, torus->wraps[axis] && places * spacing == torus->length[axis]};
}

static void load_axis(Router *router, NodeMembers members, int axis, double share) {
    for (int i = 0; i < members.count; i++) {
        route_load(router, LINK_TORUS, members.node,
                   member_slot(members, i) * router->fabric->torus.axes + axis, share, 0);
    }
}

/* The data is split among the axes so that they all finish together. */
int torus_ring(Router *router, NodeMembers members, double share) {
    const Torus *torus = &router->fabric->torus;
    Span spans[TORUS_AXES] = {0};
    double width = 0;
    int hops = 0;
    for (int axis = 0; axis < torus->axes; axis++) {
        Span span = spans[axis] = span_along(torus, members, axis);
        if (span.places > 1) {
            width += (span.is_ring ? 1 : 0.5) / span.spacing;
            hops += (span.is_ring ? span.places / 2 : span.places - 1) * span.spacing;
        }
    }
    for (int axis = 0; axis < torus->axes; axis++) {
        if (spans[axis].places > 1) {
            load_axis(router, members, axis, share / width);
        }
    }
    return hops;
}

/* The middle of each axis is its narrowest point: a quarter of a line's traffic crosses it each way. */
void torus_exchange(Router *router, NodeMembers members, double pair_share) {
    const Torus *torus = &router->fabric->torus;
    for (int axis = 0; axis < torus->axes; axis++) {
        Span span = span_along(torus, members, axis);
        double hops = span.places * span.spacing / (span.is_ring ? 4.0 : 2.0);
        load_axis(router, members, axis, pair_share * members.count * hops);
    }
}

void torus_send(Router *router, int node, int from_slot, int to_slot, double share) {
    const Torus *torus = &router->fabric->torus;
    for (int axis = 0; axis < torus->axes; axis++) {
        double hops = abs(coordinate(torus, from_slot, axis) - coordinate(torus, to_slot, axis));
        hops = torus->wraps[axis] ? fmin(hops, torus->length[axis] - hops) : hops;
        /* Doubled, because only one of the two pooled links leads the right way. */
        route_load(router, LINK_TORUS, node, from_slot * torus->axes + axis, 2 * hops * share, 0);
    }
}
