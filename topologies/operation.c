#include "topologies/operation.h"

extern const EmbeddedFiles topologies_files;

bool operation_load(Arena *arena, const char *section, const KeyTable *keys, void *spec, Error *error) {
    const Node *root = NULL;
    if (!tree_load_embedded(arena, &topologies_files, "topologies/catalog/operation.yaml", &root, error) ||
        !keys_read(arena, keys, tree_get(root, section), section, spec, error)) {
        return false;
    }
    *(Origin *)spec = (Origin){0};
    return true;
}
