#include "topologies/entries.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

extern const EmbeddedFiles topologies_files;

static const char *const paths[] = {
    [ENTRIES_DEVICES] = "topologies/catalog/devices.yaml",
    [ENTRIES_BOARDS] = "topologies/catalog/boards.yaml",
    [ENTRIES_SYSTEMS] = "topologies/catalog/systems.yaml",
    [ENTRIES_SOURCES] = "topologies/catalog/sources.yaml",
};

typedef struct {
    const char *start;
    size_t size;
} Span;

Price price_unknown(void) {
    return (Price){.usd = NAN};
}

bool price_known(Price price) {
    return !isnan(price.usd);
}

static const char *next_line(const char *line) {
    const char *end = strchr(line, '\n');
    return end ? end + 1 : line + strlen(line);
}

/* An entry starts at a line that is neither indented, blank nor a comment. */
static const char *entry_from(const char *line) {
    while (*line && !isalnum((unsigned char)*line)) {
        line = next_line(line);
    }
    return line;
}

static const char *first_entry(EntryFile file) {
    return entry_from(embedded_find(&topologies_files, paths[file])->text);
}

static const char *next_entry(const char *entry) {
    return entry_from(next_line(entry));
}

static Span entry_name(const char *entry) {
    return (Span){entry, strcspn(entry, ":")};
}

/* Steps `name` from the entry's own name through its aliases. */
static bool next_alias(const char *entry, Span *name) {
    static const char opening[] = "  aliases: [";
    const char *next = name->start + name->size;
    if (name->start == entry) {
        next = next_line(entry);
        if (strncmp(next, opening, strlen(opening)) != 0) {
            return false;
        }
        next += strlen(opening);
    }
    next += strspn(next, ", ");
    *name = (Span){next, strcspn(next, ",]\n")};
    return name->size > 0;
}

static bool is_separator(char c) {
    return c == '-' || c == '_' || c == ' ' || c == '.';
}

static bool means(const char *typed, Span name) {
    for (size_t i = 0; i < name.size; i++) {
        if (is_separator(name.start[i])) {
            continue;
        }
        while (is_separator(*typed)) {
            typed++;
        }
        if (tolower((unsigned char)*typed++) != name.start[i]) {
            return false;
        }
    }
    return typed[strspn(typed, " ")] == '\0';
}

static const char *without_vendor(const char *typed) {
    static const char *const words[] = {"nvidia", "geforce", "tesla", "amd",    "instinct",
                                        "radeon", "intel",   "apple", "google", "aws"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(typed, words[i], length) == 0 && is_separator(typed[length])) {
            typed += length + 1;
        }
    }
    return typed;
}

static const char *span_text(Arena *arena, Span span) {
    return arena_format(arena, "%.*s", (int)span.size, span.start);
}

const char *entries_resolve(Arena *arena, EntryFile file, const char *typed) {
    const char *bare = without_vendor(typed);
    for (const char *entry = first_entry(file); *entry; entry = next_entry(entry)) {
        Span name = entry_name(entry);
        do {
            if (means(bare, name)) {
                return span_text(arena, entry_name(entry));
            }
        } while (next_alias(entry, &name));
    }
    return NULL;
}

bool entries_load(Arena *arena, EntryFile file, const char *name, const Node **entry, Error *error) {
    size_t length = strlen(name);
    for (const char *text = first_entry(file); *text; text = next_entry(text)) {
        if (strncmp(text, name, length) != 0 || text[length] != ':') {
            continue;
        }
        /* Lines count from the entry's start, so the entry is named beside the file. */
        const char *where = arena_format(arena, "%s (%s)", paths[file], name);
        const Node *root = NULL;
        if (!tree_parse(arena, where, text, (size_t)(next_entry(text) - text), &root, error)) {
            return false;
        }
        *entry = tree_get(root, name);
        return true;
    }
    return error_system(error, "%s has no entry '%s'", paths[file], name);
}

void entries_names(Arena *arena, EntryFile file, bool with_aliases, Strings *names) {
    for (const char *entry = first_entry(file); *entry; entry = next_entry(entry)) {
        Span name = entry_name(entry);
        do {
            const char *text = span_text(arena, name);
            ARRAY_PUSH(arena, names, text);
        } while (with_aliases && next_alias(entry, &name));
    }
}

bool provenance_sources(Arena *arena, const Provenance *provenance, Strings *addresses, Error *error) {
    for (int i = 0; provenance->sources && i < provenance->sources->children.count; i++) {
        const Node *address = NULL;
        if (!entries_load(arena, ENTRIES_SOURCES, provenance->sources->children.items[i]->text, &address,
                          error)) {
            return false;
        }
        strings_add(arena, addresses, "%s", address->text);
    }
    return true;
}
