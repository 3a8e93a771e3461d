#include "sim/base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40
#define MOST_ATTEMPTS 1000

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Standard output or error when `path` names it, or else -1. */
static int standard_descriptor(const char *path) {
    if (strcmp(path, "-") == 0) {
        return STDOUT_FILENO;
    }
    struct stat named;
    struct stat held;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (stat(path, &named) == 0 && fstat(descriptor, &held) == 0 && same_inode(&named, &held)) {
            return descriptor;
        }
    }
    return -1;
}

/* The length of the folder part, its last slash included. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static bool join(char *joined, const char *folder, int length, const char *name) {
    if (snprintf(joined, OUTPUT_LIMIT_PATH, "%.*s%s", length, folder, name) >= OUTPUT_LIMIT_PATH) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

/* Follows links even to a file that does not exist yet, as the shell's > does. */
static bool follow_links(const char *path, char *target) {
    bool fits = join(target, "", 0, path);
    for (int links = 0; fits && links < MOST_LINKS; links++) {
        char link[OUTPUT_LIMIT_PATH] = "";
        char next[OUTPUT_LIMIT_PATH];
        if (readlink(target, link, sizeof link - 1) < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        fits =
            join(next, target, link[0] == '/' ? 0 : folder_length(target), link) && join(target, "", 0, next);
    }
    errno = fits ? ELOOP : ENAMETOOLONG;
    return false;
}

static bool folder_of(const char *path, char *folder) {
    return join(folder, path, folder_length(path), ".");
}

bool output_same_file(const char *a, const char *b) {
    const char *paths[] = {a, b};
    struct stat found[2];
    if (stat(a, &found[0]) == 0 && stat(b, &found[1]) == 0) {
        return same_inode(&found[0], &found[1]);
    }
    char targets[2][OUTPUT_LIMIT_PATH];
    for (int i = 0; i < 2; i++) {
        char folder[OUTPUT_LIMIT_PATH];
        if (!follow_links(paths[i], targets[i]) || !folder_of(targets[i], folder) ||
            stat(folder, &found[i]) != 0) {
            return false;
        }
    }
    return same_inode(&found[0], &found[1]) &&
           strcmp(targets[0] + folder_length(targets[0]), targets[1] + folder_length(targets[1])) == 0;
}

static bool find_target(const char *path, const Strings *inputs, char *target, Error *error) {
    target[0] = '\0';
    if (strcmp(path, "-") == 0) {
        return true;
    }
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (!path[folder_length(path)] || (exists && S_ISDIR(existing.st_mode))) {
        return error_input(error, "cannot write '%s': it names a folder; name a file", path);
    }
    bool special = exists && !S_ISREG(existing.st_mode);
    for (int i = 0; exists && !special && inputs && i < inputs->count; i++) {
        if (output_same_file(path, inputs->items[i])) {
            return error_input(error,
                               "cannot write %s: that would overwrite the input %s; choose another name",
                               path, inputs->items[i]);
        }
    }
    if (standard_descriptor(path) >= 0) {
        return true;
    }
    if (exists && access(path, W_OK) != 0) {
        return error_input(error, "cannot write %s: %s", path, strerror(errno));
    }
    if (special || (exists && strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0)) {
        return true;
    }
    char folder[OUTPUT_LIMIT_PATH];
    if (!follow_links(path, target) || !folder_of(target, folder) || access(folder, W_OK | X_OK) != 0) {
        return error_input(error, "cannot write %s: %s", path,
                           errno == ENOENT ? "its folder does not exist" : strerror(errno));
    }
    return true;
}

bool output_check(const char *path, const Strings *inputs, Error *error) {
    char target[OUTPUT_LIMIT_PATH];
    return find_target(path, inputs, target, error);
}

static void mark_pending(OutputFile *file, bool in_use) {
    if (!file->pending) {
        return;
    }
    if (in_use) {
        memcpy(file->pending->temporary[file->slot], file->temporary, sizeof file->temporary);
    }
    __atomic_store_n(&file->pending->in_use[file->slot], in_use, __ATOMIC_SEQ_CST);
}

static int create_temporary(OutputFile *file) {
    const char *spool = getenv("TMPDIR");
    const char *folder = file->target[0] ? file->target : spool && *spool ? spool : "/tmp";
    int length = file->target[0] ? folder_length(folder) : (int)strlen(folder);
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char name[64];
        snprintf(name, sizeof name, "%s.rigsim-%ld-%d.tmp", file->target[0] ? "" : "/", (long)getpid(),
                 attempt);
        if (!join(file->temporary, folder, length, name)) {
            break;
        }
        /* Marked first, so that no signal can fall between creating the file and knowing of it. */
        mark_pending(file, true);
        int descriptor =
            open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->target[0] ? 0666 : 0600);
        if (descriptor >= 0) {
            return descriptor;
        }
        mark_pending(file, false);
        if (errno != EEXIST) {
            break;
        }
    }
    file->temporary[0] = '\0';
    return -1;
}

