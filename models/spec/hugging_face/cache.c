#include "models/spec/hugging_face/cache.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

/* In the order of huggingface_hub. */
static const char *cache_folder(Arena *arena) {
    static const char *const places[][2] = {{"HF_HUB_CACHE", ""},
                                            {"HUGGINGFACE_HUB_CACHE", ""},
                                            {"HF_HOME", "/hub"},
                                            {"XDG_CACHE_HOME", "/huggingface/hub"},
                                            {"HOME", "/.cache/huggingface/hub"}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const char *start = variable(places[i][0]);
        if (start) {
            const char *home = start[0] == '~' ? variable("HOME") : NULL;
            return arena_format(arena, "%s%s%s", home ? home : "", start + (home != NULL), places[i][1]);
        }
    }
    return NULL;
}

static Strings entries_of(Arena *arena, const char *folder) {
    Strings names = {0};
    DIR *listing = opendir(folder);

    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        strings_add(arena, &names, "%s", entry->d_name);
    }
    if (listing) {
        closedir(listing);
    }
    return names;
}

/* That of the main branch, or else of the revision that came last. */
static const char *snapshot_config(Arena *arena, const char *repository) {
    char main_revision[64] = "";
    FILE *reference = fopen(arena_format(arena, "%s/refs/main", repository), "r");
    if (reference) {
        size_t length = fread(main_revision, 1, sizeof main_revision - 1, reference);
        main_revision[length] = '\0';
        main_revision[strcspn(main_revision, "\r\n")] = '\0';
        fclose(reference);
    }
    Strings revisions = entries_of(arena, arena_format(arena, "%s/snapshots", repository));
    const char *newest = NULL;
    time_t newest_time = 0;
    for (int i = 0; i < revisions.count; i++) {
        const char *path = arena_format(arena, "%s/snapshots/%s/config.json", repository, revisions.items[i]);
        struct stat status;
        if (stat(path, &status) != 0) {
            continue;
        }
        if (strcmp(revisions.items[i], main_revision) == 0) {
            return path;
        }
        if (!newest || status.st_mtime > newest_time) {
            newest = path;
            newest_time = status.st_mtime;
        }
    }
    return newest;
}

const char *hub_cache_find(Arena *arena, const char *hub_name) {
    const char *cache = cache_folder(arena), *slash = strchr(hub_name, '/');
    if (!cache) {
        return NULL;
    }
    const char *wanted =
        slash ? arena_format(arena, "models--%.*s--%s", (int)(slash - hub_name), hub_name, slash + 1)
              : arena_format(arena, "models--%s", hub_name);
    Strings repositories = entries_of(arena, cache);
    for (int i = 0; i < repositories.count; i++) {
        /* The hub ignores letter case, and the cache keeps whichever was typed. */
        const char *path =
            strcasecmp(repositories.items[i], wanted) == 0
                ? snapshot_config(arena, arena_format(arena, "%s/%s", cache, repositories.items[i]))
                : NULL;
        if (path) {
            return path;
        }
    }
    return NULL;
}
