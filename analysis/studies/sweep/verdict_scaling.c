/* How a job scales: what the most GPUs deliver, where efficiency falls off, and why. */
#include "analysis/studies/sweep/verdict.h"
#include "sim/base/figures.h"

/* Efficiency this far above 1 needs explaining. */
#define SUPERLINEAR 1.05

static void say_headline(const Judge *judge, const SweepRow *baseline, const SweepRow *largest) {
    Arena *arena = judge->arena;
    Strings *verdict = &judge->answer->verdict;
    const SweepRow *fastest = sweep_fastest(judge->answer);
    if (largest->gpus == baseline->gpus) {
        strings_add(arena, verdict, "%s deliver%s %s; there is no other count to set that against.",
                    baseline->label, baseline->gpus == 1 ? "s" : "", throughput_text(arena, baseline));
        return;
    }
    strings_add(arena, verdict, "%s deliver %s× the throughput of %.0f: %s, at %.0f%% efficiency.",
                largest->label, figures_text(arena, row_gain(largest, baseline)), baseline->gpus,
                throughput_text(arena, largest), 100 * row_scaling(largest, baseline));
    if (row_gain(fastest, largest) > 1 + VERDICT_TOLERANCE) {
        strings_add(arena, verdict, "That is slower than %s, the fastest count at %s.", fastest->label,
                    throughput_text(arena, fastest));
    }
}

static const char *why(const Judge *judge, const SweepRow *row, const SweepRow *better) {
    const char *loss = loss_text(judge->arena, row, better, better->label);
    return loss ? arena_format(judge->arena, " At %s, %s.", row->label, loss) : "";
}

static void say_fall(const Judge *judge, const SweepRow *before, const SweepRow *row, const SweepRow *peak) {
    Arena *arena = judge->arena;
    const char *network =
        row->nodes > 1 && before->nodes == 1
            ? arena_format(arena, " It is the first count to need the network (%s).", row->network)
            : "";
    strings_add(
        arena, &judge->answer->verdict,
        "Efficiency falls off after %s: at %.0f, each GPU delivers %.0f%% of what it does at %.0f.%s%s",
        before->label, row->gpus, 100 * row_efficiency(row, peak), peak->gpus, network,
        why(judge, row, peak));
    judge->answer->break_even[0] = grid_value(&judge->answer->grid, before->point, 0)->label;
}

static void say_efficiency(const Judge *judge, const SweepRows *rows) {
    const SweepRow *baseline = rows->items[0], *peak = baseline;
    int at = 1;
    for (; at < rows->count && row_efficiency(rows->items[at], peak) >= VERDICT_EFFICIENT; at++) {
        peak = row_efficiency(rows->items[at], peak) > 1 ? rows->items[at] : peak;
    }
    if (at < rows->count) {
        say_fall(judge, rows->items[at - 1], rows->items[at], peak);
    } else if (rows->items[at - 1]->gpus > baseline->gpus) {
        strings_add(judge->arena, &judge->answer->verdict,
                    "Efficiency does not fall off: at every count a GPU delivers over %.0f%% of what it does "
                    "at a smaller one.%s",
                    100 * VERDICT_EFFICIENT, why(judge, rows->items[at - 1], peak));
    }
    if (row_efficiency(peak, baseline) > SUPERLINEAR) {
        strings_add(judge->arena, &judge->answer->verdict,
                    "The speed-up outgrows the GPUs because the smallest count is a poor start.%s",
                    why(judge, baseline, peak));
    }
}

const SweepRow *verdict_of_scaling(const Judge *judge) {
    SweepRows all = rows_along(judge->arena, judge->answer, 0, 0), rows = {0};
    const SweepRow *too_few = NULL;
    for (int i = 0; i < all.count; i++) {
        if (judge_admits(judge, all.items[i])) {
            ARRAY_PUSH(judge->arena, &rows, all.items[i]);
        } else if (all.items[i]->done && rows.count == 0) {
            too_few = all.items[i];
        }
    }
    if (rows.count == 0) {
        return NULL;
    }
    const SweepRow *largest = rows.items[rows.count - 1];
    if (largest->paced) {
        strings_add(judge->arena, &judge->answer->verdict,
                    "The request rate, and not the GPUs, sets the throughput: %s on %s. To see how the GPUs "
                    "scale, leave out inference.request_rate.",
                    throughput_text(judge->arena, largest), largest->label);
    } else {
        say_headline(judge, rows.items[0], largest);
        say_efficiency(judge, &rows);
    }
    if (too_few) {
        strings_add(judge->arena, &judge->answer->verdict, "The job %s %s, so speed-ups count from %.0f.",
                    too_few->fits ? "is too much for" : "does not fit in the memory of", too_few->label,
                    rows.items[0]->gpus);
    }
    return largest;
}
