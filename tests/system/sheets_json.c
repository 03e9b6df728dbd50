/* JSON sheets as Aseprite exports them, in other encodings, and with values of the wrong type. */
#include "tests/support/expect.h"

/* Texts here have ' for ". */
static void save_json(const char *path, const char *text)
{
    char *json = text_of("%s", text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text(path, json);
}

/* Four frames of 8x8 that last 10, 20, 30 and 40 ms. */
static void save_export(const char *stem, const char *meta)
{
    const char *frames = "";
    for (int i = 0; i < 4; i++)
        frames = text_of("%s%s'%s%d':{'frame':{'x':%d,'y':0,'w':8,'h':8},'duration':%d}", frames,
                         i ? "," : "", stem, 8 + i, 8 * i, 10 + 10 * i);
    save_json("art/cat.json", text_of("{'frames':{%s},'meta':{%s}}", frames, meta));
    save_sprite("art/cat.png", 1, 32, 8);
}

static json_t *built(void)
{
    must_run("atlasd build art --profile full --out out");
    return built_manifest("out/full/native");
}

START_TEST(tags_become_animations_with_their_durations)
{
    save_export("c", "'image':'cat.png','frameTags':["
                     "{'name':'idle','from':0,'to':1,'direction':'forward'},"
                     "{'name':'run','from':2,'to':9,'direction':'reverse'},"
                     "{'name':'sway','from':0,'to':2,'direction':'pingpong'},"
                     "{'name':'sway','from':1,'to':3,'direction':'pingpong_reverse'}]");
    json_t *animations = json_at(built(), "atlases", "cat", "animations");
    assert_json(json_at(animations, "cat/idle"),
                "{\"durations\":[10,20],\"frames\":[\"c8\",\"c9\"]}");
    assert_json(json_at(animations, "cat/run", "frames"), "[\"c11\",\"c10\"]");
    assert_json(json_at(animations, "cat/sway", "durations"), "[10,20,30,20]");
    assert_json(json_at(animations, "cat/sway-2", "durations"), "[40,30,20,30]");
    ck_assert_uint_eq(json_object_size(animations), 4);
}
END_TEST

START_TEST(numbered_frames_keep_their_durations)
{
    save_export(_i ? "" : "walk_", "'image':'cat.png','frameTags':[]");
    json_t *animations = json_at(built(), "atlases", "cat", "animations");
    assert_json(json_at(animations, _i ? "cat" : "walk", "durations"), "[10,20,30,40]");
    ck_assert_uint_eq(json_object_size(animations), 1);
}
END_TEST

START_TEST(slices_give_a_pivot_and_insets_from_their_key_on)
{
    save_export("c", "'image':'cat.png','slices':[{'keys':[{'frame':0,'bounds':{}}]},"
                     "{'keys':[{'frame':1,'bounds':{'x':1,'y':0,'w':7,'h':8},"
                     "'center':{'x':1,'y':3,'w':2,'h':4},'pivot':{'x':1,'y':4}}]}]");
    json_t *manifest = built();
    assert_json(json_at(manifest_frame(manifest, "cat", "c8"), "pivot"), "absent");
    assert_json(json_at(manifest_frame(manifest, "cat", "c11"), "pivot"), "[0.25,0.5]");
    assert_json(json_at(manifest_frame(manifest, "cat", "c11"), "slice"), "[2,3,4,1]");
}
END_TEST

START_TEST(a_picture_named_by_the_artists_whole_path_is_found_beside_the_sheet)
{
    save_export("c", _i ? "'image':'/home/ann/cat.png'" : "'image':'C:\\\\art\\\\cat.png'");
    manifest_frame(built(), "cat", "c8");
}
END_TEST

START_TEST(inner_padding_changes_neither_size_nor_place)
{
    struct picture texture = picture_blank(32, 12), kept = picture_draw(1, 5, 6, 0);
    struct picture whole = picture_draw(2, 8, 8, 0), trimmed = picture_blank(8, 8);
    picture_paste(texture, whole, 2, 2);
    picture_paste(texture, kept, 14, 2);
    picture_paste(trimmed, kept, 3, 1);
    write_file("art/cat.png", png_of(texture));
    save_json("art/cat.json",
              "{'frames':{'a':{'frame':{'x':0,'y':0,'w':12,'h':12},'trimmed':false,'duration':9,"
              "'spriteSourceSize':{'x':0,'y':0,'w':8,'h':8},'sourceSize':{'w':8,'h':8}},"
              "'b':{'frame':{'x':12,'y':0,'w':9,'h':10},'trimmed':true,'duration':9,"
              "'spriteSourceSize':{'x':3,'y':1,'w':5,'h':6},'sourceSize':{'w':8,'h':8}}},"
              "'meta':{'image':'cat.png'}}");
    json_t *manifest = built();
    ck_assert(picture_looks_equal(built_frame("out/full/native", manifest, "cat", "a"), whole));
    ck_assert(picture_looks_equal(built_frame("out/full/native", manifest, "cat", "b"), trimmed));
}
END_TEST

START_TEST(a_sheet_in_utf16_is_read)
{
    save_export("\xc3\xa9", "'image':'cat.png'");
    must_run(text_of("(printf '\\357\\273\\277'; cat art/cat.json) | iconv -f UTF-8 -t %s >wide &&"
                     "mv wide art/cat.json",
                     _i ? "UTF-16BE" : "UTF-16LE"));
    ck_assert_str_eq(frame_names(built()), "\xc3\xa9"
                                           "10 \xc3\xa9"
                                           "11 \xc3\xa9"
                                           "8 \xc3\xa9"
                                           "9");
}
END_TEST

static void save_frame_with(const char *members)
{
    save_sprite("art/cat.png", 1, 8, 8);
    save_json("art/cat.json", text_of("{'frames':{'a':{'frame':{'x':0,'y':0,'w':8,'h':8},%s}},"
                                      "'meta':{'image':'cat.png'}}",
                                      members));
}

static const struct {
    const char *key, *value;
} mistyped[] = {
    { "pivot", "{'x':null,'y':null}" },
    { "pivot", "{'x':0.5}" },
    { "anchor", "[0.5,0.5]" },
    { "spriteSourceSize", "{'x':'3','y':0}" },
    { "sourceSize", "{'w':true,'h':8}" },
    { "borders", "{'left':1,'top':1,'right':1,'bottom':null}" },
    { "rotated", "'true'" },
    { "duration", "'50'" },
    { "vertices", "[[0,null]]" },
};

START_TEST(a_value_of_the_wrong_type_is_an_error_that_names_it)
{
    save_frame_with(text_of("'%s':%s", mistyped[_i].key, mistyped[_i].value));
    struct outcome outcome = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, text_of("the \"%s\" of the frame \"a\"", mistyped[_i].key));
}
END_TEST

START_TEST(a_member_that_is_null_is_absent)
{
    save_frame_with(_i ? "'anchor':null,'pivot':{'x':0.5,'y':0.25}" : "'pivot':null");
    assert_json(json_at(manifest_frame(built(), "cat", "a"), "pivot"),
                _i ? "[0.5,0.25]" : "absent");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tags_become_animations_with_their_durations);
    tcase_add_loop_test(tests, numbered_frames_keep_their_durations, 0, 2);
    tcase_add_test(tests, slices_give_a_pivot_and_insets_from_their_key_on);
    tcase_add_loop_test(tests, a_picture_named_by_the_artists_whole_path_is_found_beside_the_sheet,
                        0, 2);
    tcase_add_test(tests, inner_padding_changes_neither_size_nor_place);
    tcase_add_loop_test(tests, a_sheet_in_utf16_is_read, 0, 2);
    tcase_add_loop_test(tests, a_value_of_the_wrong_type_is_an_error_that_names_it, 0,
                        COUNT_OF(mistyped));
    tcase_add_loop_test(tests, a_member_that_is_null_is_absent, 0, 2);
}
