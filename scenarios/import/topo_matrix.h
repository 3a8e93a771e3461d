/* The matrix that nvidia-smi topo -m prints. */
#ifndef SCENARIOS_IMPORT_TOPO_MATRIX_H
#define SCENARIOS_IMPORT_TOPO_MATRIX_H

#include "sim/base/arena.h"

#define TOPO_LIMIT_DEVICES 128

/* From near to far. */
typedef enum {
    TOPO_SELF,
    TOPO_NVLINK,
    TOPO_SWITCH, /* PIX, PXB */
    TOPO_SOCKET, /* PHB, NODE */
    TOPO_SYSTEM, /* SYS, SOC: another NUMA node */
} TopoPath;

typedef struct {
    TopoPath path;
    int nvlinks;
} TopoCell;

typedef struct {
    int gpus;
    int devices;                                  /* the GPUs, then the NICs */
    TopoCell (*cells)[TOPO_LIMIT_DEVICES];        /* by GPU and device */
    const char *cpu_affinity[TOPO_LIMIT_DEVICES]; /* by GPU, such as 0-11,24-35; NULL when not shown */
} TopoMatrix;

bool topo_matrix_parse(Arena *arena, const char *file, const char *text, TopoMatrix *matrix, Error *error);

#endif
