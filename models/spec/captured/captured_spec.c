#include "models/spec/captured/captured_spec.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/base/text.h"
#include "sim/document/text_file.h"

extern const EmbeddedFiles models_files;

static const Key keys[] = {
    {KEY("file", KEY_TREE, CapturedSpec, file), .help = "The path of a file that rigsim.capture wrote."},
    {KEY("builtin", KEY_TEXT, CapturedSpec, builtin), .help = "In place of a file, a built-in recording."},
};
const KeyTable captured_keys = KEY_TABLE(CapturedSpec, keys);

static bool load_builtin(Arena *arena, CapturedSpec *spec, Recording *recording, Error *error) {
    const EmbeddedFile *file = spec->unread =
        embedded_find(&models_files, arena_format(arena, "models/zoo/captured/%s.json", spec->builtin));
    return file ? recording_parse_head(arena, file->path, file->text, recording, error)
                : key_unknown(error, &spec->origin, "builtin",
                              "unknown recording '%.60s'; 'rigsim list models' shows the names",
                              spec->builtin);
}

bool captured_read_passes(Arena *arena, const CapturedSpec *spec, Error *error) {
    Recording *recording = spec->recording;
    return recording->passes[recording->own_mode].order.count > 0 ||
           recording_parse(arena, spec->unread->path, spec->unread->text, recording, error);
}

static bool load_file(Arena *arena, CapturedSpec *spec, Recording *recording, Error *error) {
    if (spec->file->kind != NODE_SCALAR || strcmp(spec->file->text, "-") == 0) {
        return key_error(error, &spec->origin, "file", "expected the path of a file");
    }
    const char *path = tree_path(arena, spec->file);
    char *text = NULL, absolute[PATH_MAX];
    if (!text_file_load(arena, path, RECORDING_LIMIT_BYTES, STRAY_BYTES_REFUSED, &text, error)) {
        return false;
    }
    /* A resolved scenario may be read again from anywhere. */
    spec->file =
        tree_scalar(arena, arena_format(arena, "%s", realpath(path, absolute) ? absolute : path), true);
    return recording_parse(arena, path, text, recording, error);
}

bool captured_complete(Arena *arena, CapturedSpec *spec, Notes *notes, Error *error) {
    if (!spec->file == !spec->builtin) {
        return key_error(error, &spec->origin, "file",
                         "give either the path of a file that rigsim.capture wrote, or model.builtin");
    }
    Recording *recording = ARENA_NEW(arena, Recording, 1);
    if (spec->file ? !load_file(arena, spec, recording, error)
                   : !load_builtin(arena, spec, recording, error)) {
        return false;
    }
    spec->recording = recording;
    if (recording->unknown.count > 0) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "model",
                  "Operators that rigsim does not know are costed by their bytes alone: %s.",
                  text_joined(arena, recording->unknown));
    }
    return true;
}

bool captured_recognise(Arena *arena, const Node *path, const Node **mapping) {
    const char *file = tree_path(arena, path), *bytes = NULL;
    struct stat status;
    size_t size = 0;
    char *text = NULL;
    /* A pipe can be read only once. Whoever reads the file next reports its faults. */
    if (stat(file, &status) != 0 || !S_ISREG(status.st_mode) ||
        !tree_read_file(arena, file, RECORDING_LIMIT_BYTES, &bytes, &size, &(Error){0}) ||
        !text_decode(arena, file, bytes, size, STRAY_BYTES_MARKED, &text, &(Error){0}) ||
        !strstr(text, "\"" RECORDING_FORMAT "\"")) {
        return false;
    }
    Node *map = tree_new(arena, NODE_MAP);
    map->file = path->file;
    map->line = path->line;
    tree_add(arena, map, "type", tree_scalar(arena, "captured", false));
    tree_add(arena, map, "file", path);
    *mapping = map;
    return true;
}
