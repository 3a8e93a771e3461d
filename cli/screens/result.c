#include "cli/screens/result.h"

#include <math.h>

#include "analysis/report/kind_report.h"
#include "analysis/report/result_verdict.h"
#include "cli/screens/projection.h"
#include "cli/text/table.h"
#include "scenarios/reader/grid.h"
#include "sim/base/text.h"

#define CHIEF_ASSUMPTIONS 3
#define SUMMARY_PARTS 3
#define SUMMARY_LEAST_SHARE 0.02
#define BAR_COLUMNS 30
#define SMALLEST_SHOWN_SHARE 0.0005

void print_headline(Arena *arena, Strings verdict, bool fits) {
    for (int i = 0; i < verdict.count; i++) {
        print_paragraph(arena,
                        i > 0  ? STYLE_PLAIN
                        : fits ? STYLE_BOLD
                               : STYLE_BAD,
                        "", "%s", verdict.items[i]);
    }
}

void print_verdict(Arena *arena, const Result *result) {
    print_headline(arena, result_verdict(arena, result), result->memory.fits);
}

static Table parts_table(Arena *arena, const char *heading) {
    print_paragraph(arena, STYLE_BOLD, "", "\n%s", heading);
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_RIGHT, "");
    table_column(arena, &table, ALIGN_RIGHT, "");
    table_column(arena, &table, ALIGN_LEFT, "");
    return table;
}

static void add_part(Arena *arena, Table *table, const char *label, const char *amount, double share) {
    if (share < SMALLEST_SHOWN_SHARE) {
        return;
    }
    TextBuilder bar = {0};
    for (long i = 0; i < lround(share * BAR_COLUMNS); i++) {
        text_append(arena, &bar, "█");
    }
    table_cell(arena, table, label);
    table_cell(arena, table, amount);
    table_format(arena, table, "%.1f%%", 100 * share);
    table_cell(arena, table, text_of(&bar));
}

static void print_panel(Arena *arena, const Panel *panel) {
    print_paragraph(arena, STYLE_BOLD, "", "\n%s", panel->title);
    Table table = {.indent = 2};
    for (int c = 0; panel->alignment[c]; c++) {
        table_column(arena, &table, panel->alignment[c] == 'l' ? ALIGN_LEFT : ALIGN_RIGHT,
                     panel->headings ? panel->headings[c] : "");
    }
    for (int i = 0; i < panel->cells.count; i++) {
        table_cell(arena, &table, panel->cells.items[i]);
    }
    table_print(arena, &table);
    if (panel->footnote) {
        print_paragraph(arena, STYLE_FAINT, "  ", "%s", panel->footnote);
    }
}

void print_panels(Arena *arena, const Result *result, bool details) {
    Panels panels = result_panels(arena, result);
    for (int i = 0; i < panels.count; i++) {
        if (details || i == 0) {
            print_panel(arena, &panels.items[i]);
        } else {
            print_paragraph(arena, STYLE_PLAIN, "", "In --details: %s.", panels.items[i].title);
        }
    }
}

void print_breakdown(Arena *arena, const Result *result) {
    Table table = parts_table(
        arena, arena_format(arena, "Where a %s goes, on the average GPU", result_step_noun(result)));
    for (int account = 0; account < ACCOUNT_COUNT; account++) {
        double seconds = result->breakdown.seconds[account];
        add_part(arena, &table, account_labels[account], units_format(arena, seconds, UNIT_SECONDS),
                 seconds / result->step_time_s);
    }
    table_print(arena, &table);
    if (result->links.count > 0) {
        const LinkUse *busiest = &result->links.items[0];
        print_paragraph(arena, STYLE_PLAIN, "  ", "Busiest link: %s (%s), at %.0f%% of its capacity.",
                        busiest->kind, busiest->name, 100 * busiest->busy);
    }
}

static const char *pool_label(int pool) {
    return pool == POOL_CACHE ? "key-value cache" : pool_names[pool];
}

void print_memory(Arena *arena, const Result *result) {
    const MemoryReport *memory = &result->memory;
    Table table = parts_table(arena, arena_format(arena, "Memory on the fullest GPU: %s of %s",
                                                  units_format_memory(arena, result_used_bytes(result)),
                                                  units_format_memory(arena, memory->capacity_bytes)));
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        add_part(arena, &table, pool_label(pool), units_format_memory(arena, memory->parts_bytes[pool]),
                 memory->parts_bytes[pool] / result_used_bytes(result));
    }
    double trapped_bytes = result_used_bytes(result) - memory->allocated_bytes - memory->runtime_bytes;
    add_part(arena, &table, "allocator cache", units_format_memory(arena, trapped_bytes),
             trapped_bytes / result_used_bytes(result));
    add_part(arena, &table, "runtime", units_format_memory(arena, memory->runtime_bytes),
             memory->runtime_bytes / result_used_bytes(result));
    table_print(arena, &table);
    if (memory->total_bytes > (1 + SUMMARY_LEAST_SHARE) * result_used_bytes(result)) {
        print_paragraph(arena, STYLE_PLAIN, "  ",
                        "nvidia-smi would show %s, with cache that can be given back.",
                        units_format_memory(arena, memory->total_bytes));
    }
    if (memory->host_bytes > 0) {
        print_paragraph(arena, STYLE_PLAIN, "  ", "Host memory: %s of %s.",
                        units_format_memory(arena, memory->host_bytes),
                        units_format_memory(arena, memory->host_capacity_bytes));
    }
}

