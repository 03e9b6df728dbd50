#include "tests/snippets/stage.h"

#include <stdlib.h>

const char *const stage_profiles[] = { "full", "full,rotate=yes,premultiply=yes,max=128",
                                       "half,rotate=yes,max=64" };

enum { MARGIN = 4, BLOCK = 16 };

/* Blocks of flat colour, every third one translucent, inside a margin that is trimmed. */
static void write_blocks(const char *path, uint64_t seed, int columns, int rows, int side)
{
    struct picture picture = picture_blank(columns * side + 2 * MARGIN, rows * side + 2 * MARGIN);
    for (int block = 0; block < columns * rows; block++) {
        uint8_t colour[4] = { [3] = block % 3 == 1 ? 128 : 255 };
        for (int i = 0; i < 3; i++)
            colour[i] = random_below(&seed, 256);
        for (int i = 0; i < side * side; i++)
            memcpy(pixel_at(picture, MARGIN + block % columns * side + i % side,
                            MARGIN + block / columns * side + i / side),
                   colour, sizeof colour);
    }
    write_file(path, png_of(picture));
}

static void write_pictures(const char *folder, uint64_t seed)
{
    write_blocks(text_of("%s/scene/wide.png", folder), seed, 5, 2, BLOCK);
    write_blocks(text_of("%s/scene/tall.png", folder), seed + 1, 2, 5, BLOCK);
    write_blocks(text_of("%s/scene/pixel.png", folder), seed + 2, 7, 5, 1);
}

void stage_write_art(void)
{
    write_pictures("art", 10);
    write_pictures("next", 20);
    write_text("art/scene/resize.data", "glob=pixel.png:filter=pixel\nglob=tall.png:pivot=0.5,1\n");
}

const char *stage_run(const char *command)
{
    /* Mesa keeps memory to the end, and is unloaded before a leak report could name it. */
    return must_run(text_of("SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe "
                            "LSAN_OPTIONS=detect_leaks=0 XDG_DATA_HOME=\"$PWD/data\" "
                            "xvfb-run -a -s '-screen 0 %dx%dx24' %s",
                            STAGE_WIDTH, STAGE_HEIGHT, command));
}

static void paint(struct picture screen, struct picture art, const struct stage_pose *pose)
{
    bool has_pivot = strstr(pose->name, "tall");
    for (int y = 0; y < screen.height; y++) {
        for (int x = 0; x < screen.width; x++) {
            double across = x + 0.5 - pose->x, down = y + 0.5 - pose->y;
            for (int turn = 0; turn < pose->quarter_turns; turn++) {
                double turned = down;
                down = -across;
                across = turned;
            }
            across = across / pose->scale_x + (has_pivot ? art.width / 2.0 : 0);
            down = down / pose->scale_y + (has_pivot ? art.height : 0);
            if (across < 0 || down < 0 || across >= art.width || down >= art.height)
                continue;
            const uint8_t *over = pixel_at(art, (int)across, (int)down);
            uint8_t *under = pixel_at(screen, x, y);
            for (int i = 0; i < 3; i++)
                under[i] = (over[i] * over[3] + under[i] * (255 - over[3]) + 127) / 255;
        }
    }
}

static void paint_scene(struct picture screen, const char *folder, bool pixel_art)
{
    for (const struct stage_pose *pose = stage_poses; pose < stage_poses + STAGE_POSE_COUNT; pose++)
        if ((strstr(pose->name, "pixel") != NULL) == pixel_art)
            paint(screen, picture_decode(read_file(text_of("%s/%s", folder, pose->name))), pose);
}

static bool is_near_an_edge(struct picture picture, int x, int y)
{
    enum { REACH = 5 };
    for (int row = y - REACH; row <= y + REACH; row++)
        for (int column = x - REACH; column <= x + REACH; column++)
            if (row >= 0 && column >= 0 && row < picture.height && column < picture.width &&
                memcmp(pixel_at(picture, column, row), pixel_at(picture, x, y), 3) != 0)
                return true;
    return false;
}

void stage_assert_shows(const char *screenshot, const char *folder, const char *profile)
{
    enum { ROUNDING = 3 };
    struct picture screen = picture_decode(read_file(screenshot));
    struct picture smooth = picture_blank(STAGE_WIDTH, STAGE_HEIGHT);
    memset(smooth.pixels, STAGE_GREY, (size_t)4 * STAGE_WIDTH * STAGE_HEIGHT);
    paint_scene(smooth, folder, false);
    struct picture expected = picture_crop(smooth, 0, 0, STAGE_WIDTH, STAGE_HEIGHT);
    paint_scene(expected, folder, true);

    /* At half size the edges of smooth art are blurred, but not those of pixel art. */
    bool is_blurred = strstr(profile, "half");
    for (int y = 0; y < STAGE_HEIGHT; y++) {
        for (int x = 0; x < STAGE_WIDTH; x++) {
            const uint8_t *seen = pixel_at(screen, x, y), *wanted = pixel_at(expected, x, y);
            for (int i = 0; i < 3; i++)
                if (abs(seen[i] - wanted[i]) > ROUNDING &&
                    !(is_blurred && is_near_an_edge(smooth, x, y)))
                    ck_abort_msg("%s has %d for %d at %d,%d", screenshot, seen[i], wanted[i], x, y);
        }
    }
}

static bool is_rotated(json_t *manifest, const char *name)
{
    return json_is_true(json_object_get(frame_of(manifest, name), "rotated"));
}

const char *stage_assert_reloads(const char *game, const char *profile)
{
    stage_write_art();
    must_run("cp -r art first");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, profile);
    ck_assert_int_eq(is_rotated(manifest, "scene/wide.png") ||
                         is_rotated(manifest, "scene/tall.png"),
                     strstr(profile, "rotate") != NULL);

    setenv("ATLASD_URL", atlasd->url, 1);
    setenv("ATLASD_PROFILE", profile, 1);
    const char *output = stage_run(text_of("%s '%s && cp -r next/scene art' '%s'", game,
                                           STAGE_SHOT("before.png"), STAGE_SHOT("after.png")));
    stage_assert_shows("before.png", "first", profile);
    stage_assert_shows("after.png", "next", profile);
    daemon_stop(atlasd);
    return output;
}

const char *stage_snippet(const char *page, const char *heading, const char *language)
{
    const char *text = read_file(text_of("%s/docs/%s", getenv("ATLASD_SOURCE_DIR"), page)).data;
    const char *marks[] = { text_of("# %s\n", heading), text_of("~~~%s\n", language) };
    for (int i = 0; i < COUNT_OF(marks); i++) {
        text = strstr(text, marks[i]);
        ck_assert_msg(text, "%s lacks %s", page, marks[i]);
        text += strlen(marks[i]);
    }
    const char *end = strstr(text, "~~~");
    ck_assert_ptr_nonnull(end);
    return text_of("%.*s", (int)(end - text), text);
}
