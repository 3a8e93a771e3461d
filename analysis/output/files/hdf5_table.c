#include "analysis/output/files/hdf5_table.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdint.h>
#include <string.h>

#define CHUNK_ROWS 16384
#define SMALL_BYTES 4096 /* below this, a chunk's index takes more than compression saves */
#define METADATA_CACHE_BYTES (1 << 20)

static hid_t noted(Hdf5 *writer, hid_t status) {
    if (status < 0 && !writer->failure) {
        writer->failure = errno ? errno : EIO;
    }
    return status;
}

/* Makes the call unless an earlier one has failed. */
#define TRY(writer, call) ((writer)->failure ? H5I_INVALID_HID : (errno = 0, noted(writer, call)))

void hdf5_release(Hdf5 *writer, hid_t object) {
    if (object > 0) {
        errno = 0;
        noted(writer, H5Idec_ref(object));
    }
}

static hid_t creation_list(Hdf5 *writer, hid_t list_class) {
    hid_t list = TRY(writer, H5Pcreate(list_class));
    TRY(writer, H5Pset_obj_track_times(list, false));
    if (list_class != H5P_DATASET_CREATE) {
        TRY(writer, H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    }
    return list;
}

void hdf5_create(Arena *arena, const char *path, Hdf5 *writer) {
    *writer = (Hdf5){.arena = arena};
    H5dont_atexit(); /* its exit handler crashes on a file that could not be written */
    TRY(writer, H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t creation = creation_list(writer, H5P_FILE_CREATE);
    hid_t access = TRY(writer, H5Pcreate(H5P_FILE_ACCESS));
    TRY(writer, H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    TRY(writer, H5Pset_fclose_degree(access, H5F_CLOSE_STRONG));
    /* Each chunk is written once, so caching it would only hold memory. */
    TRY(writer, H5Pset_cache(access, 0, 0, 0, 1));
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    TRY(writer, H5Pget_mdc_config(access, &cache));
    cache.initial_size = cache.min_size = cache.max_size = METADATA_CACHE_BYTES;
    TRY(writer, H5Pset_mdc_config(access, &cache));
#if H5_VERSION_GE(1, 10, 7)
    /* Nobody else knows the temporary file, and some cluster file systems have no locks. */
    TRY(writer, H5Pset_file_locking(access, false, true));
#endif
    writer->file = TRY(writer, H5Fcreate(path, H5F_ACC_TRUNC, creation, access));
    hdf5_release(writer, access);
    hdf5_release(writer, creation);
}

void hdf5_close(Hdf5 *writer) {
    if (writer->file > 0) {
        errno = 0;
        noted(writer, H5Fclose(writer->file));
    }
    writer->file = H5I_INVALID_HID;
}

hid_t hdf5_group(Hdf5 *writer, hid_t parent, const char *name) {
    hid_t creation = creation_list(writer, H5P_GROUP_CREATE);
    hid_t group = TRY(writer, H5Gcreate2(parent, name, H5P_DEFAULT, creation, H5P_DEFAULT));
    hdf5_release(writer, creation);
    return group;
}

/* A new handle. */
static hid_t type_of(Hdf5 *writer, FieldType type, bool in_file) {
    const hid_t types[][2] = {
        [FIELD_INT8] = {H5T_NATIVE_INT8, H5T_STD_I8LE},
        [FIELD_INT16] = {H5T_NATIVE_INT16, H5T_STD_I16LE},
        [FIELD_INT32] = {H5T_NATIVE_INT32, H5T_STD_I32LE},
        [FIELD_DOUBLE] = {H5T_NATIVE_DOUBLE, H5T_IEEE_F64LE},
        [FIELD_TEXT] = {H5T_C_S1, H5T_C_S1},
        [FIELD_ROW_NUMBER] = {H5T_NATIVE_INT64, H5T_STD_I64LE},
    };
    hid_t copy = TRY(writer, H5Tcopy(types[type][in_file]));
    if (type == FIELD_TEXT) {
        TRY(writer, H5Tset_size(copy, H5T_VARIABLE));
        TRY(writer, H5Tset_cset(copy, H5T_CSET_UTF8));
    }
    return copy;
}

/* A scalar when `count` is 0. */
static void attribute(Hdf5 *writer, hid_t object, const char *name, FieldType type, const void *values,
                      hsize_t count) {
    hid_t space = TRY(writer, H5Screate_simple(count > 0, &count, NULL));
    hid_t stored = type_of(writer, type, true), held = type_of(writer, type, false);
    hid_t made = TRY(writer, H5Acreate2(object, name, stored, space, H5P_DEFAULT, H5P_DEFAULT));
    TRY(writer, H5Awrite(made, held, values));
    const hid_t handles[] = {made, held, stored, space};
    for (int i = 0; i < COUNT_OF(handles); i++) {
        hdf5_release(writer, handles[i]);
    }
}

void hdf5_text_attribute(Hdf5 *writer, hid_t object, const char *name, const char *text) {
    if (text) {
        attribute(writer, object, name, FIELD_TEXT, &text, 0);
    }
}

void hdf5_int_attribute(Hdf5 *writer, hid_t object, const char *name, int value) {
    attribute(writer, object, name, FIELD_INT32, &(int32_t){value}, 0);
}

typedef struct {
    int axes;
    hsize_t sizes[2];
    hsize_t chunk[2]; /* 0 to store it whole and uncompressed */
    bool grows;
} Shape;

static hid_t create_dataset(Hdf5 *writer, hid_t parent, const Field *field, Shape shape) {
    const hsize_t unlimited[] = {H5S_UNLIMITED, H5S_UNLIMITED};
    hid_t space = TRY(writer, H5Screate_simple(shape.axes, shape.sizes, shape.grows ? unlimited : NULL));
    hid_t creation = creation_list(writer, H5P_DATASET_CREATE);
    if (shape.chunk[0]) {
        TRY(writer, H5Pset_chunk(creation, shape.axes, shape.chunk));
    }
    if (shape.chunk[0] && field->type != FIELD_TEXT) {
        TRY(writer, H5Pset_shuffle(creation));
        TRY(writer, H5Pset_deflate(creation, 1));
    }
    hid_t type = type_of(writer, field->type, true);
    hid_t dataset =
        TRY(writer, H5Dcreate2(parent, field->name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    hdf5_release(writer, type);
    hdf5_release(writer, creation);
    hdf5_release(writer, space);
    hdf5_text_attribute(writer, dataset, "units", field->units);
    hdf5_text_attribute(writer, dataset, "description", field->description);
    return dataset;
}

static void write_whole(Hdf5 *writer, hid_t dataset, FieldType type, const void *values) {
    hid_t held = type_of(writer, type, false);
    TRY(writer, H5Dwrite(dataset, held, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    hdf5_release(writer, held);
}

void hdf5_text(Hdf5 *writer, hid_t parent, const char *name, const char *text, const char *description) {
    Field field = {.name = name, .type = FIELD_TEXT, .description = description};
    hid_t dataset = create_dataset(writer, parent, &field, (Shape){0});
    write_whole(writer, dataset, FIELD_TEXT, &text);
    hdf5_release(writer, dataset);
}

Hdf5Table hdf5_table(Hdf5 *writer, hid_t group, const Field *fields, int count, int expected_rows) {
    Hdf5Table table = {.writer = writer, .group = group, .fields = fields, .column_count = count};
    table.chunk_rows = expected_rows > 0 && expected_rows < CHUNK_ROWS ? expected_rows : CHUNK_ROWS;
    table.columns = ARENA_NEW(writer->arena, Hdf5Column, count);
    for (int c = 0; c < count; c++) {
        table.columns[c].buffer = ARENA_NEW(writer->arena, double, table.chunk_rows);
    }
    return table;
}

/* A table that ends within its first chunk gets datasets of just its size. */
static void create_columns(Hdf5Table *table, bool last) {
    hsize_t rows = (hsize_t)table->held_rows;
    bool small = last && rows * sizeof(double) < SMALL_BYTES;
    Shape shape = {1, {rows}, {small ? 0 : rows}, !last};
    for (int c = 0; c < table->column_count; c++) {
        table->columns[c].dataset = create_dataset(table->writer, table->group, &table->fields[c], shape);
    }
}

static void flush(Hdf5Table *table, bool last) {
    Hdf5 *writer = table->writer;
    hsize_t start = table->written_rows, rows = (hsize_t)table->held_rows, end = start + rows;
    if (start == 0) {
        create_columns(table, last);
    }
    hid_t source = TRY(writer, H5Screate_simple(1, &rows, NULL));
    hid_t target = TRY(writer, H5Screate_simple(1, &end, NULL));
    TRY(writer, H5Sselect_hyperslab(target, H5S_SELECT_SET, &start, NULL, &rows, NULL));
    for (int c = 0; rows > 0 && c < table->column_count && !writer->failure; c++) {
        const Hdf5Column *column = &table->columns[c];
        hid_t held = type_of(writer, table->fields[c].type, false);
        if (start > 0) {
            TRY(writer, H5Dset_extent(column->dataset, &end));
        }
        TRY(writer, H5Dwrite(column->dataset, held, source, target, H5P_DEFAULT, column->buffer));
        hdf5_release(writer, held);
    }
    hdf5_release(writer, target);
    hdf5_release(writer, source);
    table->written_rows = end;
    table->held_rows = 0;
}

void hdf5_append(Hdf5Table *table, const void *record) {
    if (table->held_rows == table->chunk_rows) {
        flush(table, false);
    }
    int row = table->held_rows++;
    for (int c = 0; c < table->column_count; c++) {
        const void *value = (const char *)record + table->fields[c].offset;
        void *buffer = table->columns[c].buffer;
        switch (table->fields[c].type) {
        case FIELD_INT8:
            ((int8_t *)buffer)[row] = (int8_t) * (const int *)value;
            break;
        case FIELD_INT16:
            ((int16_t *)buffer)[row] = (int16_t) * (const int *)value;
            break;
        case FIELD_INT32:
            ((int32_t *)buffer)[row] = *(const int *)value;
            break;
        case FIELD_DOUBLE:
            ((double *)buffer)[row] = *(const double *)value;
            break;
        case FIELD_TEXT:
            ((const char **)buffer)[row] = *(const char *const *)value;
            break;
        case FIELD_ROW_NUMBER:
            ((int64_t *)buffer)[row] = (int64_t)table->written_rows + row;
            break;
        }
    }
}

void hdf5_label(Hdf5Table *table, const char *field, const char *const *labels, int count) {
    for (int c = 0; c < table->column_count; c++) {
        if (strcmp(table->fields[c].name, field) == 0) {
            table->columns[c].labels = labels;
            table->columns[c].label_count = count;
        }
    }
}

void hdf5_finish(Hdf5Table *table) {
    Hdf5 *writer = table->writer;
    flush(table, true);
    hid_t scale = table->columns[0].dataset;
    TRY(writer, H5DSset_scale(scale, table->fields[0].name));
    for (int c = table->column_count - 1; c >= 0; c--) {
        const Hdf5Column *column = &table->columns[c];
        if (column->label_count > 0) {
            attribute(writer, column->dataset, "labels", FIELD_TEXT, column->labels,
                      (hsize_t)column->label_count);
        }
        if (c > 0) {
            TRY(writer, H5DSattach_scale(column->dataset, scale, 0));
        }
        hdf5_release(writer, column->dataset);
    }
}

void hdf5_matrix(Hdf5 *writer, hid_t group, const Field *field, const char *const scales[2],
                 const int sizes[2], const double *values) {
    Shape shape = {.axes = 2, .sizes = {(hsize_t)sizes[0], (hsize_t)sizes[1]}};
    bool empty = sizes[0] == 0 || sizes[1] == 0;
    if (!empty) {
        int rows = (CHUNK_ROWS + sizes[1] - 1) / sizes[1];
        shape.chunk[0] = (hsize_t)(rows < sizes[0] ? rows : sizes[0]);
        shape.chunk[1] = shape.sizes[1];
    }
    hid_t dataset = create_dataset(writer, group, field, shape);
    if (!empty) {
        write_whole(writer, dataset, FIELD_DOUBLE, values);
    }
    for (unsigned axis = 0; axis < 2; axis++) {
        hid_t scale = TRY(writer, H5Dopen2(group, scales[axis], H5P_DEFAULT));
        TRY(writer, H5DSattach_scale(dataset, scale, axis));
        hdf5_release(writer, scale);
    }
    hdf5_release(writer, dataset);
}
