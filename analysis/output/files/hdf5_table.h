/* HDF5 that h5py and xarray read without help: a table is a dataset for each column along a dimension scale.
 *
 * The first failure sticks to the writer and makes all later calls do nothing, so callers check once, at the
 * end. No timestamps are stored, so the same calls give the same bytes. One thread only. */
#ifndef ANALYSIS_OUTPUT_FILES_HDF5_TABLE_H
#define ANALYSIS_OUTPUT_FILES_HDF5_TABLE_H

#include <hdf5.h>

#include "sim/base/arena.h"

typedef struct {
    Arena *arena;
    hid_t file;
    int failure; /* an errno, or 0 */
} Hdf5;

void hdf5_create(Arena *arena, const char *path, Hdf5 *writer);
/* Closes whatever is still open in the file too. Harmless when it is closed already. */
void hdf5_close(Hdf5 *writer);

hid_t hdf5_group(Hdf5 *writer, hid_t parent, const char *name);
void hdf5_release(Hdf5 *writer, hid_t object);
void hdf5_text(Hdf5 *writer, hid_t parent, const char *name, const char *text, const char *description);
void hdf5_text_attribute(Hdf5 *writer, hid_t object, const char *name, const char *text);
void hdf5_int_attribute(Hdf5 *writer, hid_t object, const char *name, int value);

/* In memory the first three are an int, and text is a const char *. */
typedef enum {
    FIELD_INT8,
    FIELD_INT16,
    FIELD_INT32,
    FIELD_DOUBLE,
    FIELD_TEXT,
    FIELD_ROW_NUMBER, /* filled in by the table */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset;     /* in a record */
    const char *units; /* NULL for text */
    const char *description;
} Field;

typedef struct {
    hid_t dataset;
    void *buffer;
    const char *const *labels; /* what its codes stand for; set them before the table is finished */
    int label_count;
} Hdf5Column;

/* It holds one chunk of rows in memory. The first field is its dimension scale. */
typedef struct {
    Hdf5 *writer;
    hid_t group;
    const Field *fields;
    Hdf5Column *columns;
    int column_count, chunk_rows, held_rows;
    hsize_t written_rows;
} Hdf5Table;

/* `expected_rows` is 0 when it is not known. Texts must last until the table is finished. */
Hdf5Table hdf5_table(Hdf5 *writer, hid_t group, const Field *fields, int count, int expected_rows);
void hdf5_append(Hdf5Table *table, const void *record);
void hdf5_label(Hdf5Table *table, const char *field, const char *const *labels, int count);
/* Writes the rest, and closes the columns but not the group. */
void hdf5_finish(Hdf5Table *table);

/* A compressed array of doubles in `group`, along two dimension scales that are there already. */
void hdf5_matrix(Hdf5 *writer, hid_t group, const Field *field, const char *const scales[2],
                 const int sizes[2], const double *values);

#endif
