/* rigsim calibrate: the output of nccl-tests. Whatever is read from it must be fit to simulate. */
#include <math.h>

#include "scenarios/import/nccl_tests.h"
#include "sim/document/foreign_text.h"
#include "sim/document/text_file.h"
#include "tests/fuzz/harness.h"

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    char *decoded = NULL;
    NcclTables tables = {0};
    Notes notes = {0};
    if (!text_decode(arena, "input", bytes, size, STRAY_BYTES_MARKED, &decoded, error)) {
        return false;
    }
    const char *text = foreign_tidy(decoded);
    if (!nccl_tests_read(arena, "input", text, &tables, &notes, error)) {
        return false;
    }
    fuzz_require(tables.count > 0, "there is a table", text);
    for (const NcclTable *table = tables.items; table < tables.items + tables.count; table++) {
        fuzz_require(table->rows.count > 0, "a table has rows", text);
        fuzz_require(table->hosts <= table->ranks && (table->hosts > 0) == (table->ranks > 0),
                     "listed ranks have hosts", text);
        fuzz_require(isfinite(table->bus_factor), "the bus factor is finite", text);
        for (const NcclRow *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
            fuzz_require(row->bytes >= 1 && row->time_s > 0 && isfinite(row->bytes / row->time_s),
                         "a row has a size and a time", text);
        }
        TransferOp op = TRANSFER_BARRIER;
        if (!nccl_table_op(arena, table, table->ranks > 1 ? table->ranks : 8, NCCL_OP_UNKNOWN, &op, error)) {
            return false;
        }
        fuzz_require(op <= TRANSFER_BROADCAST, "the operation is one of nccl-tests'", text);
    }
    return true;
}
