#include "cli/arguments/output_flags.h"

#include <string.h>

bool outputs_filter(Arena *arena, const Arguments *arguments, TimelineFilter *filter, Error *error) {
    const char *ranks = arguments_value(arguments, TIMELINE_RANKS_FLAG),
               *steps = arguments_value(arguments, TIMELINE_STEPS_FLAG);
    *filter = (TimelineFilter){0};
    return (!ranks || selection_parse(arena, TIMELINE_RANKS_FLAG, ranks, &filter->ranks, error)) &&
           (!steps || selection_parse(arena, TIMELINE_STEPS_FLAG, steps, &filter->steps, error));
}

bool is_stdout(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

bool outputs_fill_stdout(const Arguments *arguments) {
    return is_stdout(arguments->output) || is_stdout(arguments->trace) || is_stdout(arguments->report);
}

static bool check_filter(Arena *scratch, void *arguments, Error *error) {
    TimelineFilter filter;
    return outputs_filter(scratch, arguments, &filter, error);
}

bool outputs_check_flags(const Arguments *arguments, Error *error) {
    bool is_study = arguments->command->accepts & ACCEPTS_TIMELINES;
    bool timelines = arguments_value(arguments, "--timelines") != NULL;
    if (is_study && is_stdout(arguments->output)) {
        return error_input(error, "'rigsim %s' prints its answer on standard output; give -o a file",
                           arguments->name);
    }
    if (outputs_fill_stdout(arguments) && (arguments->json || arguments->csv)) {
        return error_input(error, "%s and a file would both fill standard output; give the file a name",
                           arguments->json ? "--json" : "--csv");
    }
    if (arguments->report && arguments_value(arguments, "--shard")) {
        return error_input(error, "a shard has no verdict to put on a page; give --report to 'rigsim merge'");
    }
    if (timelines && !arguments->output) {
        return error_input(error, "--timelines needs a file to go in; add -o FILE.h5");
    }
    const char *limit = arguments_value(arguments, TIMELINE_RANKS_FLAG)   ? TIMELINE_RANKS_FLAG
                        : arguments_value(arguments, TIMELINE_STEPS_FLAG) ? TIMELINE_STEPS_FLAG
                                                                          : NULL;
    if (limit && !arguments->report && !(is_study ? timelines : arguments->output || arguments->trace)) {
        return error_input(error, "%s limits a timeline, and none is being written; add %s", limit,
                           is_study ? "-o FILE.h5 --timelines, or --report FILE.html"
                                    : "-o FILE.h5 or --trace FILE.json, or --report FILE.html");
    }
    return !limit || arena_with_scratch(check_filter, (void *)arguments, error);
}
