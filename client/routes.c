#include "client/routes.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool add_escaped(struct text *path, const char *text)
{
    bool ok = true;
    for (const unsigned char *c = (const unsigned char *)text; ok && *c; c++) {
        char piece[4];
        bool plain = *c < 0x80 && (isalnum(*c) || strchr(",=.-_", *c));
        snprintf(piece, sizeof piece, plain ? "%c" : "%%%02X", *c);
        ok = atlasd_text_add(path, piece);
    }
    return ok;
}

static bool add_number(struct text *path, const char *key, int number)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%d", number);
    return atlasd_text_add(path, key) && atlasd_text_add(path, digits);
}

bool atlasd_route_match(struct text *path, const struct atlasd_device *device)
{
    atlasd_text_clear(path);
    return add_number(path, "/v1/match?width=", device->width) &&
           add_number(path, "&height=", device->height) &&
           (!device->max_texture || add_number(path, "&max_texture=", device->max_texture)) &&
           (!device->textures || !device->textures[0] ||
            (atlasd_text_add(path, "&textures=") && add_escaped(path, device->textures)));
}

static bool start_in_profile(struct text *path, const char *profile, const char *route)
{
    atlasd_text_clear(path);
    return atlasd_text_add(path, "/v1/p/") && add_escaped(path, profile) &&
           atlasd_text_add(path, route);
}

bool atlasd_route_manifest(struct text *path, const char *profile)
{
    return start_in_profile(path, profile, "/manifest");
}

bool atlasd_route_events(struct text *path, const char *profile, const char *revision)
{
    return start_in_profile(path, profile, "/events?since=") && atlasd_text_add(path, revision);
}
