/* An atlas's builder, given renditions that have sizes and digests but no pixels. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arrange/atlas_builder.h"
#include "tests/support/harness.h"
#include "tests/unit/planned.h"

static struct atlas_builder *builder;
static struct profile profile;
static struct map *edited;

static void start(void)
{
    catalog_start();
    profile = profile_named("full,max=256");
    builder = atlas_builder_new("main", true, NULL);
}

static void end(void)
{
    release(builder);
    catalog_end();
}

static void rendition_clear(void *block)
{
    struct rendition *rendition = block;
    free(rendition->product.parts);
    free(rendition->failure);
}

/* Pictures of one size and `look` have the same pixels. */
static struct rendition *save(const char *name, int width, int height, int look)
{
    struct size size = { width, height };
    put_file(name, size, NULL);
    struct map *assets = planned(name, profile.name);
    struct asset *asset = map_get(assets, name);
    struct rendition *rendition = shared_new(sizeof *rendition, rendition_clear);
    ARRAY_PUSH(rendition->product.parts, rendition->product.count,
               (struct part){ .digest = digest_of((int[]){ width, height, look }, 3 * sizeof(int)),
                              .source_size = size,
                              .size = size,
                              .trimmed = { 0, 0, width, height } });
    asset->rendition = rendition;
    map_set(&edited, name, asset);
    release(assets);
    return rendition;
}

static void apply(void)
{
    atlas_builder_apply(builder, &(struct edit){ .profile = &profile, .assets = edited });
    map_clear(&edited);
}

static const struct frame *frame(const char *name)
{
    return map_get(builder->atlas->frames, name);
}

static bool lie_together(const struct frame *a, const struct frame *b)
{
    return a->wire.page == b->wire.page && a->wire.rect.x == b->wire.rect.x &&
           a->wire.rect.y == b->wire.rect.y;
}

START_TEST(an_edit_moves_no_other_frame_unless_all_are_packed_afresh)
{
    uint64_t seed = _i;
    int sticky_edits = 0;
    for (int step = 0; step < 300; step++) {
        char name[16];
        snprintf(name, sizeof name, "s%dx.png", random_below(&seed, 40));
        struct atlas *before = retain(builder->atlas);
        if (random_below(&seed, 5))
            save(name, 4 + random_below(&seed, 40), 4 + random_below(&seed, 40), step);
        else
            map_set(&edited, name, NULL);
        apply();
        bool is_sticky = before && builder->atlas && !builder->was_repacked;
        sticky_edits += is_sticky;
        MAP_EACH (entry, is_sticky ? before->frames : NULL)
            ck_assert(strcmp(entry->key, name) == 0 || frame(entry->key) == entry->value);
        release(before);
    }
    ck_assert_int_gt(sticky_edits, 250);
}
END_TEST

START_TEST(twins_share_a_place_which_is_drawn_from_one_that_is_still_there)
{
    save("a.png", 10, 10, 1);
    save("b.png", 10, 10, 1);
    apply();
    ck_assert(lie_together(frame("a.png"), frame("b.png")));
    struct digest page = builder->atlas->pages[0]->id;

    map_set(&edited, "a.png", NULL);
    apply();
    ck_assert(digest_equal(page, builder->atlas->pages[0]->id));
    ck_assert_ptr_eq(builder->atlas->pages[0]->slots->value, frame("b.png"));

    const struct rendition *newest = save("b.png", 10, 10, 1);
    apply();
    ck_assert(digest_equal(page, builder->atlas->pages[0]->id));
    ck_assert_ptr_eq(((struct frame *)builder->atlas->pages[0]->slots->value)->asset->rendition,
                     newest);
}
END_TEST

START_TEST(a_failure_keeps_the_last_good_frame_and_is_reported_unless_it_was_abandoned)
{
    save("a.png", 10, 10, 1);
    apply();
    struct rendition *failed = save("a.png", 20, 20, 2);
    failed->failure = xcalloc(1, sizeof *failed->failure);
    failed->was_abandoned = _i;
    apply();
    ck_assert_int_eq(frame("a.png")->wire.size[0], 10);
    ck_assert_uint_eq(map_count(builder->names.problems), !_i);
}
END_TEST

START_TEST(numbered_frames_are_an_animation_while_there_are_two)
{
    save("run_2.png", 8, 8, 1);
    apply();
    ck_assert(!builder->atlas->animations);
    save("run_10.png", 8, 8, 2);
    apply();
    ck_assert(map_find(builder->atlas->animations, "run"));
    map_set(&edited, "run_2.png", NULL);
    apply();
    ck_assert(!builder->atlas->animations);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, end);
    tcase_add_loop_test(tests, an_edit_moves_no_other_frame_unless_all_are_packed_afresh, 0, 4);
    tcase_add_test(tests, twins_share_a_place_which_is_drawn_from_one_that_is_still_there);
    tcase_add_loop_test(
        tests, a_failure_keeps_the_last_good_frame_and_is_reported_unless_it_was_abandoned, 0, 2);
    tcase_add_test(tests, numbered_frames_are_an_animation_while_there_are_two);
}
