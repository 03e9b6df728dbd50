/* What users type: resize.data, atlasd.json, edits, profile strings and projects to import. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "import/import.h"
#include "project/config.h"
#include "project/edit_request.h"
#include "protocol/match.h"
#include "source/source.h"
#include "tests/fuzz/fuzz.h"

/* Whatever is accepted is within the limits, and its name is a spelling of it. */
static void use_profile(struct config *config, const struct ruleset *rules, const char *text)
{
    struct profile profile, again;
    struct error err = { 0 };
    if (!config_profile(config, text, &profile, &err)) {
        REQUIRE(err.message[0]);
        return;
    }
    REQUIRE(profile.scale > 0 && profile.scale <= PROFILE_MAX_SCALE);
    REQUIRE(profile.screen[0] > 0 && profile.screen[1] > 0);
    REQUIRE(profile.max >= PROFILE_MIN_PAGE && profile.max <= PROFILE_MAX_PAGE);
    REQUIRE(profile.padding >= 0 && profile.padding <= PROFILE_MAX_PADDING);
    REQUIRE(profile.mip_levels >= 0 && profile.mip_levels <= TEXTURE_MAX_MIP_LEVELS);
    REQUIRE(config_profile(config, profile.name, &again, &err));
    REQUIRE(strcmp(profile.name, again.name) == 0);
    REQUIRE(atlasd_profile_same_settings(&profile, &again));
    plan_project(config, rules, &profile);
}

void fuzz_profile(struct bytes input)
{
    static const char text[] = "glob=a.png:wrap=repeat:compression=yes\nglob=*.svg:resize=.5";
    struct error err;
    struct config *config = config_default();
    struct ruleset *rules =
        ruleset_parse("resize.data", (struct bytes){ (const uint8_t *)text, strlen(text) }, &err);
    REQUIRE(rules);
    use_profile(config, rules, (const char *)input.data);
    REQUIRE(atlasd_match_textures((const char *)input.data) < 1U << TEXTURE_COUNT);
    release(rules);
    release(config);
}

void fuzz_rules(struct bytes input)
{
    struct facts facts = { .kind = &source_settings };
    struct error err;
    if (!source_settings.inspect("resize.data", input, &facts, &err))
        return;
    struct config *config = config_default();
    struct ruleset *rules = ruleset_parse("resize.data", settings_text(&facts), &err);
    if (rules) {
        use_profile(config, rules, "half");
        use_profile(config, rules, "16384x16384,limit=2048,texture=pvrtc4");
    }
    release(rules);
    release(config);
    json_decref(facts.details);
}

static void use_config(struct config *config)
{
    for (size_t i = 0; i < config->profiles.base_count; i++)
        use_profile(config, NULL, config->profiles.bases[i].name);
    for (size_t i = 0; i < config->warm.count; i++)
        use_profile(config, NULL, config->warm.items[i]);
    use_profile(config, NULL, "hd");
    use_profile(config, NULL, "1920x1080");
}

void fuzz_config(struct bytes input)
{
    struct facts facts = { .kind = &source_settings };
    struct error err;
    if (!source_settings.inspect("atlasd.json", input, &facts, &err))
        return;
    struct config *config = config_parse("/game/atlasd.json", settings_text(&facts), &err);
    if (config)
        use_config(config);
    release(config);
    json_decref(facts.details);
}

/* What is written can be read, and its undoing is a request that takes it back. */
static void use_changes(struct bytes file, const struct map *changes)
{
    struct buffer changed = { 0 }, restored = { 0 };
    struct error err;
    json_t *undo = edits_rewrite(file, changes, &changed, &err) == EDITS_APPLIED
                       ? edit_request_undoing(changes, &err)
                       : NULL;
    if (undo) {
        char *text = json_dumps(undo, 0);
        struct edit_request back;
        REQUIRE(edit_request_read(&back, (struct bytes){ (uint8_t *)text, strlen(text) }, &err));
        REQUIRE(edits_rewrite(buffer_bytes(&changed), back.changes, &restored, &err) ==
                EDITS_APPLIED);
        struct ruleset *rules = edits_parse(buffer_bytes(&restored), &err);
        REQUIRE(rules);
        release(rules);
        edit_request_free(&back);
        free(text);
    }
    json_decref(undo);
    buffer_free(&restored);
    buffer_free(&changed);
}

/* The first line is a request's body, and the rest is the file of edits. */
void fuzz_edits(struct bytes input)
{
    const uint8_t *end = memchr(input.data, '\n', input.size);
    size_t length = end ? (size_t)(end + 1 - input.data) : input.size;
    struct edit_request request;
    struct error err;
    if (edit_request_read(&request, (struct bytes){ input.data, length }, &err))
        use_changes((struct bytes){ input.data + length, input.size - length }, request.changes);
    edit_request_free(&request);
}

void fuzz_tps(struct bytes input)
{
    struct tps tps;
    struct import import = { 0 };
    struct error err;
    char *here = path_absolute(".");
    if (tps_read(&tps, "ui.tps", input, &err))
        REQUIRE(import_projects(&tps, 1, here, &import, &err) ||
                !strstr(err.message, "would be refused"));
    import_free(&import);
    tps_free(&tps);
    free(here);
}
