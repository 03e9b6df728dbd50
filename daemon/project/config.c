#include "project/config.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "protocol/profile.h"

static void config_clear(void *block)
{
    struct config *config = block;
    texts_free(&config->roots);
    texts_free(&config->warm);
    free(config->store);
    free(config->listen);
}

struct config *config_default(void)
{
    return shared_new(sizeof(struct config), config_clear);
}

static void resolve_path(const char *config_path, char **path)
{
    int folder_length = (*path)[0] == '/' ? 0 : (int)(path_name(config_path) - config_path);
    char *joined = xformat("%.*s%s", folder_length, config_path, *path);
    free(*path);
    *path = path_absolute(joined);
    free(joined);
}

static bool read_warm(struct document *document, json_t *value, void *target)
{
    const struct texts *warm = target;
    if (!document_read_texts(document, value, target))
        return false;
    struct profile profile;
    char why[400];
    for (size_t i = 0; i < warm->count; i++)
        if (!atlasd_profile_parse(warm->items[i], &profile, why, sizeof why))
            return error_at(document->err, document->line, "%s", why);
    return true;
}

static const struct field settings[] = {
    { "$schema", NULL, 0 },
    { "roots", document_read_texts, offsetof(struct config, roots) },
    { "store", document_read_text, offsetof(struct config, store) },
    { "listen", document_read_text, offsetof(struct config, listen) },
    { "poll", document_read_switch, offsetof(struct config, poll) },
    { "warm", read_warm, offsetof(struct config, warm) },
    { NULL, NULL, 0 },
};

struct config *config_parse(const char *path, struct bytes text, struct error *err)
{
    struct document document;
    if (!document_open(&document, text, err))
        return NULL;
    struct config *config = config_default();
    config->digest = digest_of(text.data, text.size);
    bool ok = document_read_object(&document, document.root, settings, config);
    json_decref(document.root);
    if (!ok) {
        release(config);
        return NULL;
    }
    for (size_t i = 0; i < config->roots.count; i++)
        resolve_path(path, &config->roots.items[i]);
    if (config->store)
        resolve_path(path, &config->store);
    return config;
}
