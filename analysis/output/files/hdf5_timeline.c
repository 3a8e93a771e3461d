#include "analysis/output/files/hdf5_timeline.h"

#include <math.h>

#include "sim/base/names.h"

typedef struct {
    Hdf5 *writer;
    hid_t group;
    Hdf5Table rows, memory;
} RunTables;

typedef struct {
    TimelineRow row;
    double start_s, duration_s;
} RowRecord;

#define ROW(name, type, member, units, text)                                                                 \
    { name, type, offsetof(RowRecord, member), units, text }
static const Field row_fields[] = {
    {"row", FIELD_ROW_NUMBER, 0, "1", NULL},
    ROW("step", FIELD_INT32, row.step, "1", "recorded step, from 0"),
    ROW("rank", FIELD_INT32, row.rank, "1", NULL),
    ROW("stream", FIELD_INT16, row.stream, "1", "rows of one rank and stream never overlap"),
    ROW("kind", FIELD_INT8, row.kind, "1", NULL),
    ROW("name", FIELD_INT32, row.name, "1", NULL),
    ROW("start_s", FIELD_DOUBLE, start_s, "s", "since the simulation began"),
    ROW("duration_s", FIELD_DOUBLE, duration_s, "s", NULL),
    ROW("category", FIELD_INT8, row.account, "1", "the part of the breakdown that it belongs to"),
    ROW("phase", FIELD_INT8, row.phase, "1", NULL),
    ROW("layer", FIELD_INT32, row.layer, "1", "-1 for none"),
    ROW("micro_batch", FIELD_INT32, row.micro_batch, "1", "-1 for none"),
    ROW("peer", FIELD_INT32, row.peer, "1", "the other rank of a send or receive; -1 for none"),
    ROW("flops", FIELD_DOUBLE, row.flops, "FLOP", NULL),
    ROW("bytes", FIELD_DOUBLE, row.bytes, "B", "a kernel's memory traffic, or a transfer's size"),
};

typedef struct {
    MemorySample sample;
    double time_s;
} MemoryRecord;

static const Field memory_fields[] = {
    {"row", FIELD_ROW_NUMBER, 0, "1", NULL},
    {"step", FIELD_INT32, offsetof(MemoryRecord, sample.step), "1", NULL},
    {"rank", FIELD_INT32, offsetof(MemoryRecord, sample.rank), "1", NULL},
    {"time_s", FIELD_DOUBLE, offsetof(MemoryRecord, time_s), "s", "since the simulation began"},
    {"allocated_bytes", FIELD_DOUBLE, offsetof(MemoryRecord, sample.allocated_bytes), "B",
     "live tensors, until the rank's next row"},
};

static void add_row(void *context, const TimelineRow *row) {
    RunTables *tables = context;
    hdf5_append(&tables->rows,
                &(RowRecord){*row, clock_to_s(row->start_ps), clock_to_s(row->end_ps - row->start_ps)});
}

static void add_memory(void *context, const MemorySample *sample) {
    RunTables *tables = context;
    hdf5_append(&tables->memory, &(MemoryRecord){*sample, clock_to_s(sample->time_ps)});
}

static void write_steps(const RunTables *tables, const Simulation *simulation) {
    typedef struct {
        double time_s, start_s;
    } Record;
    static const Field fields[] = {
        {"step_index", FIELD_ROW_NUMBER, 0, "1", "recorded step, from 0"},
        {"step_time_s", FIELD_DOUBLE, offsetof(Record, time_s), "s", "from the end of the step before"},
        {"step_start_s", FIELD_DOUBLE, offsetof(Record, start_s), "s", "since the simulation began"},
    };
    int steps = simulation->folding.world.steps;
    const Picoseconds *ends_ps = simulation->outcome.step_ends_ps;
    Hdf5Table table = hdf5_table(tables->writer, tables->group, fields, COUNT_OF(fields), steps);
    for (int step = 0; step < steps; step++) {
        hdf5_append(&table,
                    &(Record){clock_to_s(ends_ps[step + 1] - ends_ps[step]), clock_to_s(ends_ps[step])});
    }
    hdf5_finish(&table);
}

