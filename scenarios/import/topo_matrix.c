#include "scenarios/import/topo_matrix.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/document/tree.h"

#define LIMIT_NVLINKS 99
#define LIMIT_WORDS (TOPO_LIMIT_DEVICES + 16)

typedef struct {
    const char *items[LIMIT_WORDS];
    int count;
} Words;

/* The length of a colour code at `text` whose escape character a paste has lost, spelt out or replaced. */
static size_t colour_length(const char *text) {
    size_t start = strncmp(text, "^[[", 3) == 0 ? 2 : strncmp(text, "\xEF\xBF\xBD", 3) == 0 ? 3 : 0;
    if (text[start] != '[') {
        return 0;
    }
    size_t digits = strspn(text + start + 1, "0123456789;");
    return text[start + 1 + digits] == 'm' ? start + digits + 2 : 0;
}

/* Cuts the line at `*cursor` into words, and moves on to the next. */
static Words split_line(char **cursor) {
    Words words = {0};
    char *c = *cursor;
    bool in_word = false;
    while (*c && *c != '\n') {
        size_t gap = isspace((unsigned char)*c) || *c == '|' || *c == '>' ? 1 : colour_length(c);
        if (gap) {
            *c = '\0';
        } else if (!in_word && words.count < LIMIT_WORDS) {
            words.items[words.count++] = c;
        }
        in_word = !gap;
        c += gap ? gap : 1;
    }
    *cursor = *c ? c + 1 : c;
    *c = '\0';
    return words;
}

static bool is_gpu(const char *word) {
    return strncmp(word, "GPU", 3) == 0 && isdigit((unsigned char)word[3]);
}

static bool read_cell(const char *word, TopoCell *cell) {
    static const char *const names[] = {"X", "PIX", "PXB", "PHB", "NODE", "SYS", "SOC"};
    static const TopoPath paths[] = {TOPO_SELF,   TOPO_SWITCH, TOPO_SWITCH, TOPO_SOCKET,
                                     TOPO_SOCKET, TOPO_SYSTEM, TOPO_SYSTEM};
    int index = names_find(word, names, COUNT_OF(names));
    if (index >= 0) {
        *cell = (TopoCell){paths[index], 0};
        return true;
    }
    char *end = NULL;
    long links = strncmp(word, "NV", 2) == 0 ? strtol(word + 2, &end, 10) : 0;
    if (links < 1 || links > LIMIT_NVLINKS || *end) {
        return false;
    }
    *cell = (TopoCell){TOPO_NVLINK, (int)links};
    return true;
}

static void read_header(const Words *header, TopoMatrix *matrix) {
    while (matrix->gpus < header->count && is_gpu(header->items[matrix->gpus])) {
        matrix->gpus++;
    }
    matrix->devices = matrix->gpus;
    while (matrix->devices < header->count && strcmp(header->items[matrix->devices], "CPU") != 0) {
        matrix->devices++;
    }
}

static bool read_row(const Words *row, int gpu, TopoMatrix *matrix, const Node *place, Error *error) {
    for (int i = 0; i < matrix->devices; i++) {
        TopoCell *cell = &matrix->cells[gpu][i];
        if (i + 1 >= row->count || !read_cell(row->items[i + 1], cell)) {
            return tree_error(
                error, place, row->items[0],
                "column %d of %d is '%.20s'; expected X, NV#, PIX, PXB, PHB, NODE or SYS. "
                "If the terminal wrapped the rows, save them with: nvidia-smi topo -m > topo.txt",
                i + 1, matrix->devices, i + 1 < row->count ? row->items[i + 1] : "");
        }
        if ((cell->path == TOPO_SELF) != (i == gpu)) {
            return tree_error(error, place, row->items[0], "expected X in column %d and nowhere else",
                              gpu + 1);
        }
        if (i < gpu && cell->nvlinks != matrix->cells[i][gpu].nvlinks) {
            return tree_error(error, place, row->items[0],
                              "column %d disagrees with row %d about their NVLinks", i + 1, i + 1);
        }
    }
    const char *affinity = matrix->devices + 1 < row->count ? row->items[matrix->devices + 1] : "";
    matrix->cpu_affinity[gpu] = isdigit((unsigned char)affinity[0]) ? affinity : NULL;
    return true;
}

bool topo_matrix_parse(Arena *arena, const char *file, const char *text, TopoMatrix *matrix, Error *error) {
    *matrix = (TopoMatrix){.cells = arena_alloc(arena, TOPO_LIMIT_DEVICES, sizeof *matrix->cells)};
    char *cursor = arena_copy(arena, text, strlen(text) + 1, 1);
    int rows = 0;
    for (int line = 1; *cursor; line++) {
        if (*cursor == '\n') {
            cursor++;
            continue;
        }
        Words words = split_line(&cursor);
        if (!words.count || !is_gpu(words.items[0]) || strchr(words.items[0], ':')) {
            continue;
        }
        const Node *place = &(Node){.file = file, .line = line};
        TopoCell cell;
        if (matrix->gpus && rows == matrix->gpus) {
            return tree_error(error, place, NULL,
                              "more rows than the header's %d GPUs; give one node's matrix", matrix->gpus);
        }
        if (matrix->gpus) {
            if (!read_row(&words, rows++, matrix, place, error)) {
                return false;
            }
        } else if (words.count > 1 && read_cell(words.items[1], &cell)) {
            return tree_error(error, place, NULL,
                              "the header row (GPU0 GPU1 ...) is missing; paste the whole output");
        } else {
            read_header(&words, matrix);
        }
        if (matrix->devices > TOPO_LIMIT_DEVICES) {
            return tree_error(error, place, NULL, "more than %d GPUs and NICs in one node",
                              TOPO_LIMIT_DEVICES);
        }
    }
    if (!matrix->gpus) {
        return error_input(
            error, "%s: no header row (GPU0 GPU1 ...) was found; expected the output of nvidia-smi topo -m",
            file);
    }
    return rows == matrix->gpus ||
           error_input(error, "%s: the header names %d GPUs, but %d rows follow; paste the whole output",
                       file, matrix->gpus, rows);
}
