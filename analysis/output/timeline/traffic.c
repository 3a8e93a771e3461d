#include "analysis/output/timeline/traffic.h"

#define FIRST_BIN_PS 1000000
#define MOST_BINS 2048
#define FEWEST_BINS 32
#define MOST_CELLS (1 << 21)

LinkTraffic traffic_new(Arena *arena, int links) {
    int bins = MOST_BINS;
    while (bins > FEWEST_BINS && links > MOST_CELLS / bins) {
        bins /= 2;
    }
    return (LinkTraffic){.links = links,
                         .most_bins = bins,
                         .bin_ps = FIRST_BIN_PS,
                         .busy_ps = ARENA_NEW(arena, double, (size_t)links *(size_t)bins)};
}

static double *bins_of(const LinkTraffic *traffic, int link) {
    return traffic->busy_ps + (size_t)link * (size_t)traffic->most_bins;
}

void traffic_extend(LinkTraffic *traffic, Picoseconds length_ps) {
    traffic->length_ps = clock_later(traffic->length_ps, length_ps);
    for (; traffic->length_ps > traffic->bin_ps * traffic->most_bins; traffic->bin_ps *= 2) {
        for (int link = 0; link < traffic->links; link++) {
            double *bins = bins_of(traffic, link);
            for (int bin = 0, pair = 0; bin < traffic->most_bins; bin++, pair += 2) {
                bins[bin] = pair < traffic->most_bins ? bins[pair] + bins[pair + 1] : 0;
            }
        }
    }
}

void traffic_add(LinkTraffic *traffic, const Flow *flow, double rate, Picoseconds start_ps,
                 Picoseconds end_ps) {
    traffic_extend(traffic, end_ps);
    for (Picoseconds bin = start_ps / traffic->bin_ps; start_ps < end_ps; bin++) {
        Picoseconds until_ps = clock_earlier(end_ps, (bin + 1) * traffic->bin_ps);
        double drawn_ps = rate * (double)(until_ps - start_ps);
        for (int i = 0; i < flow->demand_count; i++) {
            bins_of(traffic, flow->demands[i].resource)[bin] += flow->demands[i].amount * drawn_ps;
        }
        start_ps = until_ps;
    }
}

int traffic_bins(const LinkTraffic *traffic) {
    return (int)((traffic->length_ps + traffic->bin_ps - 1) / traffic->bin_ps);
}

Picoseconds traffic_bin_ps(const LinkTraffic *traffic, int bin) {
    return clock_earlier(traffic->bin_ps, traffic->length_ps - bin * traffic->bin_ps);
}

double traffic_utilisation(const LinkTraffic *traffic, int link, int bin) {
    return bins_of(traffic, link)[bin] / (double)traffic_bin_ps(traffic, bin);
}
