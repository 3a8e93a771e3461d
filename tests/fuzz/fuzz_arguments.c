/* A command line, one word a line: flags, --set, the short forms of clusters, model names and units. */
#include <string.h>

#include "cli/command.h"
#include "tests/fuzz/harness.h"

#define MOST_WORDS 32

static void check_quantity(Arena *arena, const char *text) {
    for (Unit unit = UNIT_NONE; unit <= UNIT_WATTS; unit++) {
        double value = 0;
        double again = 0;
        Error error = {0};
        if (units_parse(text, unit, &value, &error)) {
            const char *exact = units_format_exact(arena, value, unit);
            fuzz_require(units_parse(exact, unit, &again, &error) && again == value,
                         "a quantity reads back as itself", exact);
            fuzz_require(!strstr(units_format(arena, value, unit), "inf"), "a quantity is finite", text);
        }
    }
}

/* A path starts a word or a YAML value; the slash of a unit follows a letter. A backslash could spell either.
 */
static bool names_outside_file(const char *text) {
    for (const char *c = strchr(text, '/'); c; c = strchr(c + 1, '/')) {
        if (c == text || !strchr("bBtPpse", c[-1])) {
            return true;
        }
    }
    return strstr(text, "..") || strchr(text, '\\');
}

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    static const char *const examples[] = {"rigsim fuzz", NULL};
    static const Command command = {.examples = examples,
                                    .accepts =
                                        ACCEPTS_SCENARIO | ACCEPTS_CLUSTERS | ACCEPTS_JSON | ACCEPTS_THREADS};
    const char *words[MOST_WORDS];
    int count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(arena_copy(arena, bytes, size + 1, 1), "\n", &rest);
         word && count < MOST_WORDS; word = strtok_r(NULL, "\n", &rest)) {
        words[count++] = word;
        check_quantity(arena, strchr(word, '=') ? strchr(word, '=') + 1 : word);
    }
    Arguments arguments;
    const Node *document = NULL;
    return names_outside_file(bytes) ||
           (arguments_parse(arena, &(NamedCommand){"fuzz", &command}, words, count, &arguments, error) &&
            arguments_document(arena, &arguments, &document, error) &&
            fuzz_read_scenario(arena, document, error));
}
