/* The whole numbers of $((...)), by precedence climbing. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/shell/shell.h"

#define LARGEST_EXACT 9e15 /* doubles hold every whole number up to here; NaN stands for "not known" */

typedef struct {
    Shell *shell;
    const char *cursor;
    const char *mark; /* of the first value that is not known */
} Sum;

static double expression(Sum *sum);

static bool accept(Sum *sum, const char *text) {
    sum->cursor += strspn(sum->cursor, BLANKS);
    bool found = strncmp(sum->cursor, text, strlen(text)) == 0;
    sum->cursor += found ? strlen(text) : 0;
    return found;
}

static double unknown(Sum *sum, const char *mark) {
    sum->mark = sum->mark ? sum->mark : mark;
    return NAN;
}

static const char *text_of_value(Sum *sum, double value) {
    return fabs(value) <= LARGEST_EXACT ? arena_format(sum->shell->arena, "%lld", (long long)value)
                                        : sum->mark;
}

static double apply(const char *sign, double a, double b) {
    if (isnan(a) || isnan(b)) {
        return NAN;
    }
    bool doubled = sign[1] == sign[0], or_equal = sign[1] == '=';
    switch (sign[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return doubled ? trunc(pow(a, b)) : a * b;
    case '/':
        return b != 0 ? trunc(a / b) : NAN;
    case '%':
        return fmod(a, b);
    case '<':
        return doubled ? a * pow(2, b) : or_equal ? a <= b : a < b;
    case '>':
        return doubled ? floor(a * pow(2, -b)) : or_equal ? a >= b : a > b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '&':
        return a != 0 && b != 0;
    default:
        return a != 0 || b != 0;
    }
}

static double store(Sum *sum, const char *name, double value) {
    const char *text = text_of_value(sum, value);
    shell_set_text(sum->shell, name, text ? text : shell_mark(sum->shell, UNKNOWN_VALUE, name));
    return value;
}

static double value_of(Sum *sum, const char *name) {
    Shell *shell = sum->shell;
    const Variable *variable = shell_find(shell, name);
    const char *text = variable
                           ? shell_calculate(shell, shell_joined(shell, variable->values))
                           : shell_mark(shell, UNKNOWN_VARIABLE, arena_format(shell->arena, "$%s", name));
    return shell_first_mark(shell, text) ? unknown(sum, text) : strtod(text, NULL);
}

/* A variable, with the assignment that may follow it. */
static double variable(Sum *sum, const char *name) {
    static const char *const steps[] = {"++", "--"}, *const updates[] = {"+=", "-=", "*=", "/="};
    for (int i = 0; i < COUNT_OF(steps); i++) {
        if (accept(sum, steps[i])) {
            double before = value_of(sum, name);
            store(sum, name, apply(steps[i], before, 1));
            return before;
        }
    }
    for (int i = 0; i < COUNT_OF(updates); i++) {
        if (accept(sum, updates[i])) {
            double before = value_of(sum, name);
            return store(sum, name, apply(updates[i], before, expression(sum)));
        }
    }
    return strncmp(sum->cursor, "==", 2) != 0 && accept(sum, "=") ? store(sum, name, expression(sum))
                                                                  : value_of(sum, name);
}

static double operand(Sum *sum) {
    Shell *shell = sum->shell;
    if (accept(sum, "(")) {
        double value = expression(sum);
        return accept(sum, ")") ? value : NAN;
    }
    const char *start = sum->cursor;
    if (*start == MARK_START[0]) {
        sum->cursor = script_past_marks(start);
        return unknown(sum, shell_first_mark(shell, start));
    }
    if (isdigit((unsigned char)*start)) {
        char *end = NULL;
        double value = (double)strtoll(start, &end, 0);
        sum->cursor = end;
        return value;
    }
    size_t length = lexer_name_length(start);
    sum->cursor += length;
    return length ? variable(sum, arena_format(shell->arena, "%.*s", (int)length, start)) : NAN;
}

static double binary(Sum *sum, int least) {
    static const struct {
        const char *text;
        int level;
    } operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 4}, {">=", 4}, {"<<", 5}, {">>", 5},
                     {"<", 4},  {">", 4},  {"+", 6},  {"-", 6},  {"**", 8}, {"*", 7},  {"/", 7},  {"%", 7}};
    static const int unary = 9;
    sum->shell->depth++;
    double value = !shell_spend(sum->shell, 1) ? NAN
                   : accept(sum, "-")          ? -binary(sum, unary)
                   : accept(sum, "!")          ? apply("==", binary(sum, unary), 0)
                                               : operand(sum);
    for (int i = 0; i < COUNT_OF(operators) && !sum->shell->failed; i++) {
        const char *before = sum->cursor;
        if (!accept(sum, operators[i].text)) {
            continue;
        }
        if (operators[i].level < least) {
            sum->cursor = before;
            break;
        }
        value = apply(operators[i].text, value, binary(sum, operators[i].level + 1));
        i = -1;
    }
    sum->shell->depth--;
    return value;
}

static double expression(Sum *sum) {
    double value = binary(sum, 1);
    if (sum->shell->failed || !accept(sum, "?")) {
        return value;
    }
    sum->shell->depth++;
    double yes = expression(sum), no = accept(sum, ":") ? expression(sum) : NAN;
    sum->shell->depth--;
    return isnan(value) ? NAN : value != 0 ? yes : no;
}

const char *shell_calculate(Shell *shell, const char *text) {
    Sum sum = {shell, text + strspn(text, BLANKS), NULL};
    double value = *sum.cursor ? expression(&sum) : 0;
    const char *result = text_of_value(&sum, sum.cursor[strspn(sum.cursor, BLANKS)] ? NAN : value);
    return result ? result : shell_mark(shell, UNKNOWN_VALUE, arena_format(shell->arena, "$((%.40s))", text));
}
