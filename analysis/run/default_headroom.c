#include "analysis/run/default_headroom.h"

#include <math.h>

#include "sim/document/keys.h"

extern const EmbeddedFiles analysis_files;

#define LEAST_HEADROOM 0.05
#define MOST_HEADROOM 0.1

typedef struct {
    Origin origin;
    int runs;
    double shortfall;
} MemoryErrors;

static const Key rows[] = {
    {KEY("runs", KEY_INT, MemoryErrors, runs), .maximum = 1e6},
    {KEY("shortfall", KEY_NUMBER, MemoryErrors, shortfall), .maximum = 1},
};
static const KeyTable memory_error_keys = KEY_TABLE(MemoryErrors, rows);

bool default_headroom(Arena *arena, double *headroom, Error *error) {
    const Node *file = NULL;
    MemoryErrors errors = {0};
    if (!tree_load_embedded(arena, &analysis_files, MEMORY_ERRORS_FILE, &file, error) ||
        !keys_read(arena, &memory_error_keys, file, "memory", &errors, error)) {
        return false;
    }
    *headroom = fmin(fmax(errors.shortfall, LEAST_HEADROOM), MOST_HEADROOM);
    return true;
}
