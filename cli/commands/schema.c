#include "scenarios/reader/schema.h"
#include "cli/command.h"
#include "cli/print.h"

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    (void)arena;
    (void)arguments;
    return print_json(scenario_schema(), error);
}

const Command schema_command = {
    .summary = "Print a JSON Schema of scenario files, for editors",
    .usage = "",
    .description = "An editor with the YAML language server then completes and checks keys in any file that "
                   "starts with:\n  # yaml-language-server: $schema=rigsim.schema.json",
    .examples = (const char *const[]){"rigsim schema > rigsim.schema.json", NULL},
    .accepts = ACCEPTS_JSON,
    .order = 220,
    .run = run,
};
