#include "models/workforce/memory.h"

#include <math.h>

/* Before it fails, an allocator gives back its cache, except the blocks that live tensors share. */
#define TRAPPED_CACHE_SHARE 0.1

static MemoryReport report_role(const Job *job, const Role *role) {
    MemoryUse peak = role_peak(role);
    MemoryReport report = {
        .device_label = role->device->label,
        .allocated_bytes = peak.total_bytes,
        .cached_bytes = (peak.total_bytes - role->resident.total_bytes) * job->stack.tuning.fragmentation,
        .runtime_bytes = role->runtime_bytes,
        .capacity_bytes = role->device->memory_bytes,
    };
    for (int pool = 0; pool < POOL_COUNT; pool++) {
        report.parts_bytes[pool] = fmax(peak.bytes[pool], 0);
    }
    double fixed_bytes = report.allocated_bytes + report.runtime_bytes;
    /* Checkpoints are cut from the larger blocks that a layer's temporaries freed, and pin what is left. */
    double checkpoint_bytes = fmin(role->checkpoint_bytes, report.parts_bytes[POOL_ACTIVATIONS]);
    double trapped_bytes = fmax(TRAPPED_CACHE_SHARE * report.cached_bytes,
                                job->stack.tuning.checkpoint_fragmentation * checkpoint_bytes);
    /* Each batch longer than those before needs new blocks for its logits, and the old ones stay cached. */
    if (job->training.lengths.deviation > 0 && !job->training.packing) {
        report.cached_bytes += job->stack.tuning.outgrown_logits * report.parts_bytes[POOL_LOGITS];
    }
    report.needed_bytes = fixed_bytes + trapped_bytes;
    report.cached_bytes = fmax(trapped_bytes, fmin(report.cached_bytes, report.capacity_bytes - fixed_bytes));
    report.total_bytes = fixed_bytes + report.cached_bytes;
    report.device_fits = report.needed_bytes <= report.capacity_bytes;
    return report;
}

static double fullest_host_bytes(Arena *arena, const Job *job, const Workforce *workforce) {
    double *node_bytes = ARENA_NEW(arena, double, job_nodes(job));
    double most_bytes = 0;
    for (int p = 0; p < workforce->participants.count; p++) {
        const Participant *participant = &workforce->participants.items[p];
        const Role *role = &workforce->roles.items[participant->role];
        double *bytes = &node_bytes[participant->gpu / job->cluster.gpus_per_node];
        *bytes += role->host_bytes;
        if (role->device && role->device->unified_memory) {
            *bytes += role_peak(role).total_bytes;
        }
        most_bytes = fmax(most_bytes, *bytes);
    }
    return most_bytes;
}

MemoryReport memory_report(Arena *arena, const Job *job, const Workforce *workforce) {
    MemoryReport worst = {0};
    for (int r = 0; r < workforce->roles.count; r++) {
        if (workforce->roles.items[r].device) {
            MemoryReport report = report_role(job, &workforce->roles.items[r]);
            if (!worst.device_label ||
                report.needed_bytes - report.capacity_bytes > worst.needed_bytes - worst.capacity_bytes) {
                worst = report;
            }
        }
    }
    worst.host_bytes = fullest_host_bytes(arena, job, workforce);
    worst.host_capacity_bytes = job->cluster.host.memory_bytes;
    worst.host_fits = worst.host_bytes <= worst.host_capacity_bytes;
    worst.fits = worst.device_fits && worst.host_fits;
    return worst;
}
