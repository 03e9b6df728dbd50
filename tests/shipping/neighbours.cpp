// A C++ game with its own stb_image, zstd, jansson, libpng and zlib, which it calls beside
// libatlasd.
#include <atlasd.h>
#include <jansson.h>
#include <png.h>
#include <stb/stb_image.h>
#include <zlib.h>
#include <zstd.h>

#include <cassert>
#include <cstring>
#include <vector>

int main(int argc, char **argv)
{
    assert(argc == 3);
    // A setting of the game's, which would make every load fail if the two shared a jansson.
    json_set_alloc_funcs([](size_t) -> void * { return nullptr; }, [](void *) {});
    assert(!json_object());
    assert(ZSTD_versionNumber() == ZSTD_VERSION_NUMBER);
    assert(png_access_version_number() == PNG_LIBPNG_VER);
    assert(std::strcmp(zlibVersion(), ZLIB_VERSION) == 0);

    std::vector<uint8_t> texture;
    atlasd_options options{};
    options.url = argv[1];
    options.user = &texture;
    options.create_texture = [](void *user, const atlasd_page *page, const void *pixels) {
        auto bytes = static_cast<const uint8_t *>(pixels);
        static_cast<std::vector<uint8_t> *>(user)->assign(bytes,
                                                          bytes + 4 * page->width * page->height);
        return user;
    };
    atlasd_client *client = atlasd_open(&options, nullptr);
    atlasd_sprite *sprite = atlasd_lookup(atlasd_load(client, "hero"), "hero/idle.png");
    atlasd_frame frame;
    bool has_frame = atlasd_sync(client, 60000, nullptr) && atlasd_sprite_frame(sprite, &frame);
    assert(has_frame && frame.texture);

    int width, height;
    stbi_uc *art = stbi_load(argv[2], &width, &height, nullptr, 4);
    assert(art && width == frame.size[0] && height == frame.size[1]);
    assert(std::memcmp(art, &texture[4 * (frame.rect.y * frame.page_width + frame.rect.x)], 4) ==
           0);
    stbi_image_free(art);
    atlasd_close(client);
}
