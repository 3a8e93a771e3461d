/* A command line, one word a line: flags, --set, the short forms of clusters, model names and units. */
#include <string.h>

#include "cli/arguments/command.h"
#include "scenarios/reader/schema.h"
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

/* "@", two bytes and a value stand for --set with the key of that number, so that mutations reach every key.
 */
static const char *spelt_out(Arena *arena, const KeyList *keys, const char *word) {
    if (word[0] != '@' || strlen(word) < 3) {
        return word;
    }
    int number = (unsigned char)word[1] * 256 + (unsigned char)word[2];
    return arena_format(arena, "--set=%s=%s", keys->items[number % keys->count].path, word + 3);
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
    KeyList keys = scenario_keys(arena);
    const char *words[MOST_WORDS];
    int count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(arena_copy(arena, bytes, size + 1, 1), "\n", &rest);
         word && count < MOST_WORDS; word = strtok_r(NULL, "\n", &rest)) {
        word = arena_format(arena, "%s", spelt_out(arena, &keys, word));
        if (names_outside_file(word)) {
            return true;
        }
        words[count++] = word;
        check_quantity(arena, strchr(word, '=') ? strchr(word, '=') + 1 : word);
    }
    Arguments arguments;
    const Node *document = NULL;
    return arguments_parse(arena, &(NamedCommand){"fuzz", &command}, words, count, &arguments, error) &&
           arguments_document(arena, &arguments, &document, error) &&
           fuzz_read_scenario(arena, document, error);
}
