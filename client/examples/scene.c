#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { TILE = 64, GROUND = SCENE_HEIGHT - TILE, PIT = 640, ERRORS_SHOWN = 4 };
enum { MAP_COLUMNS = 15, LEDGE = GROUND - 4 * TILE }; /* The map's first row has the ledge. */

static const uint32_t INK = 0x35254aff, RED = 0xb0203cff;

static const char *const atlas_names[] = { "background", "world", "coin", "hero", "ui" };

/* Back to front. The art's rules put each pivot at the middle of the bottom edge. */
static const struct {
    const char *name;
    float x, y;
    int copies; /* More of it, a tile apart. */
} props[] = {
    { "world/tree.png", 110, GROUND + 6, 0 },    { "world/bush.png", 205, GROUND + 6, 0 },
    { "world/mushroom.png", 42, GROUND + 6, 0 }, { "world/daisy.png", 290, GROUND + 6, 0 },
    { "world/sign.png", 520, GROUND + 6, 0 },    { "world/rock.png", 756, GROUND + 6, 0 },
    { "world/violet.png", 815, GROUND + 6, 0 },  { "world/crate.png", 880, GROUND + 5, 1 },
    { "world/crate.png", 912, GROUND - 56, 0 },  { "world/violet.png", 284, LEDGE + 6, 0 },
};

struct scene {
    struct atlasd_client *client;
    struct atlasd_batch *batch;
    struct atlasd_atlas *atlases[COUNT(atlas_names)];
    struct atlasd_sprite *sky, *cloud, *panel, *hearts[2], *props[COUNT(props)];
    struct atlasd_animation *run, *idle, *coin;
    struct atlasd_file *map;
    struct atlasd_sprite *tileset;
    struct atlasd_font *font;
    bool still;
    char drawn[64], reported[64]; /* Revisions. */
    char errors[2048];
};

/* Handles are looked up once. They follow every reload, even of art that does not exist yet. */
static void look_up_art(struct scene *scene)
{
    enum { BACKGROUND, WORLD, COIN, HERO, UI };
    struct atlasd_atlas **atlases = scene->atlases;
    for (size_t i = 0; i < COUNT(atlas_names); i++)
        atlases[i] = atlasd_load(scene->client, atlas_names[i]);
    for (size_t i = 0; i < COUNT(props); i++)
        scene->props[i] = atlasd_lookup(atlases[WORLD], props[i].name);
    scene->sky = atlasd_lookup(atlases[BACKGROUND], "background/sky.png");
    scene->cloud = atlasd_lookup(atlases[WORLD], "world/cloud.png");
    scene->panel = atlasd_lookup(atlases[UI], "ui/panel.png");
    scene->hearts[0] = atlasd_lookup(atlases[UI], "ui/heart.png");
    scene->hearts[1] = atlasd_lookup(atlases[UI], "ui/heart_empty.png");
    scene->run = atlasd_lookup_animation(atlases[HERO], "hero/run");
    scene->idle = atlasd_lookup_animation(atlases[HERO], "hero/idle");
    scene->coin = atlasd_lookup_animation(atlases[COIN], "coin/spin");
    scene->map = atlasd_read(scene->client, "level/meadow.tmx", NULL, NULL);
    scene->tileset = atlasd_image(scene->client, "level/tiles.png");
    scene->font = atlasd_load_font(scene->client, "font/pen.fnt");
}

/* options.user is the renderer's, so this cannot live in the scene. */
static struct atlasd_error lost_contact;

static void note_connection(void *user, const char *trouble)
{
    (void)user;
    snprintf(lost_contact.message, sizeof lost_contact.message, "%s", trouble ? trouble : "");
    if (trouble) {
        printf("trouble: %s\n", trouble);
        fflush(stdout);
    }
}

static void print_usage(FILE *out, const char *program)
{
    fprintf(out,
            "Usage: %s [--still] [URL_OR_FOLDER]\n"
            "Draw the demo art from a daemon (default " ATLASD_DEFAULT_URL ") or a built folder.\n"
            "\n"
            "  --still    let nothing move\n"
            "  --help     print this text\n"
            "  --version  print the version\n",
            program);
}

bool scene_print_help(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0)
            print_usage(stdout, argv[0]);
        else if (strcmp(argv[i], "--version") == 0)
            puts("atlasd example " PACKAGE_VERSION);
        else
            continue;
        return true;
    }
    return false;
}

struct scene *scene_open(struct atlasd_options options, int argc, char **argv)
{
    bool still = argc > 1 && strcmp(argv[1], "--still") == 0;
    options.url = argv[1 + still];
    if (argc > 2 + still || (options.url && options.url[0] == '-')) {
        print_usage(stderr, argv[0]);
        return NULL;
    }
    options.placeholder = true;
    options.connection_changed = note_connection;

    struct atlasd_error error = { "out of memory" };
    struct scene *scene = calloc(1, sizeof *scene);
    if (!scene || !(scene->batch = atlasd_batch_new()) ||
        !(scene->client = atlasd_open(&options, &error))) {
        fprintf(stderr, "%s: %s\n", argv[0], error.message);
        scene_close(scene);
        return NULL;
    }
    scene->still = still;
    look_up_art(scene);
    return scene;
}

void scene_close(struct scene *scene)
{
    if (!scene)
        return;
    atlasd_close(scene->client);
    atlasd_batch_free(scene->batch);
    free(scene);
}

static void put(struct scene *scene, const struct atlasd_sprite *sprite, float x, float y)
{
    atlasd_batch_add(scene->batch, sprite, &(struct atlasd_pose){ .x = x, .y = y });
}

