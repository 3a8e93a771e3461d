#include "cli/outputs/page.h"

#include "analysis/output/page/page.h"
#include "analysis/output/page/sweep_page.h"
#include "cli/outputs/outputs.h"
#include "cli/outputs/signals.h"
#include "cli/screens/projection.h"

#define MOST_PRICES 12

/* Releases the page's answer. An interrupted study is not simulated again, for its timelines or otherwise. */
static bool write_page(Arena *arena, const Arguments *arguments, const Study *study, Page *page,
                       Error *error) {
    TimelineFilter filter;
    OutputFile *output = ARENA_NEW(arena, OutputFile, 1);
    outputs_warn_of_ending(arena, arguments, arguments->report, OUTPUT_PAGE);
    bool written = outputs_filter(arena, arguments, &filter, error) &&
                   output_open(output, arguments->report, NULL, signals_pending_outputs(), error) &&
                   (signals_stop_deferring() || page_add_study_timelines(page, study, filter, error)) &&
                   page_write(arena, page, output, error) && output_commit(output, error);
    json_decref(page->answer);
    return written;
}

bool output_study_page(Arena *arena, const Arguments *arguments, const Study *study, json_t *document,
                       Caveats caveats, Error *error) {
    if (!outputs_may_write(arena, arguments->report)) {
        json_decref(document);
        return true;
    }
    Page page = {.command = arguments->name, .answer = document, .caveats = caveats, .focus = -1};
    return write_page(arena, arguments, study, &page, error);
}

/* Unlike the screen, the page shows ranges and costs, so it says what they rest on. */
static void add_projections(Arena *arena, const Study *study, const json_t *rows, Notes *assumptions) {
    bool rents = true;
    for (int i = 0; i < study->count; i++) {
        const StudyPoint *point = &study->items[i];
        if (point->result) {
            range_assumptions(arena, &point->result->projection->range, point->label, assumptions);
            CostBasis basis = point->result->scenario.economics.basis;
            rents = rents && basis_is_rent(basis);
            if (basis != BASIS_ON_DEMAND) {
                terms_assumptions(arena, point->result, assumptions);
            }
        }
    }
    int most = assumptions->count + MOST_PRICES;
    for (size_t i = 0; i < json_array_size(rows) && assumptions->count < most; i++) {
        const json_t *cost = json_object_get(json_array_get(rows, i), "cost");
        const char *source = json_string_value(json_object_get(cost, rents ? "rent_source" : "price_source"));
        if (source) {
            notes_add(arena, assumptions, NOTE_ASSUMED, "economics", "%s: %s.",
                      rents ? "Hourly rent" : "Price", source);
        }
    }
}

bool output_sweep_page(Arena *arena, const Arguments *arguments, const SweepAnswer *answer, Error *error) {
    Study study = {0};
    if (!outputs_may_write(arena, arguments->report)) {
        return true;
    }
    if (!signals_stop_deferring() && !sweep_page_rows(arena, answer, arguments->threads, &study, error)) {
        return false;
    }
    Page page = {.command = answer->kind == SWEEP_KEYS ? "sweep" : "scale",
                 .answer = sweep_page_json(answer),
                 .caveats = {.notes = answer->notes},
                 .focus = sweep_page_focus(answer)};
    for (int i = 0; i < answer->assumptions.count; i++) {
        ARRAY_PUSH(arena, &page.caveats.assumptions, answer->assumptions.items[i]);
    }
    add_projections(arena, &study, json_object_get(page.answer, "results"), &page.caveats.assumptions);
    return write_page(arena, arguments, &study, &page, error);
}
