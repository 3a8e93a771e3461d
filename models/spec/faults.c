#include "models/spec/faults.h"

#include "sim/base/text.h"

#define LIMIT_FAULTS 1024
#define MOST_FAULTS_NAMED 3

#define PLACE_KEYS                                                                                           \
    {KEY("gpu", KEY_INT, Fault, gpu), .minimum = 0, .maximum = CLUSTER_LIMIT_GPUS,                           \
     .help = "The GPU's number, from 0 and node by node; 0 by default."},                                    \
    {                                                                                                        \
        KEY("count", KEY_INT, Fault, count), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,                    \
                                             .help = "How many GPUs from that one on; 1 by default."         \
    }

static const Key slow_rows[] = {
    PLACE_KEYS,
    {KEY("speed", KEY_NUMBER, Fault, speed), .minimum = 0.001, .maximum = 1,
     .help = "Its speed over a healthy GPU's: 80% for one that runs 20% slow."},
};
static const KeyTable slow_keys = KEY_TABLE(Fault, slow_rows);

static const Key degraded_rows[] = {
    PLACE_KEYS,
    {KEY("link", KEY_CHOICE, Fault, link), .choices = degraded_part_names,
     .help = "Which of its links: peer (NVLink or the like), pcie, or nic (the network card next to it)."},
    {KEY("speed", KEY_NUMBER, Fault, speed), .minimum = 0.001, .maximum = 1,
     .help = "Its bandwidth over a healthy link's, such as 50%."},
};
static const KeyTable degraded_keys = KEY_TABLE(Fault, degraded_rows);

static const Key rows[] = {
    {KEY("slow_gpus", KEY_SECTIONS, FaultsSpec, slow_gpus), .section = &slow_keys,
     .help = "GPUs whose kernels run slowly, such as [{gpu: 3, speed: 80%}]."},
    {KEY("degraded_links", KEY_SECTIONS, FaultsSpec, degraded_links), .section = &degraded_keys,
     .help = "Links that carry less than they should, such as [{gpu: 3, link: nic, speed: 50%}]."},
};
const KeyTable faults_keys = KEY_TABLE(FaultsSpec, rows);

static Fault *fault_at(const SpecList *list, int index) {
    return (Fault *)list->items + index;
}

static bool resolve_list(const SpecList *list, bool of_links, int gpus, Error *impossible, Error *error) {
    for (int i = 0; i < list->count; i++) {
        Fault *fault = fault_at(list, i);
        fault->count = GIVEN(fault, count) ? fault->count : 1;
        if (i == LIMIT_FAULTS) {
            return key_error(error, &fault->origin, NULL, "past the limit of %d entries; use 'count'",
                             LIMIT_FAULTS);
        }
        if (!GIVEN(fault, speed)) {
            return key_error(error, &fault->origin, "speed", "missing; write speed: 80%% for 20%% slow");
        }
        if (of_links && !GIVEN(fault, link)) {
            return key_error(error, &fault->origin, "link", "missing; write peer, pcie or nic");
        }
        for (const Fault *earlier = fault_at(list, 0); earlier < fault; earlier++) {
            if (earlier->link == fault->link && fault->gpu < earlier->gpu + earlier->count &&
                earlier->gpu < fault->gpu + fault->count) {
                return key_error(error, &fault->origin, "gpu", "overlaps %s; give each entry its own GPUs",
                                 earlier->origin.path);
            }
        }
        if (fault->gpu + fault->count > gpus) {
            key_error_set(impossible, ERROR_IMPOSSIBLE, &fault->origin, fault->gpu < gpus ? "count" : "gpu",
                          "GPU %d does not exist; this cluster's are numbered 0 to %d",
                          fault->gpu + fault->count - 1, gpus - 1);
        }
    }
    return true;
}

bool faults_resolve(FaultsSpec *faults, const Cluster *cluster, Error *impossible, Error *error) {
    return resolve_list(&faults->slow_gpus, false, cluster_gpus(cluster), impossible, error) &&
           resolve_list(&faults->degraded_links, true, cluster_gpus(cluster), impossible, error);
}

double faults_slowdown(const FaultsSpec *faults, int gpu) {
    for (int i = 0; i < faults->slow_gpus.count; i++) {
        const Fault *fault = fault_at(&faults->slow_gpus, i);
        if (gpu >= fault->gpu && gpu < fault->gpu + fault->count) {
            return 1 / fault->speed - 1;
        }
    }
    return 0;
}

void faults_degrade(Arena *arena, const FaultsSpec *faults, Fabric *fabric, Notes *notes) {
    for (int i = 0; i < faults->degraded_links.count; i++) {
        const Fault *fault = fault_at(&faults->degraded_links, i);
        for (int gpu = fault->gpu; gpu < fault->gpu + fault->count; gpu++) {
            if (!fabric_degrade(fabric, gpu, fault->link, fault->speed)) {
                notes_add(arena, notes, NOTE_NO_EFFECT, fault->origin.path,
                          "%s has no effect: this cluster uses no %s link.", fault->origin.path,
                          degraded_part_names[fault->link]);
            }
        }
    }
}

const char *faults_text(Arena *arena, const FaultsSpec *faults) {
    static const char *const parts[] = {"the peer links of ", "the PCIe link of ", "the NIC of "};
    int slow = faults->slow_gpus.count, count = slow + faults->degraded_links.count;
    if (count > MOST_FAULTS_NAMED) {
        return arena_format(arena, "these %d faults", count);
    }
    TextBuilder text = {0};
    for (int i = 0; i < count; i++) {
        const Fault *fault =
            i < slow ? fault_at(&faults->slow_gpus, i) : fault_at(&faults->degraded_links, i - slow);
        const char *gpus =
            fault->count > 1 ? arena_format(arena, "GPUs %d to %d", fault->gpu, fault->gpu + fault->count - 1)
                             : arena_format(arena, "GPU %d", fault->gpu);
        text_append(arena, &text, i == 0 ? "" : i + 1 < count ? ", " : " and ");
        text_append(arena, &text,
                    arena_format(arena, "%s%s at %g%% speed", i < slow ? "" : parts[fault->link], gpus,
                                 100 * fault->speed));
    }
    return text_of(&text);
}
