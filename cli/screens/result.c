#include "cli/screens/result.h"

#include <math.h>

#include "analysis/report/result_verdict.h"
#include "cli/screens/projection.h"
#include "cli/text/table.h"
#include "sim/base/text.h"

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

void print_panels(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    Measures measures = result_measures(result);
    Panels panels = job->kind->panels ? job->kind->panels(arena, job, &measures) : (Panels){0};
    for (int i = 0; i < panels.count; i++) {
        print_panel(arena, &panels.items[i]);
    }
}

void print_breakdown(Arena *arena, const Result *result) {
    Table table = parts_table(arena, "Where a step goes, on the average GPU");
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

void print_memory(Arena *arena, const Result *result) {
    const MemoryReport *memory = &result->memory;
    Table table = parts_table(arena, arena_format(arena, "Memory on the fullest GPU: %s of %s",
                                                  units_format_memory(arena, memory->total_bytes),
                                                  units_format_memory(arena, memory->capacity_bytes)));
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        add_part(arena, &table, pool_names[pool], units_format_memory(arena, memory->parts_bytes[pool]),
                 memory->parts_bytes[pool] / memory->total_bytes);
    }
    add_part(arena, &table, "allocator cache", units_format_memory(arena, memory->cached_bytes),
             memory->cached_bytes / memory->total_bytes);
    add_part(arena, &table, "runtime", units_format_memory(arena, memory->runtime_bytes),
             memory->runtime_bytes / memory->total_bytes);
    table_print(arena, &table);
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

void print_caveats(Arena *arena, Caveats caveats) {
    print_notes(arena, "Assumes", &caveats.assumptions);
    print_notes(arena, "Notes", &caveats.notes);
}

void print_assumptions(Arena *arena, const Result *result) {
    print_caveats(arena, result_caveats(arena, result));
}
