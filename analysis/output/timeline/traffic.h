/* Each link's use over time, in equal bins. The length of a run is not known until it ends, so the bins start
 * a microsecond wide and double whenever they fill: memory stays fixed, and the sums stay exact. */
#ifndef ANALYSIS_OUTPUT_TIMELINE_TRAFFIC_H
#define ANALYSIS_OUTPUT_TIMELINE_TRAFFIC_H

#include "sim/engine/engine.h"

typedef struct {
    int links, most_bins;
    Picoseconds bin_ps;
    Picoseconds length_ps; /* of the time that it covers */
    double *busy_ps;       /* links × most_bins: the time that the traffic needs at full capacity */
} LinkTraffic;

LinkTraffic traffic_new(Arena *arena, int links);
/* Makes it cover at least this long. */
void traffic_extend(LinkTraffic *traffic, Picoseconds length_ps);
/* Times count from the start of the first bin. */
void traffic_add(LinkTraffic *traffic, const Flow *flow, double rate, Picoseconds start_ps,
                 Picoseconds end_ps);

int traffic_bins(const LinkTraffic *traffic);
/* The last bin may be shorter than the others. */
Picoseconds traffic_bin_ps(const LinkTraffic *traffic, int bin);
/* The share of the link's capacity that was used in the bin. */
double traffic_utilisation(const LinkTraffic *traffic, int link, int bin);

#endif
