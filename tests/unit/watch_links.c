/* Symbolic links, alone and mixed at random with every other kind of change. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/support/watcher.h"

static const struct {
    const char *target, *problem, *root_that_allows_it;
} refused_links[] = {
    { "../other/a", "other as a root", "other" },
    { "../art2/a", "outside the roots", "art2" },
    { ".hidden/a", ".hidden as a root", "art/.hidden" },
    { ".hidden/link", ".hidden as a root", "art/.hidden" },
    { "out/a", "left out of the art", "art/out" },
};

START_TEST(a_link_out_is_refused_until_its_folder_is_a_root)
{
    in_art("echo 1 >a; for d in ../other ../art2 .hidden out; do mkdir $d; echo 1 >$d/a; done;"
           "ln -s ../a .hidden/link");
    in_art(text_of("ln -s %s l", refused_links[_i].target));
    start(WATCH_ONCE, NULL);
    assert_problem("l", refused_links[_i].problem);
    stop();
    start(WATCH_ONCE, refused_links[_i].root_that_allows_it);
    ck_assert_pstr_eq(map_get(known, "l"), "1");
    ck_assert_int_eq(watch_deadline(watch), NEVER);
}
END_TEST

START_TEST(a_link_is_only_gone_while_its_target_is_being_saved)
{
    in_art("echo 1 >a; ln -s a l; ln -s ring ring");
    start(WATCH_AUTO, NULL);
    assert_problem("ring", "Too many levels");
    in_art("rm a ring");
    watch_read(watch);
    ck_assert_str_eq(beliefs(), "");
    watch_catch_up(watch);
    assert_problem("l", "No such file");
}
END_TEST

START_TEST(links_that_multiply_paths_meet_a_limit)
{
    in_art("for i in $(seq 30); do mkdir $i; for l in a b; do ln -s ../$((i + 1)) $i/$l; done;"
           "done; mkdir 31");
    start(WATCH_ONCE, NULL);
    assert_problem("2/a", "100000 names");
}
END_TEST

static const char *random_path(uint64_t *seed)
{
    const char *path = text_of("%c", 'a' + random_below(seed, 3));
    for (int depth = random_below(seed, 3); depth > 0; depth--)
        path = text_of("%s/%c", path, 'a' + random_below(seed, 3));
    return text_of("%s/%s", roots[0], path);
}

/* Many of these fail, for want of a folder or a name, which changes nothing. */
static bool edit_at_random(uint64_t *seed, int serial)
{
    const char *path = random_path(seed);
    const char *other = random_path(seed);
    FILE *file;
    switch (random_below(seed, 9)) {
    case 0:
    case 1:
        return mkdir(path, 0777) == 0;
    case 2:
        return rename(path, other) == 0;
    case 3:
        return renameat2(AT_FDCWD, path, AT_FDCWD, other, RENAME_EXCHANGE) == 0;
    case 4:
        return symlink(other, path) == 0;
    case 5:
    case 6:
        return remove(path) == 0;
    default:
        file = fopen(path, "w");
        return file && fprintf(file, "%d", serial) + fclose(file) > 0;
    }
}

static void poll_for_two_seconds(struct watch *live)
{
    watch_set_unattended(live, true); /* Fewer glances make the test quicker. */
    for (int64_t end = clock_steady() + 2 * SECOND; watch_deadline(live) <= end;) {
        clock_set_steady(MAX(clock_steady(), watch_deadline(live)));
        watch_read(live);
    }
}

START_TEST(after_random_edits_the_sightings_equal_a_fresh_scan)
{
    uint64_t seed = _i;
    in_art(":");
    start(_i % 4 ? WATCH_AUTO : WATCH_POLL, NULL);
    struct watch *live = watch;
    for (int round = 0; round < 100; round++) {
        for (int edits = 1 + random_below(&seed, 6); edits > 0;) {
            edits -= edit_at_random(&seed, 10 * round + edits);
            if (random_below(&seed, 8) == 0)
                watch_read(live);
        }
        if (_i % 8)
            watch_catch_up(live);
        else
            poll_for_two_seconds(live);
        int64_t now = clock_steady();
        const char *followed = beliefs();
        struct map *live_known = known;
        known = NULL;
        start(WATCH_ONCE, NULL);
        ck_assert_str_eq(followed, beliefs());
        stop();
        known = live_known;
        clock_set_steady(now);
    }
    watch = live;
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, stop);
    tcase_add_loop_test(tests, a_link_out_is_refused_until_its_folder_is_a_root, 0,
                        ARRAY_LEN(refused_links));
    tcase_add_test(tests, a_link_is_only_gone_while_its_target_is_being_saved);
    tcase_add_test(tests, links_that_multiply_paths_meet_a_limit);
    tcase_add_loop_test(tests, after_random_edits_the_sightings_equal_a_fresh_scan, 0, 12);
}
