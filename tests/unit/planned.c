#include "tests/unit/planned.h"

#include <stdlib.h>
#include <string.h>

#include "source/mentions.h"
#include "tests/support/harness.h"

struct catalog catalog;

void catalog_start(void)
{
    struct config *config = config_default();
    catalog_init(&catalog, config);
    release(config);
}

void catalog_end(void)
{
    catalog_clear(&catalog);
}

static struct bytes bytes_of(const char *text)
{
    return (struct bytes){ (const uint8_t *)text, strlen(text) };
}

static void file_clear(void *block)
{
    struct art_file *file = block;
    json_decref(file->row.facts.details);
    free(file->path);
}

void put_file(const char *path, struct size size, const char *text)
{
    static int saves;
    struct art_file *file = shared_new(sizeof *file, file_clear);
    file->path = xstrdup(path);
    file->row.facts = (struct facts){ .kind = source_kind_for(path), .size = size };
    digest_mix_number(&file->row.content, ++saves);
    if (text) {
        struct mentions *mentions = mentions_new();
        mentions_read(mentions, bytes_of(text));
        mentions_finish(mentions, &file->row.facts);
    }
    catalog_put_file(&catalog, (struct file_key){ .path = path }, file, size, 0,
                     facts_links(&file->row.facts));
    release(file);
    catalog_commit(&catalog);
}

void remove_file(const char *path)
{
    catalog_put_file(&catalog, (struct file_key){ .path = path }, NULL, (struct size){ 0 }, 0,
                     NULL);
    catalog_commit(&catalog);
}

void put_rules(const char *text)
{
    struct error err;
    struct ruleset *rules = ruleset_parse("resize.data", bytes_of(text), &err);
    ck_assert_msg(rules, "%s", err.message);
    catalog_put_rules(&catalog, (struct file_key){ .path = "resize.data" }, rules);
    release(rules);
    catalog_commit(&catalog);
}

struct profile profile_named(const char *text)
{
    struct profile profile;
    struct error err;
    ck_assert_msg(config_profile(catalog.project.config, text, &profile, &err), "%s", err.message);
    return profile;
}

struct map *planned(const char *name, const char *profile)
{
    struct profile parsed = profile_named(profile);
    const char *why_not;
    return plan_assets(&catalog.project, &parsed, name, &why_not);
}
