/* What os/fs.h promises beside other programs of Windows, for which this one stands in. */
#include "os/windows/windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "tests/support/daemon.h"
#include "tests/support/harness.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static const char *here(const char *name)
{
    return text_of("%s/%s", (char *)keep(fs_resolve(".")), name);
}

static HANDLE hold(const char *path, DWORD access, DWORD sharing)
{
    HANDLE file = CreateFileA(path, access, sharing, NULL, OPEN_EXISTING, 0, NULL);
    ck_assert_ptr_ne(file, INVALID_HANDLE_VALUE);
    return file;
}

static DWORD WINAPI close_soon(void *file)
{
    Sleep(50);
    return CloseHandle(file);
}

static void hold_briefly(const char *path, DWORD sharing)
{
    CloseHandle(CreateThread(NULL, 0, close_soon, hold(path, GENERIC_READ, sharing), 0, NULL));
}

static bool replace(const char *path, const char *text, struct error *err)
{
    return file_write(path, (struct bytes){ (const uint8_t *)text, strlen(text) }, err);
}

START_TEST(paths_go_to_windows_and_back)
{
    static const struct {
        const char *path;
        const wchar_t *wide;
    } cases[] = {
        { "C:/", L"\\\\?\\C:\\" },
        { "C:/art/aux.png", L"\\\\?\\C:\\art\\aux.png" },
        { "C:/art/dot.", L"\\\\?\\C:\\art\\dot." },
        { "//nas/share/é🎮", L"\\\\?\\UNC\\nas\\share\\é🎮" },
        { "C:/a\xED\xA0\x80é\xED\xB0\x80", L"\\\\?\\C:\\a\xD800é\xDC00" },
    };
    for (size_t i = 0; i < ARRAYSIZE(cases); i++) {
        ck_assert_int_eq(wcscmp(keep(wide_path(cases[i].path)), cases[i].wide), 0);
        ck_assert_str_eq(keep(narrow_path(cases[i].wide)), cases[i].path);
    }
    ck_assert_int_eq(wcscmp(keep(wide_path("C:/a/../b//c")), L"\\\\?\\C:\\b\\c"), 0);
    ck_assert(!wide_path("C:/\xFF") && errno == EILSEQ);
}
END_TEST

START_TEST(devices_and_streams_are_not_opened)
{
    write_text("a.png", "a");
    const char *paths[] = { "nul", "con.png", "//./pipe/a", here("nul"), here("a.png::$DATA") };
    for (size_t i = 0; i < ARRAYSIZE(paths); i++)
        ck_assert_msg(fs_open(FS_CWD, paths[i], FS_NO_SYMLINKS | FS_YIELDS) < 0, "%s", paths[i]);
    ck_assert_int_lt(fs_create(FS_CWD, "a.png:more", 0, FS_SHARED), 0);
}
END_TEST

START_TEST(a_file_that_is_held_is_waited_for)
{
    struct error err;
    write_text("a", "old");
    hold_briefly("a", _i ? SHARE_ALL : 0);
    ck_assert_msg(replace("a", "new", &err), "%s", err.message);
    hold_briefly("a", 0);
    ck_assert(file_has_digest("a", digest_of("new", 3)));
    hold_briefly("a", FILE_SHARE_READ);
    ck_assert(fs_remove(FS_CWD, "a") && !fs_exists(FS_CWD, "a"));
}
END_TEST

START_TEST(a_file_that_stays_held_is_busy_and_unharmed)
{
    struct error err;
    write_text("d/a", "old");
    HANDLE game = hold("d/a", GENERIC_READ, 0);
    ck_assert(fs_open(FS_CWD, "d/a", FS_AT_ONCE) < 0 && errno == EBUSY);
    ck_assert(!replace("d/a", "new", &err) && err.code == EBUSY);
    ck_assert(!fs_remove(FS_CWD, "d/a") && errno == EBUSY);
    CloseHandle(game);
    must_run("test \"$(ls -A d)\" = a && grep -q old d/a");
}
END_TEST

