#include "cli/screens/calibration.h"

#include <math.h>

#include "analysis/report/result_json.h"
#include "cli/screens/measured.h"
#include "cli/screens/result.h"
#include "cli/text/table.h"
#include "sim/base/figures.h"
#include "sim/base/text.h"

#define POOR_FIT_NOISES 2.5

static const char *const reasons[] = {
    [CONSTANT_UNTRIED] = "changes none of the measurements",
    [CONSTANT_NO_EFFECT] = "changes none of the measurements",
    [CONSTANT_TOO_WEAK] = "the measurements cannot determine it",
    [CONSTANT_CONFOUNDED] = "acts like what was fitted, so may be the real cause",
    [CONSTANT_NOT_NEEDED] = "would lower the error too little",
    [CONSTANT_CROWDED_OUT] = "too few measurements for another constant",
    [CONSTANT_FITTED] = "in the set that best explains the error",
};

static int count_fitted(const Calibration *calibration, int kind) {
    int count = 0;
    for (int i = 0; i < calibration->constants.count; i++) {
        const Constant *constant = &calibration->constants.items[i];
        count += constant->fate == CONSTANT_FITTED && (kind < 0 || (int)constant->kind == kind);
    }
    return count;
}

static ErrorSpread set_errors(Arena *arena, const EvidenceSet *set, bool after) {
    return calibration_errors(arena, set, 0, set->readings.count, after);
}

static Strings verdict_of(Arena *arena, const Calibration *calibration) {
    Strings verdict = {0};
    for (int kind = 0; kind < EVIDENCE_KIND_COUNT; kind++) {
        const EvidenceSet *set = &calibration->evidence.sets[kind];
        if (set->readings.count == 0) {
            continue;
        }
        const EvidenceTraits *traits = &evidence_traits[kind];
        double before = set_errors(arena, set, false).mean, after = set_errors(arena, set, true).mean;
        int fitted = count_fitted(calibration, kind);
        const char *readings = text_counted(arena, set->readings.count, traits->singular);
        if (before == after) {
            strings_add(arena, &verdict, "The mean error on %s stays at %s: %s.", readings,
                        error_text(arena, after),
                        after > POOR_FIT_NOISES * traits->noise ? "no constant explains it"
                                                                : "no constant is worth changing");
        } else {
            strings_add(arena, &verdict, "The mean error on %s goes from %s to %s, with %s fitted to %s.",
                        readings, error_text(arena, before), error_text(arena, after),
                        text_counted(arena, fitted, "constant"), set->readings.count == 1 ? "it" : "them");
        }
        if (fitted == set->readings.count) {
            strings_add(arena, &verdict,
                        "No %s is left over to check that fit, so other constants may be the real cause. "
                        "Measure more runs.",
                        traits->singular);
        } else if (after > POOR_FIT_NOISES * traits->noise) {
            strings_add(arena, &verdict, "That is a poor fit to the %ss. Check that %s.", traits->singular,
                        kind == EVIDENCE_COLLECTIVE
                            ? "the cluster is the one that ran, and that it was otherwise idle"
                            : "the scenarios describe the runs");
        }
    }
    return verdict;
}

static const char *quantity_text(Arena *arena, double value, Unit unit) {
    return unit == UNIT_BYTES  ? units_format_memory(arena, value)
           : unit == UNIT_NONE ? figures_text(arena, value)
                               : units_format(arena, value, unit);
}

static void print_constants(Arena *arena, const Calibration *calibration) {
    const Constants *constants = &calibration->constants;
    if (count_fitted(calibration, -1) > 0) {
        print_paragraph(arena, STYLE_BOLD, "", "\nFitted");
    }
    Table left = {.indent = 2, .wraps_last = true};
    table_column(arena, &left, ALIGN_LEFT, "");
    table_column(arena, &left, ALIGN_LEFT, "");
    for (const Constant *constant = constants->items; constant < constants->items + constants->count;
         constant++) {
        if (constant->fate == CONSTANT_FITTED) {
            print_paragraph(arena, STYLE_PLAIN, "  ", "%s from %s to %s (±%.0f%%), set by the %ss",
                            constant->key, quantity_text(arena, constant->start, constant->unit),
                            quantity_text(arena, constant->value, constant->unit),
                            ceil(100 * constant->uncertainty), evidence_traits[constant->kind].singular);
            print_paragraph(arena, STYLE_FAINT, "    ", "%s", constant->meaning);
        } else if (constant->fate > CONSTANT_NO_EFFECT) {
            table_cell(arena, &left, constant->key);
            table_cell(arena, &left, reasons[constant->fate]);
        }
    }
    if (left.cells.count > 0) {
        print_paragraph(arena, STYLE_BOLD, "", "\nLeft as they were");
        table_print(arena, &left);
    }
}

