/* Pivots, slices and speeds that are set over HTTP, and the file of edits that keeps them. */
#include <stdlib.h>

#include "tests/support/aseprite.h"
#include "tests/support/expect.h"
#include "tests/support/psd.h"
#include "tests/system/client_game.h"

#define EDITS "art/atlasd.edits.jsonl"
#define ON_A "\"atlas\": \"main\", \"frame\": \"a.png\""
#define ON_B "\"atlas\": \"main\", \"frame\": \"b.png\""
#define RULE_A "{\"file\": \"a.png\", \"pivot\": \"0.5,1\"}"
#define RULE_B "{\"file\": \"b.png\", \"pivot\": \"0,1\"}"

static struct daemon *atlasd;
static const char *bearer, *own_origin;

static void start(const char *arguments)
{
    atlasd = daemon_start(arguments);
    bearer =
        text_of("Authorization: Bearer %s", strtok(read_file(".state/atlasd/token").data, "\r\n"));
    own_origin = text_of("Origin: %s", atlasd->url);
}

static void save_two(void)
{
    save_sprite("art/a.png", 1, 16, 16);
    save_sprite("art/b.png", 2, 16, 16);
    write_text("art/atlasd.json", "{\"edit\": true}");
}

static json_t *post(const char *profile, const char *body, long status)
{
    struct response answer = http_send(atlasd, "POST", text_of("/v1/p/%s/edits", profile),
                                       (const char *[]){ bearer, own_origin, NULL }, body);
    ck_assert_msg(answer.status == status, "%.300s gave %ld: %s", body, answer.status,
                  answer.body.data);
    return parse_json(answer.body.data);
}

static const char *body_of(const char *change)
{
    return text_of("{\"changes\": [{%s}]}", change);
}

static json_t *edit(const char *change)
{
    return post("full", body_of(change), 200);
}

static json_t *undo(json_t *answer, long status)
{
    return post("full", json_text(json_at(answer, "undo")), status);
}

/* With no sync, since an edit is answered only once it is published. */
static json_t *manifest_now(const char *profile)
{
    return http_json(atlasd, text_of("/v1/p/%s/manifest", profile));
}

static json_t *pivot_of(const char *name)
{
    return json_at(frame_of(manifest_now("full"), name), "pivot");
}

static const char *problems(const char *kind)
{
    daemon_manifest(atlasd, "full");
    return json_text(json_at(http_json(atlasd, "/v1/status"), kind));
}

static void assert_file(const char *text)
{
    ck_assert_str_eq(read_file(EDITS).data, text);
}

static void assert_no_file(void)
{
    must_run("test ! -e " EDITS);
}

/* Its frames last 100 and 300 ms. */
static void save_aseprite(const char *path, int frame_count)
{
    struct ase_file file = ase_begin(16, 16, 32, 0);
    for (int i = 0; i < frame_count; i++) {
        ase_frame(&file, i % 2 ? 300 : 100);
        if (i == 0)
            ase_layer(&file, (struct ase_layer){ .name = "Layer" });
        ase_cel(&file, (struct ase_cel){ .width = 16,
                                         .height = 16,
                                         .pixels = picture_draw(i + 1, 16, 16, 2).pixels });
    }
    write_file(path, (struct blob){ keep(file.data), file.size });
}

static void save_layers(const char *path)
{
    struct draft_pixels pixels = { 0, 0, 16, 16, picture_draw(1, 16, 16, 2).pixels };
    const struct draft_layer layers[] = { { .name = u"Head", .pixels = pixels },
                                          { .name = u"head #1 \"*\" ", .pixels = pixels } };
    struct psd_bytes bytes = psd_write(&(struct psd_draft){ .mode = DRAFT_RGB,
                                                            .depth = 8,
                                                            .channels = 4,
                                                            .flattened = pixels,
                                                            .layers = layers,
                                                            .layer_count = 2 });
    write_file(path, (struct blob){ keep(bytes.data), bytes.size });
}

