/* Data files compiled into the program, so that it runs from anywhere. */
#ifndef SIM_BASE_EMBEDDED_H
#define SIM_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /* from the project's root */
    const char *text; /* ends in NUL */
    size_t size;
    const struct Node *tree; /* where the build has parsed it; or NULL */
} EmbeddedFile;

/* The build defines one for each folder with data: topologies_files, models_files and so on. */
typedef struct {
    const EmbeddedFile *items;
    int count;
} EmbeddedFiles;

/* NULL when there is no such file. */
const EmbeddedFile *embedded_find(const EmbeddedFiles *files, const char *path);

#endif
