/* What differs between snapshots, as a value; and what its event says and holds. */
#include "model/change.h"

#include <string.h>

#include "publish/event.h"
#include "tests/support/harness.h"

/* A sprite whose side stands for its pixels too, so none has to be loaded. */
struct square {
    const char *name;
    int x, side;
    double pivot;
};
#define SQUARES(...) ((const struct square[]){ __VA_ARGS__, { NULL, 0, 0, 0 } })

static const struct page_style plain = { .texturing.container = CONTAINER_PNG };
static int live_assets;

struct made_asset {
    struct asset asset;
    struct part part;
};

static void asset_clear(void *block)
{
    release(((struct asset *)block)->rendition);
    live_assets--;
}

static struct frame *frame_of(struct square sprite)
{
    struct made_asset *made = shared_new(sizeof *made, asset_clear);
    live_assets++;
    struct size size = { sprite.side, sprite.side };
    made->asset = (struct asset){ .pixels = { 1, 1 },
                                  .units = { 1, 1 },
                                  .largest_packed = 64,
                                  .rendition = shared_new(sizeof(struct rendition), NULL) };
    made->asset.pivot.count = sprite.pivot > 0 ? 2 : 0;
    made->asset.pivot.values[0] = sprite.pivot;
    made->part = (struct part){ .size = size,
                                .source_size = size,
                                .trimmed = { 0, 0, size.width, size.height },
                                .digest = digest_of(&size, sizeof size) };
    struct frame *frame = frame_new(&made->asset, &made->part);
    frame_move(frame, (struct place){ .x = sprite.x });
    release(made);
    return frame;
}

static struct atlas *atlas_of(struct page_style style, const struct square *sprites)
{
    struct atlas *atlas = atlas_new();
    struct page *page = page_new((struct rect){ 0, 0, 64, 64 }, 0, 1, style);
    for (; sprites->name; sprites++) {
        struct frame *frame = frame_of(*sprites);
        page_add(page, frame);
        map_give(&atlas->frames, sprites->name, frame);
    }
    page_seal(page);
    ARRAY_PUSH(atlas->pages, atlas->page_count, page);
    return atlas;
}

/* Takes over both. */
static struct atlas_change *between(struct atlas *old, struct atlas *new, bool was_repacked)
{
    struct atlas_change *change = atlas_change_between(old, new, was_repacked);
    release(old);
    release(new);
    return change;
}

static void expect_patch(const struct patch *patch, int x, int side, bool is_blank)
{
    struct rect expected = { x, 0, side, side };
    ck_assert(rect_contains(patch->rect, expected) && rect_contains(expected, patch->rect));
    ck_assert_int_eq(patch->texels->slots == NULL, is_blank);
}

START_TEST(an_atlas_that_is_built_again_alike_has_no_change)
{
    const struct square *sprites = SQUARES({ "a", 0, 8, 0.5 }, { "b", 16, 4, 0 });
    ck_assert_ptr_null(between(atlas_of(plain, sprites), atlas_of(plain, sprites), false));
}
END_TEST

START_TEST(a_pivot_changes_its_frame_and_no_page)
{
    struct atlas_change *change =
        between(atlas_of(plain, SQUARES({ "a", 0, 8, 0.5 }, { "b", 16, 4, 0 })),
                atlas_of(plain, SQUARES({ "a", 0, 8, 0.25 }, { "b", 16, 4, 0 })), false);
    ck_assert_uint_eq(map_count(change->frames), 1);
    ck_assert_ptr_nonnull(map_get(change->frames, "a"));
    ck_assert_uint_eq(change->changed_page_count + change->patches.count, 0);
    release(change);
}
END_TEST

START_TEST(room_is_cleared_before_it_is_drawn_in_unless_all_was_repacked)
{
    bool was_repacked = _i;
    struct atlas_change *change =
        between(atlas_of(plain, SQUARES({ "a", 0, 4, 0 }, { "gone", 16, 8, 0 })),
                atlas_of(plain, SQUARES({ "a", 0, 20, 0 })), was_repacked);
    ck_assert(map_find(change->frames, "gone") && !map_get(change->frames, "gone"));
    ck_assert_uint_eq(change->changed_page_count, 1);
    ck_assert_int_eq(change->changed_pages[0].must_reload, was_repacked);
    ck_assert_uint_eq(change->patches.count, was_repacked ? 0 : 2);
    if (!was_repacked) {
        expect_patch(&change->patches.items[0], 16, 8, true);
        expect_patch(&change->patches.items[1], 0, 20, false);
    }
    ck_assert_msg(live_assets == 1, "the change holds something of the old atlas");
    release(change);
}
END_TEST

