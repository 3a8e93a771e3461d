#include "analysis/output/page/page.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report/result_json.h"
#include "sim/base/embedded.h"
#include "sim/base/text.h"

#define FIGURE_DIGITS 9

extern const EmbeddedFiles analysis_files;

void page_add_timeline(Page *page, const char *label, const Slices *slices) {
    json_t *timeline = json_pack("{ss?}", "label", label);
    json_object_update_new(timeline, slices_json(slices));
    page->timelines = page->timelines ? page->timelines : json_array();
    json_array_append_new(page->timelines, timeline);
}

typedef struct {
    Page *page;
    const StudyPoint *point;
    TimelineFilter filter;
    int budget;
} Replay;

static bool replay_point(Arena *scratch, void *context, Error *error) {
    const Replay *replay = context;
    Timelines timelines = {0};
    const Slices *slices = slices_watch(scratch, &timelines, replay->filter, replay->budget);
    Recorder recorder = timelines_recorder(&timelines);
    if (!result_simulate(scratch, &replay->point->result->scenario, &recorder, ARENA_NEW(scratch, Result, 1),
                         error)) {
        return false;
    }
    page_add_timeline(replay->page,
                      arena_format(scratch, "%s%s", replay->point->label,
                                   point_fits(replay->point) ? "" : " (if it fitted)"),
                      slices);
    return true;
}

bool page_add_study_timelines(Page *page, const Study *study, TimelineFilter filter, Error *error) {
    StudyPoint chosen[PAGE_MOST_TIMELINES];
    Study shown = {.items = chosen};
    for (int row = 0; row < study->count && shown.count < PAGE_MOST_TIMELINES; row++) {
        if (study->items[row].state == POINT_DONE) {
            chosen[shown.count++] = study->items[row];
        }
    }
    for (int row = 0; row < shown.count; row++) {
        filter.skips_absent = !study_is_largest(&shown, chosen[row].result);
        if (!arena_with_scratch(replay_point,
                                &(Replay){page, &chosen[row], filter, PAGE_SLICES / shown.count}, error)) {
            json_decref(page->timelines);
            page->timelines = NULL;
            return false;
        }
    }
    return true;
}

typedef struct {
    const char *title, *kicker;
    char *data;
} Filling;

/* The name in that field, if all the rows that have one agree; or NULL. */
static const char *shared_name(const json_t *rows, const char *field) {
    const char *shared = NULL;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *text = json_string_value(json_object_get(json_object_get(row, field), "name"));
        if (text && shared && strcmp(text, shared) != 0) {
            return NULL;
        }
        shared = text ? text : shared;
    }
    return shared;
}

/* "4× H100", "4× H100 or 8× A100", "1× H100 to 64× H100", "5 clusters"; or NULL. */
static const char *clusters_text(Arena *arena, const char *command, const json_t *rows) {
    Strings names = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(rows, i), "cluster"));
        if (name) {
            strings_add(arena, &names, "%s", name);
        }
    }
    bool scales = strcmp(command, "scale") == 0;
    if (names.count < 2) {
        return names.count ? names.items[0] : NULL;
    }
    return names.count > 2 && !scales ? arena_format(arena, "%d kinds of cluster", names.count)
                                      : arena_format(arena, "%s %s %s", names.items[0], scales ? "to" : "or",
                                                     names.items[names.count - 1]);
}

/* The scenario's name is the title, if it has one, and the job then goes in the line above. */
static void name_page(Arena *arena, const Page *page, Filling *filling) {
    json_t *rows = json_incref(json_object_get(page->answer, "results"));
    rows = rows ? rows : json_pack("[O]", page->answer);
    const char *name = json_string_value(json_object_get(page->answer, "name"));
    name = name ? name : shared_name(rows, "scenario");
    const char *model = shared_name(rows, "model"), *clusters = clusters_text(arena, page->command, rows);
    json_decref(rows);
    const char *job = arena_format(arena, "%s%s%s", model ? model : "Several models", clusters ? " on " : "",
                                   clusters ? clusters : "");
    filling->title = name ? arena_format(arena, "%s", name) : job;
    filling->kicker =
        arena_format(arena, "Simulated by rigsim %s%s%s", page->command, name ? ": " : "", name ? job : "");
}

