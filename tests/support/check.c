#include "tests/support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                int line) {
    if (!(fabs(actual - expected) <= tolerance * fabs(expected))) {
        print_error("%s is %.9g, expected %.9g within %g%%\n", what, actual, expected, tolerance * 100);
        _fail(file, line);
    }
}

void check_ok(bool succeeded, const Error *error, const char *file, int line) {
    if (!succeeded) {
        print_error("%s\n", error->message);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
        _fail(file, line);
    }
}

int check_open_arena(void **state) {
    *state = calloc(1, sizeof(Arena));
    return *state ? 0 : -1;
}

int check_close_arena(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}
