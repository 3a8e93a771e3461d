#include "scenarios/import/nccl_tests.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/base/text.h"

#define LINE_BYTES 512
#define LINE_WORDS 24
#define LARGEST_BYTES 1e15
#define LONGEST_US 1e10
#define RATE_ROUNDING 0.005 /* GB/s are printed to two decimals */
#define TIME_ROUNDING 0.02  /* of the time */

/* In the order of TransferOp, and then those that rigsim does not simulate. */
static const char *const programs[] = {"all_reduce_perf", "all_gather_perf", "reduce_scatter_perf",
                                       "alltoall_perf",   "sendrecv_perf",   "broadcast_perf",
                                       "reduce_perf",     "gather_perf",     "scatter_perf",
                                       "hypercube_perf",  "alltoallv_perf"};

typedef struct {
    char text[LINE_BYTES];
    char *words[LINE_WORDS];
    int count;
    bool comment;
} Line;

typedef struct {
    Arena *arena;
    Error *error;
    Notes *notes;
    NcclTables *tables;
    Node place;        /* the line being read */
    NcclTable next;    /* what is known of the table whose headings are still to come */
    TextBuilder hosts; /* of its ranks, each between spaces */
    bool in_table, has_root_column;
    NcclTable table;
    int rows, broken_rows;
} Reader;

#define refuse(reader, ...) tree_error((reader)->error, &(reader)->place, NULL, __VA_ARGS__)

bool nccl_tests_recognise(const char *text) {
    return strstr(text, " algbw ") || strstr(text, "# nThread ");
}

/* Without the label that mpirun, srun or pdsh puts before a line. */
static void split(const char *start, size_t length, Line *line) {
    length = length < LINE_BYTES ? length : LINE_BYTES - 1;
    memcpy(line->text, start, length);
    line->text[length] = '\0';
    char *at = line->text + strspn(line->text, " \t");
    char *tag = strstr(at, "<stdout>:");
    size_t first = strcspn(at, " \t#");
    at = tag ? tag + strlen("<stdout>:") : first > 0 && at[first - 1] == ':' ? at + first : at;
    at += strspn(at, " \t");
    line->comment = *at == '#';
    line->count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(at + line->comment, " \t", &rest); word && line->count < LINE_WORDS;
         word = strtok_r(NULL, " \t", &rest)) {
        line->words[line->count++] = word;
    }
}

