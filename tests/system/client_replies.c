/* The client against a scripted server, for the orders of arrival and the bad replies that a real
 * daemon cannot be made to give. The test answers each request by hand, when it chooses. */
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/client_script.h"

/* The client must have kept its art, and must fetch the one page that differs. */
static void finish_by_catching_up(void)
{
    serve_manifest("s-9", PAGE("/a1"), PAGE("/b9"));
    atlasd_poll(game->client);
    ck_assert_str_eq(atlasd_revision(game->client), "r-1");
    assert_shows(sprite_a, art(1));
    assert_shows(sprite_b, art(2));

    answer("/b9", raw_of(art(9)));
    await_revision("s-9");
    assert_shows(sprite_a, art(1));
    assert_shows(sprite_b, art(9));
    ck_assert(game->connected && game->last_change.caught_up);
    ck_assert_int_eq(game->created, 3);
    ck_assert_int_eq(game->patched, 0);
}

static void finish_after_trouble(const char *trouble)
{
    finish_by_catching_up();
    ck_assert_msg(strstr(game->trouble, trouble), "the trouble was \"%s\"", game->trouble);
    game_close(game);
}

START_TEST(revisions_and_patches_apply_whole_and_in_order_however_they_arrive)
{
    start();
    send_change(
        2, "{'pages':{'0':" PAGE("/a2") ",'1':" PAGE(
               "/b2") "},'reload':[1],"
                      "'patches':[" PATCH("0", ALL, "/first") "," PATCH("0", ALL, "/second") "]}");
    send_change(3, "{'pages':{'1':" PAGE("/b3") "},'patches':[" PATCH("1", ALL, "/third") "]}");
    answer("/third", raw_of(art(5)));
    answer("/second", raw_of(art(4)));
    answer("/b2", raw_of(art(6)));
    ck_assert(!atlasd_poll(game->client));

    answer("/first", raw_of(art(3)));
    await_revision("r-3");
    assert_shows(sprite_a, art(4));
    assert_shows(sprite_b, art(5));
    ck_assert_int_eq(game->changes, 3);
    game_close(game);
}
END_TEST

#define ALIASED(page, names)                                                                       \
    "{'page':" page ",'rect':[" ALL                                                                \
    "],'offset':[0,0],'size':[8,8],'units':[8,8],'aliases':[" names "]}"

START_TEST(an_alias_follows_whichever_frame_has_it_but_hides_none)
{
    static const struct {
        const char *frames;
        uint64_t seed; /* Of the art that the name gives afterwards; 0 for none. */
    } changes[] = {
        { "'a':" ALIASED("0", "'c','b'"), 1 },
        { "'b':" ALIASED("1", "'c'") ",'a':" FRAME("0", ALL), 2 },
        { "'c':" FRAME("0", ALL), 1 },
        { "'c':null", 2 },
        { "'b':" FRAME("1", ALL), 0 },
        { "'a':" ALIASED("1", "'c'"), 2 },
        { "'a':null", 0 },
    };
    start();
    struct atlasd_sprite *names[] = { atlasd_lookup(atlasd_load(game->client, "x"), "c"),
                                      atlasd_image(game->client, "c") };
    for (int i = 0; i < COUNT_OF(changes); i++) {
        send_change(i + 2, text_of("{'frames':{%s}}", changes[i].frames));
        await_revision(text_of("r-%d", i + 2));
        assert_shows(sprite_b, art(2));
        for (int k = 0; k < 2; k++) {
            ck_assert_int_eq(sprite_exists(names[k]), changes[i].seed != 0);
            if (changes[i].seed)
                assert_shows(names[k], art(changes[i].seed));
        }
    }
    game_close(game);
}
END_TEST

START_TEST(a_page_that_expires_after_the_manifest_gives_a_matching_pair)
{
    start();
    send_change(2, "{'pages':{'1':" PAGE("/b2") "},'reload':[1],'frames':{'a':null}}");
    answer_with_length("/b2", 410, quoted(""), 0);
    finish_by_catching_up();
    ck_assert_str_eq(game->trouble, "");
    game_close(game);
}
END_TEST

