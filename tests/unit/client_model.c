/* What the client makes of manifests, events and failures, and when it tries again. */
#include <stdlib.h>
#include <string.h>

#include "client/io/stall.h"
#include "tests/unit/client_source.h"

#define EVENTS "/v1/p/full/events"

static const struct reply cut = { .trouble = "it was cut", .unreachable = true };
static const struct reply refused = { .trouble = "it was refused" };
static const struct reply stalled = { .trouble = "it stalled",
                                      .unreachable = true,
                                      .stalled = true };

static void show_first_revision(void)
{
    open_client();
    give_manifest(1, ONE_PAGE("/one"));
    give_texels("/one", PAGE_BYTES, 1);
}

static void assert_shows(const char *revision, int value)
{
    ck_assert_str_eq(atlasd_revision(client), revision);
    ck_assert_int_eq(texture_of("a")->first[0], value);
}

static void assert_asked_after(const char *path, int milliseconds)
{
    if (milliseconds > 0) {
        pass_time(milliseconds - 1);
        ck_assert_msg(!asked_for(path), "%s came before %d ms", path, milliseconds);
        pass_time(1);
    }
    ck_assert_msg(asked_for(path), "%s did not come after %d ms", path, milliseconds);
}

START_TEST(revisions_show_whole_and_in_order_however_their_pixels_come)
{
    show_first_revision();
    give_change(2, "'frames':{'b':" FRAME(
                       "0", "0,0,4,4") "},'patches':[{'page':0,'rect':[0,0,4,4],'raw':'/two'}]");
    give_change(3, "'patches':[{'page':0,'rect':[0,0,2,2],'raw':'/three'}]");
    give_texels("/three", 16, 3);
    assert_shows("r-1", 1);
    ck_assert_ptr_null(texture_of("b"));
    give_texels("/two", 64, 2);
    assert_shows("r-3", 3);
    ck_assert_ptr_eq(texture_of("b"), texture_of("a"));
    close_client();
}
END_TEST

START_TEST(a_page_and_a_patch_wait_for_every_plane)
{
    static const char *const planes[] = { "/colour", "/alpha" };
    open_client();
    give_manifest(1,
                  "'pages':[{'width':8,'height':8,'texture':'etc1','url':'/c','raw':'/colour',"
                  "'alpha':{'url':'/a','raw':'/alpha'}}],'frames':{'a':" FRAME("0", "0,0,8,8") "}");
    give_texels(planes[_i], 32, 10 + _i);
    ck_assert_ptr_null(texture_of("a"));
    give_texels(planes[!_i], 32, 10 + !_i);
    give_change(2, "'patches':[{'page':0,'rect':[0,0,4,4],'raw':'/colour','alpha':'/alpha'}]");
    give_texels(planes[_i], 8, 20 + _i);
    for (int plane = 0; plane < 2; plane++)
        ck_assert_int_eq(texture_of("a")->first[plane], 10 + plane);
    give_texels(planes[!_i], 8, 20 + !_i);
    for (int plane = 0; plane < 2; plane++)
        ck_assert_int_eq(texture_of("a")->first[plane], 20 + plane);
    close_client();
}
END_TEST

START_TEST(a_bad_event_changes_nothing_and_only_pages_that_differ_are_fetched_after_it)
{
    show_first_revision();
    give_change(2, "'frames':{'a':null,'b':" FRAME("0", "4,4,8,8") "}");
    ck_assert_ptr_nonnull(strstr(atlasd_trouble(client), "outside its page"));
    assert_shows("r-1", 1);
    give_manifest(2, _i ? ONE_PAGE("/two") : ONE_PAGE("/one"));
    if (_i)
        give_texels("/two", PAGE_BYTES, 2);
    assert_shows("r-2", 1 + _i);
    ck_assert_ptr_null(atlasd_trouble(client));
    close_client();
}
END_TEST

START_TEST(a_manifests_frames_are_found_whatever_their_names_and_are_checked)
{
    open_client();
    give_manifest(1, "'pages':[" PAGE("/one") "],'frames':{'a':{'page':0,,}}");
    ck_assert_ptr_nonnull(strstr(atlasd_trouble(client), "bad manifest"));
    give_manifest(1, "'pages':[" PAGE("/one") "],'frames':{'}\\'{\\\\':" FRAME(
                         "0", "0,0,4,4") ",'a':" FRAME("0", "0,0,8,8") "}");
    give_texels("/one", PAGE_BYTES, 1);
    assert_shows("r-1", 1);
    ck_assert_ptr_nonnull(texture_of("}\"{\\"));
    close_client();
}
END_TEST

START_TEST(a_draft_is_asked_for_once_the_manifest_is_late_and_a_refusal_is_no_trouble)
{
    open_client();
    assert_asked_after("/v1/p/full/draft?atlases=hero", 25);
    reply_to("/v1/p/full/draft", refused);
    pass_time(1000);
    ck_assert(!asked_for("/v1/p/full/draft") && !atlasd_trouble(client));
    give_manifest(1, ONE_PAGE("/one"));
    give_texels("/one", PAGE_BYTES, 1);
    assert_shows("r-1", 1);
    close_client();
}
END_TEST

