/* Aseprite files as sources: the editor's own exports, and files that are written here. */
#include "tests/support/aseprite.h"

#include "tests/support/expect.h"

#define HERO "art/hero.aseprite"
#define RED 255, 0, 0, 255
#define GREEN 0, 255, 0, 255
#define BLUE 0, 0, 255, 255
#define CLEAR 0, 0, 0, 0
#define PIXELS(...) ((uint8_t[]){ __VA_ARGS__ })

static void save(const char *path, struct ase_file file)
{
    write_file(path, (struct blob){ keep(file.data), file.size });
}

static struct ase_file begin(int width, int height, int depth, int flags)
{
    struct ase_file file = ase_begin(width, height, depth, ASE_LAYER_OPACITY | flags);
    ase_frame(&file, 10);
    return file;
}

static void add_dot(struct ase_file *file, struct ase_cel cel, const uint8_t *pixel)
{
    cel.width = cel.height = 1;
    cel.pixels = pixel;
    ase_cel(file, cel);
}

/* The expected frames lie one below the other. */
static void assert_frames(struct ase_file file, int width, int height, int count, uint8_t *pixels)
{
    save(HERO, file);
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "full"));
    for (int i = 0; i < count; i++)
        assert_served(atlasd, text_of("hero.aseprite#%d", i),
                      (struct picture){ width, height, pixels + 4 * width * height * i });
    daemon_stop(atlasd);
}

static json_t *animations_in(json_t *manifest)
{
    assert_no_errors(manifest);
    return json_at(manifest, "atlases", "main", "animations");
}

/* With no frames, the PNG has the file's name. The others are numbered from 1. */
static const struct {
    const char *name;
    int frames;
} exports[] = {
    { "256_color_old_palette_chunk", 0 },
    { "background", 0 },
    { "basic-16x16", 0 },
    { "big", 0 },
    { "blend_addition", 0 },
    { "blend_multiply", 0 },
    { "blend_normal", 0 },
    { "blend_overlay", 0 },
    { "blend_screen", 0 },
    { "grayscale", 0 },
    { "indexed", 1 },
    { "layers_and_tags", 4 },
    { "linked_cels", 3 },
    { "tilemap", 0 },
    { "tilemap_grayscale", 0 },
    { "tilemap_indexed", 0 },
    { "tilemap_multi", 0 },
    { "transparency", 2 },
};

START_TEST(frames_equal_the_editors_exports)
{
    const char *name = exports[_i].name;
    const char *stem = text_of("%s/%s", corpus_path("aseprite/asefile"), name);
    write_file(text_of("art/%s.ase", name), read_file(text_of("%s.aseprite", stem)));
    struct daemon *atlasd = daemon_start("art");
    if (exports[_i].frames == 0)
        assert_served(atlasd, text_of("%s.ase#0", name),
                      picture_decode(read_file(text_of("%s.png", stem))));
    for (int i = 0; i < exports[_i].frames; i++)
        assert_served(atlasd, text_of("%s.ase#%d", name, i),
                      picture_decode(read_file(text_of("%s_%02d.png", stem, i + 1))));
    daemon_stop(atlasd);
}
END_TEST

/* References that show one layer or tile, or hold several. `hide` has offsets of layers' flags. */
static const struct {
    const char *png, *name;
    int frame, hide[2];
    struct {
        int x, y, width, height;
    } part;
} details[] = {
    { "layers_and_tags", "layers_and_tags", 3, { 0 }, { 48, 0, 16, 16 } },
    { "single_layer", "layers_and_tags", 2, { 879 }, { 0, 0, 16, 16 } },
    { "tilemap_multi_map1", "tilemap_multi", 0, { 1472, 1540 }, { 0, 0, 256, 256 } },
    { "tilemap_multi_map2", "tilemap_multi", 0, { 1472, 1503 }, { 0, 0, 256, 256 } },
    { "tilemap_single_tile_1", "tilemap_multi", 0, { 1472, 1540 }, { 0, 0, 20, 16 } },
    { "tilemap_empty_edges_0_0", "tilemap_empty_edges", 0, { 0 }, { 0, 0, 16, 16 } },
    { "tilemap_empty_edges_0_1", "tilemap_empty_edges", 0, { 0 }, { 0, 0, 16, 16 } },
    { "tileset", "tileset", 0, { 0 }, { 0, 64, 16, 16 } },
    { "tileset_1", "tileset", 0, { 0 }, { 0, 0, 16, 16 } },
    { "util_extrude", "util_extrude", 0, { 0 }, { 1, 1, 16, 16 } },
};