START_TEST(a_reset_or_a_closed_stream_is_mended_without_a_word)
{
    start();
    if (_i == 0)
        say(stream, "event: reset\ndata: {}\n\n");
    else
        close(stream);
    finish_by_catching_up();
    ck_assert_str_eq(game->trouble, "");
    game_close(game);
}
END_TEST

static const struct {
    const char *atlas, *trouble;
} bad_changes[] = {
    { "{'patches':[" PATCH("0", "1,0,8,8", "/p") "]}", "patch lies outside" },
    { "{'patches':[" PATCH("2", ALL, "/p") "]}", "patch lies outside" },
    { "{'patches':[" PATCH("0", "-1,0,8,8", "/p") "]}", "bad rect" },
    { "{'patches':[" PATCH("0", ALL, "@127.0.0.1/p") "]}", "cannot fetch" },
    { "{'frames':{'a':null,'b':" FRAME("1", "0,1,8,8") "}}", "frame lies outside" },
    { "{'frames':{'b':" FRAME("7", ALL) "}}", "frame lies outside" },
    { "{'page_count':1}", "frame lies outside" },
    { "{'pages':{'0':" SIZED_PAGE("4", "/p") "},'reload':[0]}", "frame lies outside" },
    { "{'pages':{'0':" SIZED_PAGE("32768", "/p") "},'reload':[0]}", "more pixels" },
    { "{'pages':{'0':" PAGE_IN("etc9", "") "}}", "format is unknown" },
    { "{'pages':{'0':" PAGE_IN("pvrtc4", "") "}}", "not a square" },
    { "{'pages':{'0':" PAGE_IN("bc3", ALPHA) "}}", "more planes than" },
    { PATCHED(PAGE_IN("etc2", ""), "2,0,4,4"), "whole blocks" },
    { PATCHED(PAGE_IN("etc2", ",'mipmaps':1"), "0,0,4,8"), "whole blocks" },
    { PATCHED(PAGE_IN("etc1", ALPHA), ALL), "does not have the planes" },
    { "{'pages':{'2':" PAGE("/p") "}}", "out of range" },
    { "{'page_count':99999999999}", "bad number of pages" },
    { "{'reload':[-1]}", "does not exist" },
    { "[]", "not an object" },
    { "{", "bad event" },
};

START_TEST(a_bad_event_is_reported_and_changes_nothing)
{
    start();
    send_change(2, bad_changes[_i].atlas);
    finish_after_trouble(bad_changes[_i].trouble);
}
END_TEST

START_TEST(a_missed_event_is_noticed)
{
    start();
    send_change(3, "{'frames':{'a':null}}");
    finish_after_trouble("does not follow");
}
END_TEST

static const struct {
    int side, status;
    size_t cut, promised; /* Bytes taken off the body, and added to its stated length. */
    const char *trouble;
} bad_texels[] = {
    { SIDE - 1, 200, 0, 0, "wrong number of texels" },
    { SIDE + 1, 200, 0, 0, "wrong number of texels" },
    { SIDE * 8, 200, 0, 0, "too long" },
    { SIDE, 200, 9, 0, "cut off" },
    { SIDE, 200, 9, 9, "cannot fetch" },
    { SIDE, 500, 0, 0, "answered 500" },
};

START_TEST(bad_texels_are_reported_and_never_reach_a_texture)
{
    start();
    send_change(2, "{'pages':{'0':" PAGE("/a2") "},'patches':[" PATCH("0", ALL, "/p") "]}");
    struct blob raw = raw_of(picture_draw(3, bad_texels[_i].side, bad_texels[_i].side, 0));
    raw.size -= bad_texels[_i].cut;
    answer_with_length("/p", bad_texels[_i].status, raw, raw.size + bad_texels[_i].promised);
    finish_after_trouble(bad_texels[_i].trouble);
}
END_TEST