/* They are most of a row's size. */
static void drop_unshown(const json_t *rows) {
    static const char *const fields[] = {
        "scenario", "assumptions", "assumptions_about", "notes",  "notes_about",
        "verdict",  "varied",      "step_times_s",      "engine", "busiest_links",
        "software", "model",       "critical_path_s"};
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (int i = 0; i < COUNT_OF(fields); i++) {
            json_object_del(json_array_get(rows, row), fields[i]);
        }
    }
}

static void put_text(Arena *arena, FILE *stream, const char *text) {
    char *printable = arena_format(arena, "%s", text);
    text_make_printable(printable);
    for (const char *at = printable; *at; at++) {
        if (strchr("<>&\"'", *at)) {
            fprintf(stream, "&#%d;", *at);
        } else {
            fputc(*at, stream);
        }
    }
}

/* Without a "<", nothing in it can end the element or open a comment. */
static void put_data(FILE *stream, const char *json) {
    for (; *json; json++) {
        if (*json == '<') {
            fputs("\\u003c", stream);
        } else {
            fputc(*json, stream);
        }
    }
}

/* In the markup itself, since the preview of a mail program runs no script. */
static void put_verdict(Arena *arena, FILE *stream, const json_t *sentences) {
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        fputs("<p>", stream);
        put_text(arena, stream, json_string_value(json_array_get(sentences, i)));
        fputs("</p>", stream);
    }
}

static const char *source_text(Arena *arena, const char *name) {
    const EmbeddedFile *file =
        embedded_find(&analysis_files, arena_format(arena, "analysis/output/page/%s", name));
    return file ? file->text : "";
}

/* page.html has a {{name}} for each part that varies, and for each file beside it that belongs there. */
static void fill_template(Arena *arena, FILE *stream, const Page *page, const Filling *filling) {
    const char *rest = source_text(arena, "page.html");
    for (const char *open; (open = strstr(rest, "{{"));) {
        fwrite(rest, 1, (size_t)(open - rest), stream);
        size_t length = strcspn(open + 2, "}");
        const char *name = arena_format(arena, "%.*s", (int)length, open + 2);
        rest = open + length + strlen("{{}}");
        if (strcmp(name, "title") == 0) {
            put_text(arena, stream, filling->title);
        } else if (strcmp(name, "kicker") == 0) {
            put_text(arena, stream, filling->kicker);
        } else if (strcmp(name, "version") == 0) {
            put_text(arena, stream, RIGSIM_VERSION);
        } else if (strcmp(name, "verdict") == 0) {
            put_verdict(arena, stream, json_object_get(page->answer, "verdict"));
        } else if (strcmp(name, "data") == 0) {
            put_data(stream, filling->data);
        } else {
            fputs(source_text(arena, name), stream);
        }
    }
    fputs(rest, stream);
}

bool page_write(Arena *arena, Page *page, OutputFile *output, Error *error) {
    Filling filling = {0};
    name_page(arena, page, &filling);
    drop_unshown(json_object_get(page->answer, "alternatives"));
    drop_unshown(json_object_get(page->answer, "results"));
    Strings assumptions = notes_texts(arena, &page->caveats.assumptions),
            notes = notes_texts(arena, &page->caveats.notes);
    json_t *data =
        json_pack("{ss sO si so so so so}", "command", page->command, "answer", page->answer, "focus",
                  page->focus, "assumptions", sentences_json(&assumptions), "notes", sentences_json(&notes),
                  "work", work_json(), "timelines", page->timelines ? page->timelines : json_array());
    page->timelines = NULL;
    filling.data = data ? json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(FIGURE_DIGITS)) : NULL;
    json_decref(data);
    if (!filling.data) {
        return output_fail(output, ENOMEM, error);
    }
    errno = 0;
    fill_template(arena, output->stream, page, &filling);
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    int cause = errno ? errno : EIO;
    free(filling.data);
    return written || output_fail(output, cause, error);
}
