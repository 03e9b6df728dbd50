/* The table of atlases. It goes by the manifest, which a daemon and a built folder both have. */
#include <stdlib.h>

#include "client/ctl/atlasctl.h"
#include "client/io/ask.h"
#include "client/io/source.h"
#include "client/io/text.h"
#include "protocol/wire.h"

struct sums {
    int64_t gpu_bytes, area, filled_area;
};

static const char *add_page(struct sums *sums, const json_t *json)
{
    struct wire_page page;
    enum texture texture;
    const char *wrong = read_page(json, &page, &texture);
    if (wrong)
        return wrong;
    int64_t colour = atlasd_texture_chain_size(texture, page.width, page.height, page.mip_levels);
    int64_t map =
        atlasd_texture_chain_size(TEXTURE_RGBA8, page.width, page.height, page.mip_levels);
    sums->gpu_bytes += colour * (page.planes[PLANE_ALPHA].url ? 2 : 1) +
                       map * (int64_t)json_object_size(json_object_get(json, "maps"));
    sums->area += (int64_t)page.width * page.height;
    return NULL;
}

/* Frames with the same pixels share a place, which is filled once. */
static const char *add_frame(struct sums *sums, const json_t *json, json_t *places)
{
    struct wire_frame frame;
    const char *wrong = atlasd_wire_frame_read(json, &frame);
    if (wrong || frame.rect.width <= 0)
        return wrong;
    char place[48];
    snprintf(place, sizeof place, "%d %d %d", frame.page, frame.rect.x, frame.rect.y);
    if (json_object_get(places, place))
        return NULL;
    sums->filled_area += (int64_t)frame.rect.width * frame.rect.height;
    return json_object_set_new(places, place, json_null()) == 0 ? NULL : OUT_OF_MEMORY;
}

static const char *print_atlas(const char *name, const json_t *atlas)
{
    json_t *pages = json_object_get(atlas, "pages"), *frames = json_object_get(atlas, "frames");
    struct sums sums = { 0 };
    const char *wrong = NULL;
    for (size_t i = 0; !wrong && i < json_array_size(pages); i++)
        wrong = add_page(&sums, json_array_get(pages, i));
    json_t *places = json_object(), *frame;
    const char *key;
    json_object_foreach (frames, key, frame)
        wrong = wrong ? wrong : add_frame(&sums, frame, places);
    json_decref(places);
    if (wrong)
        return wrong;
    bool is_small = sums.gpu_bytes < 1 << 20;
    printf("%6d  %5d  %7.2f %s  %3.0f%%  ", (int)json_object_size(frames),
           (int)json_array_size(pages), (double)sums.gpu_bytes / (is_small ? 1 << 10 : 1 << 20),
           is_small ? "KiB" : "MiB",
           sums.area ? 100.0 * (double)sums.filled_area / (double)sums.area : 0);
    print_text(stdout, name);
    putchar('\n');
    return NULL;
}

static char *ask_source(struct transport *source, const struct invocation *invocation,
                        const char *part, struct atlasd_error *error)
{
    char *route = profile_route(invocation, PARTS(part));
    char *answer = route ? atlasd_ask_through(source, route, ATLASD_FOREVER, error) : NULL;
    free(route);
    return answer;
}

/* No page is decoded. */
static struct support takes_any(enum container container, bool has_hook)
{
    (void)container;
    (void)has_hook;
    return (struct support){ 0 };
}

static char *fetch_manifest(const struct invocation *invocation, struct atlasd_error *error)
{
    struct atlasd_options options = { .url = invocation->url, .profile = invocation->profile };
    struct transport *source = atlasd_source_open(&options, takes_any, error);
    if (!source)
        return NULL;
    char *synced = ask_source(source, invocation, "sync", error);
    char *manifest = synced ? ask_source(source, invocation, "manifest", error) : NULL;
    atlasd_free(synced);
    source->close(source);
    return manifest;
}

int list_atlases(const struct invocation *invocation)
{
    struct atlasd_error error = { OUT_OF_MEMORY };
    char *text = fetch_manifest(invocation, &error);
    if (!text)
        return complain(error.message, NULL);
    json_t *manifest = json_loads(text, 0, NULL);
    atlasd_free(text);
    json_t *atlases = json_object_get(manifest, "atlases"), *atlas;
    const char *wrong = json_is_object(atlases) ? NULL : "it lists no atlases", *name;
    if (!wrong)
        puts("FRAMES  PAGES   GPU MEMORY  FILL  ATLAS");
    json_object_foreach (atlases, name, atlas)
        wrong = wrong ? wrong : print_atlas(name, atlas);
    json_decref(manifest);
    return wrong ? complain("cannot use the manifest: ", wrong) : EXIT_SUCCESS;
}
