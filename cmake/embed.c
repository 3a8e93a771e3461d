/* The build's own tool: embed ROOT SYMBOL OUTPUT FILE... [--parsed FILE...] writes a C file that holds the
 * files as the EmbeddedFiles SYMBOL. Those after --parsed come with their trees: reading them would be half
 * of a small job. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/document/tree.h"

#define FIRST_FILE 4 /* among the arguments */
#define LIMIT_BYTES (64 << 20)

typedef struct {
    char **arguments;
    int count;
    FILE *output;
    int nodes; /* written so far */
} Embedder;

static void write_text(FILE *output, const char *text, size_t size) {
    fputc('"', output);
    for (size_t i = 0; i < size; i++) {
        fprintf(output, "\\%o", (unsigned char)text[i]);
    }
    fputc('"', output);
}

static void write_field(FILE *output, const char *name, const char *text) {
    if (text) {
        fprintf(output, ".%s = ", name);
        write_text(output, text, strlen(text));
        fputs(", ", output);
    }
}

/* Returns its number. */
static int write_node(Arena *arena, Embedder *embedder, const Node *node) {
    FILE *output = embedder->output;
    int count = node->children.count, *children = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        children[i] = write_node(arena, embedder, node->children.items[i]);
    }
    fprintf(output,
            "static const Node node_%d = {.kind = %d, .line = %d, .quoted = %d, .blank = %d, .aliased = %d, ",
            embedder->nodes, node->kind, node->line, node->quoted, node->blank, node->aliased);
    write_field(output, "key", node->key);
    write_field(output, "text", node->text);
    write_field(output, "file", node->file);
    for (int i = 0; i < count; i++) {
        fprintf(output, "%s&node_%d, ", i == 0 ? ".children = {(const Node *[]){" : "", children[i]);
    }
    fputs(count ? arena_format(arena, "}, %d, %d}};\n", count, count) : "};\n", output);
    return embedder->nodes++;
}

static bool write_files(Arena *arena, void *context, Error *error) {
    Embedder *embedder = context;
    FILE *output = embedder->output;
    Strings rows = {0};
    bool parses = false;
    fputs("#include \"sim/document/tree.h\"\n", output);
    for (int i = FIRST_FILE; i < embedder->count; i++) {
        const char *file = embedder->arguments[i], *text = NULL;
        if (strcmp(file, "--parsed") == 0) {
            parses = true;
            continue;
        }
        const char *path = file + strlen(embedder->arguments[1]) + strlen("/");
        size_t size = 0;
        const Node *root = NULL;
        if (!tree_read_file(arena, file, LIMIT_BYTES, &text, &size, error) ||
            (parses && !tree_parse(arena, path, text, size, &root, error))) {
            return false;
        }
        const char *tree = root ? arena_format(arena, "&node_%d", write_node(arena, embedder, root)) : "NULL";
        fprintf(output, "static const char text_%d[] = ", i);
        write_text(output, text, size);
        fputs(";\n", output);
        strings_add(arena, &rows, "{\"%s\", text_%d, %zu, %s},\n", path, i, size, tree);
    }
    fputs("static const EmbeddedFile files[] = {\n", output);
    for (int i = 0; i < rows.count; i++) {
        fputs(rows.items[i], output);
    }
    fprintf(output, "};\nconst EmbeddedFiles %s = {files, %d};\n", embedder->arguments[2], rows.count);
    return true;
}

int main(int count, char **arguments) {
    Embedder embedder = {arguments, count, count > FIRST_FILE ? fopen(arguments[3], "w") : NULL, 0};
    Error error = {.message = "cannot write the output"};
    if (!embedder.output || !arena_with_scratch(write_files, &embedder, &error) ||
        fclose(embedder.output) != 0) {
        fprintf(stderr, "embed: %s\n", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
