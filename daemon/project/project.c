#include "project/project.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "project/names.h"

void project_assign(struct project *project, const struct project *other)
{
    struct config *config = retain(other->config);
    release(project->config);
    project->config = config;
    map_assign(&project->versions, other->versions);
    map_assign(&project->problems, other->problems);
}

void project_clear(struct project *project)
{
    project_assign(project, &(struct project){ 0 });
}

static void version_clear(void *block)
{
    struct version *version = block;
    free(version->path);
    release(version->file);
}

void project_put_file(struct project *project, int root, const char *path, const void *file,
                      struct map **stale)
{
    if (name_is_settings(path))
        return;
    char *key = xformat("%s" KEY_JOIN "%04d", path, root);
    if (file) {
        struct version *version = shared_new(sizeof *version, version_clear);
        *version = (struct version){ root, xstrdup(path), retain(file) };
        map_give(&project->versions, key, version);
    } else {
        map_remove(&project->versions, key);
    }
    map_set(stale, path, NULL);
    free(key);
}

void project_put_config(struct project *project, struct config *config, struct map **stale)
{
    if (digest_equal(config->digest, project->config->digest))
        return;
    release(project->config);
    project->config = retain(config);
    project_list_names(project, stale);
}

void project_list_names(const struct project *project, struct map **names)
{
    MAP_EACH (entry, project->versions)
        map_set(names, ((struct version *)entry->value)->path, NULL);
}

const struct version *project_choose(const struct project *project, const char *name)
{
    char *prefix = xformat("%s" KEY_JOIN, name);
    const struct map *first = map_next(project->versions, prefix, NULL);
    free(prefix);
    return first ? first->value : NULL;
}
