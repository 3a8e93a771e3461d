/* A table of text cells, printed aligned for people or as CSV. */
#ifndef CLI_TEXT_TABLE_H
#define CLI_TEXT_TABLE_H

#include "cli/text/print.h"

typedef enum {
    ALIGN_LEFT,
    ALIGN_RIGHT
} Alignment;

typedef struct {
    const char *heading;
    Alignment alignment;
} TableColumn;

/* Starts as {0}. Add every column, then the cells row by row. */
typedef struct {
    ARRAY(TableColumn) columns;
    Strings cells;
    bool wraps_last; /* the last column gives way before the others */
    int indent;      /* columns before each line on the screen */
} Table;

void table_column(Arena *arena, Table *table, Alignment alignment, const char *heading);
/* The next cell; a full row starts the next. */
void table_cell(Arena *arena, Table *table, const char *text);
#define table_format(arena, table, ...) table_cell(arena, table, arena_format(arena, __VA_ARGS__))
/* The next cell, for CSV: a number that reads back exactly, or nothing when it is not finite. */
void table_number(Arena *arena, Table *table, double value);

/* The columns that it would fill if nothing were wrapped. */
int table_width(Arena *arena, const Table *table);
/* Stays within the screen by wrapping the widest columns. Headings are left out when all are empty. */
void table_print(Arena *arena, const Table *table);
/* RFC 4180, with line feeds. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void table_print_csv(Arena *arena, const Table *table);

#endif
