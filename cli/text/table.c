#include "cli/text/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/text/progress.h"

#define GAP 2

void table_column(Arena *arena, Table *table, Alignment alignment, const char *heading) {
    assert(table->cells.count == 0);
    ARRAY_PUSH(arena, &table->columns, (TableColumn){heading, alignment});
}

void table_cell(Arena *arena, Table *table, const char *text) {
    const char *safe = print_safe(arena, text ? text : "");
    ARRAY_PUSH(arena, &table->cells, safe);
}

void table_number(Arena *arena, Table *table, double value) {
    char text[32] = "";
    for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    table_cell(arena, table, text);
}

static int row_count(const Table *table) {
    assert(table->columns.count > 0);
    return (table->cells.count + table->columns.count - 1) / table->columns.count;
}

/* Row -1 holds the headings, and a last row that is not full ends in empty cells. */
static const char *cell_at(const Table *table, int row, int column) {
    int index = row * table->columns.count + column;
    return row < 0                      ? table->columns.items[column].heading
           : index < table->cells.count ? table->cells.items[index]
                                        : "";
}

static int longest_word(Arena *arena, const char *text) {
    int longest = 0;
    while (*text) {
        size_t length = strcspn(text, " ");
        int width = print_width(arena_format(arena, "%.*s", (int)length, text));
        longest = width > longest ? width : longest;
        text += length + strspn(text + length, " ");
    }
    return longest;
}

/* Narrows the widest column a step at a time, splitting words only when nothing else is left. */
static void narrow(Arena *arena, const Table *table, int *widths, int excess) {
    int count = table->columns.count;
    int *floors = ARENA_NEW(arena, int, count);
    for (int column = 0; column < count; column++) {
        for (int row = -1; row < row_count(table); row++) {
            int word = longest_word(arena, cell_at(table, row, column));
            floors[column] = word > floors[column] ? word : floors[column];
        }
    }
    while (table->wraps_last && excess > 0 && widths[count - 1] > floors[count - 1]) {
        widths[count - 1]--;
        excess--;
    }
    for (; excess > 0; excess--) {
        int widest = 0;
        for (int column = 1; column < count; column++) {
            bool wraps = widths[column] > floors[column];
            bool best_wraps = widths[widest] > floors[widest];
            if (wraps == best_wraps ? widths[column] >= widths[widest] : wraps) {
                widest = column;
            }
        }
        widths[widest] -= widths[widest] > 1;
    }
}

/* Returns their total, with the indent and the gaps. */
static int measure(const Table *table, int *widths) {
    int total = table->indent - GAP;
    for (int column = 0; column < table->columns.count; column++) {
        for (int row = -1; row < row_count(table); row++) {
            int width = print_width(cell_at(table, row, column));
            widths[column] = width > widths[column] ? width : widths[column];
        }
        total += widths[column] + GAP;
    }
    return total;
}

int table_width(Arena *arena, const Table *table) {
    return measure(table, ARENA_NEW(arena, int, table->columns.count));
}

static int *column_widths(Arena *arena, const Table *table) {
    int *widths = ARENA_NEW(arena, int, table->columns.count);
    int total = measure(table, widths);
    if (total > SCREEN_COLUMNS) {
        narrow(arena, table, widths, total - SCREEN_COLUMNS);
    }
    return widths;
}

/* A list breaks after a comma where that takes no more lines, so that "micro-batch 4" stays whole. */
static Strings wrap_cell(Arena *arena, const char *text, int width) {
    Strings plain = print_wrap(arena, text, width);
    if (plain.count < 2) {
        return plain;
    }
    char *broken = arena_copy(arena, text, strlen(text) + 1, 1);
    const char *line = broken;
    for (char *comma = strstr(broken, ", "); comma; comma = strstr(comma + 1, ", ")) {
        const char *next = strstr(comma + 1, ", ");
        if ((next ? next + 1 : comma + strlen(comma)) - line > width) {
            comma[1] = '\n';
            line = comma + 2;
        }
    }
    Strings listed = print_wrap(arena, broken, width);
    return listed.count <= plain.count ? listed : plain;
}

static void print_row(Arena *arena, const Table *table, const int *widths, int row) {
    Strings *lines = ARENA_NEW(arena, Strings, table->columns.count);
    int height = 1;
    for (int column = 0; column < table->columns.count; column++) {
        lines[column] = wrap_cell(arena, cell_at(table, row, column), widths[column]);
        height = lines[column].count > height ? lines[column].count : height;
    }
    for (int line = 0; line < height; line++) {
        int owed = table->indent; /* spaces wait for text, so that no line ends in them */
        for (int column = 0; column < table->columns.count; column++) {
            const char *text = line < lines[column].count ? lines[column].items[line] : "";
            int spare = widths[column] - print_width(text);
            int before = table->columns.items[column].alignment == ALIGN_RIGHT ? spare : 0;
            if (*text) {
                printf("%*s", owed + before, "");
                print_styled(stdout, row < 0 ? STYLE_BOLD : STYLE_PLAIN, text);
                owed = -before;
            }
            owed += spare + GAP;
        }
        putchar('\n');
    }
}

void table_print(Arena *arena, const Table *table) {
    progress_end();
    const int *widths = column_widths(arena, table);
    bool headed = false;
    for (int column = 0; column < table->columns.count; column++) {
        headed = headed || *table->columns.items[column].heading;
    }
    for (int row = headed ? -1 : 0; row < row_count(table); row++) {
        print_row(arena, table, widths, row);
    }
}

static bool is_formula(const char *text) {
    const char *start = text + strspn(text, " ");
    char *end = NULL;
    return *start && strchr("=+-@", *start) && !(isfinite(strtod(start, &end)) && *end == '\0');
}

static void print_csv_cell(const char *text) {
    bool quoted = strpbrk(text, ",\"") != NULL;
    printf("%s%s", quoted ? "\"" : "", is_formula(text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"') {
            putchar('"');
        }
        putchar(*text);
    }
    fputs(quoted ? "\"" : "", stdout);
}

void table_print_csv(Arena *arena, const Table *table) {
    progress_end();
    for (int row = -1; row < row_count(table); row++) {
        for (int column = 0; column < table->columns.count; column++) {
            const char *text = cell_at(table, row, column);
            print_csv_cell(row < 0 ? print_safe(arena, text) : text);
            putchar(column + 1 < table->columns.count ? ',' : '\n');
        }
    }
}