START_TEST(a_page_of_its_own_is_patched_only_once_a_client_may_have_it)
{
    struct page_style alone = plain;
    alone.alone = true;
    struct atlas *old = atlas_of(alone, SQUARES({ "a", 0, 8, 0 }));
    if (_i)
        patches_expect_client(old->pages[0]);
    for (int side = 9; side <= 10; side++) {
        struct atlas *new = atlas_of(alone, SQUARES({ "a", 0, side, 0 }));
        struct atlas_change *change = between(old, retain(new), false);
        ck_assert_int_eq(change->changed_pages[0].must_reload, !_i);
        release(change);
        old = new;
    }
    release(old);
}
END_TEST

START_TEST(an_event_names_each_plane_and_holds_no_pixels)
{
    struct page_style etc1 = { .texturing = { .texture = TEXTURE_ETC1,
                                              .container = CONTAINER_PKM } };
    struct change change = { 0 };
    map_give(&change.atlases, "hero",
             between(atlas_of(etc1, SQUARES({ "a", 0, 4, 0 })),
                     atlas_of(etc1, SQUARES({ "a", 0, 8, 0 })), false));
    map_give(&change.atlases, "old", between(atlas_new(), NULL, false));
    struct event *event = event_new(&change, 8, 0);
    change_clear(&change);
    ck_assert_int_eq(live_assets, 0);

    struct buffer text = { 0 };
    event_write(&text, event, 1, 7, NULL);
    json_t *json = json_loadb((char *)text.data, text.size, 0, NULL);
    const char *previous, *file, *raw;
    ck_assert_int_eq(json_unpack(json, "{ss s{sn s{s{s{s{ss}}} s[{ss}!] s[!]}}}", "previous",
                                 &previous, "atlases", "old", "hero", "pages", "0", "alpha", "url",
                                 &file, "patches", "alpha", &raw, "reload"),
                     0);
    ck_assert_str_eq(previous, "00000001-7");
    ck_assert_str_eq(strchr(file, '.'), ".pkm@alpha");
    ck_assert_str_eq(strchr(raw, '.'), ".raw@alpha");

    struct map *only = NULL;
    map_set(&only, "other", NULL);
    ck_assert(!event_concerns(event, only));
    map_set(&only, "old", NULL);
    ck_assert(event_concerns(event, only));
    release(only);
    json_decref(json);
    buffer_free(&text);
    release(event);
}
END_TEST

static const struct {
    const char *message;
    enum severity severity;
    int scale;
    bool has_other_errors, has_other_profile;
} sequels[] = {
    { "is cut short", SEVERITY_ERROR, 1, false, false },
    { "is empty", SEVERITY_ERROR, 1, true, false },
    { "is cut short", SEVERITY_WARNING, 1, true, false },
    { "is cut short", SEVERITY_ERROR, 2, false, true },
};

START_TEST(errors_and_the_profile_are_compared_by_what_they_say)
{
    struct snapshot *old = snapshot_after(NULL), *new = snapshot_after(NULL);
    old->profile.scale = 1;
    new->profile.scale = sequels[_i].scale;
    problems_put(&old->problems, "a", problem_new(SEVERITY_ERROR, "a.png", 0, "is cut short"));
    problems_put(&old->problems, "b", problem_new(SEVERITY_WARNING, "b.png", 0, "is large"));
    problems_put(&new->problems, "a",
                 problem_new(sequels[_i].severity, "a.png", 0, "%s", sequels[_i].message));
    struct change change = change_between(old, new, NULL);
    ck_assert_int_eq(change.has_other_errors, sequels[_i].has_other_errors);
    ck_assert_int_eq(change.has_other_profile, sequels[_i].has_other_profile);
    ck_assert_int_eq(change_concerns_all(&change), _i > 0);
    change_clear(&change);
    release(old);
    release(new);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_atlas_that_is_built_again_alike_has_no_change);
    tcase_add_test(tests, a_pivot_changes_its_frame_and_no_page);
    tcase_add_loop_test(tests, room_is_cleared_before_it_is_drawn_in_unless_all_was_repacked, 0, 2);
    tcase_add_loop_test(tests, a_page_of_its_own_is_patched_only_once_a_client_may_have_it, 0, 2);
    tcase_add_test(tests, an_event_names_each_plane_and_holds_no_pixels);
    tcase_add_loop_test(tests, errors_and_the_profile_are_compared_by_what_they_say, 0,
                        ARRAY_LEN(sequels));
}
