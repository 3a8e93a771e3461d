/* What every unit test includes: cmocka, a tolerance check, and an arena for each test. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/base/arena.h"
#include "sim/base/error.h"

/* Fails unless `actual` is within the fraction `tolerance` of `expected`. */
#define assert_near(actual, expected, tolerance)                                                             \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
/* Fails with the error's message unless `call` returned true. */
#define assert_ok(call, error) check_ok(call, error, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
/* A test whose `*state` is a fresh Arena. */
#define arena_test(test) cmocka_unit_test_setup_teardown(test, check_open_arena, check_close_arena)

void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_ok(bool succeeded, const Error *error, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
int check_open_arena(void **state);
int check_close_arena(void **state);

#endif