START_TEST(a_release_stops_a_download)
{
    open_client();
    give_manifest(1, ONE_PAGE("/one"));
    ck_assert_ptr_nonnull(asked_for("/one"));
    atlasd_release(atlasd_atlas_at(client, 0));
    run_client();
    ck_assert_ptr_null(asked_for("/one"));
    close_client();
}
END_TEST

START_TEST(connecting_backs_off_until_a_connection_has_lasted_a_second)
{
    static const int delays[] = { 0, 25, 50, 100, 200, 400, 800, 1000, 1000 };
    open_client();
    for (size_t i = 0; i < sizeof delays / sizeof *delays; i++) {
        reply_to(MANIFEST, cut);
        assert_asked_after(MANIFEST, delays[i]);
    }
    give_manifest(1, "");
    pass_time(_i ? 1000 : 999);
    reply_to(EVENTS, cut);
    assert_asked_after(MANIFEST, _i ? 0 : 1000);
    close_client();
}
END_TEST

/* The first failures are taken for a sign that the source has moved on. */
static void fail_two_connections(struct reply failure)
{
    open_client();
    for (int round = 0; round < 2; round++) {
        give_manifest(1, ONE_PAGE("/one"));
        reply_to("/one", failure);
        assert_asked_after(MANIFEST, 25 * round);
    }
}

START_TEST(a_download_that_is_cut_is_asked_for_by_itself_six_times)
{
    fail_two_connections(cut);
    give_manifest(1, ONE_PAGE("/one"));
    for (int retry = 0; retry < 6; retry++) {
        reply_to("/one", cut);
        assert_asked_after("/one", 25 << retry);
    }
    reply_to("/one", cut);
    ck_assert_int_eq(atlasd_atlas_state(atlasd_atlas_at(client, 0)), ATLASD_LOADING);
    assert_asked_after(MANIFEST, 1000);
    close_client();
}
END_TEST

START_TEST(a_page_that_was_given_up_is_tried_after_1_2_and_then_every_4_seconds)
{
    static const int delays[] = { 1000, 2000, 4000, 4000 };
    fail_two_connections(refused);
    for (size_t i = 0; i < sizeof delays / sizeof *delays; i++) {
        give_manifest(1, ONE_PAGE("/one"));
        reply_to("/one", refused);
        ck_assert_int_eq(atlasd_atlas_state(atlasd_atlas_at(client, 0)), ATLASD_FAILED);
        assert_asked_after(MANIFEST, delays[i]);
    }
    give_manifest(1, ONE_PAGE("/one"));
    give_texels("/one", PAGE_BYTES, 1);
    assert_shows("r-1", 1);
    ck_assert_ptr_null(atlasd_trouble(client));
    close_client();
}
END_TEST

START_TEST(the_wait_for_a_first_byte_doubles_with_each_stall_up_to_4_minutes)
{
    static const int seconds[] = { 15, 30, 60, 120, 240, 240 };
    unsetenv("ATLASD_STALL_MS");
    int stall = atlasd_stall_ms();
    open_client();
    for (size_t i = 0; i < sizeof seconds / sizeof *seconds; i++) {
        give_manifest(1, ONE_PAGE("/one"));
        ck_assert_int_eq(atlasd_silence_allowed(asked_for("/one"), false, stall),
                         seconds[i] * 1000L);
        ck_assert_int_eq(atlasd_silence_allowed(asked_for("/one"), true, stall), 15000);
        ck_assert_int_eq(atlasd_silence_allowed(asked_for(EVENTS), true, stall), 35000);
        reply_to("/one", stalled);
        pass_time(1000);
    }
    close_client();
}
END_TEST

START_TEST(a_report_is_held_back_for_100_ms)
{
    show_first_revision();
    give_change(2, "");
    assert_asked_after("/v1/report", 100);
    ck_assert_ptr_nonnull(strstr(asked_for("/v1/report")->path, "revision=r-2"));
    close_client();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, revisions_show_whole_and_in_order_however_their_pixels_come);
    tcase_add_loop_test(tests, a_page_and_a_patch_wait_for_every_plane, 0, 2);
    tcase_add_loop_test(
        tests, a_bad_event_changes_nothing_and_only_pages_that_differ_are_fetched_after_it, 0, 2);
    tcase_add_test(tests, a_manifests_frames_are_found_whatever_their_names_and_are_checked);
    tcase_add_test(tests,
                   a_draft_is_asked_for_once_the_manifest_is_late_and_a_refusal_is_no_trouble);
    tcase_add_test(tests, a_release_stops_a_download);
    tcase_add_loop_test(tests, connecting_backs_off_until_a_connection_has_lasted_a_second, 0, 2);
    tcase_add_test(tests, a_download_that_is_cut_is_asked_for_by_itself_six_times);
    tcase_add_test(tests, a_page_that_was_given_up_is_tried_after_1_2_and_then_every_4_seconds);
    tcase_add_test(tests, the_wait_for_a_first_byte_doubles_with_each_stall_up_to_4_minutes);
    tcase_add_test(tests, a_report_is_held_back_for_100_ms);
}