static void save_every_kind(void)
{
    save_sprite("art/ [a] #1'.png", 1, 16, 16);
    save_sprite("art/ a #1'.png", 2, 16, 16);
    save_sprite("art/twice.png", 3, 16, 16);
    save_sprite("art/twice@2x.png", 4, 32, 32);
    save_sprite("art/tiles.png", 5, 32, 16);
    save_sprite("art/sheet.png", 6, 32, 16);
    write_text("art/sheet.json",
               "{\"frames\": {\"c*t: 1\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 16, \"h\": 16}},"
               "\"cat: 1\": {\"frame\": {\"x\": 16, \"y\": 0, \"w\": 16, \"h\": 16}}},"
               "\"meta\": {\"image\": \"sheet.png\"}}");
    save_aseprite("art/hero.aseprite", 2);
    save_layers("art/doll.psd");
    must_run("convert -dispose background -delay 5 art/twice.png \"art/ a #1'.png\" art/puff.gif");
    write_text("art/resize.data", "atlas=main:pivot=0,0\nglob=tiles.png:grid=16x16\n"
                                  "glob=doll.psd:as=frame:layers=top\nglob=twice.png:scale=1.5\n");
}

/* Sets each frame in turn, and gives the rules. */
static const char *edit_every_frame(const char *profile)
{
    json_t *frames = json_at(manifest_now(profile), "atlases", "main", "frames"), *frame;
    const char *name, *rules = "";
    ck_assert_int_ge(json_object_size(frames), 13);
    json_object_foreach (frames, name, frame) {
        json_t *before = json_at(manifest_now(profile), "atlases", "main", "frames");
        json_t *body = keep_json(json_pack("{s[{ss ss s[ff] s[iiii]}]}", "changes", "atlas", "main",
                                           "frame", name, "pivot", 0.25, 2.0, "slice", 1, 2, 3, 0));
        json_t *made = json_at(post(profile, json_text(body), 200), "rules");
        for (size_t i = 0; i < json_array_size(made); i++)
            rules = text_of("%s%s%s", rules, *rules ? ",\n" : "",
                            json_string_value(json_array_get(made, i)));

        const char *other;
        json_t *after = json_at(manifest_now(profile), "atlases", "main", "frames"), *now;
        json_object_foreach (after, other, now) {
            json_t *was = json_at(before, other);
            if (strcmp(other, name) == 0) {
                assert_json(json_at(now, "pivot"), "[0.25,2]");
                assert_json(json_at(now, "slice"), "[1,2,3,0]");
                ck_assert_int_eq(number_in(now, "rect", 2), number_in(now, "size", 0));
                ck_assert_int_eq(number_in(now, "rect", 3), number_in(now, "size", 1));
            } else {
                assert_same_json(json_at(now, "pivot"), json_at(was, "pivot"));
                ck_assert_str_eq(json_text(json_at(now, "slice")),
                                 json_text(json_at(was, "slice")));
                ck_assert_int_eq(number_in(now, "rect", 2), number_in(was, "rect", 2));
            }
        }
    }
    return rules;
}

START_TEST(each_kind_of_frame_is_edited_alone_and_its_rules_can_be_pasted)
{
    const char *profile = _i ? "full,scale=0.7" : "full,scale=2";
    save_every_kind();
    write_text("art/atlasd.json", "{\"edit\": true}");
    start("art");
    const char *rules = edit_every_frame(profile);
    ck_assert_str_eq(problems("warnings"), "[]");

    must_run("atlasd build art --out saved --profile half && rm " EDITS);
    write_text("art/atlasd.json", text_of("{\"rules\": [%s]}", rules));
    must_run("atlasd build art --out pasted --profile half");
    json_t *saved = built_manifest("saved/half/native");
    assert_same_json(json_at(saved, "atlases"),
                     json_at(built_manifest("pasted/half/native"), "atlases"));
    assert_json(json_at(frame_of(saved, "tiles.png#1"), "pivot"), "[0.25,2]");
    assert_json(json_at(saved, "files"), "{}");
}
END_TEST

START_TEST(borders_keep_their_detail_across_profiles)
{
    save_sprite("art/a@2x.png", 1, 16, 16);
    write_text("art/atlasd.json", "{\"edit\": true}");
    start("art");
    post("full,scale=2", body_of(ON_A ", \"slice\": [3, 3, 5, 1]"), 200);
    assert_file("{\"file\": \"a.png\", \"slice\": \"1.5,1.5,2.5,0.5\"}\n");
    assert_json(json_at(frame_of(manifest_now("full"), "a.png"), "slice"), "[2,2,3,1]");
    edit(ON_A ", \"slice\": [1, 2, 3, 1]");
    assert_json(json_at(frame_of(manifest_now("full,scale=2"), "a.png"), "slice"), "[2,3,5,1]");
}
END_TEST

