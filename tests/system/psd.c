/* Photoshop files as sources, on files that are written here. */
#include "tests/support/psd.h"

#include <lcms2.h>
#include <stdlib.h>

#include "tests/support/expect.h"

#define RED 255, 0, 0, 255
#define GREEN 0, 255, 0, 255
#define BLUE 0, 0, 255, 255
#define CLEAR 0, 0, 0, 0
#define BYTES(...) ((uint8_t[]){ __VA_ARGS__ })
#define ROW(x, width, ...) ((struct draft_pixels){ x, 0, width, 1, BYTES(__VA_ARGS__) })
#define BLOCK(key, text) .block_key = (key), .block = (text), .block_size = sizeof(text) - 1

static struct blob blob_of(struct psd_draft draft)
{
    struct psd_bytes bytes = psd_write(&draft);
    return (struct blob){ keep(bytes.data), bytes.size };
}

static struct draft_pixels pixels_of(struct picture picture)
{
    return (struct draft_pixels){ 0, 0, picture.width, picture.height, picture.pixels };
}

static struct psd_draft draft_of(struct picture picture, const struct draft_layer *layers,
                                 int count)
{
    return (struct psd_draft){ .mode = DRAFT_RGB,
                               .compression = DRAFT_RLE,
                               .depth = 8,
                               .channels = 4,
                               .flattened = pixels_of(picture),
                               .says_transparent = true,
                               .layers = layers,
                               .layer_count = count };
}

static struct daemon *serve(const char *rules)
{
    write_text("art/resize.data", rules);
    return daemon_start("art");
}

static void assert_row(struct daemon *atlasd, const char *name, int width, const uint8_t *wanted,
                       int tolerance)
{
    struct picture got = served_frame(atlasd, daemon_manifest(atlasd, "full"), "main", name);
    ck_assert_int_eq(got.width, width);
    for (int i = 0; i < 4 * width; i++)
        ck_assert_msg(abs(got.pixels[i] - wanted[i]) <= tolerance || (i % 4 < 3 && !wanted[i | 3]),
                      "%s has %d at byte %d, and not %d", name, got.pixels[i], i, wanted[i]);
}

static void assert_refused(json_t *manifest, const char *path, const char *words)
{
    assert_contains(json_text(error_for(manifest, path)), words);
}

START_TEST(each_depth_and_compression_gives_the_same_picture_and_layer)
{
    struct picture picture = picture_draw(1, 150, 9, 2);
    struct draft_layer layer = { u"A", .pixels = pixels_of(picture) };
    enum { CASES = 3 * 4 * 2 };
    for (int i = 0; i < CASES; i++) {
        struct psd_draft draft = draft_of(picture, &layer, 1);
        draft.depth = 8 << i % 3;
        draft.compression = i / 3 % 4;
        draft.is_large = i / 12;
        write_file(text_of("art/flat%d.PSD", i), blob_of(draft));
        write_file(text_of("art/top%d.psb", i), blob_of(draft));
    }
    struct daemon *atlasd = serve("glob=*:as=frame:icc=ignore\nglob=top*:layers=top");
    for (int i = 0; i < CASES; i++) {
        assert_served(atlasd, text_of("flat%d.PSD", i), picture);
        assert_served(atlasd, text_of("top%d.psb#A", i), picture);
    }
}
END_TEST

static const uint8_t palette[768] = { 10, 11, [256] = 20, 21, [512] = 30, 31 };

/* Two pixels each. */
static const struct {
    struct psd_draft draft;
    uint8_t stored[10], seen[8];
} colours[] = {
    { { .mode = DRAFT_BITMAP, .depth = 1, .channels = 1 },
      { 0, 255 },
      { 0, 0, 0, 255, 255, 255, 255, 255 } },
    { { .mode = DRAFT_GREY, .depth = 16, .channels = 1 },
      { 7, 90 },
      { 7, 7, 7, 255, 90, 90, 90, 255 } },
    { { .mode = DRAFT_DUOTONE, .depth = 8, .channels = 1 },
      { 7, 90 },
      { 7, 7, 7, 255, 90, 90, 90, 255 } },
    { { .mode = DRAFT_INDEXED, .depth = 8, .channels = 1, .palette = palette },
      { 0, 1 },
      { 10, 20, 30, 255, CLEAR } },
    { { .mode = DRAFT_CMYK, .depth = 8, .channels = 5 },
      { 255, 0, 0, 255, 255, 255, 255, 255, 127, 128 },
      { RED, 0, 0, 0, 128 } },
    /* sRGB's red is (54.3, 80.8, 69.9), and L* 50 is its grey 119. */
    { { .mode = DRAFT_LAB, .depth = 8, .channels = 3 },
      { 138, 209, 198, 128, 128, 128 },
      { RED, 119, 119, 119, 255 } },
    /* Floats are linear light. */
    { { .mode = DRAFT_GREY, .depth = 32, .channels = 1 },
      { 55, 255 },
      { 128, 128, 128, 255, 255, 255, 255, 255 } },
    /* Over white, as Photoshop and GIMP store it; and not, as Krita does. */
    { { .mode = DRAFT_RGB,
        .depth = 8,
        .channels = 4,
        .says_transparent = true,
        .names_channels = true },
      { 255, 127, 127, 128, 255, 255, 255, 0 },
      { 255, 0, 0, 128, CLEAR } },
    { { .mode = DRAFT_RGB, .depth = 16, .channels = 4, .says_transparent = true },
      { 255, 127, 127, 128, CLEAR },
      { 255, 127, 127, 128, CLEAR } },
    /* A saved selection. */
    { { .mode = DRAFT_RGB, .depth = 8, .channels = 4, .names_channels = true },
      { 255, 0, 0, 128, 0, 0, 255, 0 },
      { RED, BLUE } },
};

