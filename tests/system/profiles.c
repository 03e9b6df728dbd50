/* Profiles through the daemon: matching, the config's bases, shared builds and live config edits.
 */
#include "tests/system/measures.h"

static struct daemon *start_with_config(const char *config)
{
    save_sprite("art/hero/a.png", 1, 40, 20);
    save_sprite("art/ui/b.png", 2, 24, 24);
    write_text("art/atlasd.json", config);
    return daemon_start("art");
}

START_TEST(both_ways_up_a_screen_is_matched_to_one_scale)
{
    struct daemon *atlasd = start_with_config("{\"art_screen\": [1920, 1080]}");
    json_t *match =
        http_json(atlasd, text_of("/v1/match?%s&max_texture=8192&textures=etc1,etc2",
                                  _i ? "width=540&height=960" : "width=960&height=540"));
    const char *profile = json_string_value(json_at(match, "profile"));
    assert_contains(profile, ",max=4096,limit=8192,compressed=etc2");
    assert_measures(frame_of(daemon_manifest(atlasd, profile), "hero/a.png"), "size", "20 10");
    daemon_stop(atlasd);
}
END_TEST

static const char *const bad_requests[][2] = {
    { "/v1/p/retina/manifest", "ipadhd, tv" },
    { "/v1/p/hd,colour=red/files/hero/a.png", "padding" },
    { "/v1/match?width=100", "height" },
    { "/v1/match?width=100&height=100&max_texture=big", "max_texture" },
};