/* Comes in at the left again after leaving at the right. */
static float drift(float start, float speed, double seconds)
{
    return (float)fmod(start + 100 + speed * seconds, SCENE_WIDTH + 200) - 100;
}

static float jump_height(float x)
{
    float along = (x - PIT) / 160;
    return fmaxf(0, 130 * (1 - along * along));
}

/* The map's one layer is in CSV, where 0 is no tile and 1 is the tileset's first. */
static void add_map(struct scene *scene)
{
    const char *map = atlasd_file_bytes(scene->map, NULL);
    char *at = map ? strstr(map, "\"csv\">") : NULL;
    for (int cell = 0; at && (at = strpbrk(at, "0123456789<")) && *at != '<'; cell++) {
        int column = cell % MAP_COLUMNS, row = cell / MAP_COLUMNS;
        struct atlasd_pose pose = { .x = column * TILE, .y = LEDGE + row * TILE };
        struct atlasd_grid grid = { .width = TILE, .height = TILE };
        struct atlasd_quad quad;
        if (atlasd_tile_quad(scene->tileset, grid, (int)(strtoul(at, &at, 10) & 0xffff) - 1, &pose,
                             &quad))
            atlasd_batch_add_quad(scene->batch, &quad);
    }
}

static void add_world(struct scene *scene, double seconds)
{
    put(scene, scene->sky, 0, 0);
    put(scene, scene->cloud, drift(470, 9, seconds), 120);
    put(scene, scene->cloud, drift(830, 14, seconds), 180);
    add_map(scene);
    for (size_t i = 0; i < COUNT(props); i++)
        for (int copy = 0; copy <= props[i].copies; copy++)
            put(scene, scene->props[i], props[i].x + copy * TILE, props[i].y);
    for (int i = 0; i < 5; i++) {
        float x = PIT + 52 * (i - 2);
        put(scene, atlasd_animation_frame(scene->coin, seconds + 0.1 * i), x,
            GROUND - 60 - jump_height(x));
    }

    struct atlasd_pose cub = { .x = 376, .y = LEDGE + 8, .scale_x = -0.7f, .scale_y = 0.7f };
    atlasd_batch_add(scene->batch, atlasd_animation_frame(scene->idle, seconds), &cub);
    float x = drift(400, 240, seconds);
    put(scene, atlasd_animation_frame(scene->run, seconds), x, GROUND + 6 - jump_height(x));
}

static void add_panel(struct scene *scene, float x, float y, float width, float height)
{
    struct atlasd_quad quads[9];
    int count = atlasd_sprite_slices(scene->panel, x, y, width, height, quads);
    for (int i = 0; i < count; i++)
        atlasd_batch_add_quad(scene->batch, &quads[i]);
}

static void add_status(struct scene *scene)
{
    add_panel(scene, 20, 20, 176, 76);
    for (int i = 0; i < 3; i++)
        put(scene, scene->hearts[i == 2], 66 + 42 * i, 77);
    atlasd_batch_add_text(scene->batch, scene->font,
                          "Save a sprite, the tiles, the map or this font, and watch.",
                          &(struct atlasd_text_style){ .width = 400, .align = ATLASD_RIGHT },
                          &(struct atlasd_pose){ .x = SCENE_WIDTH - 420, .y = 24, .colour = INK });
}

/* Lines about lost contact and broken art, or "" if all is well. */
static const char *list_errors(struct scene *scene)
{
    size_t count;
    const struct atlasd_problem *problems = atlasd_problems(scene->client, &count);
    char *text = scene->errors;
    snprintf(text, sizeof scene->errors, "%s", lost_contact.message);
    for (size_t i = 0; i < count && i <= ERRORS_SHOWN; i++) {
        size_t used = strlen(text), room = sizeof scene->errors - used;
        const char *gap = used ? "\n" : "";
        if (i == ERRORS_SHOWN)
            snprintf(text + used, room, "%sand %zu more", gap, count - i);
        else if (problems[i].line)
            snprintf(text + used, room, "%s%s:%d: %s", gap, problems[i].path, problems[i].line,
                     problems[i].message);
        else
            snprintf(text + used, room, "%s%s: %s", gap, problems[i].path, problems[i].message);
    }
    return text;
}

static void add_errors(struct scene *scene)
{
    enum { MARGIN = 20 };
    const char *errors = list_errors(scene);
    struct atlasd_text_style style = { .width = SCENE_WIDTH - 2 * MARGIN };
    struct atlasd_text_size size;
    if (!*errors || !atlasd_font_measure(scene->font, errors, &style, &size))
        return;
    float top = SCENE_HEIGHT - size.height - 2 * MARGIN;
    add_panel(scene, 0, top, SCENE_WIDTH, SCENE_HEIGHT - top);
    atlasd_batch_add_text(scene->batch, scene->font, errors, &style,
                          &(struct atlasd_pose){ .x = MARGIN, .y = top + MARGIN, .colour = RED });
}

const struct atlasd_run *scene_frame(struct scene *scene, double seconds, size_t *count)
{
    atlasd_poll(scene->client);
    atlasd_batch_clear(scene->batch);
    add_world(scene, scene->still ? 0 : seconds);
    add_status(scene);
    add_errors(scene);
    return atlasd_batch_runs(scene->batch, count);
}

void scene_presented(struct scene *scene)
{
    /* A frame late, since presenting only queues a frame. */
    if (strcmp(scene->drawn, scene->reported) != 0) {
        memcpy(scene->reported, scene->drawn, sizeof scene->reported);
        printf("showing %s\n", scene->reported);
        fflush(stdout);
    }
    const char *revision = atlasd_revision(scene->client);
    if (!atlasd_is_loading(scene->client))
        snprintf(scene->drawn, sizeof scene->drawn, "%s", revision);
}