START_TEST(each_colour_mode_and_kind_of_transparency_looks_as_in_the_editor)
{
    for (int i = 0; i < COUNT_OF(colours); i++) {
        struct psd_draft draft = colours[i].draft;
        draft.flattened = (struct draft_pixels){ 0, 0, 2, 1, colours[i].stored };
        draft.layers = &(struct draft_layer){ .name = u"A" };
        draft.layer_count = draft.says_transparent;
        write_file(text_of("art/%d.psd", i), blob_of(draft));
    }
    struct daemon *atlasd = serve("glob=*:as=frame");
    for (int i = 0; i < COUNT_OF(colours); i++)
        assert_row(atlasd, text_of("%d.psd", i), 2, colours[i].seen, 1);
}
END_TEST

START_TEST(a_profile_is_applied_unless_a_rule_ignores_it)
{
    cmsToneCurve *linear = cmsBuildGamma(NULL, 1);
    cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), linear);
    uint8_t bytes[1024];
    cmsUInt32Number size = sizeof bytes;
    ck_assert(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(linear);
    struct psd_draft draft = { .mode = DRAFT_GREY,
                               .depth = 8,
                               .channels = 1,
                               .flattened = ROW(0, 1, 55),
                               .profile = bytes,
                               .profile_size = size };
    write_file("art/flat.psd", blob_of(draft));
    write_file("art/ignored.psd", blob_of(draft));
    draft.depth = 16;
    write_file("art/deep.psd", blob_of(draft));
    write_file("art/top.psd", blob_of(draft));
    struct daemon *atlasd = serve("glob=*:as=frame\nglob=top*:layers=top\nglob=ign*:icc=ignore");
    assert_row(atlasd, "flat.psd", 1, BYTES(128, 128, 128, 255), 1);
    assert_row(atlasd, "deep.psd", 1, BYTES(128, 128, 128, 255), 1);
    assert_row(atlasd, "top.psd#Background", 1, BYTES(128, 128, 128, 255), 1);
    assert_row(atlasd, "ignored.psd", 1, BYTES(55, 55, 55, 255), 0);
}
END_TEST

START_TEST(groups_masks_clipping_and_modes_are_drawn)
{
    const struct draft_layer layers[] = {
        { .role = DRAFT_DIVIDER },
        { u"Skin", .pixels = ROW(-1, 3, BLUE, 255, 255, 0, 255, RED) },
        { u"Tint", .pixels = ROW(0, 3, GREEN, CLEAR, GREEN), .mode = "mul ", .is_clipped = true },
        { u"T\u00eate \U0001F600", DRAFT_GROUP, .mode = "pass" },
        { u"Masked", .pixels = ROW(0, 3, RED, RED, RED), .mask = ROW(1, 1, 255), .mask_fade = 51 },
        { u"Unmasked", .pixels = ROW(0, 3, RED, RED, RED), .mask = ROW(1, 1, 0),
          .is_mask_disabled = true },
        { u"Faint", .pixels = ROW(2, 1, BLUE), .fade = 127, BLOCK("iOpa", "\x80\0\0\0") },
        { u"Hidden", .is_hidden = true, BLOCK("levl", "") },
        { u"Plain", .pixels = ROW(0, 1, BLUE), BLOCK("lfx2", "masterFXSwitchbool\0enabbool\1") },
    };
    struct psd_draft draft = draft_of(picture_blank(3, 1), layers, COUNT_OF(layers));
    draft.lacks_flattened = true;
    write_file("art/a.psd", blob_of(draft));
    write_file("art/flat.psd", blob_of(draft));
    struct daemon *atlasd = serve("glob=*:as=frame\nglob=a.psd:layers=top");
    assert_row(atlasd, "a.psd#T\u00eate \U0001F600", 3, BYTES(GREEN, RED, CLEAR), 0);
    assert_row(atlasd, "a.psd#Masked", 3, BYTES(255, 0, 0, 51, RED, 255, 0, 0, 51), 0);
    assert_row(atlasd, "a.psd#Unmasked", 3, BYTES(RED, RED, RED), 0);
    assert_row(atlasd, "a.psd#Faint", 3, BYTES(CLEAR, CLEAR, 0, 0, 255, 64), 0);
    assert_row(atlasd, "a.psd#Plain", 3, BYTES(BLUE, CLEAR, CLEAR), 0);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_lacks(frame_names(manifest), "Hidden");
    assert_refused(manifest, "flat.psd", "Maximize PSD and PSB File Compatibility");
}
END_TEST

