#include "sim/base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LONGEST_TEXT 80
#define LARGEST_EXPONENT 9999

/* A factor of `times` × 10^`power`. The power shifts the decimal text, so that 1.1B is exact. */
typedef struct {
    double times;
    int power;
} Scale;

typedef struct {
    const char *names; /* separated by spaces */
    Scale scale;
} Suffix;

typedef struct {
    char digits[LONGEST_TEXT + 1];
    int exponent;
    char suffix[LONGEST_TEXT + 1]; /* without spaces */
} Reading;

static const Suffix count_suffixes[] = {
    {"%", {1, -2}},          {"k thousand", {1, 3}},  {"m million", {1, 6}},
    {"b g billion", {1, 9}}, {"t trillion", {1, 12}},
};
static const Suffix time_suffixes[] = {
    {"ns", {1, -9}},
    {"us µs μs", {1, -6}},
    {"ms", {1, -3}},
    {"s sec secs second seconds", {1, 0}},
    {"min mins minute minutes", {60, 0}},
    {"h hr hrs hour hours", {3600, 0}},
    {"d day days", {86400, 0}},
    {"week weeks", {7 * 86400, 0}},
    {"month months", {365.25 * 86400 / 12, 0}},
    {"y yr year years", {365.25 * 86400, 0}},
};
static const Suffix power_suffixes[] = {{"w watt watts", {1, 0}}, {"kw", {1, 3}}, {"mw", {1, 6}}};

static const char *const examples[] = {
    [UNIT_NONE] = "a number such as 4096, 0.5, 1e9 or 100B",
    [UNIT_BYTES] = "a size such as 80 GiB or 24 GB",
    [UNIT_BYTES_PER_S] = "a rate such as 400 Gb/s (bits) or 50 GB/s (bytes)",
    [UNIT_FLOPS_PER_S] = "a rate such as 312 TFLOP/s",
    [UNIT_SECONDS] = "a time such as 520 us, 1.5 s, 10 min or 30 days",
    [UNIT_WATTS] = "a power such as 700 W or 10 kW",
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    while (*words) {
        size_t span = strcspn(words, " ");
        if (span == length && strncasecmp(word, words, span) == 0) {
            return true;
        }
        words += span + (words[span] == ' ');
    }
    return false;
}

/* Also the no-break, thin and narrow spaces that come with text pasted from a datasheet. */
static const char *skip_spaces(const char *text) {
    for (;;) {
        if (*text == ' ' || *text == '\t') {
            text++;
        } else if (strncmp(text, "\u00a0", 2) == 0) {
            text += 2;
        } else if (strncmp(text, "\u2009", 3) == 0 || strncmp(text, "\u202f", 3) == 0) {
            text += 3;
        } else {
            return text;
        }
    }
}

static const char *copy_digits(const char *text, char **out) {
    const char *start = text;
    for (; is_digit(*text) || (*text == '_' && text > start && is_digit(text[1])); text++) {
        if (*text != '_') {
            *(*out)++ = *text;
        }
    }
    return text;
}

/* Splits text of at most LONGEST_TEXT bytes; false when it starts with no number. */
static bool split(const char *text, Reading *reading) {
    char *out = reading->digits;
    text = skip_spaces(text);
    if (*text == '-') {
        *out++ = '-';
    }
    text += *text == '-' || *text == '+';
    if (!is_digit(text[*text == '.'])) {
        return false;
    }
    text = copy_digits(text, &out);
    if (*text == '.') {
        *out++ = '.';
        text = copy_digits(text + 1, &out);
    }
    if ((*text == 'e' || *text == 'E') && is_digit(text[1 + (text[1] == '-' || text[1] == '+')])) {
        char *end = NULL;
        reading->exponent =
            (int)fmax(-LARGEST_EXPONENT, fmin(LARGEST_EXPONENT, (double)strtol(text + 1, &end, 10)));
        text = end;
    }
    out = reading->suffix;
    for (text = skip_spaces(text); *text; text = skip_spaces(text + 1)) {
        *out++ = *text;
    }
    return true;
}

static bool find_suffix(const char *suffix, const Suffix *suffixes, int count, Scale *scale) {
    for (int i = 0; i < count; i++) {
        if (is_among(suffix, suffixes[i].names)) {
            *scale = suffixes[i].scale;
            return true;
        }
    }
    return false;
}