START_TEST(events_may_have_any_line_ends_and_unknown_fields)
{
    start();
    say(stream, quoted("event: later\ndata: 1\n\n:beat\r\n\r\nretry: 5\revent:change\r\n"
                       "data: {'revision':'r-5','previous':'r-1',\r"
                       "data:'saved':7,'atlases':{'x':null}}\r\n\r\n")
                    .data);
    await_revision("r-5");
    ck_assert_int_eq(game->last_change.saved, 7);
    ck_assert_int_eq(atlasd_atlas_state(atlasd_load(game->client, "x")), ATLASD_MISSING);
    ck_assert(!sprite_exists(sprite_a));
    ck_assert_int_eq(game->texture_count, 0);
    game_close(game);
}
END_TEST

START_TEST(changes_do_not_pile_up_for_a_game_that_has_stopped_polling)
{
    start();
    /* Each weighs 25 MiB, so the fourth finds the backlog over its limit. */
    struct blob raw = raw_of(picture_blank(2560, 2560));
    for (int number = 2; number <= 5; number++) {
        send_change(number, "{'pages':{'1':" SIZED_PAGE("2560", "/big") "},'reload':[1]}");
        answer("/big", raw);
    }
    await_readable(stream, "the client to hang up");
    await_revision("r-5");
    serve_manifest("r-9", PAGE("/a1"), PAGE("/b9"));
    answer("/b9", raw_of(art(9)));
    await_revision("r-9");
    assert_shows(sprite_b, art(9));
    game_close(game);
}
END_TEST

START_TEST(a_sync_times_out_and_a_close_abandons_loads_in_flight)
{
    open_game();
    serve_manifest("r-1", PAGE("/a1"), PAGE("/b1"));
    expect("/a1");
    struct atlasd_error error;
    ck_assert(!atlasd_sync(game->client, 1, &error));
    ck_assert_str_eq(error.message, "the daemon did not answer within 1 ms");
    ck_assert_int_eq(atlasd_atlas_state(atlasd_load(game->client, "x")), ATLASD_LOADING);
    ck_assert_int_eq(game->created, 0);
    game_close(game);
}
END_TEST

static struct {
    int count;
    char error[512];
} ended;

static void note_end(void *user, struct atlasd_atlas *atlas, const char *error)
{
    (void)user;
    (void)atlas;
    ended.count++;
    snprintf(ended.error, sizeof ended.error, "%s", error ? error : "");
}

static void add_atlas(int number, const char *name, int pages)
{
    const char *list = "", *reload = "";
    for (int i = 0; i < pages; i++) {
        list = text_of("%s%s'%d':" PAGE("/%s%d"), list, i ? "," : "", i, name, i, name, i);
        reload = text_of("%s%s%d", reload, i ? "," : "", i);
    }
    send_change(number, text_of("{},'%s':{'page_count':%d,'pages':{%s},'reload':[%s]}", name, pages,
                                list, reload));
    await_revision(text_of("r-%d", number));
}

START_TEST(a_patch_passes_a_first_load_that_it_does_not_touch)
{
    start();
    add_atlas(2, "big", 9);
    struct atlasd_atlas *big = atlasd_load(game->client, "big");
    expect("/big0");
    send_change(3, "{'pages':{'0':" PAGE("/a2") "},'patches':[" PATCH("0", ALL, "/p") "]}");
    answer("/p", raw_of(art(3)));
    await_revision("r-3");
    assert_shows(sprite_a, art(3));
    ck_assert_int_eq(atlasd_atlas_state(big), ATLASD_LOADING);
    game_close(game);
}
END_TEST

START_TEST(a_patch_waits_for_the_first_load_of_its_own_page)
{
    open_game();
    serve_manifest("r-1", PAGE("/a1"), PAGE("/b1"));
    answer("/b1", raw_of(art(2)));
    send_change(2, "{'pages':{'0':" PAGE("/a2") "},'patches':[" PATCH("0", ALL, "/p") "]}");
    answer("/p", raw_of(art(3)));
    answer("/a1", raw_of(art(1)));
    await_revision("r-2");
    assert_shows(sprite_a, art(3));
    game_close(game);
}
END_TEST

