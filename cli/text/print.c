#include "cli/text/print.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <utf8proc.h>

#include "cli/text/progress.h"
#include "sim/base/text.h"

bool print_is_decorated(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    int earlier_failure = errno; /* print_finish reports it */
    bool is_terminal = isatty(fileno(stream));
    errno = earlier_failure;
    return is_terminal && !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void print_styled(FILE *stream, Style style, const char *text) {
    static const char *const codes[] = {
        [STYLE_BOLD] = "1", [STYLE_FAINT] = "2", [STYLE_GOOD] = "1;32", [STYLE_BAD] = "1;31"};
    if (style != STYLE_PLAIN && print_is_decorated(stream)) {
        fprintf(stream, "\033[%sm%s\033[0m", codes[style], text);
    } else {
        fputs(text, stream);
    }
}

static char *printable_copy(Arena *arena, const char *text) {
    char *copy = arena_format(arena, "%s", text);
    text_make_printable(copy);
    return copy;
}

const char *print_safe(Arena *arena, const char *text) {
    char *copy = printable_copy(arena, text);
    for (char *end = strchr(copy, '\n'); end; end = strchr(end, '\n')) {
        *end = ' ';
    }
    return copy;
}

/* Steps over one character. wcwidth would make the output depend on the locale. */
static int take_character(const char **text) {
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t bytes = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    *text += bytes > 1 ? bytes : 1;
    return bytes > 1 ? utf8proc_charwidth(code) : 1;
}

int print_width(const char *text) {
    int columns = 0;
    while (*text) {
        columns += take_character(&text);
    }
    return columns;
}

/* Where the line that starts at `start` ends. It holds at least one character. */
static const char *line_end(const char *start, int columns) {
    const char *last_space = NULL;
    const char *end = start;
    for (int used = 0; *end && *end != '\n';) {
        const char *next = end;
        last_space = *end == ' ' && end > start && end[-1] != ' ' ? end : last_space;
        used += take_character(&next);
        if (used > columns && end > start) {
            return last_space ? last_space : end;
        }
        end = next;
    }
    return end;
}

Strings print_wrap(Arena *arena, const char *text, int columns) {
    Strings lines = {0};
    const char *rest = printable_copy(arena, text);
    do {
        const char *end = line_end(rest, columns);
        const char *line = arena_format(arena, "%.*s", (int)(end - rest), rest);
        ARRAY_PUSH(arena, &lines, line);
        rest = end + (*end == '\n' ? 1 : strspn(end, " "));
    } while (*rest);
    return lines;
}

void print_paragraph_to(Arena *arena, FILE *stream, Style style, const char *lead, const char *text) {
    progress_end();
    int indent = print_width(lead);
    Strings lines = print_wrap(arena, text, SCREEN_COLUMNS - indent);
    for (int i = 0; i < lines.count; i++) {
        fprintf(stream, "%*s", i == 0 || !*lines.items[i] ? 0 : indent, i == 0 ? lead : "");
        print_styled(stream, style, lines.items[i]);
        fputc('\n', stream);
    }
}

void print_paragraph(Arena *arena, Style style, const char *lead, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = arena_format_list(arena, format, values);
    va_end(values);
    print_paragraph_to(arena, stdout, style, lead, text);
}

void print_warning(Arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = arena_format_list(arena, format, values);
    va_end(values);
    bool was_working = progress_end();
    print_paragraph_to(arena, stderr, STYLE_PLAIN, "rigsim: warning: ", text);
    if (was_working) {
        progress_begin();
    }
}

bool print_json(json_t *document, Error *error) {
    progress_end();
    char *text = text_of_json(document, JSON_INDENT(2) | JSON_ENCODE_ANY);
    json_decref(document);
    if (!text) {
        return error_system(error, "the result could not be written as JSON");
    }
    fputs(text, stdout);
    free(text);
    putchar('\n');
    return print_finish(error);
}

bool print_finish(Error *error) {
    if (fflush(stdout) == 0 && !ferror(stdout)) {
        return true;
    }
    if (errno == EPIPE) {
        return error_system(error, "standard output was closed before everything was written");
    }
    return error_system(error, "cannot write to standard output: %s", strerror(errno));
}

void print_list(Arena *arena, const char *heading, const Strings *lines) {
    if (lines->count) {
        putchar('\n');
        print_paragraph_to(arena, stdout, STYLE_BOLD, "", heading);
    }
    for (int i = 0; i < lines->count; i++) {
        print_paragraph_to(arena, stdout, STYLE_PLAIN, "  - ", lines->items[i]);
    }
}

void print_notes(Arena *arena, const char *heading, const Notes *notes) {
    Strings lines = notes_texts(arena, notes);
    print_list(arena, heading, &lines);
}
