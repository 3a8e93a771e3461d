#include "analysis/report/agreement.h"

#include <math.h>

#include "analysis/cost/projection.h"
#include "sim/base/json.h"

bool is_measured(const Scenario *scenario) {
    return scenario->measured.step_time_s > 0 || scenario->measured.peak_memory_bytes > 0;
}

double memory_of_kind(const MemoryReport *memory, MemoryKind kind) {
    return kind == MEASURED_ALLOCATED ? memory->allocated_bytes : memory->total_bytes;
}

static double error_of(double predicted, double measured) {
    return measured > 0 ? predicted / measured - 1 : NAN;
}

Agreement agreement_of(const Result *result) {
    const MeasuredSpec *measured = &result->scenario.measured;
    double bytes = memory_of_kind(&result->memory, measured->memory_kind);
    double ratio = measured->step_time_s / result->step_time_s;
    return (Agreement){error_of(result->step_time_s, measured->step_time_s),
                       error_of(bytes, measured->peak_memory_bytes), bytes,
                       result->projection && ratio >= result->projection->range.low &&
                           ratio <= result->projection->range.high};
}

json_t *agreement_json(const Result *result) {
    if (!is_measured(&result->scenario)) {
        return json_null();
    }
    const MeasuredSpec *measured = &result->scenario.measured;
    Agreement agreement = agreement_of(result);
    bool timed = measured->step_time_s > 0, has_memory = measured->peak_memory_bytes > 0;
    return json_pack("{so so so so ss? so ss?}", "step_time_s",
                     number_json(timed ? measured->step_time_s : NAN), "step_time_error",
                     number_json(agreement.time_error), "in_range",
                     timed && result->projection ? json_boolean(agreement.in_range) : json_null(),
                     "peak_memory_bytes", has_memory ? count_json(measured->peak_memory_bytes) : json_null(),
                     "memory_kind", has_memory ? memory_kind_names[measured->memory_kind] : NULL,
                     "peak_memory_error", number_json(agreement.memory_error), "source", measured->source);
}
