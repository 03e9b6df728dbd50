/* atlasd build --report, the config's budgets, and the costs that a daemon gives. */
#include <math.h>
#include <sys/stat.h>

#include "tests/support/expect.h"

#define BUILD "atlasd build art --out out "
#define REPORT " --report report.json"

static void save_art(void)
{
    save_sprite("art/hero/big.png", 1, 60, 44);
    save_sprite("art/hero/big_again.png", 1, 60, 44);
    save_sprite("art/hero/small.png", 2, 12, 12);
    save_sprite("art/ui/ok.png", 3, 20, 20);
    save_sprite("art/loose/sky.png", 4, 30, 10);
    write_text("art/resize.data", "glob=loose/*:as=file\n");
    write_text("art/jump.ogg", "boing");
    write_text("art/land.ogg", "boing");
}

static void set_budgets(const char *budgets)
{
    write_text("art/atlasd.json", text_of("{\"budgets\": %s}", budgets));
}

static json_t *read_report(void)
{
    return parse_json(read_file("report.json").data);
}

static json_t *profile_at(json_t *report, size_t index)
{
    json_t *profile = json_array_get(json_at(report, "profiles"), index);
    ck_assert_ptr_nonnull(profile);
    return profile;
}

static json_t *first_page(json_t *profile, const char *atlas)
{
    return json_array_get(json_at(profile, "atlases", atlas, "pages"), 0);
}

static json_int_t number(json_t *object, const char *key)
{
    ck_assert_msg(json_is_integer(json_at(object, key)), "no %s in %.500s", key, json_text(object));
    return json_integer_value(json_at(object, key));
}

/* Checks each of "downloads", at any depth, against the disk, and adds it to `all`. Each
 * "download_bytes" must be the sum of those below it. */
static void check_downloads(json_t *json, json_t *all)
{
    json_t *below = keep_json(json_object()), *member;
    const char *key;
    json_object_foreach (json_at(json, "downloads"), key, member) {
        struct stat info;
        ck_assert_msg(stat(text_of("out/%s", key), &info) == 0, "there is no %s", key);
        ck_assert_int_eq(json_integer_value(member), info.st_size);
        json_object_set(below, key, member);
    }
    json_object_foreach (json, key, member)
        check_downloads(member, below);
    for (size_t i = 0; i < json_array_size(json); i++)
        check_downloads(json_array_get(json, i), below);
    json_int_t sum = 0;
    json_object_foreach (below, key, member)
        sum += json_integer_value(member);
    if (json_at(json, "download_bytes"))
        ck_assert_int_eq(number(json, "download_bytes"), sum);
    json_object_update(all, below);
}

static void assert_report_is_of_the_folder(json_t *report)
{
    json_t *all = keep_json(json_object());
    check_downloads(report, all);
    char *rest = text_of("%s", must_run("find out -type f ! -name .atlasd-files -printf '%P\\n'"));
    json_int_t total = 0;
    for (const char *path; *(path = strsep(&rest, "\n"));) {
        total += (json_int_t)read_file(text_of("out/%s", path)).size;
        ck_assert_msg(json_at(all, path) || strcmp(path, "index.json") == 0, "%s is left out",
                      path);
    }
    ck_assert_int_eq(number(report, "folder_bytes"), total);
}

static const char *const shipments[] = {
    "--profile full --profile half --format native,pixi,libgdx,c",
    "--profile full --profile half --format phaser,cocos --suffix",
    "--profile full --optimize",
    "--profile full,texture=etc1,mipmaps=2,container=ktx",
    "--profile full,container=png8 --profile half,container=auto --format native,pixi",
};

START_TEST(download_bytes_are_those_on_disk_however_the_report_is_come_by)
{
    save_art();
    const char *build = text_of(BUILD "%s", shipments[_i]);
    ck_assert_int_eq(run(text_of("%s --check --report before.json", build)).status, 1);
    must_run(text_of("%s" REPORT, build));
    assert_report_is_of_the_folder(read_report());
    assert_contains(must_run(text_of("%s --report again.json", build)), "up to date");
    must_run(text_of("%s --check --store other --report fresh.json", build));
    must_run("for r in before again fresh; do diff report.json $r.json >&2 || exit; done");
}
END_TEST

START_TEST(a_report_can_be_asked_of_a_folder_that_was_built_without_one)
{
    save_art();
    must_run(BUILD "--profile full");
    struct outcome outcome = run(BUILD "--profile full --report -");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "up to date");
    assert_report_is_of_the_folder(parse_json(outcome.out));
}
END_TEST

