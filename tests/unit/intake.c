/* When the intake acts on what it is told, on a clock that the test sets. */
#include "intake/intake.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/path.h"
#include "tests/support/art.h"
#include "tests/support/harness.h"

static struct store *store;
static struct workers workers;
static struct art_files art_files;
static struct intake intake;
static const char *root;
static int64_t now;

static void step_until_it_waits(void)
{
    for (intake_step(&intake); intake.batch; intake_step(&intake)) {
        wait_readable(&workers.waker.fd, 1, NEVER);
        workers_deliver(&workers);
    }
}

static void pass(int64_t time)
{
    clock_set_steady(now += time);
    step_until_it_waits();
}

static void start(void)
{
    struct error err;
    must_run("mkdir art");
    root = keep(path_absolute("art"));
    store = store_open(keep(path_absolute("store")), &err);
    ck_assert(store && workers_start(&workers, 1, true, &err));
    art_files_init(&art_files, store, true);
    struct config *config = config_default();
    intake_init(&intake, &workers, &art_files, &root, 1, "/nowhere/atlasd.json", config);
    release(config);
    pass(SECOND);
}

static void end(void)
{
    workers_stop(&workers);
    intake_clear(&intake);
    art_files_clear(&art_files);
    workers_clear(&workers);
    store_close(store);
}

static void report(enum sighting_kind kind, const char *path)
{
    struct sighting sighting = { .kind = kind, .path = path, .clues.writing = WRITING_ENDED };
    sighting.location = kind == SIGHTING_FILE ? text_of("%s/%s", root, path) : NULL;
    intake_note(&intake, &sighting);
}

static void save(const char *path, int width)
{
    save_sprite(text_of("art/%s", path), 1, width, 8);
    report(SIGHTING_FILE, path);
}

static int width_of(const char *name)
{
    const struct version *version = project_reference(&intake.catalog.project, name);
    return version ? version->size.width : 0;
}

START_TEST(a_save_counts_at_once_and_a_removal_after_its_grace)
{
    save("a.png", 8);
    pass(0);
    ck_assert_int_eq(width_of("a.png"), 8);

    report(SIGHTING_GONE, "a.png");
    pass(0);
    pass(249 * MILLISECOND);
    ck_assert_int_eq(width_of("a.png"), 8);
    pass(MILLISECOND);
    ck_assert_int_eq(width_of("a.png"), 0);
}
END_TEST

START_TEST(a_file_that_is_whole_again_within_its_grace_is_never_an_error)
{
    save("a.png", 8);
    pass(0);
    write_text("art/a.png", "\x89PNG");
    report(SIGHTING_FILE, "a.png");
    pass(0);
    pass((_i ? 250 : 249) * MILLISECOND);
    ck_assert_uint_eq(problems_count(intake.catalog.project.problems, SEVERITY_ERROR), _i);
    ck_assert_int_eq(width_of("a.png"), 8);

    save("a.png", 12);
    pass(0);
    pass(SECOND);
    ck_assert(width_of("a.png") == 12 && !intake.catalog.project.problems);
}
END_TEST

START_TEST(a_burst_is_gathered_until_it_pauses_or_a_sync_comes)
{
    for (int i = 0; i < 30; i++)
        save(text_of("%dx.png", i), 8);
    pass(24 * MILLISECOND);
    ck_assert_uint_eq(map_count(intake.files), 0);
    if (_i)
        intake_sync(&intake, 1);
    pass(_i ? 0 : MILLISECOND);
    ck_assert_uint_eq(map_count(intake.files), 30);
    ck_assert_uint_eq(intake.synced, _i);
}
END_TEST

START_TEST(a_burst_that_goes_on_is_taken_in_a_quarter_of_a_second)
{
    for (int i = 0; i < 30; i++)
        save("a.png", 8);
    for (int i = 0; i < 25; i++) {
        ck_assert_int_eq(width_of("a.png"), 0);
        save("a.png", 8);
        pass(10 * MILLISECOND);
    }
    ck_assert_int_eq(width_of("a.png"), 8);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, end);
    tcase_add_test(tests, a_save_counts_at_once_and_a_removal_after_its_grace);
    tcase_add_loop_test(tests, a_file_that_is_whole_again_within_its_grace_is_never_an_error, 0, 2);
    tcase_add_loop_test(tests, a_burst_is_gathered_until_it_pauses_or_a_sync_comes, 0, 2);
    tcase_add_test(tests, a_burst_that_goes_on_is_taken_in_a_quarter_of_a_second);
}
