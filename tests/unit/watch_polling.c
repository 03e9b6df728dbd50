/* How soon polling finds a save, and at what cost, on a disk whose speed the test sets. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/path.h"
#include "tests/support/watcher.h"
#include "watch/hot.h"

#define MICROSECOND (MILLISECOND / 1000)
#define SOON (25 * MILLISECOND)

enum { FOLDERS = 20, FILES_A_FOLDER = 50 };

/* The linker routes these calls here. Only asking about a file takes any time. */
bool __real_fs_info_at(int folder, const char *path, enum fs_flags flags, struct fs_info *info);
bool __wrap_fs_info_at(int folder, const char *path, enum fs_flags flags, struct fs_info *info);
bool __wrap_fs_info_again(int folder, const char *location, struct stamp stamp,
                          struct fs_info *info);
int64_t __wrap_thread_cpu_time(void);

static int64_t computing, waiting; /* For each call. */
static int64_t computed, busy, longest_read;
static bool ignores_case;

bool __wrap_fs_info_at(int folder, const char *path, enum fs_flags flags, struct fs_info *info)
{
    computed += computing;
    busy += computing + waiting;
    clock_set_steady(clock_steady() + computing + waiting);
    if (ignores_case && strcmp(path_name(path), "a") == 0)
        path = text_of("%.*sA", (int)strlen(path) - 1, path);
    return __real_fs_info_at(folder, path, flags, info);
}

bool __wrap_fs_info_again(int folder, const char *location, struct stamp stamp,
                          struct fs_info *info)
{
    (void)folder, (void)stamp;
    return __wrap_fs_info_at(FS_CWD, location, 0, info);
}

int64_t __wrap_thread_cpu_time(void)
{
    return computed;
}

static void read_once(int64_t latest)
{
    clock_set_steady(MAX(clock_steady(), MIN(watch_deadline(watch), latest)));
    int64_t start = clock_steady();
    watch_read(watch);
    longest_read = MAX(longest_read, clock_steady() - start);
}

static void read_for(int64_t time)
{
    for (int64_t end = clock_steady() + time; clock_steady() < end;)
        read_once(end);
}

static void assert_found(const char *path, const char *line, int64_t within)
{
    int64_t end = clock_steady() + within;
    while (clock_steady() < end &&
           !(map_find(known, path) && strcmp(map_get(known, path), line) == 0))
        read_once(end);
    ck_assert_pstr_eq(map_get(known, path), line);
}

static void write_tree(const char *text, bool is_flat)
{
    for (int i = 0; i < FOLDERS * FILES_A_FOLDER; i++)
        write_text(text_of("art/%d/%d", is_flat ? 0 : i / FILES_A_FOLDER, i), text);
}

/* At its share of a core, a pass over this tree takes a second. Only `recent` is hot. */
static void start_on_tree(enum watch_mode mode, bool is_flat)
{
    write_tree("old", is_flat);
    in_art("touch -d 2001-01-01 */*; mkdir work; echo old >work/recent; echo old >work/cold;"
           "touch -d 2001-01-01 work/cold");
    clock_set_wall(clock_wall() + 3600 * SECOND);
    start(mode, NULL);
    watch->options.rescans = true;
    computing = 20 * MICROSECOND;
    read_for(3 * SECOND);
}

static const struct {
    const char *save, *path;
    int64_t within;
} saves[] = {
    { "echo new >work/recent", "work/recent", SOON },
    { "echo new >work/.t; mv work/.t work/recent", "work/recent", SOON },
    { "echo new >work/beside", "work/beside", SOON },
    { "mkdir work/d; echo new >work/d/a", "work/d/a", SOON },
    { "echo new >work/cold", "work/cold", 220 * MILLISECOND },
    { "echo new >7/added", "7/added", 220 * MILLISECOND },
    { "echo new >.t; mv .t 7/350", "7/350", 220 * MILLISECOND },
    { "echo new >7/350", "7/350", 1200 * MILLISECOND },
};

START_TEST(a_first_save_is_found_in_good_time_and_the_next_at_once)
{
    start_on_tree(WATCH_POLL, false);
    in_art(saves[_i].save);
    assert_found(saves[_i].path, "new", saves[_i].within);
    for (int i = 0; i < 5; i++) {
        read_for(37 * MILLISECOND);
        write_text(text_of("art/%s", saves[_i].path), text_of("%.*s", i + 4, "repainted"));
        assert_found(saves[_i].path, text_of("%.*s", i + 4, "repainted"), SOON);
    }
}
END_TEST

START_TEST(a_file_stays_hot_while_a_save_has_it_missing)
{
    start_on_tree(WATCH_POLL, false);
    in_art("rm work/recent");
    read_for(SOON);
    ck_assert_ptr_null(map_get(known, "work/recent"));
    in_art("echo new >work/recent");
    assert_found("work/recent", "new", SOON);
}
END_TEST

START_TEST(a_file_is_not_reported_while_it_grows)
{
    start_on_tree(WATCH_POLL, false);
    sightings = 0;
    int fd = open("art/work/recent", O_WRONLY | O_TRUNC);
    for (int i = 0; i < 100; i++) {
        ck_assert_int_eq(write(fd, "new\n", 4), 4);
        read_for(2 * MILLISECOND);
    }
    close(fd);
    ck_assert_int_eq(sightings, 0);
    assert_found("work/recent", "new", 2 * SOON);
}
END_TEST

START_TEST(a_hot_file_is_reported_once_more_when_its_stamp_settles)
{
    in_art("echo 1 >a");
    clock_set_wall(clock_wall());
    start(WATCH_POLL, NULL);
    read_for(SECOND);
    ck_assert_int_eq(sightings, 1);
    clock_set_wall(clock_wall() + 3 * SECOND);
    read_for(SECOND);
    ck_assert_int_eq(sightings, 2);
}
END_TEST

