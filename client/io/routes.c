#include "client/io/routes.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNESCAPED ",=.-_"
#define DRAFT_ROUTE "/draft?atlases="
#define REPORT_PATH "/v1/report?client="

static bool add_escaped(struct text *path, const char *text, const char *spared)
{
    bool ok = true;
    for (const unsigned char *c = (const unsigned char *)text; ok && *c; c++) {
        char piece[4];
        bool plain = *c < 0x80 && (isalnum(*c) || strchr(spared, *c));
        snprintf(piece, sizeof piece, plain ? "%c" : "%%%02X", *c);
        ok = atlasd_text_add(path, piece);
    }
    return ok;
}

static bool add_number(struct text *path, const char *key, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return atlasd_text_add(path, key) && atlasd_text_add(path, digits);
}

bool atlasd_route_match(struct text *path, const struct atlasd_device *device)
{
    atlasd_text_clear(path);
    return add_number(path, "/v1/match?width=", device->width) &&
           add_number(path, "&height=", device->height) &&
           (!device->max_texture || add_number(path, "&max_texture=", device->max_texture)) &&
           (!device->textures || !device->textures[0] ||
            (atlasd_text_add(path, "&textures=") &&
             add_escaped(path, device->textures, UNESCAPED)));
}

static bool start_in_profile(struct text *path, const char *profile, const char *route)
{
    atlasd_text_clear(path);
    return atlasd_text_add(path, ROUTE_PROFILE) && add_escaped(path, profile, UNESCAPED) &&
           atlasd_text_add(path, route);
}

bool atlasd_route_manifest(struct text *path, const char *profile)
{
    return start_in_profile(path, profile, "/manifest");
}

bool atlasd_route_draft(struct text *path, const char *profile)
{
    return start_in_profile(path, profile, DRAFT_ROUTE);
}

bool atlasd_route_sync(struct text *path, const char *profile)
{
    return start_in_profile(path, profile, "/sync");
}

bool atlasd_route_events(struct text *path, const char *profile, const char *revision,
                         const char *client, const char *name)
{
    return start_in_profile(path, profile, "/events?since=") && atlasd_text_add(path, revision) &&
           atlasd_text_add(path, "&client=") && atlasd_text_add(path, client) &&
           atlasd_text_add(path, "&name=") && add_escaped(path, name, ".-_");
}

bool atlasd_route_report(struct text *path, const char *client, const char *revision,
                         int64_t apply_us)
{
    atlasd_text_clear(path);
    return atlasd_text_add(path, REPORT_PATH) && atlasd_text_add(path, client) &&
           atlasd_text_add(path, "&revision=") && atlasd_text_add(path, revision) &&
           add_number(path, "&apply_us=", apply_us);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

enum route_kind atlasd_route_kind(const char *path)
{
    if (starts_with(path, "/v1/match?"))
        return ROUTE_MATCH;
    if (starts_with(path, REPORT_PATH))
        return ROUTE_REPORT;
    const char *rest =
        starts_with(path, ROUTE_PROFILE) ? strchr(path + strlen(ROUTE_PROFILE), '/') : NULL;
    if (rest && strcmp(rest, "/manifest") == 0)
        return ROUTE_MANIFEST;
    if (rest && strcmp(rest, "/sync") == 0)
        return ROUTE_SYNC;
    if (rest && starts_with(rest, DRAFT_ROUTE))
        return ROUTE_DRAFT;
    return rest && starts_with(rest, "/events?") ? ROUTE_EVENTS : ROUTE_OBJECT;
}

bool atlasd_route_add_path(struct text *route, const char *path)
{
    return add_escaped(route, path, UNESCAPED "/");
}

bool atlasd_route_add_part(struct text *route, const char *part)
{
    return add_escaped(route, part, ".-_~");
}

bool atlasd_route_unescape(struct text *plain, const char *escaped, size_t length)
{
    bool ok = atlasd_text_add(plain, "");
    for (size_t i = 0; ok && i < length; i++) {
        char c = escaped[i];
        if (c == '%' && i + 2 < length && isxdigit((unsigned char)escaped[i + 1]) &&
            isxdigit((unsigned char)escaped[i + 2])) {
            c = (char)strtol((char[]){ escaped[i + 1], escaped[i + 2], '\0' }, NULL, 16);
            i += 2;
        }
        ok = atlasd_text_append(plain, &c, 1);
    }
    return ok;
}