static bool has_cell(struct picture grid, struct picture cell)
{
    for (int y = 0; y + cell.height <= grid.height; y += cell.height)
        for (int x = 0; x + cell.width <= grid.width; x += cell.width)
            if (picture_looks_equal(picture_crop(grid, x, y, cell.width, cell.height), cell))
                return true;
    return false;
}

START_TEST(exported_layers_and_tiles_appear_in_their_frames)
{
    const char *folder = corpus_path("aseprite/asefile");
    struct blob file = read_file(text_of("%s/%s.aseprite", folder, details[_i].name));
    struct picture png = picture_decode(read_file(text_of("%s/%s.png", folder, details[_i].png)));
    for (int i = 0; i < 2 && details[_i].hide[i]; i++)
        file.data[details[_i].hide[i]] &= ~1;
    write_file(HERO, file);
    struct daemon *atlasd = daemon_start("art");
    struct picture frame = served_frame(atlasd, daemon_manifest(atlasd, "full"), "main",
                                        text_of("hero.aseprite#%d", details[_i].frame));
    ck_assert(has_cell(frame, picture_crop(png, details[_i].part.x, details[_i].part.y,
                                           details[_i].part.width, details[_i].part.height)));
}
END_TEST

START_TEST(every_real_file_is_read)
{
    struct daemon *atlasd = daemon_start(text_of("'%s'", corpus_path("aseprite")));
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_ptr_nonnull(
        json_at(frame_of(manifest, "asefile/slice_advanced.aseprite#0"), "pivot"));
    daemon_stop(atlasd);
}
END_TEST

/* (50, 160, 220) over (200, 100, 40), in each mode by its number. */
static uint8_t blended[][4] = {
    { 50, 160, 220, 255 },  { 39, 63, 35, 255 },    { 211, 197, 225, 255 }, { 167, 125, 69, 255 },
    { 50, 100, 40, 255 },   { 200, 160, 220, 255 }, { 249, 255, 255, 255 }, { 0, 8, 6, 255 },
    { 78, 140, 196, 255 },  { 174, 115, 84, 255 },  { 150, 60, 180, 255 },  { 172, 134, 190, 255 },
    { 44, 148, 204, 255 },  { 204, 98, 34, 255 },   { 39, 149, 209, 255 },  { 210, 110, 50, 255 },
    { 250, 255, 255, 255 }, { 150, 0, 0, 255 },     { 255, 159, 46, 255 },
};

START_TEST(every_blend_mode_gives_its_colour)
{
    struct ase_file file = begin(1, 1, 32, 0);
    ase_layer(&file, (struct ase_layer){ 0 });
    for (int mode = 0; mode < COUNT_OF(blended); mode++)
        ase_layer(&file, (struct ase_layer){ .blend = mode });
    for (int mode = 0; mode < COUNT_OF(blended); mode++) {
        if (mode)
            ase_frame(&file, 10);
        add_dot(&file, (struct ase_cel){ 0 }, PIXELS(200, 100, 40, 255));
        add_dot(&file, (struct ase_cel){ .layer = mode + 1 }, PIXELS(50, 160, 220, 255));
    }
    assert_frames(file, 1, 1, COUNT_OF(blended), (uint8_t *)blended);
}
END_TEST

static struct {
    uint8_t below[4], above[4], expected[4];
    int mode;
} ties[] = {
    { { 60, 60, 60, 255 }, { 128, 128, 128, 255 }, { 60, 60, 60, 255 }, 12 },
    { { 60, 60, 60, 255 }, { 128, 128, 128, 255 }, { 60, 60, 60, 255 }, 13 },
    { { 200, 100, 40, 255 }, { 200, 50, 50, 255 }, { 235, 75, 75, 255 }, 12 },
};

