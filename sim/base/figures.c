#include "sim/base/figures.h"

#include <math.h>
#include <string.h>

#include "sim/base/text.h"

const char *figures_text(Arena *arena, double value) {
    if (!(value >= 999.5 && value < 1e15)) {
        return arena_format(arena, "%.3g", value);
    }
    double unit = pow(10, floor(log10(value)) - 2);
    const char *digits = arena_format(arena, "%.0f", round(value / unit) * unit);
    TextBuilder text = {0};
    for (size_t left = strlen(digits); left > 0; left--, digits++) {
        text_append(arena, &text, arena_format(arena, "%c%s", *digits, left > 1 && left % 3 == 1 ? "," : ""));
    }
    return text_of(&text);
}
