/* Writes the RGBA of a picture that is a file to standard output. */
#include <atlasd.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_MS = 60 * 1000 };

static void *write_texture(void *user, const struct atlasd_page *page, const void *pixels)
{
    fwrite(pixels, 4, (size_t)page->width * page->height, user);
    return user;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: pixels FOLDER_OR_URL PICTURE\n", stderr);
        return EXIT_FAILURE;
    }
    struct atlasd_error error;
    struct atlasd_options options = { .url = argv[1],
                                      .user = stdout,
                                      .create_texture = write_texture };
    struct atlasd_client *client = atlasd_open(&options, &error);
    struct atlasd_sprite *picture = client ? atlasd_image(client, argv[2]) : NULL;
    bool is_written =
        picture && atlasd_sync(client, TIMEOUT_MS, &error) && atlasd_sprite_check(picture, &error);
    if (!is_written)
        fprintf(stderr, "pixels: %s\n", error.message);
    atlasd_close(client);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
