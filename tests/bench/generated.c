#include "tests/bench/generated.h"

#include <err.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/memory.h"
#include "tests/bench/measure.h"

#define PROJECT "generated"

void project_enter(void)
{
    if (mkdir(PROJECT, 0777) < 0 || chdir(PROJECT) < 0)
        err(EXIT_FAILURE, PROJECT);
}

void project_leave(void)
{
    if (chdir("..") < 0)
        err(EXIT_FAILURE, "..");
    remove_tree(PROJECT);
}

int random_between(uint64_t *seed, int least, int most)
{
    ++*seed;
    return least + (int)(digest_of(seed, sizeof *seed).low % (uint64_t)(most - least + 1));
}

struct picture sprite_draw(uint64_t *seed, struct size size)
{
    struct picture picture = { size, xcalloc((size_t)size.width * size.height, 4) };
    int tint = random_between(seed, 0, 0xffffff);
    uint8_t *pixel = picture.pixels;
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, pixel += 4) {
            double across = (2.0 * x + 1 - size.width) / (size.width - 2);
            double down = (2.0 * y + 1 - size.height) / (size.height - 2);
            double inside = 1 - across * across - down * down;
            for (int c = 0; c < 3 && inside > 0; c++)
                pixel[c] = (uint8_t)((tint >> 8 * c) + (int)(inside * 16) * 4);
            pixel[3] = (uint8_t)(MIN(MAX(inside * 8, 0), 1) * 255);
        }
    }
    return picture;
}

void sprite_write(const char *path, uint64_t *seed, struct size size)
{
    struct picture picture = sprite_draw(seed, size);
    picture_write(path, picture);
    free(picture.pixels);
}

char *sprite_path(bool is_one_atlas, int number)
{
    return xformat(ART "/%sset%d/thing%d_%d.png", is_one_atlas ? "all/" : "",
                   number / SPRITES_A_FOLDER, number % SPRITES_A_FOLDER / FRAMES_AN_ANIMATION,
                   number % FRAMES_AN_ANIMATION);
}

double sprites_write(bool is_one_atlas, int count)
{
    uint64_t seed = 1;
    double pixels = 0;
    for (int i = 0; i < count; i++) {
        struct size size = { 128, 128 };
        if (i > 0) {
            size.width = random_between(&seed, 16, 96);
            size.height = random_between(&seed, 16, 96);
        }
        char *path = sprite_path(is_one_atlas, i);
        sprite_write(path, &seed, size);
        pixels += size.width * size.height;
        free(path);
    }
    return pixels;
}

void picture_make_unique(struct picture picture, int number)
{
    size_t middle = (size_t)picture.size.height / 2 * picture.size.width + picture.size.width / 2;
    for (int channel = 0; channel < 4; channel++)
        picture.pixels[4 * middle + channel] = channel < 3 ? number >> 8 * channel : 255;
}

void art_multiply(const struct bench *bench, int copies)
{
    for (size_t i = 0; i < bench->file_count; i++) {
        char *from = xformat("../%s", bench->files[i].path);
        struct picture picture = picture_read(from);
        for (int copy = 0; copy < copies; copy++) {
            char *to = xformat(ART "/%d-%s", copy, bench->files[i].path + sizeof ART);
            picture_make_unique(picture, (int)i * copies + copy);
            picture_write(to, picture);
            free(to);
        }
        free(picture.pixels);
        free(from);
    }
}