START_TEST(a_load_that_joins_a_prefetch_moves_it_ahead)
{
    start();
    add_atlas(2, "big", 9);
    add_atlas(3, "next", 1);
    atlasd_load(game->client, "big");
    expect("/big3");
    atlasd_load_with(game->client, "next", &(struct atlasd_load_options){ .prefetch = true });
    answer("/big0", raw_of(art(3)));
    expect("/big4");
    atlasd_load_with(game->client, "next", &(struct atlasd_load_options){ .priority = 1 });
    answer("/big1", raw_of(art(3)));
    expect("/next0");
    game_close(game);
}
END_TEST

START_TEST(a_cancel_breaks_off_the_download_and_a_new_load_starts_it_again)
{
    start();
    add_atlas(2, "big", 1);
    struct atlasd_load_options options = { .done = note_end };
    struct atlasd_atlas *big = atlasd_load_with(game->client, "big", &options);
    int download = expect("/big0");
    atlasd_cancel(big, NULL);
    await_readable(download, "the client to hang up");
    atlasd_load_with(game->client, "big", &options);
    answer("/big0", raw_of(art(3)));
    while (ended.count < 2)
        game_step(game);
    ck_assert_str_eq(ended.error, "");
    ck_assert_int_eq(game->created, 3);
    game_close(game);
}
END_TEST

START_TEST(a_page_that_keeps_failing_ends_its_own_load_and_no_other)
{
    start();
    struct atlasd_atlas *bad = atlasd_load(game->client, "bad");
    for (int round = 0; round < 3; round++) {
        if (round == 0)
            add_atlas(2, "bad", 1);
        else
            serve_manifest("r-2", PAGE("/a1"),
                           PAGE("/b1") "],'frames':{'a':" FRAME(
                               "0", ALL) "}},'bad':{'pages':[" PAGE("/bad0") "," PAGE("/bad1"));
        if (round == 1)
            expect("/bad1");
        answer_with_length("/bad0", 500, quoted(""), 0);
    }
    answer("/bad1", raw_of(art(4)));
    while (atlasd_atlas_state(bad) != ATLASD_FAILED || game->texture_count < 3)
        game_step(game);
    send_change(3, "{'pages':{'0':" PAGE("/a2") "},'patches':[" PATCH("0", ALL, "/p") "]}");
    answer("/p", raw_of(art(3)));
    await_revision("r-3");
    assert_shows(sprite_a, art(3));

    atlasd_load_with(game->client, "bad", &(struct atlasd_load_options){ .done = note_end });
    answer("/bad0", raw_of(art(5)));
    while (ended.count == 0)
        game_step(game);
    ck_assert_str_eq(ended.error, "");
    game_close(game);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, revisions_and_patches_apply_whole_and_in_order_however_they_arrive);
    tcase_add_test(tests, an_alias_follows_whichever_frame_has_it_but_hides_none);
    tcase_add_test(tests, a_page_that_expires_after_the_manifest_gives_a_matching_pair);
    tcase_add_loop_test(tests, a_reset_or_a_closed_stream_is_mended_without_a_word, 0, 2);
    tcase_add_loop_test(tests, a_bad_event_is_reported_and_changes_nothing, 0,
                        COUNT_OF(bad_changes));
    tcase_add_test(tests, a_missed_event_is_noticed);
    tcase_add_test(tests, a_patch_passes_a_first_load_that_it_does_not_touch);
    tcase_add_test(tests, a_patch_waits_for_the_first_load_of_its_own_page);
    tcase_add_test(tests, a_load_that_joins_a_prefetch_moves_it_ahead);
    tcase_add_test(tests, a_cancel_breaks_off_the_download_and_a_new_load_starts_it_again);
    tcase_add_test(tests, a_page_that_keeps_failing_ends_its_own_load_and_no_other);
    tcase_add_loop_test(tests, bad_texels_are_reported_and_never_reach_a_texture, 0,
                        COUNT_OF(bad_texels));
    tcase_add_test(tests, events_may_have_any_line_ends_and_unknown_fields);
    tcase_add_test(tests, changes_do_not_pile_up_for_a_game_that_has_stopped_polling);
    tcase_add_test(tests, a_sync_times_out_and_a_close_abandons_loads_in_flight);
}