Caveats result_caveats(Arena *arena, const Result *result) {
    const Scenario *scenario = &result->scenario;
    Notes assumptions = {0};
    notes_add(arena, &assumptions, NOTE_ASSUMED, "software", "%s", software_sentence(arena, result));
    notes_extend(arena, &assumptions, &scenario->assumptions);
    if (result->projection && result->memory.fits) {
        projection_assumptions(arena, result, &assumptions);
    }
    return (Caveats){assumptions, scenario->notes};
}

const char *memory_use_text(Arena *arena, double used_bytes, double capacity_bytes) {
    int decimals = round(used_bytes / GIB) == round(capacity_bytes / GIB);
    return arena_format(arena, "%.*f/%.*f", decimals, used_bytes / GIB, decimals, capacity_bytes / GIB);
}

/* What moves a prediction most comes first. */
static Notes chief_assumptions(Arena *arena, const Notes *assumptions) {
    static const char *const keys[] = {"software",
                                       "model",

                                       "inference",
                                       "rl",
                                       "training.lengths",
                                       "training.seq_len",
                                       "cluster.network",
                                       "training.global_batch",
                                       "input",
                                       "training",
                                       "cluster",
                                       "parallel"};
    Notes chief = {0};
    for (int k = 0; k < COUNT_OF(keys); k++) {
        for (int i = 0; i < assumptions->count && chief.count < CHIEF_ASSUMPTIONS; i++) {
            Note note = assumptions->items[i];
            if (note.kind == NOTE_ASSUMED && key_is_within(note.key, keys[k]) && !notes_hold(&chief, note)) {
                notes_copy(arena, &chief, note);
                break;
            }
        }
    }
    return chief;
}

void print_caveats(Arena *arena, Caveats caveats, bool details) {
    Notes assumptions = details ? caveats.assumptions : chief_assumptions(arena, &caveats.assumptions),
          notes = {0};
    for (int i = 0; i < caveats.notes.count; i++) {
        if (details || caveats.notes.items[i].kind != NOTE_REMARK) {
            notes_copy(arena, &notes, caveats.notes.items[i]);
        }
    }
    print_notes(arena, "Assumes", &assumptions);
    print_notes(arena, "Notes", &notes);
    if (!details) {
        print_paragraph(arena, STYLE_FAINT, "", "--details has the evidence and the other assumptions.");
    }
}

/* "computing 73%, sharing gradients and weights 15%" */
static const char *largest_parts(Arena *arena, const Result *result) {
    Accounts left = result->breakdown;
    Strings parts = {0};
    while (parts.count < SUMMARY_PARTS) {
        int largest = 0;
        for (int account = 0; account < ACCOUNT_COUNT; account++) {
            largest = left.seconds[account] > left.seconds[largest] ? account : largest;
        }
        if (left.seconds[largest] < SUMMARY_LEAST_SHARE * result->step_time_s) {
            break;
        }
        strings_add(arena, &parts, "%s %.0f%%", account_labels[largest],
                    100 * left.seconds[largest] / result->step_time_s);
        left.seconds[largest] = 0;
    }
    return text_joined(arena, parts);
}

void print_summary(Arena *arena, const Result *result) {
    const MemoryReport *memory = &result->memory;
    Strings parts = {0};
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        if (memory->parts_bytes[pool] >= 5 * SUMMARY_LEAST_SHARE * result_used_bytes(result)) {
            strings_add(arena, &parts, "%s %s", pool_label(pool),
                        units_format_memory(arena, memory->parts_bytes[pool]));
        }
    }
    if (memory->fits) {
        print_brief_projection(arena, result);
    } else {
        putchar('\n');
    }
    print_paragraph(arena, STYLE_PLAIN, "  memory    ", "%s of %s%s%s",
                    units_format_memory(arena, result_used_bytes(result)),
                    units_format_memory(arena, memory->capacity_bytes), parts.count ? ": " : "",
                    text_joined(arena, parts));
    if (memory->fits) {
        print_paragraph(arena, STYLE_PLAIN, arena_format(arena, "  %-10s", result_step_noun(result)), "%s",
                        largest_parts(arena, result));
    }
}