/* Reads k, M, Gi and the like, and returns what follows. */
static const char *read_prefix(const char *suffix, Scale *scale) {
    static const char prefixes[] = "KMGTPE";
    const char *found = *suffix ? strchr(prefixes, toupper((unsigned char)*suffix)) : NULL;
    if (!found) {
        return suffix;
    }
    int step = (int)(found - prefixes) + 1;
    bool binary = suffix[1] == 'i' || suffix[1] == 'I';
    *scale = binary ? (Scale){ldexp(1, 10 * step), 0} : (Scale){1, 3 * step};
    return suffix + 1 + binary;
}

static bool read_size(const char *suffix, Scale *scale) {
    const char *rest = read_prefix(suffix, scale);
    /* "24gb" can only be bytes, but "24 Gb" was written with care and says bits. */
    bool bits = strcmp(rest, "b") == 0 && isupper((unsigned char)*suffix);
    return !bits && is_among(rest, "b byte bytes");
}

static bool read_rate(const char *suffix, Scale *scale, bool *ambiguous) {
    const char *rest = read_prefix(suffix, scale);
    bool bits = is_among(rest, "bit bit/s bits/s bit/sec be");
    if (is_among(rest, "b/s bps b/sec")) {
        bool all_lower = rest > suffix && *suffix != 'k' && islower((unsigned char)*suffix);
        *ambiguous = all_lower || strcmp(rest, "BPS") == 0;
        bits = *rest == 'b';
    } else if (!bits && !is_among(rest, "byte/s bytes/s")) {
        return false;
    }
    scale->times /= bits ? 8 : 1;
    return !*ambiguous;
}

static bool read_scale(const char *suffix, Unit unit, Scale *scale, bool *ambiguous) {
    switch (unit) {
    case UNIT_NONE:
        return find_suffix(suffix, count_suffixes, COUNT_OF(count_suffixes), scale);
    case UNIT_BYTES:
        return read_size(suffix, scale);
    case UNIT_BYTES_PER_S:
        return read_rate(suffix, scale, ambiguous);
    case UNIT_FLOPS_PER_S:
        return is_among(read_prefix(suffix, scale), "flop/s flops flops/s op/s ops") && scale->times == 1;
    case UNIT_SECONDS:
        return find_suffix(suffix, time_suffixes, COUNT_OF(time_suffixes), scale);
    case UNIT_WATTS:
        return suffix[0] != 'm' && find_suffix(suffix, power_suffixes, COUNT_OF(power_suffixes), scale);
    }
    return false;
}

bool units_parse(const char *text, Unit unit, double *value, Error *error) {
    Reading reading = {0};
    if (strlen(text) > LONGEST_TEXT || !split(text, &reading)) {
        bool special = is_among(text + strspn(text, "+-."), "nan inf infinity");
        return error_input(error, "'%.40s' is not a %snumber; expected %s", text, special ? "finite " : "",
                           examples[unit]);
    }
    if (reading.suffix[0] == ',') {
        return error_input(error,
                           "the comma in '%s' is ambiguous; write a decimal point (1.5) and no "
                           "thousands separator (1500 or 1_500)",
                           text);
    }
    const char *first = reading.digits + (reading.digits[0] == '-');
    if (first[0] == '0' && is_digit(first[1])) {
        return error_input(error, "'%s' starts with a zero, which some tools read as octal; leave it out",
                           text);
    }
    Scale scale = {1, 0};
    bool ambiguous = false;
    if (reading.suffix[0] && !read_scale(reading.suffix, unit, &scale, &ambiguous)) {
        if (ambiguous) {
            int prefix = toupper((unsigned char)reading.suffix[0]);
            return error_input(error,
                               "'%s' is ambiguous: it could be bits or bytes; write %cb/s for bits or "
                               "%cB/s for bytes",
                               text, prefix, prefix);
        }
        return error_input(error, "'%s' has the wrong unit; expected %s", text, examples[unit]);
    }
    char shifted[LONGEST_TEXT + 16];
    snprintf(shifted, sizeof shifted, "%se%d", reading.digits, reading.exponent + scale.power);
    double result = strtod(shifted, NULL) * scale.times;
    bool zero = !strpbrk(reading.digits, "123456789");
    if (!zero && !isnormal(result)) {
        return error_input(error, "'%s' is too %s to compute with", text, isinf(result) ? "large" : "small");
    }
    if (!reading.suffix[0] && unit != UNIT_NONE && !zero) {
        return error_input(error, "'%s' needs a unit; expected %s", text, examples[unit]);
    }
    *value = zero ? 0 : result;
    return true;
}

