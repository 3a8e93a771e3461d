/* Tables for the screen and as CSV. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/text/table.h"
#include "tests/support/check.h"

static const char *printed(Arena *arena, void (*print)(Arena *, const Table *), const Table *table) {
    const size_t room = 4096;
    char *text = ARENA_NEW(arena, char, room);
    int ends[2];
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDOUT_FILENO);
    print(arena, table);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(ends[1]);
    assert_true(read(ends[0], text, room - 1) > 0);
    close(ends[0]);
    return text;
}

static Table table_of(Arena *arena, const char *const *cells, int count) {
    Table table = {0};
    table_column(arena, &table, ALIGN_LEFT, "name");
    table_column(arena, &table, ALIGN_RIGHT, "days");
    for (int i = 0; i < count; i++) {
        table_cell(arena, &table, cells[i]);
    }
    return table;
}

static void columns_line_up_by_width_on_the_screen(void **state) {
    static const char *const cells[] = {"8× A100", "12.5", "集群", "3", "last"};
    Table table = table_of(*state, cells, COUNT_OF(cells));
    assert_string_equal(printed(*state, table_print, &table), "name     days\n"
                                                              "8× A100  12.5\n"
                                                              "集群        3\n"
                                                              "last\n");
}

static void a_wide_cell_wraps_within_the_screen(void **state) {
    const char *first = arena_format(*state, "%060d", 1);
    const char *second = arena_format(*state, "%060d", 2);
    const char *const cells[] = {arena_format(*state, "%s %s", first, second), "7"};
    Table table = table_of(*state, cells, COUNT_OF(cells));
    /* 100 columns: 94 for the name, a gap of 2, and 4 for the days. */
    assert_string_equal(printed(*state, table_print, &table),
                        arena_format(*state, "%-96sdays\n%-99s7\n%s\n", "name", first, second));
}

static void a_cell_cannot_steer_the_terminal(void **state) {
    static const char *const cells[] = {"red\033[31m\rline\nbreak", "1"};
    Table table = table_of(*state, cells, COUNT_OF(cells));
    const char *row = strchr(printed(*state, table_print, &table), '\n') + 1;
    assert_contains(row, "line break");
    assert_int_equal(strcspn(row, "\033\r\n"), strlen(row) - 1);
}

static void csv_quotes_text_and_disarms_formulas(void **state) {
    static const char *const cells[] = {"a,b",  "say \"x\"", "=1+1", "@SUM(A1)", "-2+3",
                                        " +A1", "=A1,B1",    "-inf", "-2.5e3",   "a=b"};
    Table table = table_of(*state, cells, COUNT_OF(cells));
    assert_string_equal(printed(*state, table_print_csv, &table), "name,days\n"
                                                                  "\"a,b\",\"say \"\"x\"\"\"\n"
                                                                  "'=1+1,'@SUM(A1)\n"
                                                                  "'-2+3,' +A1\n"
                                                                  "\"'=A1,B1\",'-inf\n"
                                                                  "-2.5e3,a=b\n");
}

static void csv_numbers_are_short_and_exact(void **state) {
    Table table = table_of(*state, NULL, 0);
    const double numbers[] = {0.1, 0.1 + 0.2, NAN, -INFINITY};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        table_number(*state, &table, numbers[i]);
    }
    assert_string_equal(printed(*state, table_print_csv, &table), "name,days\n0.1,0.30000000000000004\n,\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(columns_line_up_by_width_on_the_screen), arena_test(a_wide_cell_wraps_within_the_screen),
        arena_test(a_cell_cannot_steer_the_terminal),       arena_test(csv_quotes_text_and_disarms_formulas),
        arena_test(csv_numbers_are_short_and_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
