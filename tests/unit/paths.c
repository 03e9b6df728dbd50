/* Each system's rules for paths and names, which are pure and so hold on any of them. */
#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "os/path.h"
#include "project/portability.h"
#include "tests/support/expect.h"

static const struct {
    const char *typed, *respelled;
    size_t top_length;
} windows_paths[] = {
    { "art\\ui", "art/ui", 0 },
    { "c:\\art\\", "C:/art/", 3 },
    { "c:art", "C:art", 2 },
    { "\\art", "/art", 1 },
    { "\\\\server\\share", "//server/share", 14 },
    { "\\\\server\\share\\art", "//server/share/art", 14 },
    { "\\\\?\\d:\\art.", "D:/art.", 3 },
    { "\\\\.\\D:\\art", "D:/art", 3 },
    { "\\\\?\\UNC\\server\\share\\art", "//server/share/art", 14 },
    { "art. ", "art", 0 },
    { "art\\..", "art/..", 0 },
    { ".\\my art\"", "./my art/", 0 },
    { "", "", 0 },
};

START_TEST(what_is_typed_on_windows_gets_one_spelling)
{
    char path[64];
    snprintf(path, sizeof path, "%s", windows_paths[_i].typed);
    path_respell_for_daemon(PATH_STYLE_POSIX, path);
    ck_assert_str_eq(path, windows_paths[_i].typed);
    ck_assert_uint_eq(path_top_length(PATH_STYLE_POSIX, path), 0);
    path_respell_for_daemon(PATH_STYLE_WINDOWS, path);
    ck_assert_str_eq(path, windows_paths[_i].respelled);
    ck_assert_uint_eq(path_top_length(PATH_STYLE_WINDOWS, path), windows_paths[_i].top_length);
}
END_TEST

START_TEST(on_windows_no_plain_name_leads_elsewhere)
{
    static const char *const names[] = { "..\\x", "C:x", "a.png:stream", "\\x" };
    for (int i = 0; i < COUNT_OF(names); i++) {
        ck_assert(path_part_is_plain(PATH_STYLE_POSIX, names[i], strlen(names[i])));
        ck_assert(!path_part_is_plain(PATH_STYLE_WINDOWS, names[i], strlen(names[i])));
    }
    ck_assert(!path_descends("a/../b") && !path_descends("/a") && path_descends("a/...b"));
}
END_TEST

static void assert_gives(char *path, const char *expected)
{
    ck_assert_pstr_eq(path, expected);
    free(path);
}

START_TEST(paths_are_joined_and_parted_at_a_top)
{
    assert_gives(path_join("/", "a"), "/a");
    assert_gives(path_join("/a", ""), "/a");
    assert_gives(path_folder("/a/"), "/");
    assert_gives(path_folder("a//b/"), "a");
    assert_gives(path_folder("a"), ".");
    ck_assert_pstr_eq(path_below("/", "/a/b"), "a/b");
    ck_assert_pstr_eq(path_below("/art", "/artist"), NULL);
    assert_gives(path_beside("maps/a.tmx", "..\\tiles\\b.png"), "tiles/b.png");
    assert_gives(path_beside("maps/a.tmx", "C:\\tiles\\b.png"), NULL);
    if (PATH_STYLE_HERE != PATH_STYLE_WINDOWS)
        return;
    assert_gives(path_folder("C:/art"), "C:/");
    assert_gives(path_folder("//server/share/art"), "//server/share");
    assert_gives(path_folder("//server/share"), "//server/share");
    assert_gives(path_join("C:", "art"), "C:art");
    ck_assert_str_eq(path_shown("//server/share/art").text, "\\\\server\\share\\art");
}
END_TEST

START_TEST(folding_joins_cases_and_accents_only)
{
    assert_gives(path_fold("UI/E\xcc\x81lan.PNG"), "ui/élan.png");
    assert_gives(path_fold("x²"), "x²");
    assert_gives(path_fold("A\xff"), "a\xff");
}
END_TEST

START_TEST(the_names_that_windows_bars_are_known)
{
    static const char *const barred[] = { "aux.png", "COM1.tar.gz", "Con", "nul .txt", "lpt³",
                                          "CONIN$",  "a:b",         "a<",  "a>",       "a\"",
                                          "a|",      "a?",          "a*",  "a\\b",     "a\tb",
                                          "a.",      "a " };
    static const char *const allowed[] = {
        "auxiliary.png", "com10", "com", "a.con", " a", "é", "co"
    };
    struct error err;
    for (int i = 0; i < COUNT_OF(barred); i++)
        ck_assert_msg(!portability_check_name(barred[i], &err), "%s", barred[i]);
    for (int i = 0; i < COUNT_OF(allowed); i++)
        ck_assert_msg(portability_check_name(allowed[i], &err), "%s", allowed[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_is_typed_on_windows_gets_one_spelling, 0,
                        COUNT_OF(windows_paths));
    tcase_add_test(tests, on_windows_no_plain_name_leads_elsewhere);
    tcase_add_test(tests, paths_are_joined_and_parted_at_a_top);
    tcase_add_test(tests, folding_joins_cases_and_accents_only);
    tcase_add_test(tests, the_names_that_windows_bars_are_known);
}
