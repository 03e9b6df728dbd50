/* The scene, with its sprites, tile map and text, through SDL's renderer. */
#include <SDL.h>

#include "scene.h"

static void update_texture(void *renderer, void *texture, struct atlasd_rect at, const void *pixels)
{
    (void)renderer;
    SDL_Rect rect = { at.x, at.y, at.width, at.height };
    SDL_UpdateTexture(texture, &rect, pixels, 4 * at.width);
}

static void *create_texture(void *renderer, const struct atlasd_page *page, const void *pixels)
{
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STATIC, page->width, page->height);
    SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    SDL_SetTextureBlendMode(texture, page->premultiplied ? premultiplied : SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, page->nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
    SDL_UpdateTexture(texture, NULL, pixels, 4 * page->width);
    return texture;
}

static void destroy_texture(void *renderer, void *texture)
{
    (void)renderer;
    SDL_DestroyTexture(texture);
}

static void draw_frame(SDL_Renderer *renderer, struct scene *scene)
{
    size_t count;
    const struct atlasd_run *run = scene_frame(scene, SDL_GetTicks64() / 1000.0, &count);
    SDL_RenderClear(renderer);
    for (; count > 0; count--, run++) {
        const struct atlasd_vertex *first = run->vertices;
        SDL_RenderGeometryRaw(renderer, run->texture, &first->x, sizeof *first,
                              (const SDL_Color *)&first->r, sizeof *first, &first->u, sizeof *first,
                              run->vertex_count, run->indices, run->index_count, sizeof(uint16_t));
    }
    SDL_RenderPresent(renderer);
    scene_presented(scene);
}

static bool is_asked_to_quit(void)
{
    bool quits = false;
    for (SDL_Event event; SDL_PollEvent(&event);)
        quits |= event.type == SDL_QUIT;
    return quits;
}

int main(int argc, char **argv)
{
    if (scene_print_help(argc, argv))
        return 0;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) < 0 ||
        SDL_CreateWindowAndRenderer(SCENE_WIDTH, SCENE_HEIGHT, SDL_WINDOW_RESIZABLE, &window,
                                    &renderer) < 0) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, "atlasd with SDL2");
    /* Quads are in art units, so this is all that another screen or profile needs. */
    SDL_RenderSetLogicalSize(renderer, SCENE_WIDTH, SCENE_HEIGHT);

    struct atlasd_options options = { .user = renderer,
                                      .create_texture = create_texture,
                                      .update_texture = update_texture,
                                      .destroy_texture = destroy_texture };
    struct scene *scene = scene_open(options, argc, argv);
    int status = scene ? 0 : 1;
    while (scene && !is_asked_to_quit())
        draw_frame(renderer, scene);
    scene_close(scene);
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
    return status;
}
