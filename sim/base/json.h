/* Figures and sentences as JSON. Each function returns a new reference. */
#ifndef SIM_BASE_JSON_H
#define SIM_BASE_JSON_H

#include <jansson.h>

#include "sim/base/arena.h"

/* null when it is not finite, which stands for unknown. */
json_t *number_json(double value);
/* The same, as a whole number. */
json_t *count_json(double value);
json_t *sentences_json(const Notes *sentences);

#endif