START_TEST(read_only_and_hidden_files_are_replaced_and_removed)
{
    struct error err;
    write_text("a", "old");
    ck_assert(SetFileAttributesA("a", FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN));
    ck_assert_msg(replace("a", "new", &err), "%s", err.message);
    ck_assert_str_eq(read_file("a").data, "new");
    ck_assert(SetFileAttributesA("a", FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN));
    ck_assert(fs_remove(FS_CWD, "a") && !fs_exists(FS_CWD, "a"));
}
END_TEST

START_TEST(art_that_was_let_go_hinders_no_save_and_is_not_taken_for_the_new)
{
    write_text("a", "12");
    write_text("b", "34");
    int fd = fs_open(FS_CWD, here("a"), FS_NO_SYMLINKS | FS_YIELDS | FS_AT_ONCE);
    char byte;
    for (int expected = '1'; expected <= '2'; expected++) {
        ck_assert(fs_read(fd, &byte, 1) == 1 && byte == expected);
        fs_let_go(fd);
        CloseHandle(hold("a", GENERIC_WRITE, 0));
    }
    ck_assert(MoveFileExA("b", "a", MOVEFILE_REPLACE_EXISTING));
    ck_assert(fs_read_at(fd, &byte, 1, 0) < 0 && errno == EBUSY);
}
END_TEST

START_TEST(a_writer_is_told_from_a_reader)
{
    write_text("a", "a");
    hold("a", _i ? GENERIC_WRITE : GENERIC_READ, SHARE_ALL);
    int fd = fs_open(FS_CWD, here("a"), FS_NO_SYMLINKS | FS_YIELDS);
    ck_assert_int_eq(fs_writers(fd, false), _i ? FS_WRITERS_SOME : FS_WRITERS_NONE);
}
END_TEST

START_TEST(what_is_private_says_so)
{
    must_run("mkdir -m 755 d; touch d/a; chmod 644 d/a");
    ck_assert(fs_is_private(fs_create(FS_CWD, "token", FS_NEW, FS_PRIVATE)));
    ck_assert(fs_make_folder(FS_CWD, "store", FS_PRIVATE_FOLDER));
    int folder = fs_open(FS_CWD, "d", FS_FOLDER);
    ck_assert(!fs_is_private(folder) && !fs_is_private(fs_open(folder, "a", FS_READ)));
    fs_make_private(folder, "a");
    fs_make_private(folder, ".");
    ck_assert(fs_is_private(folder) && fs_is_private(fs_open(folder, "a", FS_READ)));
    /* Wine gives the group whatever it gives the owner. */
    must_run("test -z \"$(find token store d -perm /007)\"");
}
END_TEST

START_TEST(a_lock_lasts_until_the_close_and_hides_nothing)
{
    write_text("d/a", "1");
    const char *path = _i ? "d" : "d/a";
    int first = fs_open(FS_CWD, path, FS_READ), second = fs_open(FS_CWD, path, FS_READ);
    ck_assert(fs_lock(first, false));
    ck_assert(!fs_lock(second, false) && errno == EWOULDBLOCK);
    ck_assert(file_has_digest("d/a", digest_of("1", 1)));
    fs_close(first);
    ck_assert(fs_lock(second, true));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, paths_go_to_windows_and_back);
    tcase_add_test(tests, devices_and_streams_are_not_opened);
    tcase_add_loop_test(tests, a_file_that_is_held_is_waited_for, 0, 2);
    tcase_add_test(tests, a_file_that_stays_held_is_busy_and_unharmed);
    tcase_add_test(tests, read_only_and_hidden_files_are_replaced_and_removed);
    tcase_add_test(tests, art_that_was_let_go_hinders_no_save_and_is_not_taken_for_the_new);
    tcase_add_loop_test(tests, a_writer_is_told_from_a_reader, 0, 2);
    tcase_add_test(tests, what_is_private_says_so);
    tcase_add_loop_test(tests, a_lock_lasts_until_the_close_and_hides_nothing, 0, 2);
}