START_TEST(hue_and_saturation_treat_equal_channels_alike)
{
    struct ase_file file = begin(1, 1, 32, 0);
    ase_layer(&file, (struct ase_layer){ 0 });
    ase_layer(&file, (struct ase_layer){ .blend = ties[_i].mode });
    add_dot(&file, (struct ase_cel){ 0 }, ties[_i].below);
    add_dot(&file, (struct ase_cel){ .layer = 1 }, ties[_i].above);
    assert_frames(file, 1, 1, 1, ties[_i].expected);
}
END_TEST

START_TEST(no_z_index_puts_a_cel_behind_the_background)
{
    struct ase_file file = begin(1, 1, 32, 0);
    ase_layer(&file, (struct ase_layer){ .is_background = true });
    ase_layer(&file, (struct ase_layer){ 0 });
    add_dot(&file, (struct ase_cel){ .z = _i ? 9 : 0 }, PIXELS(BLUE));
    add_dot(&file, (struct ase_cel){ .layer = 1, .z = _i ? 0 : -9 }, PIXELS(RED));
    assert_frames(file, 1, 1, 1, PIXELS(RED));
}
END_TEST

/* Red is raised by two, towards blue, past a group of one layer. That layer takes a step too,
 * unless its group is flattened on its own or is hidden. */
START_TEST(a_z_index_counts_the_layers_that_the_editor_counts)
{
    struct ase_file file = begin(1, 1, 32, _i == 1 ? ASE_GROUP_BLENDING : 0);
    ase_layer(&file, (struct ase_layer){ 0 });
    ase_layer(&file, (struct ase_layer){ .is_group = true, .is_hidden = _i == 2 });
    ase_layer(&file, (struct ase_layer){ .level = 1 });
    ase_layer(&file, (struct ase_layer){ 0 });
    add_dot(&file, (struct ase_cel){ .z = 2 }, PIXELS(RED));
    add_dot(&file, (struct ase_cel){ .layer = 2 }, PIXELS(GREEN));
    add_dot(&file, (struct ase_cel){ .layer = 3 }, PIXELS(BLUE));
    assert_frames(file, 1, 1, 1, _i ? PIXELS(RED) : PIXELS(BLUE));
}
END_TEST

START_TEST(hidden_layers_groups_and_references_are_left_out)
{
    const struct ase_layer layers[] = {
        { .is_group = true, .is_hidden = true },
        { .level = 1 },
        { .is_reference = true },
        { .is_hidden = true },
        { .is_group = true },
        { .level = 1 },
    };
    struct ase_file file = begin(6, 1, 32, 0);
    for (int i = 0; i < COUNT_OF(layers); i++)
        ase_layer(&file, layers[i]);
    for (int i = 0; i < COUNT_OF(layers); i++)
        if (!layers[i].is_group)
            add_dot(&file, (struct ase_cel){ .layer = i, .x = i }, PIXELS(RED));
    assert_frames(file, 6, 1, 1, PIXELS(CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, RED));
}
END_TEST

START_TEST(a_group_fades_as_one_picture_if_the_file_says_so)
{
    struct ase_file file = begin(3, 1, 32, _i ? ASE_GROUP_BLENDING : 0);
    ase_layer(&file, (struct ase_layer){ .is_group = true, .fade = 155 });
    ase_layer(&file, (struct ase_layer){ .level = 1 });
    ase_layer(&file, (struct ase_layer){ .level = 1 });
    ase_cel(&file, (struct ase_cel){
                       .layer = 1, .x = 1, .width = 2, .height = 1, .pixels = PIXELS(RED, RED) });
    add_dot(&file, (struct ase_cel){ .layer = 2, .x = 2 }, PIXELS(BLUE));
    uint8_t alpha = _i ? 100 : 255;
    assert_frames(file, 3, 1, 1, PIXELS(CLEAR, 255, 0, 0, alpha, 0, 0, 255, alpha));
}
END_TEST

START_TEST(linked_cels_have_their_own_z_index_and_are_clipped)
{
    struct ase_file file = begin(1, 1, 32, 0);
    ase_layer(&file, (struct ase_layer){ 0 });
    ase_layer(&file, (struct ase_layer){ 0 });
    ase_cel(&file, (struct ase_cel){
                       .x = -1, .width = 3, .height = 1, .pixels = PIXELS(GREEN, RED, GREEN) });
    add_dot(&file, (struct ase_cel){ .layer = 1 }, PIXELS(BLUE));
    ase_frame(&file, 10);
    ase_cel(&file, (struct ase_cel){ .x = -1, .z = 1 });
    ase_cel(&file, (struct ase_cel){ .layer = 1 });
    ase_frame(&file, 10);
    ase_cel(&file, (struct ase_cel){ .layer = 1, .y = 5 });
    assert_frames(file, 1, 1, 3, PIXELS(BLUE, RED, CLEAR));
}
END_TEST

