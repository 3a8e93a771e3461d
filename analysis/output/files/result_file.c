#include "analysis/output/files/result_file.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/output/files/hdf5_timeline.h"
#include "analysis/report/result_json.h"

struct ResultFile {
    OutputFile *output;
    Hdf5 writer;
    hid_t timelines; /* the group, once a study has one */
};

typedef struct {
    const char *name, *colour, *description;
} Swatch;

static const Field swatch_fields[] = {
    {"code", FIELD_ROW_NUMBER, 0, "1", NULL},
    {"name", FIELD_TEXT, offsetof(Swatch, name), NULL, NULL},
    {"colour", FIELD_TEXT, offsetof(Swatch, colour), NULL, NULL},
    {"description", FIELD_TEXT, offsetof(Swatch, description), NULL, NULL},
};

/* `descriptions` may be NULL. */
static void write_swatches(Hdf5 *writer, const char *group, int count, const char *const *names,
                           const char *const *colours, const char *const *descriptions) {
    Hdf5Table table = hdf5_table(writer, hdf5_group(writer, writer->file, group), swatch_fields,
                                 COUNT_OF(swatch_fields) - !descriptions, count);
    for (int i = 0; i < count; i++) {
        hdf5_append(&table, &(Swatch){names[i], colours[i], descriptions ? descriptions[i] : NULL});
    }
    hdf5_finish(&table);
    hdf5_release(writer, table.group);
}

ResultFile *result_file_create(Arena *arena, OutputFile *output, const char *command) {
    ResultFile *file = ARENA_NEW(arena, ResultFile, 1);
    Hdf5 *writer = &file->writer;
    file->output = output;
    hdf5_create(arena, output->temporary, writer);
    hdf5_text_attribute(writer, writer->file, "format", "rigsim");
    hdf5_int_attribute(writer, writer->file, "format_version", RESULT_FILE_VERSION);
    hdf5_text_attribute(writer, writer->file, "rigsim_version", RIGSIM_VERSION);
    hdf5_text_attribute(writer, writer->file, "command", command);
    const char *phase_colours[PHASE_COUNT];
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        phase_colours[phase] = work_colour(ACCOUNT_COMPUTE, (Phase)phase);
    }
    write_swatches(writer, "categories", ACCOUNT_COUNT, account_names, account_colours, account_labels);
    write_swatches(writer, "phases", PHASE_COUNT, phase_names, phase_colours, NULL);
    return file;
}

bool result_file_close(ResultFile *file, Error *error) {
    hdf5_release(&file->writer, file->timelines);
    hdf5_close(&file->writer);
    return !file->writer.failure || output_fail(file->output, file->writer.failure, error);
}

static void write_summary(Hdf5 *writer, hid_t group, const char *text) {
    if (!text && !writer->failure) {
        writer->failure = ENOMEM;
    }
    hdf5_text(writer, group, "summary", text, "what --json prints");
}

static void write_result(Hdf5 *writer, hid_t group, const Result *result) {
    Arena *arena = writer->arena;
    hdf5_text(writer, group, "scenario", tree_to_yaml(arena, scenario_write(arena, &result->scenario)),
              "the resolved scenario, as YAML");
    json_t *document = result_json(arena, result);
    char *text = document ? json_dumps(document, JSON_COMPACT) : NULL;
    json_decref(document);
    write_summary(writer, group, text);
    free(text);
}

TimelineSink result_file_sink(ResultFile *file) {
    return hdf5_timeline_sink(&file->writer, file->writer.file);
}

void result_file_add_result(ResultFile *file, const Result *result) {
    write_result(&file->writer, file->writer.file, result);
}

void result_file_add_sheet(ResultFile *file, const StudySheet *sheet, const char *summary) {
    static const FieldType types[] = {
        [COLUMN_TEXT] = FIELD_TEXT, [COLUMN_NUMBER] = FIELD_DOUBLE, [COLUMN_BOOL] = FIELD_INT8};
    Hdf5 *writer = &file->writer;
    Arena *arena = writer->arena;
    StudyColumns columns = sheet->columns;
    Field *fields = ARENA_NEW(arena, Field, columns.count + 1);
    fields[0] = (Field){"row", FIELD_ROW_NUMBER, 0, "1", NULL};
    for (int c = 0; c < columns.count; c++) {
        const StudyColumn *column = &columns.items[c];
        fields[c + 1] =
            (Field){column->name, types[column->type], (size_t)c * sizeof(StudyCell), column->unit, NULL};
    }
    Hdf5Table table = hdf5_table(writer, hdf5_group(writer, writer->file, "results"), fields,
                                 columns.count + 1, sheet->rows);
    for (int r = 0; r < sheet->rows; r++) {
        hdf5_append(&table, sheet->cells + (ptrdiff_t)r * columns.count);
    }
    hdf5_finish(&table);
    hdf5_release(writer, table.group);
    write_summary(writer, writer->file, summary);
}

typedef struct {
    Hdf5 *writer;
    hid_t group;
    const Result *result;
    TimelineFilter filter;
} Replay;

static bool replay(Arena *scratch, void *context, Error *error) {
    const Replay *run = context;
    run->writer->arena = scratch;
    Timelines timelines = {0};
    timelines_add(scratch, &timelines, run->filter, hdf5_timeline_sink(run->writer, run->group));
    Recorder recorder = timelines_recorder(&timelines);
    if (!result_simulate(scratch, &run->result->scenario, &recorder, ARENA_NEW(scratch, Result, 1), error)) {
        return false;
    }
    write_result(run->writer, run->group, run->result);
    return true;
}

bool result_file_add_timeline(ResultFile *file, int row, const Result *result, TimelineFilter filter,
                              Error *error) {
    Hdf5 *writer = &file->writer;
    Arena *arena = writer->arena;
    if (writer->failure) {
        return true;
    }
    if (!file->timelines) {
        file->timelines = hdf5_group(writer, writer->file, "timelines");
    }
    hid_t group = hdf5_group(writer, file->timelines, arena_format(arena, "%d", row));
    bool replayed = arena_with_scratch(replay, &(Replay){writer, group, result, filter}, error);
    writer->arena = arena;
    hdf5_release(writer, group);
    return replayed;
}

bool result_file_has_magic(const char *bytes, size_t size) {
    static const char magic[] = "\x89HDF\r\n\x1a\n";
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

char *result_file_read_summary(const char *bytes, size_t size) {
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    /* The library copies the bytes. Asked to borrow them instead, version 1.10 leaks its record of the loan.
     */
    hid_t file = H5LTopen_file_image((void *)bytes, size, 0);
    hid_t dataset = H5Dopen2(file, "summary", H5P_DEFAULT);
    hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    char *held = NULL;
    bool is_text = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) > 0 &&
                   H5Sget_simple_extent_npoints(space) == 1;
    bool read = is_text && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (void *)&held) >= 0;
    H5Sclose(space);
    H5Tclose(type);
    H5Dclose(dataset);
    H5Fclose(file);
    return read ? held : NULL;
}
