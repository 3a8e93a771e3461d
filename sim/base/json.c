#include "sim/base/json.h"

#include <math.h>

json_t *number_json(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* Counts can pass what an integer holds only in absurd jobs, and then stay as they are. */
json_t *count_json(double value) {
    return fabs(value) < 9e18 ? json_integer((json_int_t)llround(value)) : number_json(value);
}

json_t *sentences_json(const Notes *sentences) {
    json_t *list = json_array();
    for (int i = 0; i < sentences->count; i++) {
        json_array_append_new(list, json_string(sentences->items[i]));
    }
    return list;
}
