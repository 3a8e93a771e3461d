/* A user's measurements, and what rigsim predicts for them. */
#ifndef ANALYSIS_CALIBRATION_EVIDENCE_H
#define ANALYSIS_CALIBRATION_EVIDENCE_H

#include "scenarios/import/nccl_tests.h"
#include "scenarios/reader/scenario.h"

/* In the order in which they are fitted: links that were measured alone are not bent to suit a step time. */
typedef enum {
    EVIDENCE_COLLECTIVE,
    EVIDENCE_STEP_TIME,
    EVIDENCE_MEMORY,
    EVIDENCE_KIND_COUNT
} EvidenceKind;

typedef struct {
    double size_bytes;              /* of a collective */
    double measured, before, after; /* seconds, or bytes of memory */
} Reading;

/* A run, or a table of nccl-tests: readings `first` to `first + count - 1`. */
typedef struct {
    const char *file;
    const Node *document;
    const Scenario *scenario;
    TransferOp op;
    int first, count;
} Experiment;

typedef struct {
    ARRAY(Experiment) experiments;
    ARRAY(Reading) readings;
} EvidenceSet;

/* Starts as {0}. */
typedef struct {
    EvidenceSet sets[EVIDENCE_KIND_COUNT];
    const Scenario *hardware, *software; /* the first with a GPU and with a stack; the others have the same */
    Notes notes;
} Evidence;

/* A scenario with `measured` and a complete plan. */
bool evidence_add_run(Arena *arena, Evidence *evidence, const char *file, const Node *document, Error *error);
/* A table that was measured on the cluster of `document`, or on some of its nodes or GPUs. `asked_op` may be
 * NCCL_OP_UNKNOWN. */
bool evidence_add_table(Arena *arena, Evidence *evidence, const NcclTable *table, const Node *document,
                        int asked_op, Error *error);
/* Fills the experiment's places in `predictions`, with `document` instead of its own. */
bool evidence_predict(Arena *scratch, const Evidence *evidence, EvidenceKind kind,
                      const Experiment *experiment, const Node *document, double *predictions, Error *error);

#endif
