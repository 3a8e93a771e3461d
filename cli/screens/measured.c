#include "cli/screens/measured.h"

#include <math.h>

#include "analysis/cost/projection.h"
#include "analysis/studies/validation.h"
#include "cli/text/print.h"

const char *error_text(Arena *arena, double error) {
    return isnan(error) ? "-" : arena_format(arena, "%.1f%%", 100 * error);
}

const char *signed_error_text(Arena *arena, double error) {
    return isnan(error) ? "-" : arena_format(arena, "%+.1f%%", fabs(error) < 5e-4 ? 0 : 100 * error);
}

void print_measured(Arena *arena, const Result *result) {
    const MeasuredSpec *measured = &result->scenario.measured;
    if (!is_measured(&result->scenario)) {
        return;
    }
    Agreement agreement = agreement_of(result);
    print_paragraph(arena, STYLE_BOLD, "", "\nAgainst the measured run");
    if (measured->step_time_s > 0) {
        const Range *range = &result->projection->range;
        print_paragraph(
            arena, STYLE_PLAIN, "  step      ", "%s measured, %s predicted (%s); %s the range of %s to %s",
            units_format(arena, measured->step_time_s, UNIT_SECONDS),
            units_format(arena, result->step_time_s, UNIT_SECONDS),
            signed_error_text(arena, agreement.time_error), agreement.in_range ? "inside" : "outside",
            units_format(arena, result->step_time_s * range->low, UNIT_SECONDS),
            units_format(arena, result->step_time_s * range->high, UNIT_SECONDS));
    }
    if (measured->peak_memory_bytes > 0) {
        print_paragraph(arena, STYLE_PLAIN, "  memory    ", "%s measured, %s predicted (%s), %s",
                        units_format_memory(arena, measured->peak_memory_bytes),
                        units_format_memory(arena, agreement.memory_bytes),
                        signed_error_text(arena, agreement.memory_error),
                        measured->memory_kind == MEASURED_ALLOCATED ? "in live tensors"
                                                                    : "as nvidia-smi shows it");
    }
    if (measured->source) {
        print_paragraph(arena, STYLE_PLAIN, "  source    ", "%s", measured->source);
    }
}
