/* Numbers for people. */
#ifndef SIM_BASE_FIGURES_H
#define SIM_BASE_FIGURES_H

#include "sim/base/arena.h"

/* Three figures, with commas between thousands: "0.437", "28,100". */
const char *figures_text(Arena *arena, double value);

#endif
