#include "cli/screens/advice.h"

#include <math.h>
#include <string.h>

#include "analysis/cost/prices.h"
#include "analysis/cost/projection.h"
#include "cli/text/table.h"
#include "models/parallel/plan.h"

#define BRIEF_REMEDIES 3

static const char *heading(const Result *result) {
    return result->memory.fits ? "What would help, each on its own" : "What fits, each on its own";
}

/* Lines end in a backslash, so that they can be pasted into a shell. */
static void print_flags(Arena *arena, const char *lead, const Strings *settings) {
    int indent = (int)strlen(lead), column = indent;
    fputs(lead, stdout);
    for (int i = 0; i < settings->count; i++) {
        const char *flag = arena_format(arena, "--set %s", settings->items[i]);
        if (i > 0 && column + (int)strlen(flag) + (int)strlen("  \\") > SCREEN_COLUMNS) {
            printf(" \\\n%*s", indent, "");
            column = indent;
        }
        column += printf(column > indent ? " %s" : "%s", flag);
    }
    putchar('\n');
}

static void print_remedies(Arena *arena, const Result *result) {
    const Advice *advice = result->advice;
    bool text = result->model.tokens_per_sample > 0;
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_LEFT, "changes");
    table_column(arena, &table, ALIGN_RIGHT, "memory");
    if (!result->memory.fits) {
        table_column(arena, &table, ALIGN_RIGHT, "at least");
    }
    table_column(arena, &table, ALIGN_RIGHT, "step");
    table_column(arena, &table, ALIGN_RIGHT, rate_heading(result));
    if (result->memory.fits) {
        table_column(arena, &table, ALIGN_RIGHT, "speed");
    }
    for (int i = 0; i < advice->remedies.count; i++) {
        const Remedy *remedy = &advice->remedies.items[i];
        bool timed = isfinite(remedy->step_time_s);
        table_format(arena, &table, "%d.", i + 1);
        table_cell(arena, &table, remedy->label);
        table_format(arena, &table, "the %s", change_names[remedy->changes]);
        table_cell(arena, &table, units_format_memory(arena, remedy->memory.total_bytes));
        if (!result->memory.fits) {
            table_cell(arena, &table, units_format_memory(arena, remedy->least_memory_bytes));
        }
        table_cell(arena, &table, timed ? units_format(arena, remedy->step_time_s, UNIT_SECONDS) : "-");
        table_cell(arena, &table,
                   timed ? figures_text(arena, text ? remedy->tokens_per_s : remedy->samples_per_s) : "-");
        if (result->memory.fits) {
            table_format(arena, &table, "%s×", figures_text(arena, remedy->speedup));
        }
    }
    table_print(arena, &table);
}

static void print_settings(Arena *arena, const Result *result) {
    const char *own_plan = plan_text(arena, &result->scenario.job);
    print_paragraph(arena, STYLE_BOLD, "", "\nTo try one, add");
    for (int i = 0; i < result->advice->remedies.count; i++) {
        const Remedy *remedy = &result->advice->remedies.items[i];
        const char *lead = arena_format(arena, "  %d. ", i + 1);
        print_flags(arena, lead, &remedy->settings);
        const char *indent = arena_format(arena, "%*s", (int)strlen(lead), "");
        if (remedy->searched && strcmp(remedy->plan, own_plan) != 0) {
            print_paragraph(arena, STYLE_FAINT, indent, "plan: %s", remedy->plan);
        }
        if (remedy->memory.host_bytes > result->memory.host_bytes + remedy->memory.host_capacity_bytes / 10) {
            print_paragraph(arena, STYLE_FAINT, indent, "needs %s of a node's %s of RAM",
                            units_format_memory(arena, remedy->memory.host_bytes),
                            units_format_memory(arena, remedy->memory.host_capacity_bytes));
        }
    }
}

static const char *parameters_text(Arena *arena, double parameters) {
    return parameters >= 99.95e9   ? arena_format(arena, "%.0fB", parameters / 1e9)
           : parameters >= 999.5e6 ? arena_format(arena, "%.1fB", parameters / 1e9)
                                   : arena_format(arena, "%.0fM", fmax(1, parameters / 1e6));
}