START_TEST(a_bad_profile_or_device_is_a_400_that_says_what_is_valid)
{
    struct daemon *atlasd = start_with_config("{\"profiles\": {\"tv\": {\"scale\": 2}}}");
    struct response response = http_get(atlasd, bad_requests[_i][0]);
    ck_assert_int_eq(response.status, 400);
    assert_contains(response.body.data, bad_requests[_i][1]);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(the_config_adds_bases_and_changes_them)
{
    struct daemon *atlasd = start_with_config(
        "{\"art_density\": 4, \"profiles\": {\"hd\": {\"screen\": [750, 1334]},"
        "\"watch\": {\"screen\": \"200x240\", \"scale\": 0.25, \"max\": 64, \"trim\": false}}}");
    json_t *hd = daemon_manifest(atlasd, "hd");
    assert_measures(json_at(hd, "profile"), "screen", "750 1334");
    assert_measures(frame_of(hd, "hero/a.png"), "size", "20 10");
    assert_json(json_at(page_of(daemon_manifest(atlasd, "watch"), "hero/a.png"), "width"), "64");
    assert_contains(http_body(atlasd, "/v1/profiles").data, "\"watch\"");
    must_run("atlasd build art --profile watch --out out");
    assert_measures(frame_of(built_manifest("out/watch/native"), "hero/a.png"), "size", "10 5");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(profiles_with_equal_settings_cost_one_build)
{
    static const char *const twins[] = { "960x540", "540x960", "full,scale=0.5,padding=2" };
    struct daemon *atlasd = start_with_config("{\"art_screen\": [1920, 1080]}");
    json_t *half = daemon_manifest(atlasd, "half");
    json_int_t decoded = work_done(atlasd, "decoded"), packed = work_done(atlasd, "packed");
    for (int i = 0; i < COUNT_OF(twins); i++)
        assert_same_json(json_at(daemon_manifest(atlasd, twins[i]), "atlases"),
                         json_at(half, "atlases"));
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded);
    ck_assert_int_eq(work_done(atlasd, "packed"), packed);

    save_sprite("art/hero/a.png", 3, 40, 20);
    daemon_sync(atlasd);
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded + 1);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(only_a_devices_limit_shrinks_an_image)
{
    save_grey("art/sky.png", 90, 400, 100);
    struct daemon *atlasd = daemon_start("art");
    assert_measures(frame_of(daemon_manifest(atlasd, "full,max=64,limit=512"), "sky.png"), "size",
                    "400 100");
    json_t *frame = frame_of(daemon_manifest(atlasd, "full,max=200"), "sky.png");
    assert_measures(frame, "size", "200 50");
    assert_measures(frame, "draw", "2 2");
    assert_measures(frame, "units", "400 100");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_config_edit_rebuilds_only_what_it_affects)
{
    struct daemon *atlasd = start_with_config("{}");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    json_int_t decoded = work_done(atlasd, "decoded");
    write_text("art/atlasd.json", "{\"profiles\": {\"hd\": {\"scale\": 3}}}");
    assert_same_json(daemon_manifest(atlasd, "full"), manifest);

    write_text("art/atlasd.json", "{\"rules\": [{\"glob\": \"ui/*\", \"scale\": 0.5}]}");
    json_t *change = events_next(events).data;
    ck_assert_str_eq(frame_names(change), "ui/b.png");
    assert_json(json_at(change, "atlases", "hero"), "absent");
    ck_assert_int_eq(work_done(atlasd, "decoded"), decoded + 1);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_profile_in_use_follows_the_config)
{
    struct daemon *atlasd = start_with_config("{\"profiles\": {\"tv\": {\"scale\": 0.5}}}");
    daemon_manifest(atlasd, "tv");
    write_text("art/atlasd.json", "{\"profiles\": {\"tv\": {\"scale\": 0.25}}}");
    json_t *manifest = daemon_manifest(atlasd, "tv");
    assert_json(json_at(manifest, "profile", "scale"), "0.25");
    assert_measures(frame_of(manifest, "hero/a.png"), "size", "10 5");

    write_text("art/atlasd.json", "{\"profiles\": {\"tv\": {\"scale\": 0.25, \"max\": 64}}}");
    assert_json(json_at(page_of(daemon_manifest(atlasd, "tv"), "hero/a.png"), "width"), "64");
    must_run("rm art/atlasd.json");
    daemon_sync(atlasd);
    ck_assert_int_eq(http_get(atlasd, "/v1/p/tv/manifest").status, 400);
    daemon_stop(atlasd);
}
END_TEST

static const char *const broken_configs[][2] = {
    { "{\n\"art_density\" 4}", "not valid JSON" },
    { "{\n\"art_densty\": 4}", "art_density" },
    { "{\"rules\": [{\"glob\": \"*\",\n\"trim\": 7}]}", "yes or no" },
    { "{\"profiles\": {\"tv\": {\n\"padding\": 3}}}", "even" },
    { "{\"profiles\": {\"tv\": {\n\"variants\": [\"ipod\"]}}}", "ipod" },
    { "{\"profiles\": {\"tv\": {\"texture\": \"bc3\",\n\"container\": \"pkm\"}}}", "hold bc3" },
    { "{\"profiles\": {\"tv\": {\n\"container\": \"zip\"}}}", "pvr.ccz" },
    { "{\"profiles\": {\"tv\": {\n\"density\": 9}}, \"art_density\": 0.5}", "scale of 18" },
    { "{\n\"warm\": [\"retina\"]}", "retina" },
};

START_TEST(a_broken_config_keeps_the_last_good_settings)
{
    struct daemon *atlasd = start_with_config("{\"art_density\": 2}");
    json_t *before = daemon_manifest(atlasd, "standard");
    write_text("art/atlasd.json", broken_configs[_i][0]);
    json_t *after = daemon_manifest(atlasd, "standard");
    assert_same_json(json_at(after, "atlases"), json_at(before, "atlases"));
    assert_json(json_at(error_for(after, "atlasd.json"), "line"), "2");
    assert_contains(json_text(error_for(after, "atlasd.json")), broken_configs[_i][1]);

    struct outcome build = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(build.status, 2);
    assert_contains(build.err, "atlasd.json:2");
    write_text("art/atlasd.json", "{\"art_density\": 2}");
    assert_no_errors(daemon_manifest(atlasd, "standard"));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_base_may_name_a_container_that_only_its_own_texture_suits)
{
    struct daemon *atlasd = start_with_config(
        "{\"profiles\": {\"tv\": {\"container\": \"pkm\", \"texture\": \"etc2\"}}}");
    json_t *page = page_of(daemon_manifest(atlasd, "tv"), "hero/a.png");
    assert_contains(json_text(json_at(page, "url")), ".pkm");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, both_ways_up_a_screen_is_matched_to_one_scale, 0, 2);
    tcase_add_loop_test(tests, a_bad_profile_or_device_is_a_400_that_says_what_is_valid, 0,
                        COUNT_OF(bad_requests));
    tcase_add_test(tests, the_config_adds_bases_and_changes_them);
    tcase_add_test(tests, profiles_with_equal_settings_cost_one_build);
    tcase_add_test(tests, only_a_devices_limit_shrinks_an_image);
    tcase_add_test(tests, a_config_edit_rebuilds_only_what_it_affects);
    tcase_add_test(tests, a_profile_in_use_follows_the_config);
    tcase_add_loop_test(tests, a_broken_config_keeps_the_last_good_settings, 0,
                        COUNT_OF(broken_configs));
    tcase_add_test(tests, a_base_may_name_a_container_that_only_its_own_texture_suits);
}