bool output_fail(OutputFile *file, int cause, Error *error) {
    bool kept = file->target[0] && access(file->target, F_OK) == 0;
    output_abandon(file);
    return error_system(error, "cannot write %s: %s%s", file->path, strerror(cause ? cause : EIO),
                        kept ? "; the previous file is unchanged" : "");
}

bool output_open(OutputFile *file, const char *path, const Strings *inputs, PendingOutputs *pending,
                 Error *error) {
    *file = (OutputFile){.path = path, .pending = pending};
    if (!find_target(path, inputs, file->target, error)) {
        return false;
    }
    while (pending && pending->in_use[file->slot]) {
        if (++file->slot == OUTPUT_LIMIT_OPEN) {
            return output_fail(file, EMFILE, error);
        }
    }
    int descriptor = create_temporary(file);
    if (descriptor < 0) {
        return output_fail(file, errno, error);
    }
    struct stat old;
    if (file->target[0] && stat(file->target, &old) == 0) {
        (void)fchmod(descriptor, old.st_mode & 0777); /* some file systems have no modes */
    }
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream) {
        int cause = errno;
        close(descriptor);
        return output_fail(file, cause, error);
    }
    return true;
}

static bool copy_stream(FILE *from, FILE *to) {
    char block[1 << 16];
    for (size_t size = fread(block, 1, sizeof block, from); size > 0;
         size = fread(block, 1, sizeof block, from)) {
        if (fwrite(block, 1, size, to) != size) {
            return false;
        }
    }
    return !ferror(from) && fflush(to) == 0;
}

static bool copy_to_special(const OutputFile *file) {
    FILE *from = fopen(file->temporary, "rb");
    if (!from) {
        return false;
    }
    int descriptor = standard_descriptor(file->path);
    FILE *to = descriptor < 0 ? fopen(file->path, "ab") : descriptor == STDOUT_FILENO ? stdout : stderr;
    bool copied = to && copy_stream(from, to);
    int cause = errno;
    fclose(from);
    if (to && descriptor < 0 && fclose(to) != 0) {
        return false;
    }
    errno = cause;
    return copied;
}

bool output_commit(OutputFile *file, Error *error) {
    FILE *stream = file->stream;
    if (fflush(stream) != 0 || ferror(stream) ||
        (file->target[0] && fsync(fileno(stream)) != 0 && errno != EINVAL)) {
        return output_fail(file, errno, error);
    }
    file->stream = NULL;
    if (fclose(stream) != 0 ||
        (file->target[0] ? rename(file->temporary, file->target) != 0 : !copy_to_special(file))) {
        return output_fail(file, errno, error);
    }
    output_abandon(file);
    return true;
}

void output_abandon(OutputFile *file) {
    if (file->stream) {
        fclose(file->stream);
        file->stream = NULL;
    }
    if (file->temporary[0]) {
        unlink(file->temporary);
        mark_pending(file, false);
        file->temporary[0] = '\0';
    }
}

void output_remove_pending(const PendingOutputs *pending) {
    for (int slot = 0; slot < OUTPUT_LIMIT_OPEN; slot++) {
        if (pending->in_use[slot]) {
            unlink(pending->temporary[slot]);
        }
    }
}