/* A unit to print in. */
typedef struct {
    const char *name;
    double size;
} Step;

#define MOST_STEPS 8

/* For each unit, from small to large. */
static const Step ladders[][MOST_STEPS] = {
    [UNIT_NONE] = {{"", 1}, {"k", 1e3}, {"M", 1e6}, {"B", 1e9}, {"T", 1e12}},
    [UNIT_BYTES] = {{" B", 1}, {" kB", 1e3}, {" MB", 1e6}, {" GB", 1e9}, {" TB", 1e12}, {" PB", 1e15}},
    [UNIT_BYTES_PER_S] =
        {{" B/s", 1}, {" kB/s", 1e3}, {" MB/s", 1e6}, {" GB/s", 1e9}, {" TB/s", 1e12}, {" PB/s", 1e15}},
    [UNIT_FLOPS_PER_S] = {{" FLOP/s", 1},
                          {" kFLOP/s", 1e3},
                          {" MFLOP/s", 1e6},
                          {" GFLOP/s", 1e9},
                          {" TFLOP/s", 1e12},
                          {" PFLOP/s", 1e15},
                          {" EFLOP/s", 1e18}},
    [UNIT_SECONDS] = {{" ns", 1e-9},
                      {" us", 1e-6},
                      {" ms", 1e-3},
                      {" s", 1},
                      {" min", 60},
                      {" h", 3600},
                      {" days", 86400}},
    [UNIT_WATTS] = {{" W", 1}, {" kW", 1e3}, {" MW", 1e6}},
};
static const Step binary_ladder[MOST_STEPS] = {
    {" B", 1}, {" KiB", KIB}, {" MiB", MIB}, {" GiB", GIB}, {" TiB", KIB *GIB}};

/* Zero takes the base unit, and a value that would round up to the next step takes that step. */
static int step_for(const Step *ladder, double value) {
    double size = value == 0 ? 1 : fabs(value);
    int step = 0;
    while (step + 1 < MOST_STEPS && ladder[step + 1].name && size >= 0.9995 * ladder[step + 1].size) {
        step++;
    }
    return step;
}

static const char *three_figures(Arena *arena, double value, const Step *ladder) {
    Step step = ladder[step_for(ladder, value)];
    double scaled = value / step.size;
    bool whole = fabs(scaled) >= 100 && fabs(scaled) < 1e6;
    return arena_format(arena, whole ? "%.0f%s" : "%.3g%s", scaled, step.name);
}

const char *units_format(Arena *arena, double value, Unit unit) {
    return three_figures(arena, value, ladders[unit]);
}

const char *units_format_memory(Arena *arena, double bytes) {
    return three_figures(arena, bytes, binary_ladder);
}

/* Keeps `value` written in `step` as `*best`, if that is exact and shorter. */
static void try_step(Arena *arena, double value, Unit unit, Step step, int figures, const char **best) {
    char text[LONGEST_TEXT];
    snprintf(text, sizeof text, "%.*g%s", figures, value / step.size, step.name);
    double read_back = 0;
    Error error;
    if ((!*best || strlen(text) < strlen(*best)) && units_parse(text, unit, &read_back, &error) &&
        read_back == value) {
        *best = arena_format(arena, "%s", text);
    }
}

const char *units_format_exact(Arena *arena, double value, Unit unit) {
    const Step *ladder = ladders[unit];
    Step base = ladder[step_for(ladder, 1)];
    const char *best = NULL;
    if (unit != UNIT_NONE) { /* plain numbers stay numbers in JSON */
        try_step(arena, value, unit, ladder[step_for(ladder, value)], 15, &best);
    }
    if (unit == UNIT_BYTES) {
        int step = step_for(binary_ladder, value);
        try_step(arena, value, unit, binary_ladder[step], 15, &best);
        try_step(arena, value, unit, binary_ladder[step - (step > 0)], 15, &best);
    }
    try_step(arena, value, unit, base, 15, &best);
    if (!best) {
        try_step(arena, value, unit, base, 16, &best);
    }
    return best ? best : arena_format(arena, "%.17g%s", value, base.name);
}