START_TEST(indexed_tiles_are_flipped_and_unknown_ones_are_blank)
{
    struct ase_file file = begin(2, 10, 8, 0);
    ase_palette(&file, PIXELS(9, 9, 9, 255, RED, GREEN, BLUE), 4);
    ase_tileset(&file, PIXELS(0, 0, 0, 0, 1, 2, 3, 0), 2, 2);
    ase_layer(&file, (struct ase_layer){ .is_tilemap = true });
    const uint32_t tiles[] = { 1, 1 | ASE_FLIP_X, 1 | ASE_FLIP_Y, 2, 1 | ASE_FLIP_DIAGONAL };
    ase_cel(&file, (struct ase_cel){ .width = 1, .height = 5, .tiles = tiles });
    assert_frames(file, 2, 10, 1,
                  PIXELS(RED, GREEN, BLUE, CLEAR, GREEN, RED, CLEAR, BLUE, BLUE, CLEAR, RED, GREEN,
                         CLEAR, CLEAR, CLEAR, CLEAR, RED, BLUE, GREEN, CLEAR));
}
END_TEST

static struct ase_file four_frames(void)
{
    struct ase_file file = begin(20, 10, 32, 0);
    ase_layer(&file, (struct ase_layer){ 0 });
    for (int i = 0; i < 4; i++) {
        if (i)
            ase_frame(&file, 10 + 10 * i);
        add_dot(&file, (struct ase_cel){ .x = i }, PIXELS(RED));
    }
    return file;
}

START_TEST(tags_become_animations_named_after_each_copy_of_a_file)
{
    const struct ase_tag tags[] = { { "walk", 0, 1, 0 },
                                    { "back", 1, 9, 1 },
                                    { "sway", 0, 2, 2 },
                                    { "sway", 1, 3, 3 },
                                    { "\xff", 2, 2, 2 } };
    struct ase_file file = four_frames();
    ase_tags(&file, tags, COUNT_OF(tags));
    save(HERO, file);
    save("art/plain.aseprite", four_frames());
    must_run("cp " HERO " art/twin.ase");
    struct daemon *atlasd = daemon_start("art");
    json_t *animations = animations_in(daemon_manifest(atlasd, "full"));
    assert_json(json_at(animations, "hero/walk", "frames"),
                "[\"hero.aseprite#0\",\"hero.aseprite#1\"]");
    assert_json(json_at(animations, "twin/walk", "frames"), "[\"twin.ase#0\",\"twin.ase#1\"]");
    assert_json(json_at(animations, "hero/back", "durations"), "[40,30,20]");
    assert_json(json_at(animations, "hero/sway", "durations"), "[10,20,30,20]");
    assert_json(json_at(animations, "hero/sway-2", "durations"), "[40,30,20,30]");
    assert_json(json_at(animations, "hero/?", "durations"), "[30]");
    assert_json(json_at(animations, "plain", "durations"), "[10,20,30,40]");
    ck_assert_uint_eq(json_object_size(animations), 11);

    must_run("mv art/twin.ase art/moved.ase");
    animations = animations_in(daemon_manifest(atlasd, "full"));
    assert_json(json_at(animations, "moved/walk", "durations"), "[10,20]");
    assert_json(json_at(animations, "twin/walk"), "absent");
}
END_TEST

START_TEST(slices_give_a_pivot_and_insets_from_their_key_on)
{
    struct ase_file file = four_frames();
    ase_slice(&file, (struct ase_slice){ 1, { 2, 1, 16, 8 }, .pivot = (int[]){ 3, 4 } });
    ase_slice(&file, (struct ase_slice){ 2, { 1, 0, 19, 10 }, .centre = (int[]){ 2, 4, 12, 4 } });
    save(HERO, file);
    json_t *manifest = daemon_manifest(daemon_start("art"), "full");
    assert_json(json_at(frame_of(manifest, "hero.aseprite#0"), "pivot"), "absent");
    assert_json(json_at(frame_of(manifest, "hero.aseprite#1"), "slice"), "absent");
    assert_json(json_at(frame_of(manifest, "hero.aseprite#3"), "pivot"), "[0.25,0.5]");
    assert_json(json_at(frame_of(manifest, "hero.aseprite#3"), "slice"), "[3,4,5,2]");
}
END_TEST