static int find_word(const Line *line, const char *word) {
    for (int i = 0; i < line->count; i++) {
        if (strcmp(line->words[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

/* NAN unless that word is a finite number. */
static double number_at(const Line *line, int index) {
    if (index >= line->count) {
        return NAN;
    }
    char *end = NULL;
    double value = strtod(line->words[index], &end);
    return *end || !isfinite(value) ? NAN : value;
}

static bool has_bus_factor(const NcclTable *table, TransferOp op, int ranks) {
    return table->bus_factor_slack == 0 ||
           fabs(table->bus_factor - transfer_bus_factor(op, ranks)) <= table->bus_factor_slack;
}

static bool could_be(const NcclTable *table, TransferOp op, int ranks) {
    bool reduces = op == TRANSFER_ALL_REDUCE || op == TRANSFER_REDUCE_SCATTER;
    /* sendrecv_perf prints an operator in some versions, and uses it in none. */
    return has_bus_factor(table, op, ranks) && table->rooted == (op == TRANSFER_BROADCAST) &&
           (table->reduces == reduces || op == TRANSFER_SEND_RECV);
}

static bool fits(const NcclTable *table, int stated, TransferOp op, int ranks) {
    return stated == NCCL_OP_UNKNOWN ? could_be(table, op, ranks)
                                     : (int)op == stated && has_bus_factor(table, op, ranks);
}

/* A list has lost lines if it has gaps, or if the table's figures are not those of so few ranks. */
static bool lists_all_ranks(const NcclTable *table) {
    bool possible = false;
    for (int op = 0; op < COLLECTIVE_OP_COUNT && table->ranks > 0; op++) {
        possible = possible || fits(table, table->op, (TransferOp)op, table->ranks);
    }
    /* Dots may stand for anything, so they count only where the figures say nothing of the ranks. */
    bool confirmed = table->bus_factor_slack > 0 && fabs(table->bus_factor - 1) > table->bus_factor_slack;
    return possible && table->ranks == table->least_ranks && (confirmed || !table->elided);
}

static void close_table(Reader *reader) {
    NcclTable *table = &reader->table;
    if (!lists_all_ranks(table)) {
        table->ranks = table->hosts = 0;
    }
    if (reader->in_table && table->op >= COLLECTIVE_OP_COUNT) {
        notes_add(reader->arena, reader->notes, NOTE_WARNING, "",
                  "%s: left out %s, which rigsim does not simulate.", table->file, programs[table->op]);
    } else if (reader->in_table && table->rows.count > 0) {
        ARRAY_PUSH(reader->arena, reader->tables, *table);
    }
    reader->in_table = false;
}

static void read_program(Reader *reader, const Line *line) {
    for (int i = 0; i < line->count && find_word(line, "concluded:") < 0; i++) {
        const char *slash = strrchr(line->words[i], '/');
        int op = names_find(slash ? slash + 1 : line->words[i], programs, COUNT_OF(programs));
        reader->next.op = op < 0 ? reader->next.op : op;
    }
}

/* "Rank 0 Group 0 Pid 7 on node1 device 0 [0x07] NVIDIA A100-SXM4-80GB" */
static bool read_rank(Reader *reader, const Line *line) {
    int on = find_word(line, "on"), group = find_word(line, "Group");
    if (on < 0 || on + 1 >= line->count) {
        return true;
    }
    if (group >= 0 && number_at(line, group + 1) > 0) {
        return refuse(reader, "the ranks were split into groups; rerun without NCCL_TESTS_SPLIT");
    }
    NcclTable *next = &reader->next;
    double rank = number_at(line, 1);
    if (rank == 0) {
        next->ranks = next->hosts = next->least_ranks = 0;
    }
    if (rank >= next->least_ranks && rank < CLUSTER_LIMIT_GPUS) {
        next->least_ranks = (int)rank + 1;
    }
    const char *host = arena_format(reader->arena, " %s ", line->words[on + 1]);
    if (next->ranks++ == 0) {
        reader->hosts = (TextBuilder){0};
        TextBuilder device = {0};
        for (int i = on + 5; i < line->count; i++) {
            text_append(reader->arena, &device, i > on + 5 ? " " : "");
            text_append(reader->arena, &device, line->words[i]);
        }
        char *printable = arena_format(reader->arena, "%s", text_of(&device));
        text_make_printable(printable);
        next->device = printable;
    }
    if (!strstr(text_of(&reader->hosts), host)) {
        text_append(reader->arena, &reader->hosts, host);
        next->hosts++;
    }
    return true;
}

static bool read_headings(Reader *reader, const Line *line) {
    if (find_word(line, "time") < 0) {
        return refuse(reader, "there is no 'time' column; rerun without -C, which reports the host's time");
    }
    close_table(reader);
    reader->table = reader->next;
    reader->table.line = reader->place.line;
    reader->next = (NcclTable){.file = reader->place.file, .op = NCCL_OP_UNKNOWN};
    reader->has_root_column = find_word(line, "root") >= 0;
    reader->in_table = true;
    return true;
}

/* "SIZE COUNT TYPE [REDOP] [ROOT] TIME ALGBW BUSBW WRONG ..." */
static bool read_row(Reader *reader, const Line *line) {
    NcclTable *table = &reader->table;
    int at = 3;
    bool has_operator = at < line->count && isalpha((unsigned char)line->words[at][0]);
    bool reduces = has_operator && strcmp(line->words[at], "none") != 0;
    at += has_operator;
    bool rooted = reader->has_root_column && number_at(line, at) >= 0;
    at += reader->has_root_column;
    double bytes = number_at(line, 0), time_us = number_at(line, at);
    double rate = number_at(line, at + 1), bus_rate = number_at(line, at + 2);
    if (bytes == 0) {
        return true;
    }
    if (!(bytes >= 1 && bytes <= LARGEST_BYTES && time_us >= 0.01 && time_us <= LONGEST_US && bus_rate >= 0 &&
          fabs(bytes / time_us / 1e3 - rate) <= 2 * RATE_ROUNDING + TIME_ROUNDING * rate)) {
        reader->broken_rows++;
        return true;
    }
    /* Newer versions count wrong elements; older ones print the largest difference, far below 1. */
    if (number_at(line, at + 3) >= 1) {
        return refuse(reader,
                      "nccl-tests found wrong results here; mend the cluster before calibrating to it");
    }
    if (++reader->rows > NCCL_LIMIT_ROWS) {
        return refuse(reader, "more than the limit of %d rows", NCCL_LIMIT_ROWS);
    }
    table->reduces = reduces;
    table->rooted = rooted;
    double slack = rate >= 0.1 ? 4 * RATE_ROUNDING / rate + 1e-3 : INFINITY;
    if (slack < (table->bus_factor_slack > 0 ? table->bus_factor_slack : INFINITY)) {
        table->bus_factor = bus_rate / rate;
        table->bus_factor_slack = slack;
    }
    ARRAY_PUSH(reader->arena, &table->rows, (NcclRow){bytes, time_us * 1e-6});
    return true;
}

static bool read_line(Reader *reader, const Line *line) {
    if (line->count == 0) {
        return true;
    }
    if (line->comment && strcmp(line->words[0], "Rank") == 0) {
        return read_rank(reader, line);
    }
    /* Dots after a part of the list stand for lines that were left out. */
    bool dots = line->count == 1 && (strstr(line->words[0], "...") || strstr(line->words[0], "…"));
    if (dots && reader->next.ranks > 0) {
        reader->next.elided = true;
    }
    if (find_word(line, "size") == 0 && find_word(line, "algbw") > 0) {
        return read_headings(reader, line);
    }
    if (reader->in_table && !line->comment && line->count >= 3 && number_at(line, 0) >= 0 &&
        number_at(line, 1) >= 0) {
        return read_row(reader, line);
    }
    read_program(reader, line);
    return true;
}

bool nccl_tests_read(Arena *arena, const char *file, const char *text, NcclTables *tables, Notes *notes,
                     Error *error) {
    Reader reader = {arena,  error,          notes,
                     tables, {.file = file}, .next = {.file = file, .op = NCCL_OP_UNKNOWN}};
    int before = tables->count;
    for (const char *at = text; *at;) {
        size_t length = strcspn(at, "\n");
        Line line;
        split(at, length, &line);
        reader.place.line++;
        if (!read_line(&reader, &line)) {
            return false;
        }
        at += length + (at[length] != '\0');
    }
    close_table(&reader);
    if (reader.broken_rows > 0) {
        notes_add(arena, notes, NOTE_WARNING, "",
                  "%s: left out %d row%s that other output cut short, or whose figures disagree.", file,
                  reader.broken_rows, reader.broken_rows == 1 ? "" : "s");
    }
    return tables->count > before ||
           error_input(error,
                       "%s: found no timings; expected the headings 'size count type ... time algbw busbw' "
                       "and the rows under them, from %s",
                       file, names_join(arena, programs, COLLECTIVE_OP_COUNT));
}

bool nccl_table_op(Arena *arena, const NcclTable *table, int ranks, int asked, TransferOp *op, Error *error) {
    const Node place = {.file = table->file, .line = table->line};
    if (table->op != NCCL_OP_UNKNOWN && asked != NCCL_OP_UNKNOWN && table->op != asked) {
        return tree_error(error, &place, NULL, "this is %s, not %s; leave out --op", programs[table->op],
                          transfer_op_names[asked]);
    }
    if (table->least_ranks > ranks) {
        return tree_error(error, &place, NULL,
                          "it ran on %d GPUs or more, not on %d; give the cluster that it ran on",
                          table->least_ranks, ranks);
    }
    int stated = table->op != NCCL_OP_UNKNOWN ? table->op : asked;
    Strings possible = {0};
    for (int i = 0; i < COLLECTIVE_OP_COUNT; i++) {
        if (fits(table, stated, (TransferOp)i, ranks)) {
            *op = (TransferOp)i;
            ARRAY_PUSH(arena, &possible, transfer_op_names[i]);
        }
    }
    if (possible.count == 0) {
        return tree_error(
            error, &place, NULL,
            "these figures (busbw is %.3f times algbw) are not those of %s on %d GPUs; give the "
            "cluster that it ran on",
            table->bus_factor,
            stated == NCCL_OP_UNKNOWN ? "any simulated operation" : transfer_op_names[stated], ranks);
    }
    return possible.count == 1 || tree_error(error, &place, NULL, "this could be %s; say which with --op",
                                             names_join(arena, possible.items, possible.count));
}