static json_t *durations_of(const char *atlas, const char *animation)
{
    return json_at(manifest_now("full"), "atlases", atlas, "animations", animation, "durations");
}

START_TEST(an_animation_gets_a_speed_and_a_pivot_and_a_game_follows)
{
    save_two();
    save_aseprite("art/hero.aseprite", 2);
    for (int i = 0; i < 4; i++)
        save_sprite(text_of("art/%s/run_%d.png", i < 2 ? "cat" : "dog", i % 2), i, 16, 16);
    write_text("art/resize.data", "glob=run_*:name=file\n");
    start("art");
    struct game *game = game_open(atlasd->url, "full");
    struct atlasd_atlas *cat = atlasd_load(game->client, "cat");
    struct atlasd_animation *run = atlasd_lookup_animation(cat, "run");
    game_sync(game);

    edit("\"atlas\": \"cat\", \"animation\": \"run\", \"fps\": 4");
    edit("\"atlas\": \"cat\", \"animation\": \"run\", \"pivot\": [0.5, 1]");
    game_sync(game);
    ck_assert_double_eq_tol(atlasd_animation_length(run), 0.5, 1e-6);
    struct atlasd_frame frame;
    ck_assert(atlasd_sprite_frame(atlasd_animation_at(run, 1, NULL), &frame));
    ck_assert(frame.pivot[0] == 8 && frame.pivot[1] == 16);
    game_close(game);
    assert_json(durations_of("dog", "run"), "[100,100]");

    edit("\"atlas\": \"main\", \"animation\": \"hero\", \"fps\": 10");
    assert_json(durations_of("main", "hero"), "[50,150]");
    must_run("atlasd build art --out out --profile full");
    assert_contains(json_text(built_manifest("out/full/native")), "[50,150]");
    edit("\"atlas\": \"main\", \"animation\": \"hero\", \"fps\": null");
    assert_json(durations_of("main", "hero"), "[100,300]");
    must_run("atlasd build art --out out --profile full");
    assert_contains(json_text(built_manifest("out/full/native")), "[100,300]");
}
END_TEST

START_TEST(undo_takes_back_only_its_own_change)
{
    save_two();
    start(_i ? "art --poll" : "art");
    json_t *mine = edit(ON_B ", \"pivot\": [0, 1]"), *yours = edit(ON_A ", \"pivot\": [0.5, 1]");
    assert_file(RULE_A "\n" RULE_B "\n");
    json_t *undone = undo(mine, 200);
    assert_file(RULE_A "\n");
    assert_json(pivot_of("b.png"), "absent");
    mine = undo(undone, 200);
    assert_json(pivot_of("b.png"), "[0,1]");

    json_t *later = edit(ON_B ", \"pivot\": [1, 1]");
    assert_json(json_at(undo(mine, 409), "error", "code"), "\"edit_conflict\"");
    assert_json(pivot_of("b.png"), "[1,1]");
    undo(edit("\"rule\": {\"file\": \"b.png\"}, \"pivot\": [0.12345678901234567, 0]"), 200);
    undo(later, 200);
    undo(mine, 200);
    undo(yours, 200);
    assert_no_file();
    assert_json(pivot_of("a.png"), "absent");
    assert_lacks(json_text(http_json(atlasd, "/v1/status")), "atlasd-temporary");
}
END_TEST

#define BY_HAND "\xef\xbb\xbf# Ours\r\n{\"glob\":\"*.png\",  \"slice\":2}\r\n"
#define FEET "# Feet\r\n"

START_TEST(what_a_hand_wrote_is_kept)
{
    save_two();
    write_text(EDITS, BY_HAND FEET "{\"file\":\"b.png\",\"pivot\":[1,0]}\r\n"
                                   "{\"Pivot\":[1,1],\"file\":\"b.png\",\"fps\":2.5}");
    start("art");
    assert_json(pivot_of("b.png"), "[1,1]");
    assert_json(json_at(frame_of(manifest_now("full"), "a.png"), "slice"), "[2,2,2,2]");
    edit(ON_A ", \"pivot\": [0.5, 1]");
    edit(ON_B ", \"pivot\": [0, 1]");
    assert_file(BY_HAND RULE_A "\r\n" FEET
                               "{\"Pivot\": \"0,1\", \"file\": \"b.png\", \"fps\": 2.5}\r\n");
    write_text(EDITS, "");
    ck_assert_str_eq(problems("errors"), "[]");
    assert_json(pivot_of("b.png"), "absent");
}
END_TEST

