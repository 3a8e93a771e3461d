/* The output of nccl-tests and rccl-tests, as it lies in a job's log. */
#ifndef SCENARIOS_IMPORT_NCCL_TESTS_H
#define SCENARIOS_IMPORT_NCCL_TESTS_H

#include "models/collectives/transfer.h"

#define NCCL_LIMIT_ROWS 10000
#define NCCL_OP_UNKNOWN (-1)

typedef struct {
    double bytes, time_s; /* out of place */
} NcclRow;

/* One run of one program. Older versions do not name it, and a pasted log may lack some or all of the list of
 * devices. */
typedef struct {
    const char *file;
    int line;
    int op;           /* a TransferOp, or NCCL_OP_UNKNOWN */
    int ranks, hosts; /* 0 unless all are listed */
    int least_ranks;  /* going by the highest that is */
    const char *device;
    bool elided; /* the list says that lines were left out */
    bool reduces, rooted;
    double bus_factor, bus_factor_slack; /* busbw / algbw, and its rounding; 0 when no row shows it */
    ARRAY(NcclRow) rows;
} NcclTable;

typedef ARRAY(NcclTable) NcclTables;

bool nccl_tests_recognise(const char *text);
/* Adds at least one table, each with at least one row. `notes` says what was left out. */
bool nccl_tests_read(Arena *arena, const char *file, const char *text, NcclTables *tables, Notes *notes,
                     Error *error);
/* The operation that the table names, else `asked`, else the only one that its figures allow. Fails when
 * they contradict that operation on this many ranks. */
bool nccl_table_op(Arena *arena, const NcclTable *table, int ranks, int asked, TransferOp *op, Error *error);

#endif