START_TEST(repainting_one_frame_of_thirty_patches_only_that_frame)
{
    const uint8_t *frames[30];
    for (int i = 0; i < 30; i++)
        frames[i] = picture_draw(i + 1, 24, 24, 2).pixels;
    save(HERO, ase_of_frames(24, 24, frames, 30));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);

    struct picture repainted = picture_draw(99, 24, 24, 2);
    frames[17] = repainted.pixels;
    save(HERO, ase_of_frames(24, 24, frames, 30));
    json_t *change = json_at(events_next(events).data, "atlases", "main");
    json_t *patch = json_array_get(json_at(change, "patches"), 0);
    ck_assert_uint_eq(json_array_size(json_at(change, "patches")), 1);
    ck_assert_int_le(number_in(patch, "rect", 2) * number_in(patch, "rect", 3), 28 * 28);
    ck_assert_uint_eq(json_array_size(json_at(change, "reload")), 0);
    assert_served(atlasd, "hero.aseprite#17", repainted);
    events_close(events);
}
END_TEST

/* Two frames of an indexed file. Each number but 0 changes one thing that frame 1 is drawn from. */
static struct ase_file edited(int edit)
{
    struct ase_file file = begin(edit == 1 ? 6 : 4, 4, 8, 0);
    ase_palette(&file, edit == 2 ? PIXELS(CLEAR, GREEN, BLUE) : PIXELS(CLEAR, RED, BLUE), 3);
    ase_tileset(&file, PIXELS(0, edit == 3 ? 1 : 2), 1, 2);
    ase_layer(&file, (struct ase_layer){ .is_tilemap = true });
    ase_layer(&file, (struct ase_layer){
                         .fade = edit == 4 ? 99 : 0, .blend = edit == 5, .is_hidden = edit == 6 });
    add_dot(&file, (struct ase_cel){ .layer = 1 }, PIXELS(edit == 7 ? 2 : 1));
    ase_frame(&file, 10);
    ase_cel(&file, (struct ase_cel){ .width = 2, .height = 1, .tiles = (uint32_t[]){ 1, 1 } });
    ase_cel(&file, (struct ase_cel){
                       .layer = 1, .x = edit == 8, .y = edit == 9, .z = edit == 10 ? -2 : 0 });
    if (edit == 11)
        ase_slice(&file, (struct ase_slice){ 1, { 0, 0, 4, 4 }, .pivot = (int[]){ 1, 1 } });
    return file;
}

START_TEST(a_saved_frame_equals_that_of_a_new_file_whatever_changed)
{
    save(HERO, edited(0));
    struct daemon *atlasd = daemon_start("art");
    for (int edit = 1; edit <= 11; edit++) {
        save(HERO, edited(0));
        daemon_manifest(atlasd, "full");
        save(HERO, edited(edit));
        json_t *saved = frame_of(daemon_manifest(atlasd, "full"), "hero.aseprite#1");
        save(text_of("art/%d.aseprite", edit), edited(edit));
        json_t *manifest = daemon_manifest(atlasd, "full");
        const char *fresh = text_of("%d.aseprite#1", edit);
        assert_served(atlasd, "hero.aseprite#1", served_frame(atlasd, manifest, "main", fresh));
        assert_json(json_at(saved, "pivot"), edit == 11 ? "[0.25,0.25]" : "absent");
    }
    daemon_stop(atlasd);
}
END_TEST

/* Two bytes to overwrite in four_frames. Its layer starts at 144, and its first cel at 173. */
static const struct {
    int offset, value;
    const char *cause;
} faults[] = {
    { 0, 60000, "ends early" },
    { 4, 1, "not an Aseprite file" },
    { 6, 60000, "the limit is" },
    { 6, 5, "frame 5 has a bad header" },
    { 144, 9, "a chunk that ends early" },
    { 154, 1, "a group that does not exist" },
    { 160, 19, "blend mode (19)" },
    { 179, 1, "a layer that cannot hold one" },
    { 186, 1, "a link to a cel that does not exist" },
    { 195, 60000, "fewer pixels than it claims" },
    { 195, 2, "bad pixel data" },
};

