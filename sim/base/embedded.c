#include "sim/base/embedded.h"

#include <string.h>

const EmbeddedFile *embedded_find(const EmbeddedFiles *files, const char *path) {
    for (int i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].path, path) == 0) {
            return &files->items[i];
        }
    }
    return NULL;
}