START_TEST(pages_and_loose_pictures_take_gpu_memory_by_their_format)
{
    save_art();
    must_run(BUILD
             "--profile full --profile full,texture=etc1,mipmaps=1,container=ktx,pot=yes" REPORT);
    json_t *plain = profile_at(read_report(), 0), *page = first_page(plain, "hero");
    json_t *built = page_of(built_manifest("out/full/native"), "hero/big.png");
    struct picture texels = built_page("out/full/native", built);
    json_int_t area = (json_int_t)texels.width * texels.height;
    ck_assert_int_eq(number(page, "gpu_bytes"), 4 * area);
    ck_assert_int_eq(number(page, "filled_area"), 56 * 40 + 8 * 8);
    ck_assert_double_eq_tol(json_real_value(json_at(page, "fill")),
                            (56 * 40 + 8 * 8) / (double)area, 1e-4);
    assert_json(json_at(page, "lossless"), "true");
    ck_assert_int_eq(number(plain, "gpu_bytes"),
                     4 * (area + 30L * 10) + number(json_at(plain, "atlases", "ui"), "gpu_bytes"));
    assert_json(json_at(plain, "atlases", "hero", "sprites"),
                "[{\"drawn_area\":2240,\"gpu_bytes\":8960,\"height\":40,\"name\":\"hero/big.png\","
                "\"page\":0,\"width\":56},{\"drawn_area\":64,\"gpu_bytes\":256,\"height\":8,"
                "\"name\":\"hero/small.png\",\"page\":0,\"width\":8}]");

    /* Two planes of half a byte a texel, and a level of a quarter of that. */
    page = first_page(profile_at(read_report(), 1), "hero");
    ck_assert_int_eq(number(page, "gpu_bytes"),
                     number(page, "width") * number(page, "height") * 5 / 4);
    assert_json(json_at(page, "lossless"), "false");
}
END_TEST

START_TEST(loose_textures_count_at_the_size_that_ships)
{
    save_sprite("art/tiles.png", 1, 64, 32);
    write_text("art/tiles.tsx",
               "<tileset name=\"t\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"8\" "
               "columns=\"4\"><image source=\"tiles.png\" width=\"64\" height=\"32\"/></tileset>");
    write_text("art/etc1.pkm@alpha", "sixteen bytes...");
    must_run(BUILD "--profile half --format phaser" REPORT);
    struct picture shipped = picture_decode(read_file("out/half/phaser/tiles.png"));
    ck_assert_int_lt(shipped.width, 64);
    ck_assert_int_eq(number(profile_at(read_report(), 0), "gpu_bytes"),
                     4L * shipped.width * shipped.height + 16);
}
END_TEST

START_TEST(an_outline_draws_less_than_its_rectangle)
{
    struct picture wedge = picture_blank(128, 128);
    for (int y = 0; y < wedge.height; y++)
        memset(pixel_at(wedge, 0, y), 255, 4 * (size_t)(y + 1));
    write_file("art/hero/wedge.png", png_of(wedge));
    must_run(BUILD "--profile full,mesh=8" REPORT);
    json_t *hero = json_at(profile_at(read_report(), 0), "atlases", "hero");
    json_int_t drawn = number(json_array_get(json_at(hero, "sprites"), 0), "drawn_area");
    ck_assert_int_ge(drawn, 128 * 129 / 2);
    ck_assert_int_lt(drawn, 128 * 128 * 6 / 10);
    ck_assert_int_eq(number(hero, "drawn_area"), drawn);
}
END_TEST

START_TEST(lossy_pages_say_so)
{
    /* Too many colours for a palette, with grain that keeps a lossless file large. */
    struct picture wash = picture_blank(64, 64);
    uint64_t seed = 1;
    for (int i = 0; i < 64 * 64 * 4; i++)
        wash.pixels[i] = i % 4 == 3 ? 255 : i / 256 + random_below(&seed, 8);
    write_file("art/hero/wash.png", png_of(wash));
    write_file("art/photo/sky.jpg", jpeg_of(picture_draw(1, 64, 64, 0)));
    must_run(BUILD "--profile full,container=png8,fidelity=20" REPORT);
    json_t *profile = profile_at(read_report(), 0), *page = first_page(profile, "hero");
    assert_json(json_at(page, "container"), "\"png8\"");
    assert_json(json_at(page, "lossless"), "false");
    ck_assert_double_ge(json_real_value(json_at(page, "psnr")), 20);
    assert_json(json_at(first_page(profile, "photo"), "lossless"), "false");
}
END_TEST

