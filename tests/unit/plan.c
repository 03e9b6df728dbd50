/* What a name becomes in a profile, decided from facts alone. */
#include "tests/support/harness.h"
#include "tests/unit/planned.h"

static const struct {
    const char *path, *rules, *profile;
    struct size size;
    const char *atlas, *known_as;
    double factor;
    enum making making;
} plans[] = {
    { "ui/hud/a.png", "", "full", { 64, 32 }, "ui", "ui/hud/a.png", 1, MAKE_AT_ONCE },
    { "a.png", "", "half", { 64, 32 }, "main", "a.png", 0.5, MAKE_AT_ONCE },
    { "a.png", "", "hd", { 64, 32 }, "main", "a.png", 1, MAKE_AT_ONCE },
    { "a.svg", "", "hd", { 64, 32 }, "main", "a.svg", 2, MAKE_AT_ONCE },
    { "ui/hud/a.png",
      "atlas={dir}:name=file",
      "full",
      { 8, 8 },
      "ui-hud",
      "a.png",
      1,
      MAKE_AT_ONCE },
    { "a.png", "filter=pixel", "half", { 64, 32 }, "main", "a.png", 1, MAKE_AT_ONCE },
    { "a.png", "scale=.5", "half", { 64, 32 }, "main", "a.png", 0.25, MAKE_AT_ONCE },
    { "sky.png", "", "full", { 1500, 1100 }, "main", "sky.png", 1, MAKE_ON_DEMAND },
    { "sky.png", "", "half", { 1500, 1100 }, "main", "sky.png", 0.5, MAKE_AT_ONCE },
    { "sky.jpg", "", "full", { 8, 8 }, "main", "sky.jpg", 1, MAKE_ON_DEMAND },
    { "ui/a.png", "as=file", "half", { 8, 8 }, LOOSE_FILES, "ui/a.png", 0, MAKE_NOTHING },
    { "jump.ogg", "", "half", { 0, 0 }, LOOSE_FILES, "jump.ogg", 0, MAKE_NOTHING },
};

START_TEST(a_file_gets_its_atlas_name_size_and_moment)
{
    put_rules(plans[_i].rules);
    put_file(plans[_i].path, plans[_i].size, NULL);
    struct map *assets = planned(plans[_i].path, plans[_i].profile);
    ck_assert_uint_eq(map_count(assets), 1);
    const struct asset *asset = map_get(assets, plans[_i].path);
    ck_assert_str_eq(asset->atlas, plans[_i].atlas);
    ck_assert_str_eq(asset->known_as, plans[_i].known_as);
    ck_assert_double_eq(asset->recipe.order.factor[0], plans[_i].factor);
    ck_assert_int_eq(asset->recipe.making, plans[_i].making);
    release(assets);
}
END_TEST

static struct digest signature_under(const char *rules)
{
    put_rules(rules);
    struct map *assets = planned("a.png", "half");
    struct digest signature = ((struct asset *)map_get(assets, "a.png"))->signature;
    release(assets);
    return signature;
}

static const char *const effective_rules[] = { "atlas=x",     "trim=no",    "pivot=0,1",
                                               "slice=2",     "fps=24",     "data=yes",
                                               "icc=ignore",  "filter=box", "grid=8x8",
                                               "wrap=repeat", "as=file" };

START_TEST(every_setting_that_shows_is_in_the_signature)
{
    put_file("a.png", (struct size){ 32, 32 }, NULL);
    struct digest plain = signature_under("");
    ck_assert(digest_equal(plain, signature_under("glob=b.png:trim=no")));
    ck_assert(!digest_equal(plain, signature_under(effective_rules[_i])));
}
END_TEST

static size_t assets_of(const char *name)
{
    struct map *assets = planned(name, "full");
    size_t count = map_count(assets);
    release(assets);
    return count;
}

START_TEST(a_text_makes_stale_only_the_pictures_that_it_starts_or_stops_naming)
{
    put_file("a.png", (struct size){ 8, 8 }, NULL);
    put_file("b.png", (struct size){ 8, 8 }, NULL);
    put_file("main.lua", (struct size){ 0 }, "load 'a.png'");
    ck_assert(assets_of("a.png") == 2 && assets_of("b.png") == 1);

    map_clear(&catalog.stale_names);
    put_file("main.lua", (struct size){ 0 }, "load 'a.png'\nload 'b.png'");
    ck_assert(!map_find(catalog.stale_names, "a.png") && map_find(catalog.stale_names, "b.png"));

    map_clear(&catalog.stale_names);
    put_file("a.png", (struct size){ 9, 9 }, NULL);
    ck_assert_uint_eq(map_count(catalog.stale_names), 1);

    remove_file("main.lua");
    ck_assert(map_find(catalog.stale_names, "b.png") && assets_of("b.png") == 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, catalog_start, catalog_end);
    tcase_add_loop_test(tests, a_file_gets_its_atlas_name_size_and_moment, 0, ARRAY_LEN(plans));
    tcase_add_loop_test(tests, every_setting_that_shows_is_in_the_signature, 0,
                        ARRAY_LEN(effective_rules));
    tcase_add_test(tests, a_text_makes_stale_only_the_pictures_that_it_starts_or_stops_naming);
}
