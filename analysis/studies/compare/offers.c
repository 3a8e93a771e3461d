#include "analysis/studies/compare/offers.h"

#include "analysis/report/kind_report.h"

Offer offer_of_point(const StudyPoint *point) {
    const Result *result = point_fits(point) ? point->result : NULL;
    return (Offer){point->label,
                   result ? result->projection : NULL,
                   point->scenario ? &point->scenario->economics : NULL,
                   result && result->choice.unfinished ? result->choice.most_time_missed : 0,
                   result && result_shortfall(result),
                   .points = point};
}

static void add_workload(JobProjection *sum, const JobProjection *own, double share) {
    double weight = share > 0 ? share : own->time_s;
    double *sums[] = {&sum->time_s, &sum->time_low_s, &sum->time_high_s};
    double times_s[] = {own->time_s, own->time_low_s, own->time_high_s};
    for (int i = 0; i < COUNT_OF(sums); i++) {
        *sums[i] = share > 0 ? *sums[i] * pow(times_s[i] / own->work.amount, share) : *sums[i] + times_s[i];
    }
    sum->power.mean_w += weight * own->power.mean_w;
    sum->power.facility_w += weight * own->power.facility_w;
    sum->range = own->range.error > sum->range.error ? own->range : sum->range;
    /* One workload may need CPU-only nodes that the others do not. */
    sum->prices = own->prices.price_usd > sum->prices.price_usd ? own->prices : sum->prices;
}

static JobProjection *mix_projection(Arena *arena, const StudyPoint *points, const Workloads *workloads,
                                     Offer *offer) {
    double start = workloads_by_share(workloads);
    JobProjection *sum = ARENA_NEW(arena, JobProjection, 1);
    *sum = (JobProjection){.time_s = start, .time_low_s = start, .time_high_s = start};
    for (int w = 0; w < workloads->count; w++) {
        Offer own = offer_of_point(&points[w]);
        if (!own.projection) {
            return NULL;
        }
        sum->prices = w == 0 ? own.projection->prices : sum->prices;
        add_workload(sum, own.projection, workloads->items[w].share);
        offer->most_time_missed = fmax(offer->most_time_missed, own.most_time_missed);
        offer->falls_short |= own.falls_short;
    }
    double weights = workloads_by_share(workloads) ? 1 : sum->time_s;
    sum->power.mean_w /= weights;
    sum->power.facility_w /= weights;
    return sum;
}

Offers offers_of(Arena *arena, const Study *study, const Workloads *workloads) {
    Offers offers = {0};
    ARRAY(JobProjection *) mixes = {0};
    double least_s = INFINITY;
    for (int row = 0; row < study->count; row += workloads->count) {
        const StudyPoint *points = &study->items[row];
        Offer offer = offer_of_point(points);
        if (workloads_are_mix(workloads)) {
            offer.label = points->varied.items[0].value->text;
            JobProjection *mix = mix_projection(arena, points, workloads, &offer);
            ARRAY_PUSH(arena, &mixes, mix);
            least_s = mix ? fmin(least_s, mix->time_s) : least_s;
            offer.projection = mix;
            offer.mix = workloads;
        }
        ARRAY_PUSH(arena, &offers, offer);
    }
    bool any_keeps_up = false;
    for (int i = 0; i < offers.count; i++) {
        any_keeps_up |= offers.items[i].projection && !offers.items[i].falls_short;
    }
    for (int i = 0; i < offers.count; i++) {
        offers.items[i].falls_short &= any_keeps_up;
    }
    double scale = workloads_by_share(workloads) ? MIX_REFERENCE_S / least_s : 1;
    for (int i = 0; i < mixes.count; i++) {
        JobProjection *mix = mixes.items[i];
        if (mix) {
            mix->time_s *= scale;
            mix->time_low_s *= scale;
            mix->time_high_s *= scale;
            projection_add_money(offers.items[i].economics, mix);
        }
    }
    return offers;
}

/* Only the part of a cost that grows with time follows the speed. */
static double measure_at(const Offer *offer, Measure measure, double time_factor, double price_factor) {
    const JobProjection *projection = offer->projection;
    double time_s = time_factor * projection->time_s;
    Prices prices = {.price_usd = price_factor * projection->prices.price_usd,
                     .rent_usd_per_h = price_factor * projection->prices.rent_usd_per_h};
    return measure == MEASURE_TIME ? time_s
                                   : costs_of(offer->economics, &prices, projection->power.facility_w, time_s)
                                         .job_usd[measure_basis(measure, offer->economics)];
}

double offer_measure(const Offer *offer, Measure measure) {
    return offer->projection ? measure_at(offer, measure, 1, 1) : NAN;
}

double offer_matching_factor(const Offer *offer, Measure measure, double usd) {
    double free_usd = measure_at(offer, measure, 1, 0);
    return (usd - free_usd) / (offer_measure(offer, measure) - free_usd);
}

bool offer_qualifies(const Offer *offer, Limits limits) {
    return !offer->falls_short && offer_measure(offer, MEASURE_TIME) <= limits.deadline_s &&
           (isinf(limits.budget_usd) || offer_measure(offer, MEASURE_COST) <= limits.budget_usd);
}

IntList offers_ranked(Arena *arena, const Offers *offers, Limits limits, Measure measure) {
    IntList ranked = {0};
    for (int i = 0; i < offers->count; i++) {
        double value = offer_measure(&offers->items[i], measure);
        if (isnan(value) || !offer_qualifies(&offers->items[i], limits)) {
            continue;
        }
        ARRAY_PUSH(arena, &ranked, i);
        for (int at = ranked.count - 1;
             at > 0 && value < offer_measure(&offers->items[ranked.items[at - 1]], measure); at--) {
            ranked.items[at] = ranked.items[at - 1];
            ranked.items[at - 1] = i;
        }
    }
    return ranked;
}

double offers_error(const Offer *best, const Offer *other) {
    double error = 0;
    for (int w = 0; w < (best->mix ? best->mix->count : 1); w++) {
        const JobProjection *own = best->points[w].result->projection;
        const Range *range = &own->range, *others = &other->points[w].result->projection->range;
        double share = best->mix ? best->mix->items[w].share : 1;
        /* A device that no run has checked must lead by both ranges, since its errors are not those of the
         * other. */
        error += (share > 0 ? share : own->time_s / best->projection->time_s) *
                 fmax(range_speed_up_error(range, others),
                      range_doubts_device_alone(range, others) ? range->high / others->low - 1 : 0);
    }
    return error;
}

Lead offers_lead(Arena *arena, const Offers *offers, Limits limits, Measure measure) {
    IntList ranked = offers_ranked(arena, offers, limits, measure);
    Lead lead = {ranked.count > 0 ? ranked.items[0] : NO_ROW, ranked.count > 1 ? ranked.items[1] : NO_ROW,
                 .rival = NO_ROW};
    for (int place = ranked.count - 1; place > 0; place--) {
        const Offer *best = &offers->items[lead.best], *other = &offers->items[ranked.items[place]];
        double value = offer_measure(other, measure);
        lead.saving = value > 0 ? 1 - offer_measure(best, measure) / value : 0;
        lead.error = offers_error(best, other);
        double slower = measure_at(best, measure, 1 + lead.error, 1);

        if (!other->is_leaders_kin && slower >= measure_at(other, measure, 1 - other->most_time_missed, 1)) {
            lead.rival = ranked.items[place];
            lead.unfinished = slower < value;
        }
    }
    return lead;
}
