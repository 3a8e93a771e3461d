/* Whether a workforce fits the devices and the hosts. It needs no simulation: the programs know their peaks.
 */
#ifndef MODELS_WORKFORCE_MEMORY_H
#define MODELS_WORKFORCE_MEMORY_H

#include "models/spec/job.h"
#include "models/workforce/workforce.h"

/* The device with least to spare, and the fullest host. */
typedef struct {
    bool fits, device_fits, host_fits;
    const char *device_label;
    double parts_bytes[POOL_COUNT]; /* at the peak */
    double allocated_bytes;         /* their sum */
    double cached_bytes;            /* that the allocator holds besides */
    double runtime_bytes;
    double total_bytes;  /* the last three together */
    double needed_bytes; /* the total, with only the cache that the allocator cannot give back */
    double capacity_bytes;
    double host_bytes, host_capacity_bytes;
} MemoryReport;

MemoryReport memory_report(Arena *arena, const Job *job, const Workforce *workforce);

#endif
