#include "analysis/studies/sweep/merge.h"

#include <string.h>

#include "sim/base/text.h"

#define MOST_MISSING_NAMED 12

/* A document is parsed a row at a time, because a tree of them all would be ten times the file's size. */
typedef struct {
    const char *at, *end;
} Cursor;

typedef struct {
    json_t *header;
    ARRAY(SweepRow) rows;
} Document;

static bool take(Cursor *cursor, char mark) {
    while (cursor->at < cursor->end && *cursor->at && strchr(" \t\r\n", *cursor->at)) {
        cursor->at++;
    }
    bool found = cursor->at < cursor->end && *cursor->at == mark;
    cursor->at += found;
    return found;
}

static json_t *take_value(Cursor *cursor) {
    json_error_t fault;
    json_t *value = json_loadb(cursor->at, (size_t)(cursor->end - cursor->at),
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &fault);
    cursor->at += value ? fault.position : 0;
    return value;
}

static bool take_rows(Arena *arena, Cursor *cursor, Document *document) {
    if (!take(cursor, '[')) {
        return false;
    }
    if (take(cursor, ']')) {
        return true;
    }
    do {
        SweepRow row;
        if (document->rows.count == SWEEP_LIMIT_POINTS || !row_read(arena, take_value(cursor), &row)) {
            return false;
        }
        ARRAY_PUSH(arena, &document->rows, row);
    } while (take(cursor, ','));
    return take(cursor, ']');
}

static bool take_document(Arena *arena, Cursor *cursor, Document *document) {
    bool sound = take(cursor, '{');
    for (bool more = sound; more; more = sound && take(cursor, ',')) {
        json_t *key = take_value(cursor);
        const char *name = json_string_value(key);
        sound = name && take(cursor, ':') &&
                (strcmp(name, "results") == 0
                     ? take_rows(arena, cursor, document)
                     : json_object_set_new(document->header, name, take_value(cursor)) == 0);
        json_decref(key);
    }
    return sound && take(cursor, '}') && !take(cursor, '\0') && cursor->at == cursor->end;
}

static bool check_belongs(const Merge *merge, const char *file, const SweepAnswer *part, Error *error) {
    const SweepAnswer *whole = &merge->answer;
    if (strcmp(part->fingerprint, whole->fingerprint) != 0 ||
        grid_points(&part->grid) != grid_points(&whole->grid)) {
        return error_input(error,
                           "%.300s and %.300s are shards of different sweeps: the scenario, the flags or the "
                           "version of rigsim differ; run all shards with the same command",
                           merge->first_file, file);
    }
    if (part->shard.count != whole->shard.count) {
        return error_input(error,
                           "%.300s is one of %d shards, but %.300s is one of %d; leave out the files of the "
                           "other run",
                           merge->first_file, whole->shard.count, file, part->shard.count);
    }
    const char *twin = merge->files[part->shard.number - 1];
    return !twin || error_input(error, "shard %d/%d is repeated, in %.300s and %.300s; give each shard once",
                                part->shard.number, part->shard.count, twin, file);
}

static bool add_rows(Merge *merge, const char *file, Shard shard, const Document *document, Error *error) {
    int expected = shard_points(shard, grid_points(&merge->answer.grid));
    for (int i = 0; i < document->rows.count; i++) {
        if (i == expected || document->rows.items[i].point != shard_point(shard, i)) {
            return error_input(error, "%.300s: row %d does not belong there; run --shard %d/%d again", file,
                               i + 1, shard.number, shard.count);
        }
        merge->answer.rows[shard_point(shard, i)] = document->rows.items[i];
    }
    merge->answer.finished += document->rows.count;
    return document->rows.count == expected ||
           error_input(error, "%.300s is unfinished, with %d of its %d points; run --shard %d/%d again", file,
                       document->rows.count, expected, shard.number, shard.count);
}

bool merge_add(Arena *arena, Merge *merge, const char *file, const char *text, size_t size, Error *error) {
    if (size > SHARD_LIMIT_BYTES) {
        return error_input(error, "%.300s is larger than the limit of %d MiB for a shard", file,
                           SHARD_LIMIT_BYTES >> 20);
    }
    Document document = {.header = json_object()};
    SweepAnswer part;
    bool sound = take_document(arena, &(Cursor){text, text + size}, &document) &&
                 sweep_header_read(arena, document.header, &part);
    bool is_run = json_object_get(document.header, "step_time_s") != NULL;
    bool is_other_study =
        json_object_get(document.header, "verdict") && !json_object_get(document.header, "study");
    json_decref(document.header);
    if (is_run || is_other_study) {
        return error_input(error, "%.300s is %s and no shard; leave it out", file,
                           is_run ? "a single run" : "another command's answer");
    }
    if (!sound) {
        return error_input(
            error,
            "%.300s is %s; a shard is what 'rigsim sweep' or 'rigsim scale' writes with --shard "
            "and either -o or --json",
            file, size == 0 ? "empty" : "damaged, or no shard");
    }
    if (!part.shard.count) {
        return error_input(error, "%.300s is a whole sweep and no shard; leave it out", file);
    }
    if (!merge->first_file) {
        *merge = (Merge){part, file, ARENA_NEW(arena, const char *, part.shard.count)};
        merge->answer.rows = ARENA_NEW(arena, SweepRow, grid_points(&part.grid));
    }
    if (!check_belongs(merge, file, &part, error) || !add_rows(merge, file, part.shard, &document, error)) {
        return false;
    }
    merge->files[part.shard.number - 1] = file;
    return true;
}

bool merge_finish(Arena *arena, Merge *merge, Error *error) {
    int count = merge->answer.shard.count, missing = 0;
    TextBuilder names = {0};
    for (int i = 0; i < count; i++) {
        if (!merge->files[i] && ++missing <= MOST_MISSING_NAMED) {
            text_append(arena, &names, arena_format(arena, "%s%d/%d", missing > 1 ? ", " : "", i + 1, count));
        }
    }
    if (missing > 0) {
        return error_input(error,
                           "%d of %d shards %s missing: %s%s; run %s with --shard, and merge all together",
                           missing, count, missing > 1 ? "are" : "is", text_of(&names),
                           missing > MOST_MISSING_NAMED ? " and more" : "", missing > 1 ? "those" : "it");
    }
    merge->answer.shard = (Shard){0};
    return true;
}
