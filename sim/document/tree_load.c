/* Where the text of a tree comes from: a file, standard input, or the files built into the program. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "sim/document/text_file.h"
#include "sim/document/tree.h"

typedef struct {
    FILE *stream;
    Node place;
    int limit_bytes;
    ARRAY(char) bytes;
} Source;

static bool read_bytes(Arena *arena, void *context, Error *error) {
    Source *source = context;
    while (!feof(source->stream) && source->bytes.count <= source->limit_bytes) {
        ARRAY_RESERVE(arena, &source->bytes, BUFSIZ);
        size_t room = (size_t)(source->bytes.capacity - source->bytes.count);
        source->bytes.count += (int)fread(source->bytes.items + source->bytes.count, 1, room, source->stream);
        if (ferror(source->stream)) {
            return tree_error(error, &source->place, NULL, "cannot read it: %s", strerror(errno));
        }
    }
    return true;
}

bool tree_read_file(Arena *arena, const char *path, int limit_bytes, const char **text, size_t *size,
                    Error *error) {
    bool is_stdin = strcmp(path, "-") == 0;
    Source source = {.stream = is_stdin ? stdin : fopen(path, "rb"),
                     .place.file = is_stdin ? TREE_STDIN_NAME : path,
                     .limit_bytes = limit_bytes};
    if (!source.stream) {
        return tree_unknown(error, &source.place, NULL, "cannot open it: %s", strerror(errno));
    }
    bool succeeded = arena_guard(arena, read_bytes, &source, error);
    if (!is_stdin) {
        fclose(source.stream);
    }
    *text = source.bytes.items ? source.bytes.items : "";
    *size = (size_t)source.bytes.count;
    return succeeded;
}

bool tree_load(Arena *arena, const char *path, const Node **root, Error *error) {
    char *text = NULL;
    return text_file_load(arena, path, TREE_LIMIT_BYTES, STRAY_BYTES_REFUSED, &text, error) &&
           tree_parse(arena, strcmp(path, "-") == 0 ? TREE_STDIN_NAME : path, text, strlen(text), root,
                      error);
}

bool tree_load_embedded(Arena *arena, const EmbeddedFiles *files, const char *path, const Node **root,
                        Error *error) {
    const EmbeddedFile *file = embedded_find(files, path);
    if (!file) {
        return error_system(error, "%s is not built into this program", path);
    }
    *root = file->tree;
    return file->tree || tree_parse(arena, file->path, file->text, file->size, root, error);
}

Strings tree_embedded_keys(Arena *arena, const EmbeddedFiles *files, const char *path, const char *key) {
    const Node *file = NULL;
    Error error;
    Strings names = {0};
    const Node *map = tree_load_embedded(arena, files, path, &file, &error) ? tree_get(file, key) : NULL;
    for (int i = 0; map && i < map->children.count; i++) {
        ARRAY_PUSH(arena, &names, map->children.items[i]->key);
    }
    return names;
}