START_TEST(a_branch_switch_is_found_whole_and_leaves_the_artists_file_hot)
{
    start_on_tree(WATCH_POLL, false);
    for (const char *text = "three"; strlen(text) > 3; text++) {
        write_text("art/work/recent", text);
        assert_found("work/recent", text, SOON);
    }
    write_tree("switched", false);
    read_for(1500 * MILLISECOND);
    MAP_EACH (entry, known)
        ck_assert_msg(entry->key[0] == 'w' || strcmp(entry->value, "switched") == 0, "%s is stale",
                      entry->key);
    in_art("echo new >work/recent");
    assert_found("work/recent", "new", 4 * SOON);
}
END_TEST

static const struct {
    enum watch_mode mode;
    bool is_flat, is_unattended;
    int64_t waiting;
    double most_busy;
} costs[] = {
    { WATCH_POLL, false, false, 0, 0.035 },         { WATCH_POLL, true, false, 0, 0.035 },
    { WATCH_POLL, false, true, 0, 0.018 },          { WATCH_POLL, false, false, MILLISECOND, 0.3 },
    { WATCH_POLL, false, true, MILLISECOND, 0.15 }, { WATCH_AUTO, false, false, 0, 0.0025 },
};

START_TEST(finding_nothing_takes_a_small_share_in_short_slices_and_reports_nothing)
{
    start_on_tree(costs[_i].mode, costs[_i].is_flat);
    watch_set_unattended(watch, costs[_i].is_unattended);
    waiting = costs[_i].waiting;
    busy = sightings = 0;
    read_for(40 * SECOND);
    ck_assert_int_gt(busy, 0);
    ck_assert_double_le((double)busy / (40 * SECOND), costs[_i].most_busy);
    ck_assert_int_le(longest_read, 2 * MILLISECOND + 5 * waiting);
    ck_assert_int_eq(sightings, 0);
}
END_TEST

START_TEST(a_rescan_finds_a_write_that_gives_no_event_and_the_next_at_once)
{
    in_art("echo old >a; touch -d 2001-01-01 a; ln a ../outside");
    start(WATCH_AUTO, NULL);
    watch->options.rescans = true;
    int fd = open(_i ? "art/a" : "outside", O_RDWR);
    char *text = mmap(NULL, 3, PROT_WRITE, MAP_SHARED, fd, 0);
    if (_i)
        text[0] = 'O';
    else
        ck_assert_int_eq(write(fd, "O", 1), 1);
    assert_found("a", "Old", 11 * SECOND);
    write_text("outside", "again");
    assert_found("a", "again", SOON);
    munmap(text, 3);
    close(fd);

    clock_set_wall(clock_wall() + 3600 * SECOND);
    read_for(SECOND);
    ck_assert_uint_eq(hot_count(watch->hot), 0);
}
END_TEST

START_TEST(a_rescan_does_not_repeat_what_an_event_has_told)
{
    in_art("echo 1 >a");
    start(WATCH_AUTO, NULL);
    watch->options.rescans = true;
    in_art("echo 2 >a");
    read_for(SECOND);
    clock_set_wall(clock_wall() + 3600 * SECOND);
    read_for(60 * SECOND);
    ck_assert_int_eq(sightings, 2);
}
END_TEST

START_TEST(a_name_that_changes_case_is_gone_though_the_disk_still_answers_to_it)
{
    in_art("echo 1 >a; touch -d 2001-01-01 a");
    start(WATCH_POLL, NULL);
    in_art("mv a A");
    ignores_case = true;
    if (_i)
        watch_catch_up(watch);
    else
        read_for(SECOND);
    ck_assert_str_eq(beliefs(), "A=1");
}
END_TEST

/* The sync comes at each moment in turn, so also between a glance and the one that confirms it. */
START_TEST(a_hot_name_that_changes_case_does_not_come_back)
{
    in_art("echo 1 >a");
    start(WATCH_POLL, NULL);
    in_art("mv a A; echo 22 >A");
    ignores_case = true;
    read_for(3 * MILLISECOND * _i);
    watch_catch_up(watch);
    for (int64_t end = clock_steady() + SOON; clock_steady() < end; read_once(end))
        ck_assert_str_eq(beliefs(), "A=22");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, stop);
    tcase_add_loop_test(tests, a_first_save_is_found_in_good_time_and_the_next_at_once, 0,
                        ARRAY_LEN(saves));
    tcase_add_test(tests, a_file_stays_hot_while_a_save_has_it_missing);
    tcase_add_test(tests, a_file_is_not_reported_while_it_grows);
    tcase_add_test(tests, a_hot_file_is_reported_once_more_when_its_stamp_settles);
    tcase_add_test(tests, a_branch_switch_is_found_whole_and_leaves_the_artists_file_hot);
    tcase_add_loop_test(tests,
                        finding_nothing_takes_a_small_share_in_short_slices_and_reports_nothing, 0,
                        ARRAY_LEN(costs));
    tcase_add_loop_test(tests, a_rescan_finds_a_write_that_gives_no_event_and_the_next_at_once, 0,
                        2);
    tcase_add_test(tests, a_rescan_does_not_repeat_what_an_event_has_told);
    tcase_add_loop_test(tests, a_name_that_changes_case_is_gone_though_the_disk_still_answers_to_it,
                        0, 2);
    tcase_add_loop_test(tests, a_hot_name_that_changes_case_does_not_come_back, 0, 10);
}
