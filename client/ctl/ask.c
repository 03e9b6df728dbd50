/* Questions to the daemon, and reading its answers. */
#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"
#include "client/io/routes.h"

long long number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

const char *read_page(const json_t *json, struct wire_page *page, enum texture *texture)
{
    const char *wrong = atlasd_wire_page_read(json, page);
    if (wrong)
        return wrong;
    *texture = atlasd_texture_named(page->texture, strlen(page->texture));
    return *texture == TEXTURE_COUNT ? "a page has an unknown texture format" : NULL;
}

json_t *ask(const struct invocation *invocation, const char *route, int timeout_ms, const char *key)
{
    struct atlasd_error error;
    char *answer = atlasd_ask(invocation->url, route, timeout_ms, &error);
    if (!answer) {
        complain(error.message, NULL);
        return NULL;
    }
    json_t *json = json_loads(answer, 0, NULL);
    atlasd_free(answer);
    if (json_object_get(json, key))
        return json;
    complain("that server is not atlasd, to judge by its answer to ", route);
    json_decref(json);
    return NULL;
}

bool catch_up(const struct invocation *invocation)
{
    json_t *answer = ask(invocation, "/v1/sync", ATLASD_FOREVER, "revision");
    bool ok = answer != NULL;
    json_decref(answer);
    return ok;
}

static bool add_part(struct text *route, const char *part)
{
    return atlasd_text_add(route, "/") && atlasd_route_add_part(route, part);
}

char *profile_route(const struct invocation *invocation, const char *const *parts)
{
    struct text route = { 0 };
    bool ok = atlasd_text_add(&route, "/v1/p") &&
              add_part(&route, invocation->profile ? invocation->profile : ATLASD_DEFAULT_PROFILE);
    for (; ok && *parts; parts++)
        ok = add_part(&route, *parts);
    if (ok)
        return route.data;
    atlasd_text_free(&route);
    complain(OUT_OF_MEMORY, NULL);
    return NULL;
}

json_t *ask_profile(const struct invocation *invocation, const char *const *parts, const char *key)
{
    char *route = profile_route(invocation, parts);
    json_t *answer = route ? ask(invocation, route, ATLASD_FOREVER, key) : NULL;
    free(route);
    return answer;
}