static void print_experiments(Arena *arena, const Evidence *evidence) {
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_LEFT, "measured");
    table_column(arena, &table, ALIGN_RIGHT, "before");
    table_column(arena, &table, ALIGN_RIGHT, "after");
    for (int kind = 0; kind < EVIDENCE_KIND_COUNT; kind++) {
        const EvidenceSet *set = &evidence->sets[kind];
        for (int i = 0; i < set->experiments.count; i++) {
            const Experiment *experiment = &set->experiments.items[i];
            bool is_table = kind == EVIDENCE_COLLECTIVE;
            table_cell(arena, &table, experiment->file);
            if (is_table) {
                table_format(arena, &table, "%s on %d GPUs, %s", transfer_op_names[experiment->op],
                             cluster_gpus(&experiment->scenario->job.cluster),
                             text_counted(arena, experiment->count, "size"));
            } else {
                table_format(arena, &table, "%s of %s", evidence_traits[kind].singular,
                             quantity_text(arena, set->readings.items[experiment->first].measured,
                                           evidence_traits[kind].unit));
            }
            for (int after = 0; after < 2; after++) {
                ErrorSpread errors =
                    calibration_errors(arena, set, experiment->first, experiment->count, after);
                table_cell(arena, &table,
                           is_table ? error_text(arena, errors.mean) : signed_error_text(arena, errors.bias));
            }
        }
    }
    print_paragraph(arena, STYLE_BOLD, "", "\nError of the predictions");
    table_print(arena, &table);
}

const char *calibration_yaml(Arena *arena, const Calibration *calibration) {
    const Evidence *evidence = &calibration->evidence;
    Strings comments = verdict_of(arena, calibration);
    TextBuilder paragraph = {0}, text = {0};
    text_append(arena, &paragraph,
                arena_format(arena,
                             "Fitted by rigsim " RIGSIM_VERSION
                             " on %s%s%s. Include it in scenarios of the same kind.",
                             evidence->hardware->job.cluster.label, evidence->software ? " under " : "",
                             evidence->software ? evidence->software->job.stack.label : ""));
    for (int i = 0; i < comments.count; i++) {
        text_append(arena, &paragraph, arena_format(arena, "\n%s", comments.items[i]));
    }
    Strings lines = print_wrap(arena, text_of(&paragraph), SCREEN_COLUMNS - 2);
    for (int i = 0; i < lines.count; i++) {
        text_append(arena, &text, arena_format(arena, "# %s\n", lines.items[i]));
    }
    if (count_fitted(calibration, -1) > 0) {
        text_append(arena, &text, tree_to_yaml(arena, calibration_overlay(arena, calibration)));
    }
    return text_of(&text);
}

void print_calibration(Arena *arena, const Calibration *calibration, const char *path) {
    print_headline(arena, verdict_of(arena, calibration), true);
    print_constants(arena, calibration);
    print_experiments(arena, &calibration->evidence);
    print_notes(arena, "Notes", &calibration->evidence.notes);
    if (path) {
        print_paragraph(arena, STYLE_PLAIN, "", "\nWrote %s. To use it, add 'include: %s' to a scenario.",
                        path, path);
    } else if (count_fitted(calibration, -1) > 0) {
        print_paragraph(arena, STYLE_BOLD, "", "\nThe overlay, which -o FILE.yaml saves");
        (void)fputs(tree_to_yaml(arena, calibration_overlay(arena, calibration)), stdout);
    }
}

static json_t *set_json(Arena *arena, const EvidenceSet *set, EvidenceKind kind) {
    if (set->readings.count == 0) {
        return json_null();
    }
    const char *unit = kind == EVIDENCE_MEMORY ? "bytes" : "s";
    json_t *readings = json_array();
    for (int e = 0; e < set->experiments.count; e++) {
        const Experiment *experiment = &set->experiments.items[e];
        for (int i = experiment->first; i < experiment->first + experiment->count; i++) {
            const Reading *reading = &set->readings.items[i];
            bool is_table = kind == EVIDENCE_COLLECTIVE;
            json_array_append_new(
                readings, json_pack("{ss si ss* so* sf sf sf}", "file", print_safe(arena, experiment->file),
                                    "gpus", cluster_gpus(&experiment->scenario->job.cluster), "op",
                                    is_table ? transfer_op_names[experiment->op] : NULL, "size_bytes",
                                    is_table ? count_json(reading->size_bytes) : NULL,
                                    arena_format(arena, "measured_%s", unit), reading->measured,
                                    arena_format(arena, "before_%s", unit), reading->before,
                                    arena_format(arena, "after_%s", unit), reading->after));
        }
    }
    return json_pack("{sf sf so}", "mean_error_before", set_errors(arena, set, false).mean,
                     "mean_error_after", set_errors(arena, set, true).mean, "measurements", readings);
}

json_t *calibration_json(Arena *arena, const Calibration *calibration) {
    json_t *constants = json_array();
    for (int i = 0; i < calibration->constants.count; i++) {
        const Constant *constant = &calibration->constants.items[i];
        bool fitted = constant->fate == CONSTANT_FITTED;
        json_array_append_new(constants,
                              json_pack("{ss sb sf sf so ss}", "key", constant->key, "fitted", fitted,
                                        "before", constant->start, "after", constant->value, "uncertainty",
                                        number_json(fitted ? constant->uncertainty : NAN), "reason",
                                        reasons[constant->fate]));
    }
    Strings verdict = verdict_of(arena, calibration);
    json_t *document = json_pack("{so so so}", "verdict", sentences_json(&verdict), "constants", constants,
                                 "overlay", tree_to_json(calibration_overlay(arena, calibration)));
    for (int kind = 0; kind < EVIDENCE_KIND_COUNT; kind++) {
        json_object_set_new(document, evidence_traits[kind].name,
                            set_json(arena, &calibration->evidence.sets[kind], (EvidenceKind)kind));
    }
    json_with_notes(document, "notes", &calibration->evidence.notes);
    return document;
}