START_TEST(layers_in_linear_light_are_not_laid_over_each_other)
{
    const struct draft_layer layers[] = {
        { u"", .role = DRAFT_DIVIDER },
        { u"Face", .pixels = ROW(0, 1, RED) },
        { u"Blush", .pixels = ROW(0, 1, 0, 0, 255, 128) },
        { u"Head", .role = DRAFT_GROUP },
    };
    struct psd_draft draft = draft_of(picture_blank(1, 1), layers, COUNT_OF(layers));
    draft.depth = 32;
    write_file("art/top.psd", blob_of(draft));
    write_file("art/all.psd", blob_of(draft));
    struct daemon *atlasd = serve("glob=*:as=frame:layers=all\nglob=top*:layers=top");
    assert_refused(daemon_manifest(atlasd, "full"), "top.psd", "Blush\\\" is blended in");
    assert_row(atlasd, "all.psd#Head/Face", 1, BYTES(RED), 0);
}
END_TEST

START_TEST(what_cannot_be_drawn_is_refused_by_the_layers_name)
{
    const struct {
        struct draft_layer layer;
        const char *words;
    } cases[] = {
        { { BLOCK("lfx2", "masterFXSwitchbool\1enabbool\1") }, "has layer effects" },
        { { BLOCK("curv", "") }, "is an adjustment layer" },
        { { BLOCK("SoCo", "") }, "is a fill" },
        { { BLOCK("vmsk", "\0\0\0\3\0\0\0\0") }, "has a vector mask" },
        { { BLOCK("knko", "\1\0\0\0") }, "uses Knockout" },
        { { BLOCK("brst", "\0\0\0\1") }, "blends only some channels" },
        { { BLOCK("artb", "") }, "is an artboard" },
        { { .blends_if = true }, "uses Blend If" },
        { { .mode = "diss" }, "has the mode Dissolve" },
        { { .mask = ROW(0, 1, 9), .is_mask_feathered = true }, "has a feathered mask" },
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct draft_layer layer = cases[i].layer;
        layer.name = u"Glow";
        write_file(text_of("art/%d.psd", i), blob_of(draft_of(picture_blank(1, 1), &layer, 1)));
    }
    json_t *manifest = daemon_manifest(serve("glob=*:as=frame:layers=all"), "full");
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(manifest, text_of("%d.psd", i), text_of("Glow\\\" %s", cases[i].words));
}
END_TEST

START_TEST(a_group_that_passes_modes_through_can_have_no_clipping_or_fill)
{
    struct draft_layer layers[] = {
        { .role = DRAFT_DIVIDER },
        { u"Ground", .pixels = ROW(0, 1, BLUE) },
        { u"Light", .pixels = ROW(0, 1, GREEN), .mode = "vLit" },
        { u"Group", DRAFT_GROUP, .mode = "pass" },
        { u"Clipped", .is_clipped = true },
    };
    struct picture blank = picture_blank(1, 1);
    write_file("art/plain.psd", blob_of(draft_of(blank, layers, 4)));
    write_file("art/clipped.psd", blob_of(draft_of(blank, layers, 5)));
    layers[3] = (struct draft_layer){ u"Group", DRAFT_GROUP, .mode = "pass", BLOCK("iOpa", "A\0") };
    write_file("art/fill.psd", blob_of(draft_of(blank, layers, 4)));
    struct daemon *atlasd = serve("glob=*:as=frame:layers=top");
    assert_row(atlasd, "plain.psd#Group", 1, BYTES(GREEN), 0);
    assert_refused(daemon_manifest(atlasd, "full"), "clipped.psd", "part of a clipping mask");
    assert_refused(daemon_manifest(atlasd, "full"), "fill.psd", "less than full fill");
}
END_TEST

