/* A game in standard C, made of the two files, that does as it is told. Each line of its input is
 * an order, with tabs between its words. Each answer is a line: "ok", or else what went wrong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "atlasd.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { PATIENCE_MS = 30000, MAX_TEXTURES = 256 };

static struct texture {
    char atlas[64];
    int index, width, height;
    char *pixels; /* NULL if this one is free. */
} textures[MAX_TEXTURES];

static struct atlasd_client *client;
static struct atlasd_error error;
static int created, patched;

static void *create_texture(void *user, const struct atlasd_page *page, const void *pixels)
{
    (void)user;
    struct texture *texture = textures;
    size_t size = (size_t)4 * page->width * page->height;
    while (texture->pixels)
        if (++texture == textures + MAX_TEXTURES)
            abort();
    *texture = (struct texture){ "", page->index, page->width, page->height, malloc(size) };
    if (!texture->pixels)
        abort();
    snprintf(texture->atlas, sizeof texture->atlas, "%s", page->atlas);
    memcpy(texture->pixels, pixels, size);
    created++;
    return texture;
}

static void update_texture(void *user, void *handle, struct atlasd_rect rect, const void *pixels)
{
    (void)user;
    struct texture *texture = handle;
    size_t row = (size_t)4 * rect.width;
    for (int y = 0; y < rect.height; y++)
        memcpy(texture->pixels + 4 * ((rect.y + y) * texture->width + rect.x),
               (const char *)pixels + y * row, row);
    patched++;
}

static void destroy_texture(void *user, void *handle)
{
    (void)user;
    struct texture *texture = handle;
    free(texture->pixels);
    texture->pixels = NULL;
}

/* A line of counts, and then each texture: a line, and its pixels. */
static void write_textures(void)
{
    int count = 0;
    for (int i = 0; i < MAX_TEXTURES; i++)
        count += textures[i].pixels != NULL;
    printf("%d %d %d\n", count, created, patched);
    for (const struct texture *each = textures; each < textures + MAX_TEXTURES; each++) {
        if (!each->pixels)
            continue;
        printf("%d %d %d %s\n", each->index, each->width, each->height, each->atlas);
        fwrite(each->pixels, (size_t)4 * each->width, each->height, stdout);
    }
}

static bool shows(const char *revision)
{
    return atlasd_revision(client) && strcmp(atlasd_revision(client), revision) == 0 &&
           !atlasd_is_loading(client);
}

static bool is_untroubled_at(const char *revision)
{
    return shows(revision) && !atlasd_trouble(client);
}

static bool is_troubled_by(const char *words)
{
    return atlasd_trouble(client) && strstr(atlasd_trouble(client), words);
}

static bool play_until(bool (*is_so)(const char *), const char *subject)
{
    while (!is_so(subject) && atlasd_wait(client, PATIENCE_MS))
        atlasd_poll(client);
    snprintf(error.message, sizeof error.message, "waited in vain; trouble: %s",
             atlasd_trouble(client) ? atlasd_trouble(client) : "none");
    return is_so(subject);
}

static bool obey(const char *order, const char *first, const char *second, const char *third)
{
    if (strcmp(order, "open") == 0) {
        client = atlasd_open(&(struct atlasd_options){ .url = first,
                                                       .profile = second,
                                                       .cache_folder = third,
                                                       .create_texture = create_texture,
                                                       .update_texture = update_texture,
                                                       .destroy_texture = destroy_texture },
                             &error);
        return client;
    }
    if (strcmp(order, "sync") == 0)
        return atlasd_sync(client, PATIENCE_MS, &error);
    if (strcmp(order, "await") == 0)
        return play_until(is_untroubled_at, first);
    if (strcmp(order, "await-art") == 0)
        return play_until(shows, first);
    if (strcmp(order, "await-trouble") == 0)
        return play_until(is_troubled_by, first);
    if (strcmp(order, "load") == 0) {
        atlasd_load(client, first);
    } else if (strcmp(order, "poll") == 0) {
        atlasd_wait(client, 1);
        atlasd_poll(client);
    } else if (strcmp(order, "poll-until") == 0) { /* As a frame loop does: it never waits. */
        while (!shows(first))
            atlasd_poll(client);
    } else if (strcmp(order, "textures") == 0) {
        write_textures();
    } else if (strcmp(order, "close") == 0) {
        atlasd_close(client);
    } else {
        abort();
    }
    return true;
}

int main(void)
{
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        const char *words[4];
        for (int i = 0; i < 4; i++)
            words[i] = strtok(i ? NULL : line, "\t\n");
        puts(obey(words[0], words[1], words[2], words[3]) ? "ok" : error.message);
        fflush(stdout);
    }
    return 0;
}
