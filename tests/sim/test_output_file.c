/* Each test runs in a new folder that holds one file, "out", which says "old". */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/output_file.h"
#include "tests/support/check.h"

#define PIECE_BYTES 1000
#define PIECES 20

static void assert_holds(const char *path, const char *expected) {
    char text[16] = "";
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    assert_string_equal(text, expected);
}

static int count_files(bool remove_them) {
    int count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            count += !remove_them || unlink(entry->d_name) == 0;
        }
    }
    closedir(folder);
    return count;
}

static bool write_text(const char *path, const char *text, const Strings *inputs, Error *error) {
    OutputFile file;
    if (!output_open(&file, path, inputs, NULL, error)) {
        return false;
    }
    fputs(text, file.stream);
    return output_commit(&file, error);
}

static int enter_folder(void **state) {
    char *folder = *state = strdup("/tmp/rigsim-test-XXXXXX");
    Error error;
    return mkdtemp(folder) && chdir(folder) == 0 && setenv("TMPDIR", folder, 1) == 0 &&
                   write_text("out", "old", NULL, &error)
               ? 0
               : -1;
}

static int leave_folder(void **state) {
    int status = chdir(*state) || count_files(true) < 1 || chdir("/") || rmdir(*state);
    free(*state);
    return status;
}

static void the_old_file_stays_until_the_commit_and_for_those_who_hold_it_open(void **state) {
    (void)state;
    OutputFile file;
    Error error = {0};
    assert_int_equal(chmod("out", 0640), 0);
    int held = open("out", O_RDONLY);
    assert_ok(output_open(&file, "out", NULL, NULL, &error), &error);
    fputs("new", file.stream);
    fflush(file.stream);
    assert_holds("out", "old");
    assert_ok(output_commit(&file, &error), &error);
    assert_holds("out", "new");
    char text[4] = "";
    assert_int_equal(read(held, text, 3), 3);
    assert_string_equal(text, "old");
    close(held);
    struct stat status;
    assert_int_equal(stat("out", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(count_files(false), 1);
}

/* Writes PIECES pieces while no file may grow beyond `limit_bytes`. */
static bool write_limited(int limit_bytes, int buffering, Error *error) {
    static const char piece[PIECE_BYTES] = "new";
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    OutputFile file;
    assert_ok(output_open(&file, "out", NULL, NULL, error), error);
    setvbuf(file.stream, NULL, buffering, 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)limit_bytes, usual.rlim_max});
    for (int i = 0; i < PIECES; i++) {
        fwrite(piece, 1, sizeof piece, file.stream);
    }
    bool committed = output_commit(&file, error);
    setrlimit(RLIMIT_FSIZE, &usual);
    return committed;
}

static void each_write_fails_in_turn_and_loses_nothing(void **state) {
    (void)state;
    Error error = {0};
    for (int i = 0; i < 2 * PIECES; i++) {
        assert_false(write_limited(i / 2 * PIECE_BYTES + 1, i % 2 ? _IONBF : _IOFBF, &error));
        assert_int_equal(error.kind, ERROR_SYSTEM);
        assert_string_equal(error.message,
                            "cannot write out: File too large; the previous file is unchanged");
        assert_holds("out", "old");
        assert_int_equal(count_files(false), 1);
    }
    assert_ok(write_limited(PIECES * PIECE_BYTES, _IOFBF, &error), &error);
}

static void a_failed_rename_leaves_no_temporary_file(void **state) {
    (void)state;
    OutputFile file;
    Error error = {0};
    assert_ok(output_open(&file, "taken", NULL, NULL, &error), &error);
    assert_int_equal(mkdir("taken", 0700), 0);
    assert_false(output_commit(&file, &error));
    assert_int_equal(rmdir("taken"), 0);
    assert_int_equal(count_files(false), 1);
}

static void an_input_is_never_overwritten_under_any_name(void **state) {
    (void)state;
    static const char *const names[] = {"out", "./out", "soft", "hard"};
    const Strings inputs = {(const char *[]){"missing", "out"}, 2, 2};
    assert_int_equal(symlink("out", "soft") | link("out", "hard"), 0);
    for (int i = 0; i < COUNT_OF(names); i++) {
        Error error = {0};
        assert_false(write_text(names[i], "new", &inputs, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, "would overwrite the input out");
        assert_holds("out", "old");
    }
}

static void links_are_followed_and_kept(void **state) {
    (void)state;
    Error error = {0};
    assert_int_equal(symlink("later", "soft"), 0);
    assert_true(output_same_file("soft", "./later"));
    assert_false(output_same_file("soft", "other"));
    assert_ok(write_text("soft", "new", NULL, &error), &error);
    assert_holds("later", "new");
}

static void impossible_paths_are_refused_before_any_work(void **state) {
    (void)state;
    static const char *const cases[][2] = {{".", "names a folder"},
                                           {"new/", "names a folder"},
                                           {"", "names a folder"},
                                           {"none/out", "its folder does not exist"},
                                           {"loop", "symbolic links"}};
    assert_int_equal(symlink("loop", "loop"), 0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        assert_false(output_check(cases[i][0], NULL, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void a_pipe_gets_the_bytes_and_stays_a_pipe(void **state) {
    (void)state;
    Error error = {0};
    char text[4] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(write_text("pipe", "new", NULL, &error), &error);
    assert_int_equal(read(reader, text, 3), 3);
    assert_string_equal(text, "new");
    close(reader);
    assert_int_equal(count_files(false), 2);
}

static void an_interruption_removes_the_unfinished_files(void **state) {
    (void)state;
    static PendingOutputs pending;
    OutputFile files[2];
    Error error = {0};
    assert_ok(output_open(&files[0], "out", NULL, &pending, &error), &error);
    assert_ok(output_open(&files[1], "other", NULL, &pending, &error), &error);
    assert_int_equal(count_files(false), 3);
    output_remove_pending(&pending);
    assert_int_equal(count_files(false), 1);
    assert_holds("out", "old");
    output_abandon(&files[0]);
    output_abandon(&files[1]);
}

#define folder_test(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    signal(SIGXFSZ, SIG_IGN);
    const struct CMUnitTest tests[] = {
        folder_test(the_old_file_stays_until_the_commit_and_for_those_who_hold_it_open),
        folder_test(each_write_fails_in_turn_and_loses_nothing),
        folder_test(a_failed_rename_leaves_no_temporary_file),
        folder_test(an_input_is_never_overwritten_under_any_name),
        folder_test(links_are_followed_and_kept),
        folder_test(impossible_paths_are_refused_before_any_work),
        folder_test(a_pipe_gets_the_bytes_and_stays_a_pipe),
        folder_test(an_interruption_removes_the_unfinished_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