static const struct {
    const char *line, *cause;
} mistakes[] = { { "<<<<<<< HEAD", "merge conflict" },
                 { "{\"file\": \"b.png\", \"pivot\": \"16,32\"}", "pivot must be" },
                 { "{\"glob\": \"*\", \"ignore\": true}", "only pivot, slice and fps" },
                 { RULE_B ",", "not valid JSON" } };

START_TEST(a_broken_file_is_reported_by_line_and_never_overwritten)
{
    save_two();
    start("art");
    edit(ON_A ", \"pivot\": [0.5, 1]");
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        const char *text = text_of(RULE_A "\n%s\n", mistakes[i].line);
        write_text(EDITS, text);
        const char *refusal = json_text(post("full", body_of(ON_B ", \"pivot\": [0, 0]"), 409));
        assert_contains(refusal, "atlasd.edits.jsonl:2");
        assert_file(text);
        assert_contains(problems("errors"), mistakes[i].cause);
        assert_json(json_at(http_json(atlasd, "/v1/p/full/edits"), "error", "line"), "2");
        assert_json(pivot_of("a.png"), "[0.5,1]");
    }
    struct outcome build = run("atlasd build art --out out --profile full");
    ck_assert_int_eq(build.status, 1);
    assert_contains(build.err, "atlasd.edits.jsonl:2");
    write_text(EDITS, RULE_B);
    ck_assert_str_eq(problems("errors"), "[]");
    assert_json(pivot_of("b.png"), "[0,1]");
}
END_TEST

START_TEST(an_edit_whose_subject_has_gone_is_kept_with_a_warning)
{
    save_two();
    save_aseprite("art/hero.aseprite", 3);
    save_aseprite("art/cat/cat.aseprite", 2);
    start("art");
    edit(ON_A ", \"pivot\": [0.5, 1]");
    edit("\"atlas\": \"main\", \"frame\": \"hero.aseprite#2\", \"pivot\": [0.5, 1]");
    edit("\"atlas\": \"cat\", \"animation\": \"cat/cat\", \"fps\": 7.5");
    assert_lacks(json_text(http_json(atlasd, "/v1/p/full/edits")), "gone");
    assert_lacks(problems("warnings"), "matches no file");
    must_run("rm -r art/a.png art/cat");
    save_aseprite("art/hero.aseprite", 2);
    const char *warnings = problems("warnings");
    assert_contains(warnings, "\\\"a.png\\\" matches no file");
    assert_contains(warnings, "has no frame \\\"2\\\"");
    assert_contains(warnings, "has no such animation");

    json_t *edits = json_at(http_json(atlasd, "/v1/p/full/edits"), "edits");
    ck_assert_int_eq(json_array_size(edits), 3);
    for (size_t i = 0; i < 3; i++) {
        json_t *one = json_array_get(edits, i);
        assert_json(json_at(one, "gone"), "true");
        edit(text_of("\"rule\": %s, %s: null", json_text(json_at(one, "rule")),
                     json_text(json_at(one, "key"))));
    }
    ck_assert_str_eq(problems("warnings"), "[]");
    assert_no_file();
}
END_TEST

START_TEST(only_the_file_beside_the_config_counts_and_none_ships)
{
    save_two();
    must_run("mv art/atlasd.json .");
    write_text(EDITS, RULE_B);
    start("art");
    assert_contains(problems("warnings"), "does not lie beside the config");
    edit(ON_A ", \"pivot\": [0.5, 1]");
    ck_assert_str_eq(read_file("atlasd.edits.jsonl").data, RULE_A "\n");
    assert_json(pivot_of("b.png"), "absent");
    assert_json(json_at(manifest_now("full"), "files"), "{}");

    write_text("art/atlasd.json", "{}");
    ck_assert_str_eq(problems("warnings"), "[]");
    assert_json(pivot_of("a.png"), "absent");
    assert_json(pivot_of("b.png"), "[0,1]");
}
END_TEST

START_TEST(without_edit_nothing_is_written_and_the_rule_is_given)
{
    save_two();
    write_text("art/atlasd.json", "{}");
    start("art");
    bearer = NULL;
    json_t *answer = edit(ON_A ", \"pivot\": [0.5, 1]");
    assert_json(json_at(answer, "saved"), "false");
    ck_assert_str_eq(json_string_value(json_array_get(json_at(answer, "rules"), 0)), RULE_A);
    assert_json(pivot_of("a.png"), "absent");
    assert_no_file();
}
END_TEST

