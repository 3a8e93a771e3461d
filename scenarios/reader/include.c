/* Scenario files and the overlays that they include. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "scenarios/reader/layers.h"

/* The files that are being included, innermost first. */
typedef struct Chain {
    struct stat file;
    const struct Chain *outer;
} Chain;

typedef struct {
    Arena *arena;
    Error *error;
    Strings *sources;
    int files;
} Loader;

static bool resolve(Loader *loader, const Chain *chain, const Node **document);

static bool load_overlay(Loader *loader, const Chain *outer, const Node *name, const Node **overlay) {
    Error *error = loader->error;
    if (name->kind != NODE_SCALAR) {
        return tree_error(error, name, "include", "expected the path of a file, or a list of paths");
    }
    const char *path = tree_path(loader->arena, name);
    Chain chain = {.outer = outer};
    if (stat(path, &chain.file) != 0) {
        return tree_unknown(error, name, "include", "cannot open %s: %s", path, strerror(errno));
    }
    if (!S_ISREG(chain.file.st_mode)) {
        return tree_error(error, name, "include", "%s is not a file", path);
    }
    for (; outer; outer = outer->outer) {
        if (outer->file.st_dev == chain.file.st_dev && outer->file.st_ino == chain.file.st_ino) {
            return tree_error(error, name, "include",
                              "%s includes itself; remove one include to break the cycle", path);
        }
    }
    if (++loader->files > SCENARIO_LIMIT_FILES) {
        return tree_error(error, name, "include", "more than the limit of %d overlays", SCENARIO_LIMIT_FILES);
    }
    strings_add(loader->arena, loader->sources, "%s", path);
    return tree_load(loader->arena, path, overlay, error) && resolve(loader, &chain, overlay);
}

static bool resolve(Loader *loader, const Chain *chain, const Node **document) {
    Arena *arena = loader->arena;
    if (!keys_expect_map(*document, NULL, loader->error) || !layers_check_size(*document, loader->error)) {
        return false;
    }
    const Node *include = tree_get(*document, "include");
    Node *own = tree_copy(arena, tree_set(arena, *document, "include", NULL));
    own->kind = NODE_MAP; /* a file of comments is an empty mapping */
    bool is_list = include && include->kind == NODE_LIST;
    int count = is_list ? include->children.count : include && include->kind != NODE_NULL;
    const Node *under = NULL;
    for (int i = 0; i < count; i++) {
        const Node *overlay = NULL;
        if (!load_overlay(loader, chain, is_list ? include->children.items[i] : include, &overlay) ||
            !layers_merge(arena, under, overlay, "", &under, loader->error)) {
            return false;
        }
    }
    return layers_merge(arena, under, own, "", document, loader->error);
}

static Strings sources_of(Arena *arena, const Node *document) {
    Strings sources = {0};
    for (int i = 0; document && document->sources && i < document->sources->count; i++) {
        ARRAY_PUSH(arena, &sources, document->sources->items[i]);
    }
    return sources;
}

static bool resolve_root(Arena *arena, Strings sources, const Chain *chain, const Node **document,
                         Error *error) {
    Loader loader = {arena, error, arena_copy(arena, &sources, 1, sizeof sources), 0};
    if (!resolve(&loader, chain, document)) {
        return false;
    }
    Node *root = tree_copy(arena, *document);
    root->sources = loader.sources;
    *document = root;
    return true;
}

bool layers_include(Arena *arena, const Node **document, Error *error) {
    return resolve_root(arena, sources_of(arena, *document), NULL, document, error);
}

bool scenario_load(Arena *arena, const char *path, const Node **document, Error *error) {
    const char *source = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
    Strings sources = {0};
    strings_add(arena, &sources, "%s", source);
    Chain chain = {0};
    return tree_load(arena, path, document, error) &&
           resolve_root(arena, sources, stat(source, &chain.file) == 0 ? &chain : NULL, document, error);
}

Strings scenario_inputs(Arena *arena, const Node *document) {
    Strings inputs = sources_of(arena, document);
    const Node *model = tree_get(document, "model");
    model = tree_get(model, "base") ? tree_get(model, "base") : model;
    model = tree_get(model, "file") ? tree_get(model, "file") : model;
    const char *path = model && model->kind == NODE_SCALAR ? tree_path(arena, model) : NULL;
    struct stat file;
    if (path && stat(path, &file) == 0) {
        strings_add(arena, &inputs, "%s%s", path, S_ISDIR(file.st_mode) ? "/config.json" : "");
    }
    return inputs;
}
