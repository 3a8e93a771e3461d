#include "sim/base/figures.h"

#include <math.h>
#include <string.h>

#include "sim/base/text.h"
#include "sim/base/units.h"

const char *figures_text(Arena *arena, double value) {
    if (!(fabs(value) >= 999.5 && fabs(value) < 1e15)) {
        return arena_format(arena, "%.3g", value);
    }
    double unit = pow(10, floor(log10(fabs(value))) - 2);
    const char *digits = arena_format(arena, "%.0f", round(fabs(value) / unit) * unit);
    TextBuilder text = {0};
    text_append(arena, &text, value < 0 ? "-" : "");
    for (size_t left = strlen(digits); left > 0; left--, digits++) {
        text_append(arena, &text, arena_format(arena, "%c%s", *digits, left > 1 && left % 3 == 1 ? "," : ""));
    }
    return text_of(&text);
}

const char *currency_sign(Arena *arena, Currency currency) {
    static const char *const signs[][2] = {
        {"USD", "$"}, {"EUR", "€"}, {"GBP", "£"}, {"INR", "₹"}, {"JPY", "¥"}};
    const char *code = currency.code ? currency.code : "USD";
    for (int i = 0; i < COUNT_OF(signs); i++) {
        if (strcmp(code, signs[i][0]) == 0) {
            return signs[i][1];
        }
    }
    return arena_format(arena, "%s ", code);
}

const char *money_text(Arena *arena, Currency currency, double usd) {
    if (!isfinite(usd)) {
        return "unknown";
    }
    double amount = usd * currency_per_usd(currency);
    const char *digits = amount >= 999500                   ? units_format(arena, amount, UNIT_NONE)
                         : amount >= 0.1 && amount < 99.995 ? arena_format(arena, "%.2f", amount)
                                                            : figures_text(arena, amount);
    return arena_format(arena, "%s%s", currency_sign(arena, currency), digits);
}
