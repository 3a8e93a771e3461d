#include "analysis/output/timeline/trace.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "sim/base/text.h"

#define STEPS_ROW 0 /* above the streams */

/* Events are written as text, because a tree for each of a million would take ten times as long. */
#define MICROSECONDS "%lld.%03d"
#define MICROSECONDS_OF(ns) (ns) / 1000, (int)((ns) % 1000)

/* The step that a rank's compute stream is in. */
typedef struct {
    bool open;
    int step;
    long long start_ns, end_ns;
} StepSlice;

typedef struct {
    Arena *arena;
    OutputFile *output;
    const char *title;
    const Timeline *timeline;
    int failure;      /* an errno, or 0 */
    Strings names;    /* the timeline's, quoted */
    int *slots;       /* each recorded rank's place among them */
    bool *named_rows; /* by thread id */
    StepSlice *steps; /* by slot */
} Trace;

static void put(Trace *trace, const char *format, ...) PRINTF_LIKE(2);

static void put(Trace *trace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!trace->failure && vfprintf(trace->output->stream, format, arguments) < 0) {
        trace->failure = errno ? errno : EIO;
    }
    va_end(arguments);
}

static const char *quoted(const Trace *trace, const char *text) {
    char *printable = arena_format(trace->arena, "%s", text);
    text_make_printable(printable);
    json_t *string = json_string(printable);
    size_t size = string ? json_dumpb(string, NULL, 0, JSON_ENCODE_ANY) : 0;
    char *dumped = ARENA_NEW(trace->arena, char, size + 1);
    if (size > 0) {
        json_dumpb(string, dumped, size, JSON_ENCODE_ANY);
    }
    json_decref(string);
    return size > 0 ? dumped : "\"\"";
}

/* Viewers keep process 0 for the idle task. */
static int process_of(int rank) {
    return rank + 1;
}

/* Thread ids are unique in the file, and ascend in the order of the rows. A row is named when first used. */
static int thread_of(Trace *trace, int rank, int row) {
    const Strings *streams = &trace->timeline->streams;
    int thread = trace->slots[rank] * (streams->count + 1) + row;
    int id = process_of(trace->timeline->simulation->workforce.participants.count) + thread;
    if (!trace->named_rows[thread]) {
        trace->named_rows[thread] = true;
        put(trace, ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":%s}}",
            process_of(rank), id, quoted(trace, row == STEPS_ROW ? "steps" : streams->items[row - 1]));
        put(trace,
            ",\n{\"ph\":\"M\",\"name\":\"thread_sort_index\",\"pid\":%d,\"tid\":%d,"
            "\"args\":{\"sort_index\":%d}}",
            process_of(rank), id, row);
    }
    return id;
}

static void name_rank(Trace *trace, int rank) {
    const Timeline *timeline = trace->timeline;
    const Folding *folding = &timeline->simulation->folding;
    int alike = folding->simulated.items[folding->simulated_of[rank]].count - 1;
    const char *label =
        arena_format(trace->arena, "%s, node %d", timeline_rank_label(trace->arena, timeline, rank),
                     timeline_rank(timeline, rank).node);
    label = alike ? arena_format(trace->arena, "%s, like %d more", label, alike) : label;
    put(trace, ",\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"tid\":0,\"args\":{\"name\":%s}}",
        process_of(rank), quoted(trace, label));
}

static bool open_trace(void *context, const Timeline *timeline, Error *error) {
    (void)error;
    Trace *trace = context;
    int ranks = timeline->simulation->workforce.participants.count;
    trace->timeline = timeline;
    trace->slots = ARENA_NEW(trace->arena, int, ranks);
    trace->named_rows = ARENA_NEW(trace->arena, bool, timeline->rank_count *(timeline->streams.count + 1));
    trace->steps = ARENA_NEW(trace->arena, StepSlice, timeline->rank_count);
    put(trace,
        "{\"schemaVersion\":1,\"displayTimeUnit\":\"ms\",\"traceName\":%s,"
        "\"distributedInfo\":{\"backend\":\"rigsim\",\"world_size\":%d},\"traceEvents\":[",
        quoted(trace, trace->title), ranks);
    for (int rank = 0, slot = 0; rank < ranks; rank++) {
        if (timeline->has_rank[rank]) {
            put(trace,
                "%s\n{\"ph\":\"M\",\"name\":\"process_sort_index\",\"pid\":%d,\"tid\":0,"
                "\"args\":{\"sort_index\":%d}}",
                slot ? "," : "", process_of(rank), rank);
            name_rank(trace, rank);
            trace->slots[rank] = slot++;
        }
    }
    return true;
}

static void begin_slice(Trace *trace, int rank, int row, const char *category, const char *name,
                        long long start_ns, long long end_ns) {
    int thread = thread_of(trace, rank, row);
    put(trace,
        ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":%s,\"pid\":%d,\"tid\":%d,\"ts\":" MICROSECONDS
        ",\"dur\":" MICROSECONDS,
        category, name, process_of(rank), thread, MICROSECONDS_OF(start_ns),
        MICROSECONDS_OF(end_ns - start_ns));
}

