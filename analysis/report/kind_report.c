#include "analysis/report/kind_report.h"

#include <math.h>
#include <string.h>

#include "models/jobs/kinds.h"
#include "sim/base/json.h"

const char *result_shortfall(const Result *result) {
    const Job *job = &result->scenario.job;
    Measures measures = result_measures(result);
    return job->kind->shortfall && result->memory.fits ? job->kind->shortfall(job, &measures) : NULL;
}

bool result_is_paced(const Result *result) {
    const Job *job = &result->scenario.job;
    Measures measures = result_measures(result);
    return job->kind->is_paced && job->kind->is_paced(job, &measures);
}

Panels result_panels(Arena *arena, const Result *result) {
    const Job *job = &result->scenario.job;
    Measures measures = result_measures(result);
    return job->kind->panels ? job->kind->panels(arena, job, &measures) : (Panels){0};
}

double result_used_bytes(const Result *result) {
    const MemoryReport *memory = &result->memory;
    return fmax(memory->needed_bytes, memory->allocated_bytes + memory->runtime_bytes);
}

const char *result_step_noun(const Result *result) {
    const char *noun = result->scenario.job.kind->step_noun;
    return noun ? noun : "step";
}

static double number_at(const json_t *json, const char *path) {
    while (*path) {
        size_t length = strcspn(path, ".");
        json = json_object_getn(json, path, length);
        path += length + (path[length] == '.');
    }
    return json_is_number(json) ? json_number_value(json) : NAN;
}

void result_add_kind_json(Arena *arena, const Result *result, json_t *document) {
    const Job *job = &result->scenario.job;
    Measures measures = result_measures(result);
    for (const JobKind *const *kind = job_kinds; *kind; kind++) {
        if ((*kind)->json && !json_object_get(document, (*kind)->name)) {
            json_object_set_new(document, (*kind)->name, json_null());
        }
    }
    if (job->kind->json) {
        json_object_set_new(document, job->kind->name, job->kind->json(job, &measures));
    }
    if (job->kind->more_json) {
        json_object_update_new(document, job->kind->more_json(job, &measures));
    }
    json_t *figures = json_object(), *texts = json_object();
    for (const KindColumn *column = job->kind->columns; column && column->name; column++) {
        double value = number_at(document, column->path);
        json_object_set_new(figures, column->name, number_json(value));
        if (isfinite(value)) {
            json_object_set_new(texts, column->heading,
                                json_string(units_format(arena, value, column->unit)));
        }
    }
    json_object_update_new(document,
                           json_pack("{ss ss? so so}", "step_noun", result_step_noun(result), "shortfall",
                                     result_shortfall(result), "figures", figures, "figure_texts", texts));
    if (job->kind->is_paced) {
        json_object_set_new(document, "paced", json_boolean(result_is_paced(result)));
    }
}

json_t *result_figure_texts(Arena *arena, const Result *result) {
    json_t *document = json_object();
    result_add_kind_json(arena, result, document);
    json_t *texts = json_incref(json_object_get(document, "figure_texts"));
    json_decref(document);
    return texts;
}

json_t *result_panels_json(Arena *arena, const Result *result) {
    Panels panels = result_panels(arena, result);
    json_t *list = json_array();
    for (int i = 0; i < panels.count; i++) {
        const Panel *panel = &panels.items[i];
        Strings headings = {0};
        for (int c = 0; panel->alignment[c]; c++) {
            ARRAY_PUSH(arena, &headings, panel->headings ? panel->headings[c] : "");
        }
        json_array_append_new(list,
                              json_pack("{ss ss so so ss?}", "title", panel->title, "alignment",
                                        panel->alignment, "headings", sentences_json(&headings), "cells",
                                        sentences_json(&panel->cells), "footnote", panel->footnote));
    }
    return list;
}