static void write_ranks(const RunTables *tables, const Timeline *timeline) {
    typedef struct {
        RankFacts facts;
        int recorded;
        double capacity_bytes;
    } Record;
    static const Field fields[] = {
        {"rank", FIELD_ROW_NUMBER, 0, "1", NULL},
        {"node", FIELD_INT32, offsetof(Record, facts.node), "1", NULL},
        {"gpu", FIELD_INT32, offsetof(Record, facts.gpu), "1", "within its node; -1 for none"},
        {"role", FIELD_INT32, offsetof(Record, facts.role), "1", NULL},
        {"tensor", FIELD_INT32, offsetof(Record, facts.place.tensor), "1", "-1 if it does not train"},
        {"context", FIELD_INT32, offsetof(Record, facts.place.context), "1", "-1 if it does not train"},
        {"data", FIELD_INT32, offsetof(Record, facts.place.data), "1", "-1 if it does not train"},
        {"pipeline", FIELD_INT32, offsetof(Record, facts.place.stage), "1", "-1 if it does not train"},
        {"simulated_rank", FIELD_INT32, offsetof(Record, facts.simulated_rank), "1", "that stands for it"},
        {"recorded", FIELD_INT8, offsetof(Record, recorded), "1", "1 if the timeline has its rows"},
        {"memory_capacity_bytes", FIELD_DOUBLE, offsetof(Record, capacity_bytes), "B", "NaN without a GPU"},
    };
    const Workforce *workforce = &timeline->simulation->workforce;
    Hdf5 *writer = tables->writer;
    Hdf5Table table = hdf5_table(writer, hdf5_group(writer, tables->group, "ranks"), fields, COUNT_OF(fields),
                                 workforce->participants.count);
    Strings roles = {0};
    int *codes = ARENA_NEW(writer->arena, int, workforce->roles.count);
    for (int role = 0; role < workforce->roles.count; role++) {
        /* A stage has a role for each kind of GPU in it. */
        strings_add(writer->arena, &roles, "%s", workforce->roles.items[role].name);
        codes[role] = names_find(workforce->roles.items[role].name, roles.items, roles.count);
    }
    for (int rank = 0; rank < workforce->participants.count; rank++) {
        RankFacts facts = timeline_rank(timeline, rank);
        const Device *device = workforce->roles.items[facts.role].device;
        facts.role = codes[facts.role];
        hdf5_append(&table, &(Record){facts, timeline->has_rank[rank], device ? device->memory_bytes : NAN});
    }
    hdf5_label(&table, "role", roles.items, roles.count);
    hdf5_finish(&table);
    hdf5_release(writer, table.group);
}

static double link_bytes_per_s(const Simulation *simulation, int resource) {
    int link = simulation->folding.links.items[resource].first;
    return fabric_link_carries_bytes(simulation->fabric, link)
               ? fabric_link_capacity(simulation->fabric, link)
               : NAN;
}

static void write_link_names(Hdf5 *writer, hid_t group, const Simulation *simulation) {
    typedef struct {
        const char *name, *kind;
        int count;
        double capacity;
    } Record;
    static const Field fields[] = {
        {"link", FIELD_ROW_NUMBER, 0, "1", NULL},
        {"name", FIELD_TEXT, offsetof(Record, name), NULL, NULL},
        {"kind", FIELD_TEXT, offsetof(Record, kind), NULL, NULL},
        {"count", FIELD_INT32, offsetof(Record, count), "1", "links that carry the same, itself included"},
        {"capacity_bytes_per_s", FIELD_DOUBLE, offsetof(Record, capacity), "B/s", "NaN for CPU cores"},
    };
    const Folding *folding = &simulation->folding;
    Hdf5Table table = hdf5_table(writer, group, fields, COUNT_OF(fields), folding->links.count);
    for (int resource = 0; resource < folding->links.count; resource++) {
        Representative links = folding->links.items[resource];
        hdf5_append(&table, &(Record){fabric_link_name(writer->arena, simulation->fabric, links.first),
                                      fabric_link_kind(simulation->fabric, links.first), links.count,
                                      link_bytes_per_s(simulation, resource)});
    }
    hdf5_finish(&table);
}

