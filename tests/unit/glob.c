#include "base/glob.h"

#include <string.h>

#include "base/memory.h"
#include "tests/support/harness.h"

#ifndef _WIN32
#include <fnmatch.h>

static void add_some(char *text, size_t room, const char *const *pieces, int count, uint64_t *seed)
{
    for (int left = random_below(seed, 6); left > 0; left--)
        strncat(text, pieces[random_below(seed, count)], room - strlen(text) - 1);
}

START_TEST(globs_match_what_the_c_library_matches)
{
    static const char *const items[] = {
        "*",     "*",    "?",    "a",   "B",    "/",    ".",     "\\*",          "\\[", "\xc3\xa9",
        "[a-c]", "[!B]", "[^a]", "[*]", "[]a]", "[a-]", "[A-Z]", "[[:digit:]_]", "]",   "[\\]]",
    };
    static const char *const letters[] = { "a", "A", "b", "B", "/", ".",       "*",
                                           "[", "]", "-", "7", "_", "\xc3\xa9" };
    uint64_t seed = 1;
    int matched = 0;
    for (int i = 0; i < 200000; i++) {
        char glob[80] = "", text[16] = "";
        add_some(glob, sizeof glob, items, ARRAY_LEN(items), &seed);
        add_some(text, sizeof text, letters, ARRAY_LEN(letters), &seed);
        if (glob_matches(glob, text) != !fnmatch(glob, text, 0) ||
            glob_matches_any_case(glob, text) != !fnmatch(glob, text, FNM_CASEFOLD))
            ck_abort_msg("%s against %s", glob, text);
        matched += glob_matches(glob, text);
    }
    ck_assert_int_gt(matched, 1000);
}
END_TEST
#endif

START_TEST(an_open_set_is_plain_text_and_a_last_backslash_matches_nothing)
{
    ck_assert(glob_matches("a[b*", "a[b.png"));
    ck_assert(!glob_matches("a[b", "ab"));
    ck_assert(!glob_matches("a\\", "a\\"));
    ck_assert(!glob_matches("a\\", "a"));
    ck_assert(!glob_matches("[a-\\", "a"));
}
END_TEST

void add_tests(TCase *tests)
{
#ifdef _WIN32
    skips_on_windows("globs_match_what_the_c_library_matches", "that library has no fnmatch");
#else
    tcase_add_test(tests, globs_match_what_the_c_library_matches);
#endif
    tcase_add_test(tests, an_open_set_is_plain_text_and_a_last_backslash_matches_nothing);
}
