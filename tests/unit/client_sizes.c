/* Games that were compiled with an older or a newer atlasd.h, whose structs are shorter or longer.
 */
#include <string.h>

#include "tests/unit/client_source.h"

enum { UNTOUCHED = 0xa5, DIFFERENCE = 16, ROOM = 2048 };

static _Alignas(max_align_t) unsigned char theirs[ROOM];

/* The size of a struct in case 0, an older game, and in case 1, a newer one. */
static size_t their_size(size_t ours, int is_newer)
{
    return is_newer ? ours + DIFFERENCE : ours - DIFFERENCE;
}

static void *blank(void)
{
    return memset(theirs, UNTOUCHED, sizeof theirs);
}

/* What both sides know is as expected, what only the game knows is zero, and nothing else is
 * written. */
static void assert_given(const void *expected, size_t ours, size_t size)
{
    ck_assert_mem_eq(theirs, expected, size < ours ? size : ours);
    for (size_t i = size < ours ? size : ours; i < ROOM; i++)
        if (theirs[i] != (i < size ? 0 : UNTOUCHED))
            ck_abort_msg("byte %zu is %d, in a struct of %zu", i, theirs[i], size);
}

static void show_sprite(void)
{
    open_client();
    give_manifest(1, ONE_PAGE("/one"));
    give_texels("/one", PAGE_BYTES, 1);
}

START_TEST(frames_profiles_and_quads_are_written_at_the_games_size)
{
    show_sprite();
    const struct atlasd_sprite *sprite = sprite_named("a");
    struct atlasd_frame frame;
    size_t size = their_size(sizeof frame, _i);
    ck_assert(atlasd_sprite_frame_sized(sprite, blank(), size));
    memcpy(&frame, theirs, sizeof frame);
    ck_assert(frame.texture == texture_of("a") && frame.rect.width == 8 && frame.slice[3] == 2);
    assert_given(&frame, sizeof frame, size);

    struct atlasd_profile profile;
    size = their_size(sizeof profile, _i);
    atlasd_current_profile_sized(client, blank(), size);
    memcpy(&profile, theirs, sizeof profile);
    ck_assert_ptr_null(profile.name);
    assert_given(&profile, sizeof profile, size);

    struct atlasd_quad quads[9];
    size = their_size(sizeof *quads, _i);
    ck_assert(atlasd_sprite_quad(sprite, NULL, quads) &&
              atlasd_sprite_quad_sized(sprite, NULL, 0, blank(), size));
    assert_given(quads, sizeof *quads, size);

    ck_assert_int_eq(atlasd_sprite_slices(sprite, 0, 0, 20, 20, quads), 9);
    ck_assert_int_eq(atlasd_sprite_slices_sized(sprite, 0, 0, 20, 20, blank(), size), 9);
    for (int i = 0; i < 9; i++)
        ck_assert_mem_eq(theirs + i * size, &quads[i], _i ? sizeof *quads : size);
    ck_assert_int_eq(theirs[9 * size], UNTOUCHED);
    close_client();
}
END_TEST

static void assert_error(const char *part, size_t size)
{
    struct atlasd_error error;
    memcpy(&error, theirs, sizeof error);
    ck_assert_ptr_nonnull(strstr(error.message, part));
    assert_given(&error, sizeof error, size);
}

START_TEST(errors_are_written_at_the_games_size)
{
    show_sprite();
    size_t size = their_size(sizeof(struct atlasd_error), _i);
    struct atlasd_options options = { .url = "http://refused" };
    ck_assert(!atlasd_open_sized(&options, sizeof options, blank(), size));
    assert_error("refused", size);
    ck_assert(!atlasd_ask_sized(options.url, "/", 0, blank(), size));
    assert_error("refused", size);
    ck_assert(!atlasd_download_sized(options.url, NULL, 0, NULL, NULL, blank(), size));
    assert_error("refused", size);
    ck_assert(!atlasd_sprite_check_sized(sprite_named("b"), blank(), size));
    assert_error("no frame named", size);
    ck_assert(!atlasd_load_now_sized(client, "none", 0, blank(), size));
    assert_error("no atlas named", size);
    ck_assert(!atlasd_read_now_sized(client, "none", 0, blank(), size));
    assert_error("did not answer", size);
    ck_assert(!atlasd_sync_sized(client, 0, blank(), size));
    assert_error("did not answer", size);
    close_client();
}
END_TEST

/* What follows an older game's struct is none of its members. */
static const void *theirs_from(const void *ours, size_t size)
{
    return memcpy(blank(), ours, size);
}

static void note_done(void *user, struct atlasd_atlas *atlas, const char *error)
{
    (void)atlas, (void)error;
    theirs[ROOM - 1] = user ? 2 : 1;
}

START_TEST(options_and_poses_are_read_at_the_games_size)
{
    show_sprite();
    struct atlasd_pose pose = { .x = 3, .scale_x = 2, .colour = 0x11223344 };
    size_t size = _i ? sizeof pose + DIFFERENCE : offsetof(struct atlasd_pose, colour);
    struct atlasd_quad quad;
    ck_assert(atlasd_sprite_quad_sized(sprite_named("a"), theirs_from(&pose, sizeof pose), size,
                                       &quad, sizeof quad));
    ck_assert(quad.corners[1].x == 19 && quad.corners[1].r == (_i ? 0x11 : 0xff));

    struct atlasd_batch *batch = atlasd_batch_new();
    ck_assert(
        atlasd_batch_add_sized(batch, sprite_named("a"), theirs_from(&pose, sizeof pose), size));
    ck_assert(atlasd_batch_add_quad_sized(batch, theirs_from(&quad, sizeof quad),
                                          sizeof quad + DIFFERENCE));
    size_t count;
    const struct atlasd_run *run = atlasd_batch_runs(batch, &count);
    ck_assert_mem_eq(run->vertices, quad.corners, sizeof quad.corners);
    ck_assert_mem_eq(run->vertices + 4, quad.corners, sizeof quad.corners);
    atlasd_batch_free(batch);

    struct atlasd_load_options load = { .done = note_done, .user = &count };
    size = _i ? sizeof load + DIFFERENCE : offsetof(struct atlasd_load_options, user);
    ck_assert(atlasd_load_with_sized(client, "hero", theirs_from(&load, sizeof load), size));
    run_client();
    ck_assert_int_eq(theirs[ROOM - 1], 1 + _i);
    close_client();

    struct atlasd_options options = { .url = "http://host", .profile = "half" };
    size = _i ? sizeof options + DIFFERENCE : offsetof(struct atlasd_options, profile);
    client = atlasd_open_sized(theirs_from(&options, sizeof options), size, NULL, 0);
    run_client();
    ck_assert_ptr_nonnull(asked_for(_i ? "/v1/p/half/manifest" : MANIFEST));
    close_client();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, frames_profiles_and_quads_are_written_at_the_games_size, 0, 2);
    tcase_add_loop_test(tests, errors_are_written_at_the_games_size, 0, 2);
    tcase_add_loop_test(tests, options_and_poses_are_read_at_the_games_size, 0, 2);
}