static void write_links(const RunTables *tables, const Timeline *timeline) {
    static const Field time_fields[] = {
        {"time_s", FIELD_DOUBLE, 0, "s", "the start of a bin, since the simulation began"},
        {"duration_s", FIELD_DOUBLE, sizeof(double), "s", "of the bin"},
    };
    static const Field utilisation = {"utilisation", FIELD_DOUBLE, 0, "1", "the share of capacity in use"};
    static const Field bytes = {"bytes", FIELD_DOUBLE, 0, "B", "carried in the bin; NaN for CPU cores"};
    static const char *const scales[] = {"link", "time_s"};
    Hdf5 *writer = tables->writer;
    const LinkTraffic *traffic = &timeline->traffic;
    const int sizes[] = {traffic->links, traffic_bins(traffic)};
    hid_t group = hdf5_group(writer, tables->group, "links");
    write_link_names(writer, group, timeline->simulation);
    Hdf5Table times = hdf5_table(writer, group, time_fields, COUNT_OF(time_fields), sizes[1]);
    for (int bin = 0; bin < sizes[1]; bin++) {
        hdf5_append(&times, (double[]){clock_to_s(timeline->traffic_start_ps + bin * traffic->bin_ps),
                                       clock_to_s(traffic_bin_ps(traffic, bin))});
    }
    hdf5_finish(&times);

    double *values = ARENA_NEW(writer->arena, double, (size_t)sizes[0] * (size_t)sizes[1]);
    double *value = values;
    for (int link = 0; link < sizes[0]; link++) {
        for (int bin = 0; bin < sizes[1]; bin++) {
            *value++ = traffic_utilisation(traffic, link, bin);
        }
    }
    hdf5_matrix(writer, group, &utilisation, scales, sizes, values);
    value = values;
    for (int link = 0; link < sizes[0]; link++) {
        double capacity = link_bytes_per_s(timeline->simulation, link);
        for (int bin = 0; bin < sizes[1]; bin++) {
            *value++ *= capacity * clock_to_s(traffic_bin_ps(traffic, bin));
        }
    }
    hdf5_matrix(writer, group, &bytes, scales, sizes, values);
    hdf5_release(writer, group);
}

static bool close_tables(void *context, const Timeline *timeline, Error *error) {
    (void)error;
    RunTables *tables = context;
    hdf5_label(&tables->rows, "stream", timeline->streams.items, timeline->streams.count);
    hdf5_label(&tables->rows, "kind", row_kind_names, names_count(row_kind_names));
    hdf5_label(&tables->rows, "name", timeline->names.items, timeline->names.count);
    hdf5_label(&tables->rows, "category", account_names, ACCOUNT_COUNT);
    hdf5_label(&tables->rows, "phase", phase_names, PHASE_COUNT);
    hdf5_finish(&tables->rows);
    hdf5_finish(&tables->memory);
    hdf5_release(tables->writer, tables->rows.group);
    hdf5_release(tables->writer, tables->memory.group);
    write_steps(tables, timeline->simulation);
    write_ranks(tables, timeline);
    write_links(tables, timeline);
    return true;
}

TimelineSink hdf5_timeline_sink(Hdf5 *writer, hid_t group) {
    RunTables *tables = ARENA_NEW(writer->arena, RunTables, 1);
    tables->writer = writer;
    tables->group = group;
    tables->rows =
        hdf5_table(writer, hdf5_group(writer, group, "timeline"), row_fields, COUNT_OF(row_fields), 0);
    tables->memory =
        hdf5_table(writer, hdf5_group(writer, group, "memory"), memory_fields, COUNT_OF(memory_fields), 0);
    return (TimelineSink){.context = tables,
                          .row = add_row,
                          .memory = add_memory,
                          .close = close_tables,
                          .wants_traffic = true};
}
