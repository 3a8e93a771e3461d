/* The conditions of `test`, [ ] and [[ ]], which may be open. What concerns files always is. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/shell/shell.h"

#define LIMIT_WILDCARDS 4 /* more would make matching slow */

typedef struct {
    Shell *shell;
    Strings words;
    int at;
} Condition;

static Truth either(Condition *condition);

static Truth truth_of(bool value) {
    return value ? TRUTH_YES : TRUTH_NO;
}

static const char *peek(const Condition *condition, int ahead) {
    return condition->at + ahead < condition->words.count ? condition->words.items[condition->at + ahead]
                                                          : "";
}

static bool accept(Condition *condition, const char *word, const char *synonym) {
    bool found = strcmp(peek(condition, 0), word) == 0 || strcmp(peek(condition, 0), synonym) == 0;
    condition->at += found;
    return found;
}

Truth shell_matches(const char *word, const char *pattern) {
    int wildcards = 0;
    for (const char *c = pattern; *c; c++) {
        wildcards += *c == '*';
    }
    if (strcmp(pattern, "*") == 0) {
        return TRUTH_YES;
    }
    return strchr(word, MARK_START[0]) || strchr(pattern, MARK_START[0]) || wildcards > LIMIT_WILDCARDS
               ? TRUTH_OPEN
               : truth_of(fnmatch(pattern, word, 0) == 0);
}

/* Asking whether a variable is set is another way to give it a default. */
static Truth is_filled(Shell *shell, const char *word) {
    const Unknown *unknown = script_unknown(shell->script, word);
    if (unknown && unknown->kind == UNKNOWN_VARIABLE && !*script_past_marks(word)) {
        strings_add(shell->arena, &shell->script->defaulted, "%s", unknown->text);
        return TRUTH_NO;
    }
    return unknown ? TRUTH_OPEN : truth_of(word[0] != '\0');
}

static Truth compare(Shell *shell, const char *a, const char *sign, const char *b) {
    static const char *const numeric[][2] = {{"-eq", "=="}, {"-ne", "!="}, {"-lt", "<"},
                                             {"-le", "<="}, {"-gt", ">"},  {"-ge", ">="}};
    for (int i = 0; i < COUNT_OF(numeric); i++) {
        if (strcmp(sign, numeric[i][0]) == 0) {
            const char *result =
                shell_calculate(shell, arena_format(shell->arena, "(%s)%s(%s)", a, numeric[i][1], b));
            return shell_first_mark(shell, result) ? TRUTH_OPEN : truth_of(result[0] == '1');
        }
    }
    Truth equal = b[0] ? shell_matches(a, b) : TRUTH_YES - is_filled(shell, a);
    return strcmp(sign, "=") == 0 || strcmp(sign, "==") == 0 ? equal
           : strcmp(sign, "!=") == 0                         ? TRUTH_YES - equal
                                                             : TRUTH_OPEN;
}

static bool is_comparison(const char *word) {
    return word[0] &&
           (strchr("=<>", word[0]) || strcmp(word, "!=") == 0 || (word[0] == '-' && strlen(word) == 3));
}

static Truth term(Condition *condition) {
    Shell *shell = condition->shell;
    const char *first = peek(condition, 0), *second = peek(condition, 1);
    Truth truth = TRUTH_OPEN;
    shell->depth++;
    if (!shell_spend(shell, 1)) {
        condition->at = condition->words.count;
    } else if (accept(condition, "!", "!")) {
        truth = TRUTH_YES - term(condition);
    } else if (accept(condition, "(", "(")) {
        truth = either(condition);
        accept(condition, ")", ")");
    } else if (is_comparison(second)) {
        truth = compare(shell, first, second, peek(condition, 2));
        condition->at += 3;
    } else if (first[0] == '-' && strlen(first) == 2) {
        truth = first[1] == 'n'   ? is_filled(shell, second)
                : first[1] == 'z' ? TRUTH_YES - is_filled(shell, second)
                                  : TRUTH_OPEN;
        condition->at += 2;
    } else {
        truth = is_filled(shell, first);
        condition->at++;
    }
    shell->depth--;
    return truth;
}

static Truth both(Condition *condition) {
    Truth truth = term(condition);
    while (accept(condition, "&&", "-a")) {
        Truth next = term(condition);
        truth = next < truth ? next : truth;
    }
    return truth;
}

static Truth either(Condition *condition) {
    Truth truth = both(condition);
    while (accept(condition, "||", "-o")) {
        Truth next = both(condition);
        truth = next > truth ? next : truth;
    }
    return truth;
}

Truth shell_test(Shell *shell, Strings words) {
    Condition condition = {shell, words, 0};
    Truth truth = either(&condition);
    return condition.at < words.count ? TRUTH_OPEN : truth;
}