static long status_with(const char *credential, const char *origin)
{
    return http_send(atlasd, "POST", "/v1/p/full/edits",
                     (const char *[]){ credential, origin, NULL },
                     body_of(ON_A ", \"pivot\": [0, 0]"))
        .status;
}

START_TEST(saving_needs_the_token_and_the_own_origin)
{
    save_two();
    write_text("art/atlasd.json", "{\"edit\": true, \"origins\": [\"https://example.com\"]}");
    start("art");
    const char *token = strrchr(bearer, ' ') + 1;
    ck_assert_int_eq(status_with("Accept: */*", own_origin), 401);
    ck_assert_int_eq(status_with("Authorization: Bearer wrong", own_origin), 401);
    ck_assert_int_eq(
        status_with(text_of("Cookie: atlasd-1=%.*s", (int)strlen(token) / 2, token), own_origin),
        401);
    ck_assert_int_eq(status_with(bearer, NULL), 403);
    ck_assert_int_eq(status_with(bearer, "Origin: null"), 403);
    ck_assert_int_eq(status_with(bearer, "Origin: http://127.0.0.1:1"), 403);
    ck_assert_int_eq(status_with(bearer, "Origin: https://example.com"), 403);
    assert_no_file();
    ck_assert_int_eq(status_with(bearer, own_origin), 200);
}
END_TEST

START_TEST(nothing_else_can_be_written)
{
    static const char *const changes[] = {
        ON_A,
        ON_A ", \"ignore\": true",
        ON_A ", \"fps\": 5",
        ON_A ", \"pivot\": [1e300, 0]",
        ON_A ", \"pivot\": \"0,0:as=file\"",
        ON_A ", \"slice\": [8, 0, 8, 0]",
        ON_A ", \"slice\": [-1, 0, 0, 0]",
        ON_A ", \"pivot\": [0, 0]}, {" ON_B ", \"pivot\": [0]",
        "\"rule\": {\"glob\": \"*\"}, \"pivot\": \"0,0\"",
        "\"rule\": {}, \"pivot\": \"0,0\"",
        "\"rule\": {\"file\": \"a.png\", \"as\": \"file\"}, \"pivot\": \"0,0\"",
        "\"rule\": {\"file\": \"a.png\"}, \"pivot\": \"0,0\\n{}\"",
    };
    save_two();
    start("art");
    for (int i = 0; i < COUNT_OF(changes); i++)
        post("full", body_of(changes[i]), 400);
    post("full", "", 400);
    post("full", body_of("\"atlas\": \"main\", \"frame\": \"../c.png\", \"pivot\": [0, 0]"), 404);
    ck_assert_int_eq(status_with(bearer, "Content-Length: 1048577"), 413);
    post("full",
         text_of("{\"save\": false, \"changes\": [{" ON_A ", \"pivot\": [0, 0]}]%100000s}", ""),
         200);
    assert_no_file();

    if (is_on_windows())
        return;
    write_text("other", RULE_B);
    must_run("ln -s ../other " EDITS);
    assert_contains(json_text(post("full", body_of(ON_A ", \"pivot\": [0, 0]"), 409)), "symlink");
    assert_contains(problems("errors"), "atlasd.edits.jsonl");
    must_run("rm " EDITS " && ln other " EDITS);
    edit(ON_A ", \"pivot\": [0, 0]");
    ck_assert_str_eq(read_file("other").data, RULE_B);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kind_of_frame_is_edited_alone_and_its_rules_can_be_pasted, 0,
                        2);
    tcase_add_test(tests, borders_keep_their_detail_across_profiles);
    tcase_add_test(tests, an_animation_gets_a_speed_and_a_pivot_and_a_game_follows);
    tcase_add_loop_test(tests, undo_takes_back_only_its_own_change, 0, 2);
    tcase_add_test(tests, what_a_hand_wrote_is_kept);
    tcase_add_test(tests, a_broken_file_is_reported_by_line_and_never_overwritten);
    tcase_add_test(tests, an_edit_whose_subject_has_gone_is_kept_with_a_warning);
    tcase_add_test(tests, only_the_file_beside_the_config_counts_and_none_ships);
    tcase_add_test(tests, without_edit_nothing_is_written_and_the_rule_is_given);
    tcase_add_test(tests, saving_needs_the_token_and_the_own_origin);
    tcase_add_test(tests, nothing_else_can_be_written);
}