static void end_step(Trace *trace, int rank) {
    StepSlice *slice = &trace->steps[trace->slots[rank]];
    if (slice->open) {
        char name[48];
        snprintf(name, sizeof name, "\"ProfilerStep#%d\"", slice->step);
        begin_slice(trace, rank, STEPS_ROW, "user_annotation", name, slice->start_ns, slice->end_ns);
        put(trace, "}");
    }
    slice->open = false;
}

static void follow_step(Trace *trace, const TimelineRow *row) {
    StepSlice *slice = &trace->steps[trace->slots[row->rank]];
    if (!slice->open || slice->step != row->step) {
        end_step(trace, row->rank);
        *slice = (StepSlice){.open = true, .step = row->step, .start_ns = clock_to_ns(row->start_ps)};
    }
    slice->end_ns = clock_to_ns(row->end_ps);
}

static void put_arguments(Trace *trace, const TimelineRow *row) {
    put(trace, ",\"args\":{\"step\":%d,\"category\":\"%s\"", row->step, account_names[row->account]);
    if (row->phase != PHASE_OTHER) {
        put(trace, ",\"phase\":\"%s\"", phase_names[row->phase]);
    }
    const struct {
        const char *name;
        long long value, absent;
    } numbers[] = {
        {"layer", row->layer, NO_LABEL},
        {"micro_batch", row->micro_batch, NO_LABEL},
        {"peer", row->peer, NO_LABEL},
        {"flops", row->flops < 9e18 ? (long long)row->flops : 0, 0},
        {"bytes", row->bytes < 9e18 ? (long long)row->bytes : 0, 0},
    };
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i].value != numbers[i].absent) {
            put(trace, ",\"%s\":%lld", numbers[i].name, numbers[i].value);
        }
    }
    if (row->kind == ROW_COLLECTIVE) {
        const char *algorithm = row->flow->cost.algorithm;
        put(trace, ",\"Collective name\":\"%s\",\"Group size\":%d,\"algorithm\":\"%s\"",
            transfer_op_names[row->flow->traffic.transfer.op], row->flow->members,
            algorithm ? algorithm : "");
    }
    put(trace, "}}");
}

/* From a quarter into the send to three quarters into the receive, so that each end is inside its slice. */
static void put_arrow(Trace *trace, const TimelineRow *row, long long start_ns, long long end_ns) {
    bool sends = row->kind == ROW_SEND;
    long long ranks = trace->timeline->simulation->workforce.participants.count;
    long long time_ns = start_ns + (end_ns - start_ns) * (sends ? 1 : 3) / 4;
    put(trace,
        ",\n{\"ph\":%s,\"cat\":\"send\",\"name\":\"send\",\"id\":%lld,\"pid\":%d,\"tid\":%d,"
        "\"ts\":" MICROSECONDS "}",
        sends ? "\"s\"" : "\"f\",\"bp\":\"e\"", row->transfer * ranks + (sends ? row->rank : row->peer),
        process_of(row->rank), thread_of(trace, row->rank, row->stream + 1), MICROSECONDS_OF(time_ns));
}

static void add_row(void *context, const TimelineRow *row) {
    static const char *const categories[] = {
        [ROW_KERNEL] = "kernel",  [ROW_COLLECTIVE] = "kernel", [ROW_WAIT] = "wait",  [ROW_SEND] = "kernel",
        [ROW_RECEIVE] = "kernel", [ROW_COPY] = "gpu_memcpy",   [ROW_CPU] = "cpu_op",
    };
    Trace *trace = context;
    while (trace->names.count <= row->name) {
        const char *name = quoted(trace, trace->timeline->names.items[trace->names.count]);
        ARRAY_PUSH(trace->arena, &trace->names, name);
    }
    if (row->stream == STREAM_COMPUTE) {
        follow_step(trace, row);
    }
    long long start_ns = clock_to_ns(row->start_ps), end_ns = clock_to_ns(row->end_ps);
    begin_slice(trace, row->rank, row->stream + 1, categories[row->kind], trace->names.items[row->name],
                start_ns, end_ns);
    put_arguments(trace, row);
    if (row->peer != NO_LABEL && trace->timeline->has_rank[row->peer] && end_ns > start_ns) {
        put_arrow(trace, row, start_ns, end_ns);
    }
}

static void add_memory(void *context, const MemorySample *sample) {
    long long time_ns = clock_to_ns(sample->time_ps);
    put(context,
        ",\n{\"ph\":\"C\",\"name\":\"memory\",\"pid\":%d,\"tid\":0,\"ts\":" MICROSECONDS
        ",\"args\":{\"allocated_bytes\":%.0f}}",
        process_of(sample->rank), MICROSECONDS_OF(time_ns), sample->allocated_bytes);
}

static bool close_trace(void *context, const Timeline *timeline, Error *error) {
    Trace *trace = context;
    for (int rank = 0; rank < timeline->simulation->workforce.participants.count; rank++) {
        if (timeline->has_rank[rank]) {
            end_step(trace, rank);
        }
    }
    put(trace, "\n]}\n");
    return !trace->failure || output_fail(trace->output, trace->failure, error);
}

TimelineSink trace_sink(Arena *arena, OutputFile *output, const char *title) {
    Trace *trace = ARENA_NEW(arena, Trace, 1);
    *trace = (Trace){.arena = arena, .output = output, .title = title};
    return (TimelineSink){
        .context = trace, .open = open_trace, .row = add_row, .memory = add_memory, .close = close_trace};
}