static void print_largest(Arena *arena, const Advice *advice) {
    if (advice->largest_parameters > 0) {
        print_paragraph(arena, STYLE_PLAIN, "  ",
                        "With no other change, a model of this shape fits up to about %s parameters.",
                        parameters_text(arena, advice->largest_parameters));
    }
    if (advice->largest_seq_len > 0) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "This model fits with sequences of up to %.0f tokens.",
                        advice->largest_seq_len);
    } else if (advice->largest_seq_len == 0) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "Shorter sequences alone do not make this model fit.");
    }
}

/* The best of each kind of change comes before the second of any, and a change to the job comes last. */
static int urgency(const Advice *advice, int index) {
    Change changes = advice->remedies.items[index].changes;
    bool leads = index == 0 || advice->remedies.items[index - 1].changes != changes;
    return (leads ? 0 : 2) + (changes == CHANGES_JOB);
}

static bool is_among_first(const Advice *advice, int index) {
    int before = 0;
    for (int i = 0; i < advice->remedies.count; i++) {
        before += urgency(advice, i) < urgency(advice, index) + (i < index);
    }
    return before < BRIEF_REMEDIES;
}

static void print_remedy(Arena *arena, const Result *result, const Remedy *remedy, int number) {
    const char *effect =
        result->memory.fits ? arena_format(arena, "%s× as fast", figures_text(arena, remedy->speedup))
        : isfinite(remedy->step_time_s)
            ? arena_format(arena, "%s a step", units_format(arena, remedy->step_time_s, UNIT_SECONDS))
            : units_format_memory(arena, remedy->memory.needed_bytes);
    bool names_plan = remedy->searched && remedy->changes == CHANGES_PLAN;
    print_paragraph(arena, STYLE_PLAIN, "  ", "%d. %s%s: %s%s", number, remedy->label,
                    names_plan ? arena_format(arena, " (%s)", remedy->plan) : "", effect,
                    remedy->changes == CHANGES_JOB ? "; it changes what is learnt" : "");
    print_flags(arena, "     ", &remedy->settings);
}

static void print_enough_network(Arena *arena, const Advice *advice) {
    if (advice->enough_network) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "No gain beyond %s: the fastest network adds under %.0f%%.",
                        advice->enough_network, 100 * (WORTHWHILE_SPEEDUP - 1));
    }
}

void print_advice_briefly(Arena *arena, const Result *result) {
    const Advice *advice = result->advice;
    if (!advice || (result->memory.fits && advice->remedies.count == 0)) {
        return;
    }
    int more = advice->remedies.count - BRIEF_REMEDIES;
    print_paragraph(arena, STYLE_BOLD, "", "\n%s%s", heading(result),
                    more > 0 ? arena_format(arena, " (%d more with --details)", more) : "");
    for (int i = 0, shown = 0; i < advice->remedies.count; i++) {
        if (is_among_first(advice, i)) {
            print_remedy(arena, result, &advice->remedies.items[i], ++shown);
        }
    }
    print_enough_network(arena, advice);
    if (advice->remedies.count == 0) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "%s",
                        advice->complete ? "None of the usual changes is enough."
                                         : "--advice more simulates changes that may help.");
    }
}

void print_advice(Arena *arena, const Result *result) {
    const Advice *advice = result->advice;
    if (!advice) {
        return;
    }
    bool fits = result->memory.fits, any = advice->remedies.count > 0;
    if (any || !fits) {
        print_paragraph(arena, STYLE_BOLD, "", "\n%s", heading(result));
    }
    if (any) {
        print_remedies(arena, result);
    } else if (!fits && advice->complete) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "None of the usual changes is enough.");
    }
    print_enough_network(arena, advice);
    print_largest(arena, advice);
    if (!advice->complete) {
        print_paragraph(arena, STYLE_FAINT, any || !fits ? "  " : "", "--advice more %s.",
                        any ? "tries further changes" : "simulates changes that may help");
    }
    if (any) {
        print_settings(arena, result);
    }
}
