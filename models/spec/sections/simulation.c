#include "models/spec/sections/simulation.h"

#include <limits.h>

static const Key simulation_rows[] = {
    {KEY("steps", KEY_INT, SimulationSpec, steps), .minimum = 1, .maximum = 10000,
     .help = "Steps recorded after the warm-up; by default 1, or 10 with jitter."},
    {KEY("seed", KEY_INT, SimulationSpec, seed), .minimum = 0, .maximum = INT_MAX,
     .help = "The seed of all random draws; by default 1."},
    {KEY("jitter", KEY_NUMBER, SimulationSpec, jitter), .minimum = 0, .maximum = 1,
     .help = "The standard deviation of a kernel's time over its mean; by default 0."},
    {KEY("fold", KEY_BOOL, SimulationSpec, fold),
     .help = "Whether one simulated rank stands for all that behave alike; by default true."},
};
const KeyTable simulation_keys = KEY_TABLE(SimulationSpec, simulation_rows);