START_TEST(a_build_that_is_over_fails_every_time_and_says_what_is_largest)
{
    save_art();
    set_budgets("{\"full\": {\"gpu_mib\": 0.01, \"download_mib\": 1}}");
    const char *const options[] = { "", "", "--check", REPORT };
    for (int i = 0; i < COUNT_OF(options); i++) {
        struct outcome outcome = run(text_of(BUILD "--profile full %s", options[i]));
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, "atlasd.json:1: full (native) is ");
        assert_contains(outcome.err,
                        "of GPU memory, and may take 10.2 KiB; largest: the atlas hero");
        assert_contains(outcome.err, "hero/big.png (8.8 KiB)");
        assert_lacks(outcome.err, "to download");
    }
    json_t *budgets = json_at(profile_at(read_report(), 0), "budgets");
    assert_json(json_at(json_array_get(budgets, 0), "over"), "true");
    assert_json(json_at(json_array_get(budgets, 1), "over"), "false");
    must_run("rm art/hero/big*.png && " BUILD "--profile full");
}
END_TEST

START_TEST(a_budget_is_exact_to_the_byte)
{
    save_art();
    must_run(BUILD "--profile full" REPORT);
    json_int_t bytes = number(profile_at(read_report(), 0), "download_bytes");
    for (int over = 0; over < 2; over++) {
        set_budgets(
            text_of("{\"full\": {\"download_mib\": %.17g}}", ldexp((double)(bytes - over), -20)));
        struct outcome outcome = run(BUILD "--profile full");
        ck_assert_int_eq(outcome.status, over);
        ck_assert_int_eq(strstr(outcome.err, "is 1 byte over") != NULL, over);
    }
}
END_TEST

#define NONE "{\"gpu_mib\": 0}"
static const struct {
    const char *budgets, *options;
    int status;
    const char *says;
} verdicts[] = {
    { "{\"half\": " NONE "}", "--profile full", 0, "" },
    { "{\"half\": " NONE "}", "--profile half,pot=yes", 1, "half,pot=yes (native)" },
    { "{\"half,pot=yes\": " NONE "}", "--profile half", 0, "" },
    { "{\"half,pot=yes\": " NONE "}", "--profile half,max=512,pot=yes", 1, "over its budget" },
    { "{\"half,max=512\": " NONE "}", "--profile half,limit=256,max=512", 1, "over its budget" },
    { "{\"half\": " NONE "}", "--profile half --format cocos", 1, "half (cocos)" },
    { "{\"full\": {\"atlases\": {\"*\": {\"gpu_mib\": 0.005}}}}", "--profile full", 1,
      "the atlas \"hero\" of full" },
    { "{\"full\": {\"atlases\": {\"u*\": {\"gpu_mib\": 0.005}}}}", "--profile full", 0, "" },
    { "{\"full\": {\"atlases\": {\"herro\": {\"gpu_mib\": 9}}}}", "--profile full", 1,
      "matches no atlas; the nearest is \"hero\"" },
    { "{\"hlaf\": " NONE "}", "--profile full", 2, "unknown profile \"hlaf\"" },
    { "{\"full\": {\"gpu_mb\": 1}}", "--profile full", 2, "gpu_mib" },
    { "{\"full\": {\"gpu_mib\": \"1\"}}", "--profile full", 2, "a number of MiB" },
    { "{\"full\": {\"gpu_mib\": -1}}", "--profile full", 2, "a number of MiB" },
    { "{\"full\": {}}", "--profile full", 2, "must be an object such as" },
    { "{\"full\": {\"atlases\": {}}}", "--profile full", 2, "must be an object such as" },
    { "{\"full\": {\"atlases\": {\"ui\": {\"atlases\": 1}}}}", "--profile full", 2, "atlases" },
    { "[]", "--profile full", 2, "by profile" },
};

START_TEST(budgets_hold_what_they_name_and_mistakes_are_reported)
{
    save_art();
    set_budgets(verdicts[_i].budgets);
    struct outcome outcome = run(text_of(BUILD "%s", verdicts[_i].options));
    ck_assert_msg(outcome.status == verdicts[_i].status, "%d: %s", outcome.status, outcome.err);
    assert_contains(outcome.err, verdicts[_i].says);
}
END_TEST

START_TEST(a_report_never_becomes_art_or_replaces_what_matters)
{
    save_art();
    set_budgets("{}");
    must_run(BUILD "--profile full --store store && cp -r art copy && ln -s art/jump.ogg link");
    const char *const refused[] = { "art/report.json", "art/ui/ok.png", "art/atlasd.json",
                                    "out/index.json",  "out/objects/x", "out/full",
                                    "store/x",         "link" };
    for (int i = 0; i < COUNT_OF(refused) - is_on_windows(); i++)
        ck_assert_int_eq(
            run(text_of(BUILD "--profile full --store store --report %s", refused[i])).status, 2);
    must_run("diff -r art copy");

    const char *inside = "atlasd build art --profile full --out art/out";
    must_run(text_of("%s --report art/out/report.json && %s --check", inside, inside));
    assert_lacks(read_file("art/out/full/native/manifest.json").data, "report");
}
END_TEST

