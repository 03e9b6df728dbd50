/* The "engine.h" of the README's integration, for C and C++. It has no window: it prints the colour
 * in the middle of the quad whenever that changes, and the game ends with the second colour. */
#ifndef README_ENGINE_H
#define README_ENGINE_H
#include <atlasd.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct texture {
    int width, height;
    unsigned char *rgba;
};

static int colours_seen;

static void texture_write(void *handle, int x, int y, int width, int height, const void *rgba)
{
    struct texture *texture = (struct texture *)handle;
    for (size_t row = 0; row < (size_t)height; row++)
        memcpy(texture->rgba + 4 * ((y + row) * texture->width + x),
               (const char *)rgba + 4 * row * width, 4 * (size_t)width);
}

static void *texture_new(int width, int height, const void *rgba)
{
    struct texture *texture = (struct texture *)malloc(sizeof *texture);
    if (!texture || !(texture->rgba = (unsigned char *)calloc((size_t)width * height, 4)))
        abort();
    texture->width = width;
    texture->height = height;
    texture_write(texture, 0, 0, width, height, rgba);
    return texture;
}

static void texture_free(void *texture)
{
    free(((struct texture *)texture)->rgba);
    free(texture);
}

static void draw_quad(void *handle, const struct atlasd_vertex corners[4])
{
    static unsigned char last[4];
    const struct texture *texture = (const struct texture *)handle;
    size_t x = (size_t)((corners[0].u + corners[2].u) / 2 * texture->width);
    size_t y = (size_t)((corners[0].v + corners[2].v) / 2 * texture->height);
    const unsigned char *texel = texture->rgba + 4 * (y * texture->width + x);
    if (memcmp(last, texel, sizeof last) == 0)
        return;
    memcpy(last, texel, sizeof last);
    colours_seen++;
    printf("#%02x%02x%02x\n", texel[0], texel[1], texel[2]);
    fflush(stdout);
}

static bool next_frame(void)
{
    sched_yield();
    return colours_seen < 2;
}

static double seconds(void)
{
    return 0.15; /* The second frame, at the default rate. */
}

#endif
