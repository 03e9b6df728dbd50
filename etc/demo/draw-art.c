/* draw-art DIR [COAT]: writes the demo art. With a colour, it redraws only the hero, in that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "etc/demo/sprites.h"

static const struct sprite {
    const char *name;
    void (*draw)(cairo_t *cr, struct look look);
    int width, height;
    int colour;
    int frames; /* 0 for a still. */
    int edge;
} sprites[] = {
    { "hero/run", draw_hero_run, HERO_SIDE, HERO_SIDE, BLUE, 8, 0 },
    { "hero/idle", draw_hero_idle, HERO_SIDE, HERO_SIDE, BLUE, 6, 0 },
    { "coin/spin", draw_coin, 48, 48, GOLD, 8, 0 },
    { "world/ground_left", draw_ground, TILE, TILE, GRASS, 0, -1 },
    { "world/ground", draw_ground, TILE, TILE, GRASS, 0, 0 },
    { "world/ground_right", draw_ground, TILE, TILE, GRASS, 0, 1 },
    { "world/ledge_left", draw_ledge, TILE, TILE, GRASS, 0, -1 },
    { "world/ledge", draw_ledge, TILE, TILE, GRASS, 0, 0 },
    { "world/ledge_right", draw_ledge, TILE, TILE, GRASS, 0, 1 },
    { "world/tree", draw_tree, 192, 256, LEAF, 0, 0 },
    { "world/bush", draw_bush, 112, 64, LEAF, 0, 0 },
    { "world/rock", draw_rock, 72, 48, STONE, 0, 0 },
    { "world/crate", draw_crate, 64, 64, WOOD, 0, 0 },
    { "world/sign", draw_sign, 64, 80, WOOD, 0, 0 },
    { "world/mushroom", draw_mushroom, 48, 48, RED, 0, 0 },
    { "world/daisy", draw_flower, 32, 48, WHITE, 0, 0 },
    { "world/violet", draw_flower, 32, 48, PLUM, 0, 0 },
    { "world/cloud", draw_cloud, 160, 72, WHITE, 0, 0 },
    { "ui/panel", draw_panel, 96, 96, WOOD, 0, 0 },
    { "ui/button", draw_button, 96, 48, TEAL, 0, 0 },
    { "ui/heart", draw_heart, 40, 40, RED, 0, 0 },
    { "ui/heart_empty", draw_heart, 40, 40, STONE, 0, 0 },
    { "background/sky", draw_sky, SKY_WIDTH, SKY_HEIGHT, SKY, 0, 0 },
    { "level/tiles", draw_tileset, 6 * TILE, TILE, GRASS, 0, 0 },
    { "font/pen", draw_font_page, FONT_WIDTH, FONT_HEIGHT, WHITE, 0, 0 },
};

static const struct {
    const char *name;
    int colour;
} coats[] = { { "blue", BLUE }, { "teal", TEAL }, { "red", RED }, { "plum", PLUM } };

/* The examples stand things on the ground by their pivots, and stretch the panel. */
static const char config[] = "{\n"
                             "  \"rules\": [\n"
                             "    { \"glob\": \"hero/*\", \"pivot\": [0.5, 1] },\n"
                             "    { \"glob\": \"hero/run_*\", \"fps\": 14 },\n"
                             "    { \"glob\": \"coin/*\", \"pivot\": [0.5, 1] },\n"
                             "    { \"glob\": \"world/*\", \"pivot\": [0.5, 1] },\n"
                             "    { \"glob\": \"ui/heart*\", \"pivot\": [0.5, 1] },\n"
                             "    { \"glob\": \"ui/panel.png\", \"slice\": [24, 24, 24, 24] }\n"
                             "  ]\n"
                             "}\n";

static const char level[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<map version=\"1.10\" orientation=\"orthogonal\" width=\"15\" height=\"5\" tilewidth=\"64\"\n"
    "     tileheight=\"64\">\n"
    " <tileset firstgid=\"1\" name=\"tiles\" tilewidth=\"64\" tileheight=\"64\" columns=\"6\">\n"
    "  <image source=\"tiles.png\" width=\"384\" height=\"64\"/>\n"
    " </tileset>\n"
    " <layer id=\"1\" name=\"ground\" width=\"15\" height=\"5\">\n"
    "  <data encoding=\"csv\">\n"
    "0,0,0,0,1,2,3,0,0,0,0,0,0,0,0,\n"
    "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\n"
    "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\n"
    "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\n"
    "5,5,5,5,5,5,5,5,6,0,0,4,5,5,5\n"
    "</data>\n"
    " </layer>\n"
    "</map>\n";

static bool write_text(const char *folder, const char *name, const char *text)
{
    char *path = xformat("%s/%s", folder, name);
    struct error err;
    bool ok = file_write(path, (struct bytes){ (const void *)text, strlen(text) }, &err);
    if (!ok)
        fprintf(stderr, "draw-art: %s: %s\n", path, err.message);
    free(path);
    return ok;
}

static cairo_status_t append_png(void *png, const unsigned char *data, unsigned size)
{
    struct error err;
    return buffer_append(png, data, size, &err) ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

static bool write_frame(const char *folder, const struct sprite *sprite, int frame)
{
    cairo_surface_t *canvas =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, sprite->width, sprite->height);
    cairo_t *cr = cairo_create(canvas);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    sprite->draw(cr,
                 (struct look){ frame / fmax(sprite->frames, 1), sprite->colour, sprite->edge });

    char *path = sprite->frames ? xformat("%s/%s_%02d.png", folder, sprite->name, frame + 1)
                                : xformat("%s/%s.png", folder, sprite->name);
    struct buffer png = { 0 };
    struct error err;
    cairo_status_t status = cairo_surface_write_to_png_stream(canvas, append_png, &png);
    bool ok = status ? error_set(&err, 0, "%s", cairo_status_to_string(status))
                     : file_write(path, buffer_bytes(&png), &err);
    if (!ok)
        fprintf(stderr, "draw-art: %s: %s\n", path, err.message);
    buffer_free(&png);
    free(path);
    cairo_destroy(cr);
    cairo_surface_destroy(canvas);
    return ok;
}

int main(int argc, char **argv)
{
    int coat = 0;
    for (size_t i = 0; argc == 3 && i < ARRAY_LEN(coats); i++)
        if (strcmp(argv[2], coats[i].name) == 0)
            coat = coats[i].colour;
    if ((argc != 2 && !coat) || argv[1][0] == '-') {
        fputs("Usage: draw-art DIR [blue|teal|red|plum]\n", stderr);
        return 2;
    }

    for (size_t i = 0; i < ARRAY_LEN(sprites); i++) {
        struct sprite sprite = sprites[i];
        if (coat && strncmp(sprite.name, "hero/", strlen("hero/")) != 0)
            continue;
        if (coat)
            sprite.colour = coat;
        for (int frame = 0; frame == 0 || frame < sprite.frames; frame++)
            if (!write_frame(argv[1], &sprite, frame))
                return EXIT_FAILURE;
    }
    char *font = describe_font("pen.png");
    bool ok = coat || (write_text(argv[1], "font/pen.fnt", font) &&
                       write_text(argv[1], "level/meadow.tmx", level) &&
                       write_text(argv[1], "atlasd.json", config));
    free(font);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
