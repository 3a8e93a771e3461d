#include "sim/document/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "sim/document/tree.h"

bool text_decode(Arena *arena, const char *file, const char *bytes, size_t size, StrayBytes strays,
                 char **text, Error *error) {
    bool is_utf16 = size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
    size_t room = size + size / 2;
    char *in = (char *)bytes, *start = ARENA_NEW(arena, char, room + 1), *out = start;
    iconv_t decoder = iconv_open("UTF-8", is_utf16 ? "UTF-16" : "UTF-8");
    if ((intptr_t)decoder == -1) {
        return error_system(error, "cannot decode text: %s", strerror(errno));
    }
    while (iconv(decoder, &in, &size, &out, &room) == (size_t)-1 && strays == STRAY_BYTES_MARKED &&
           !is_utf16) {
        *out++ = '?';
        room--;
        in++;
        size--;
    }
    iconv_close(decoder);
    if (size > 0 || start + strlen(start) != out) {
        Node place = {.file = file, .line = 1};
        for (const char *c = start; *c; c++) {
            place.line += *c == '\n';
        }
        return tree_error(error, &place, NULL, "this is not UTF-8 text; save the file as UTF-8");
    }
    *text = start + (strncmp(start, "\uFEFF", 3) == 0 ? 3 : 0);
    return true;
}

bool text_file_load(Arena *arena, const char *path, int limit_bytes, StrayBytes strays, char **text,
                    Error *error) {
    const char *file = strcmp(path, "-") == 0 ? TREE_STDIN_NAME : path, *bytes = NULL;
    size_t size = 0;
    if (!tree_read_file(arena, path, limit_bytes, &bytes, &size, error)) {
        return false;
    }
    if (size > (size_t)limit_bytes) {
        return tree_error(error, &(Node){.file = file}, NULL,
                          "larger than the limit of %d MiB; is it the right file?", limit_bytes >> 20);
    }
    return text_decode(arena, file, bytes, size, strays, text, error);
}
