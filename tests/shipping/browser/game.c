/* A game for Emscripten, without threads. It draws two sprites of a built folder on canvases. */
#include <atlasd.h>
#include <stdlib.h>
#include <string.h>

#ifdef __EMSCRIPTEN__ /* The linters have no Emscripten. */
#include <emscripten.h>

static struct atlasd_client *client;
static struct atlasd_sprite *sprites[2];

static void *create_texture(void *user, const struct atlasd_page *page, const void *pixels)
{
    (void)user;
    size_t size = (size_t)page->width * page->height * 4;
    void *texture = malloc(size);
    return texture ? memcpy(texture, pixels, size) : NULL;
}

static void draw(const struct atlasd_frame *frame, int index)
{
    const uint32_t *page = frame->texture;
    for (int y = 0; y < frame->rect.height; y++)
        EM_ASM({ globalThis.drawRow($0, $1, HEAPU8.slice($2, $2 + 4 * $3)); }, index, y,
               page + (size_t)(frame->rect.y + y) * frame->page_width + frame->rect.x,
               frame->rect.width);
}

static void run_frame(void)
{
    struct atlasd_frame frames[2];
    atlasd_poll(client);
    for (int i = 0; i < 2; i++)
        if (!atlasd_sprite_frame(sprites[i], &frames[i]) || !frames[i].texture)
            return;
    for (int i = 0; i < 2; i++)
        draw(&frames[i], i);
    emscripten_cancel_main_loop();
    emscripten_run_script("document.title = 'drawn'");
}

int main(void)
{
    struct atlasd_options options = { .url = "assets", .create_texture = create_texture };
    client = atlasd_open(&options, NULL);
    sprites[0] = atlasd_lookup(atlasd_load(client, "hero"), "hero/idle.png");
    sprites[1] = atlasd_lookup(atlasd_load(client, "items"), "items/coin.png");
    emscripten_set_main_loop(run_frame, 0, false);
    return 0;
}
#endif