START_TEST(a_damaged_file_or_one_past_a_limit_harms_only_itself)
{
    enum { HEIGHT_AT = 14, WIDTH_AT = 18, NESTED = 100 };
    struct picture picture = picture_draw(1, 20, 20, 2);
    struct draft_layer layers[NESTED] = { { u"A", .pixels = pixels_of(picture) } };
    struct psd_draft draft = draft_of(picture, layers, 1);
    struct blob file = blob_of(draft);
    write_file("art/good.psd", file);
    write_file("art/cut.psd", (struct blob){ file.data, file.size - 1 });
    file.data[HEIGHT_AT + 1] = 1;
    write_file("art/huge.psd", file);
    draft.compression = DRAFT_ZIP;
    file = blob_of(draft);
    file.data[HEIGHT_AT + 2] = file.data[WIDTH_AT + 2] = 0x3f;
    write_file("art/bomb.psd", file);
    layers[0].role = DRAFT_GROUP;
    write_file("art/top-unpaired.psd", blob_of(draft));
    for (int i = 0; i < NESTED; i++)
        layers[i].role = DRAFT_DIVIDER;
    write_file("art/top-deep.psd", blob_of(draft_of(picture, layers, NESTED)));

    struct daemon *atlasd = serve("glob=*:as=frame\nglob=top*:layers=top");
    assert_served(atlasd, "good.psd", picture);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_refused(manifest, "cut.psd", "cut off");
    assert_refused(manifest, "huge.psd", "past the limit");
    assert_refused(manifest, "bomb.psd", "cut off");
    assert_refused(manifest, "top-unpaired.psd", "only one end");
    assert_refused(manifest, "top-deep.psd", "limit");
}
END_TEST

START_TEST(a_psd_can_be_a_sheets_texture)
{
    struct picture picture = picture_draw(1, 12, 8, 0);
    write_file("art/page.psd", blob_of(draft_of(picture, NULL, 0)));
    write_text("art/ui.json",
               "{\"frames\": {\"ok.png\": {\"frame\": {\"x\": 2, \"y\": 1, \"w\": 5, "
               "\"h\": 6}}}, \"meta\": {\"image\": \"page.psd\"}}");
    struct daemon *atlasd = serve("glob=*.psd:as=frame");
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "ui", "ok.png"),
                                  picture_crop(picture, 2, 1, 5, 6)));
}
END_TEST

/* The copy is a new file each time, and so is drawn whole. */
START_TEST(a_save_that_changes_some_rows_gives_what_a_new_file_would)
{
    enum { SIDE = 260, DAB = 20 };
    static const char *const profiles[] = { "full", "half" };
    struct picture picture = picture_draw(1, SIDE, SIDE, 40);
    uint8_t *mask = memset(picture_blank(SIDE, SIDE).pixels, 200, (size_t)SIDE * SIDE);
    const struct draft_layer layers[] = {
        { u"A", .pixels = pixels_of(picture), .mask = { 0, 3, SIDE, SIDE, mask } },
    };
    struct daemon *atlasd = serve(_i ? "glob=*:as=frame:layers=top" : "glob=*:as=frame");
    const char *suffix = _i ? "#A" : "";
    for (int save = 0; save < 4; save++) {
        if (save == 2)
            memset(mask + (size_t)100 * SIDE, 30, (size_t)SIDE * DAB);
        else
            picture_paste(picture, picture_draw(save + 2, DAB, DAB, 1), 70 * save, 80 * save);
        struct blob file = blob_of(draft_of(picture, layers, COUNT_OF(layers)));
        write_file("art/a.psd", file);
        daemon_sync(atlasd);
        struct psd_draft copy = draft_of(picture, layers, COUNT_OF(layers));
        copy.compression = DRAFT_RAW;
        write_file(text_of("art/copy%d.psd", save), blob_of(copy));
        for (int i = 0; i < COUNT_OF(profiles); i++) {
            json_t *manifest = daemon_manifest(atlasd, profiles[i]);
            ck_assert(picture_equal(
                served_frame(atlasd, manifest, "main", text_of("a.psd%s", suffix)),
                served_frame(atlasd, manifest, "main", text_of("copy%d.psd%s", save, suffix))));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_depth_and_compression_gives_the_same_picture_and_layer);
    tcase_add_test(tests, each_colour_mode_and_kind_of_transparency_looks_as_in_the_editor);
    tcase_add_test(tests, a_profile_is_applied_unless_a_rule_ignores_it);
    tcase_add_test(tests, groups_masks_clipping_and_modes_are_drawn);
    tcase_add_test(tests, layers_in_linear_light_are_not_laid_over_each_other);
    tcase_add_test(tests, what_cannot_be_drawn_is_refused_by_the_layers_name);
    tcase_add_test(tests, a_group_that_passes_modes_through_can_have_no_clipping_or_fill);
    tcase_add_test(tests, a_damaged_file_or_one_past_a_limit_harms_only_itself);
    tcase_add_test(tests, a_psd_can_be_a_sheets_texture);
    tcase_add_loop_test(tests, a_save_that_changes_some_rows_gives_what_a_new_file_would, 0, 2);
}
