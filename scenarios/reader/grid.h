/* Every combination of the values of some axes. Points count from 0, and the last axis changes fastest. */
#ifndef SCENARIOS_READER_GRID_H
#define SCENARIOS_READER_GRID_H

#include "scenarios/reader/axis.h"

#define SWEEP_LIMIT_AXES 16
#define SWEEP_SECTION_NOTE "The scenario's sweep section is not run here; 'rigsim sweep' runs its points."

/* Starts as {0}, which has one point and changes nothing. */
typedef ARRAY(Axis) Grid;

/* The axes of the `sweep` section, which may be NULL, then those of `flags`, each the KEY=A,B,C of a --vary.
 * A flag takes the place of the section's axis for the same key. */
bool grid_read(Arena *arena, const Node *section, const Strings *flags, Grid *grid, Error *error);
/* Fails past the limits, or when one axis would undo another. */
bool grid_check(Arena *arena, const Grid *grid, Error *error);

int grid_points(const Grid *grid);
/* How far apart two points are that differ by one value of this axis. */
int grid_stride(const Grid *grid, int axis);
/* Which of its values the axis has at the point. */
int grid_index(const Grid *grid, int point, int axis);
const AxisValue *grid_value(const Grid *grid, int point, int axis);
/* Sets the point's values in `document`, as --set would. */
bool grid_apply(Arena *arena, const Grid *grid, int point, const Node **document, Error *error);

/* Whether the dotted `key` is `outer`, or lies beneath it. */
bool key_is_within(const char *key, const char *outer);

#endif
