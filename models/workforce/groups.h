/* A family of equal groups of participants, such as all the tensor-parallel groups. It is a formula, so that
 * a plan for a million GPUs costs nothing until it is simulated. */
#ifndef MODELS_WORKFORCE_GROUPS_H
#define MODELS_WORKFORCE_GROUPS_H

#include <stdbool.h>

typedef struct {
    int count, size;
    int first, span;   /* members wrap round within participants first .. first + span - 1 */
    int run, step;     /* `run` groups start side by side; each one's members are `step` apart */
    int offset;        /* of the first group's first member */
    bool directed;     /* each group's first member sends and the others receive */
    const int *listed; /* count × size members, in place of the formula; or NULL */
} Groups;

/* Participants first .. first + span - 1 in groups of `size` whose members are `stride` apart.
 * With stride 2 and size 2, six or more: {0, 2} {1, 3} {4, 6} {5, 7}... */
static inline Groups groups_strided(int first, int span, int stride, int size) {
    stride = size == 1 ? 1 : stride;
    return (Groups){
        .count = span / size, .size = size, .first = first, .span = span, .run = stride, .step = stride};
}

/* `count` participants from first + offset on, each with the one `shift` further round. */
static inline Groups groups_paired(int first, int span, int offset, int count, int shift, bool directed) {
    return (Groups){.count = count,
                    .size = 2,
                    .first = first,
                    .span = span,
                    .run = count,
                    .step = shift,
                    .offset = offset,
                    .directed = directed};
}

static inline Groups groups_listed(const int *members, int count, int size, bool directed) {
    return (Groups){.count = count, .size = size, .directed = directed, .listed = members};
}

static inline void groups_members(const Groups *groups, int group, int *members) {
    if (groups->listed) {
        for (int i = 0; i < groups->size; i++) {
            members[i] = groups->listed[group * groups->size + i];
        }
        return;
    }
    int at = groups->offset + group / groups->run * groups->run * groups->size + group % groups->run;
    for (int i = 0; i < groups->size; i++, at += groups->step) {
        members[i] = groups->first + (at < groups->span ? at : at - groups->span);
    }
}

static inline bool groups_equal(const Groups *a, const Groups *b) {
    return a->count == b->count && a->size == b->size && a->first == b->first && a->span == b->span &&
           a->run == b->run && a->step == b->step && a->offset == b->offset && a->directed == b->directed &&
           a->listed == b->listed;
}

#endif