START_TEST(a_report_that_cannot_be_written_fails_the_build)
{
    save_art();
    must_run("mkdir folder && touch file");
    struct outcome outcome =
        run(text_of(BUILD "--profile full --report %s", _i ? "folder" : "file/x"));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "--report f");
}
END_TEST

START_TEST(watch_keeps_the_report_current)
{
    save_art();
    must_run("set -e; mkfifo lines\n" BUILD "--profile full --watch" REPORT " > lines &\n"
             "trap \"kill $!\" EXIT; exec 3< lines\n"
             "timeout 30 grep -q 'out: changed' <&3\n"
             "grep -q small.png report.json; mv art/hero/small.png gone.png\n"
             "timeout 30 grep -q 'out: changed' <&3\n"
             "trap - EXIT; kill $!; wait $!");
    assert_lacks(read_file("report.json").data, "small.png");
    assert_report_is_of_the_folder(read_report());
}
END_TEST

START_TEST(ls_agrees_with_the_report_of_a_built_folder)
{
    save_art();
    save_sprite("art/hero/small_n.png", 5, 12, 12);
    write_text("art/hero/resize.data", "glob=*:maps=_n\n");
    const char *profile = "--profile full,texture=etc1,mipmaps=2,container=ktx";
    must_run(text_of(BUILD "%s" REPORT, profile));
    json_t *hero = json_at(profile_at(read_report(), 0), "atlases", "hero");
    const char *table = must_run(text_of("atlasctl --url out %s ls", profile));
    assert_contains(table, text_of("     3      1  %7.2f KiB  %3.0f%%  hero\n",
                                   (double)number(hero, "gpu_bytes") / 1024,
                                   100 * json_real_value(json_at(hero, "fill"))));
}
END_TEST

START_TEST(a_daemon_gives_live_costs_and_starts_no_search)
{
    save_art();
    set_budgets("{\"full\": {\"download_mib\": 1, \"atlases\": {\"hero\": " NONE "}}}");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full,container=png8");
    const char *route = "/v1/p/full,container=png8/costs";
    json_t *costs = http_json(atlasd, route), *live = page_of(manifest, "hero/big.png");
    assert_json(json_at(costs, "layout"), "\"live\"");
    ck_assert_str_eq(revision_of(costs), revision_of(manifest));
    ck_assert_int_eq(number(first_page(costs, "hero"), "gpu_bytes"),
                     4 * number(live, "width") * number(live, "height"));
    assert_json(json_at(json_array_get(json_at(costs, "budgets"), 0), "over"), "null");
    assert_json(json_at(json_array_get(json_at(costs, "budgets"), 1), "over"), "true");

    struct blob shipped = http_body(atlasd, json_string_value(json_at(live, "shipped")));
    /* It may be served before it is stored. */
    while (json_is_null(json_at(first_page(costs, "hero"), "download_bytes")))
        costs = http_json(atlasd, route);
    ck_assert_int_eq(number(first_page(costs, "hero"), "download_bytes"), shipped.size);
    assert_json(json_at(first_page(costs, "ui"), "download_bytes"), "null");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, download_bytes_are_those_on_disk_however_the_report_is_come_by, 0,
                        COUNT_OF(shipments));
    tcase_add_test(tests, a_report_can_be_asked_of_a_folder_that_was_built_without_one);
    tcase_add_test(tests, pages_and_loose_pictures_take_gpu_memory_by_their_format);
    tcase_add_test(tests, loose_textures_count_at_the_size_that_ships);
    tcase_add_test(tests, an_outline_draws_less_than_its_rectangle);
    tcase_add_test(tests, lossy_pages_say_so);
    tcase_add_test(tests, a_build_that_is_over_fails_every_time_and_says_what_is_largest);
    tcase_add_test(tests, a_budget_is_exact_to_the_byte);
    tcase_add_loop_test(tests, budgets_hold_what_they_name_and_mistakes_are_reported, 0,
                        COUNT_OF(verdicts));
    tcase_add_test(tests, a_report_never_becomes_art_or_replaces_what_matters);
    tcase_add_loop_test(tests, a_report_that_cannot_be_written_fails_the_build, 0, 2);
    tcase_add_test(tests, watch_keeps_the_report_current);
    tcase_add_test(tests, ls_agrees_with_the_report_of_a_built_folder);
    tcase_add_test(tests, a_daemon_gives_live_costs_and_starts_no_search);
}
