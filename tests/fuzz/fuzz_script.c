/* A shell script, which is followed and never run. Every mark in a command must stand for something. */
#include <string.h>

#include "scenarios/import/frameworks/launch.h"
#include "sim/document/foreign_text.h"
#include "sim/document/text_file.h"
#include "tests/fuzz/harness.h"

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    char *decoded = NULL;
    Script script;
    Launches launches = {0};
    if (!text_decode(arena, "input", bytes, size, STRAY_BYTES_MARKED, &decoded, error) ||
        !script_follow(arena, "input", foreign_tidy(decoded), (Strings){0}, &script, error)) {
        return false;
    }
    for (int i = 0; i < script.commands.count; i++) {
        Words words = script.commands.items[i].words;
        fuzz_require(words.count > 0, "a command has words", decoded);
        for (int j = 0; j < words.count; j++) {
            const char *word = words.items[j].text;
            fuzz_require(script_past_marks(word) == word || script_unknown(&script, word),
                         "a mark stands for something", decoded);
        }
    }
    return launches_of(arena, "input", &script, &launches, error);
}