START_TEST(a_damaged_file_is_refused_with_the_cause)
{
    struct ase_file file = four_frames();
    file.data[faults[_i].offset] = faults[_i].value;
    file.data[faults[_i].offset + 1] = faults[_i].value >> 8;
    save(HERO, file);
    json_t *manifest = daemon_manifest(daemon_start("art"), "full");
    assert_contains(json_text(error_for(manifest, "hero.aseprite")), faults[_i].cause);
}
END_TEST

START_TEST(any_one_wrong_byte_gives_frames_or_an_error)
{
    struct ase_file file = begin(4, 4, 8, ASE_GROUP_BLENDING);
    ase_palette(&file, PIXELS(CLEAR, RED), 2);
    ase_tileset(&file, PIXELS(0, 0, 0, 0, 1, 0, 1, 1), 2, 2);
    ase_layer(&file, (struct ase_layer){ .is_group = true });
    ase_layer(&file, (struct ase_layer){ .is_tilemap = true, .level = 1 });
    ase_cel(&file,
            (struct ase_cel){ .layer = 1, .width = 2, .height = 1, .tiles = (uint32_t[]){ 1, 1 } });
    ase_tags(&file, &(struct ase_tag){ "walk", 0, 1, 2 }, 1);
    ase_frame(&file, 10);
    ase_cel(&file, (struct ase_cel){ .layer = 1 });
    struct blob blob = { keep(file.data), file.size };
    for (size_t i = 128; i < file.size; i++) {
        file.data[i] ^= 0x82;
        write_file(text_of("art/%zu.aseprite", i), blob);
        file.data[i] ^= 0x82;
    }
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full");
    for (size_t i = 128; i < file.size; i++)
        ck_assert(error_for(manifest, text_of("%zu.aseprite", i)) ||
                  json_at(manifest, "atlases", "main", "frames", text_of("%zu.aseprite#1", i)));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(another_programs_ase_file_is_passed_on)
{
    write_text("art/scene.ase", "*3DSMAX_ASCIIEXPORT 200\n");
    json_t *manifest = daemon_manifest(daemon_start("art"), "full");
    assert_no_errors(manifest);
    ck_assert_ptr_nonnull(json_at(manifest, "files", "scene.ase"));
}
END_TEST

void add_tests(TCase *tests)
{
    if (corpus_path("aseprite")) {
        tcase_add_loop_test(tests, frames_equal_the_editors_exports, 0, COUNT_OF(exports));
        tcase_add_loop_test(tests, exported_layers_and_tiles_appear_in_their_frames, 0,
                            COUNT_OF(details));
        tcase_add_test(tests, every_real_file_is_read);
    }
    tcase_add_test(tests, every_blend_mode_gives_its_colour);
    tcase_add_loop_test(tests, hue_and_saturation_treat_equal_channels_alike, 0, COUNT_OF(ties));
    tcase_add_loop_test(tests, no_z_index_puts_a_cel_behind_the_background, 0, 2);
    tcase_add_loop_test(tests, a_z_index_counts_the_layers_that_the_editor_counts, 0, 3);
    tcase_add_test(tests, hidden_layers_groups_and_references_are_left_out);
    tcase_add_loop_test(tests, a_group_fades_as_one_picture_if_the_file_says_so, 0, 2);
    tcase_add_test(tests, linked_cels_have_their_own_z_index_and_are_clipped);
    tcase_add_test(tests, indexed_tiles_are_flipped_and_unknown_ones_are_blank);
    tcase_add_test(tests, tags_become_animations_named_after_each_copy_of_a_file);
    tcase_add_test(tests, slices_give_a_pivot_and_insets_from_their_key_on);
    tcase_add_test(tests, repainting_one_frame_of_thirty_patches_only_that_frame);
    tcase_add_test(tests, a_saved_frame_equals_that_of_a_new_file_whatever_changed);
    tcase_add_loop_test(tests, a_damaged_file_is_refused_with_the_cause, 0, COUNT_OF(faults));
    tcase_add_test(tests, any_one_wrong_byte_gives_frames_or_an_error);
    tcase_add_test(tests, another_programs_ase_file_is_passed_on);
}
