#include "import/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"
#include "command/command.h"
#include "export/format.h"
#include "import/settings.h"
#include "project/names.h"

enum { MOST_PROJECTS = 1024 };

static bool read_project(const char *name, const char *location, struct tps *tps)
{
    struct error err = { 0 };
    struct buffer text = { 0 };
    struct fs_info info;
    bool ok = !fs_info_at(FS_CWD, location, FS_FOLLOW, &info) ||
              info.stamp.size <= TPS_MAX_MEBIBYTES * MEBIBYTE ||
              error_set(&err, 0, "is larger than the limit of %d MiB", TPS_MAX_MEBIBYTES);
    ok = ok && file_read(location, &text, &err) && tps_read(tps, name, buffer_bytes(&text), &err);
    if (!ok && err.line)
        log_error("%s:%d: %s", name, err.line, err.message);
    else if (!ok)
        log_error("%s: %s", name, err.message);
    buffer_free(&text);
    return ok;
}

/* It goes on after a failure, so that one run names every damaged file. */
static bool read_projects(const struct arguments *arguments, struct tps *projects, size_t *count)
{
    bool ok = true;
    struct map *seen = NULL;
    for (size_t i = 0; i < arguments->root_count; i++) {
        char *location = path_absolute(arguments->roots[i]);
        if (!map_find(seen, location))
            ok &= read_project(arguments->roots[i], location, &projects[(*count)++]);
        map_set(&seen, location, NULL);
        free(location);
    }
    release(seen);
    return ok;
}

static void note_what_format_changes(struct tps *tps, const char *name, const struct config *config)
{
    struct error err;
    const struct format *format;
    struct profile plain, fitted;
    if (!format_find(name, &format, &err) || !config_profile(config, "full", &plain, &err) ||
        !format_profile(format, config, "full", &fitted, &err)) {
        tps_note(tps, "%s", err.message);
        return;
    }
    plain = atlas_profile(&config->atlases, &plain, tps->atlas);
    fitted = atlas_profile(&config->atlases, &fitted, tps->atlas);
    if (plain.rotate && !fitted.rotate)
        tps_note(tps, "the format %s is written without rotation", name);
    if (plain.premultiply != fitted.premultiply)
        tps_note(tps, "the format %s has its pages %spremultiplied", name,
                 fitted.premultiply ? "" : "not ");
    if (plain.texture != fitted.texture || (plain.container && plain.container != fitted.container))
        tps_note(tps, "the format %s cannot load its texture format, and gets one that it can",
                 name);
}

static void report(struct tps *projects, size_t count, const struct config *config)
{
    struct map *formats = NULL;
    for (struct tps *tps = projects; tps < projects + count; tps++) {
        const char *format = settings_format(tps);
        map_set(&formats, format, NULL);
        note_what_format_changes(tps, format, config);
        MAP_EACH (note, tps->notes)
            log_warning("%s: %s", tps->name, note->key);
    }
    fputs("Save the config as " CONFIG_NAME " in this folder, and run:\n  atlasd build", stderr);
    for (size_t i = 0; i < config->profiles.base_count; i++)
        fprintf(stderr, " --profile %s", config->profiles.bases[i].name);
    fputs(config->profiles.base_count ? "" : " --profile full", stderr);
    const char *before = " --format ";
    MAP_EACH (format, formats) {
        fprintf(stderr, "%s%s", before, format->key);
        before = ",";
    }
    fputs(" --out atlasd-out\n", stderr);
    release(formats);
}

enum exit_status command_import(const struct arguments *arguments, const struct settings *settings)
{
    (void)settings;
    if (!arguments->root_count || arguments->root_count > MOST_PROJECTS) {
        log_error("which projects? Give from 1 to %d .tps files", MOST_PROJECTS);
        return EXIT_USAGE;
    }
    struct tps *projects = xcalloc(arguments->root_count, sizeof *projects);
    size_t count = 0;
    struct import import = { 0 };
    struct error err;
    char *here = path_absolute(".");
    bool ok = read_projects(arguments, projects, &count);
    if (ok) {
        ok = import_projects(projects, count, here, &import, &err) &&
             ((fputs(import.text, stdout) >= 0 && fflush(stdout) == 0) ||
              error_set(&err, errno, "cannot write the config"));
        if (ok)
            report(projects, count, import.config);
        else
            log_error("%s", err.message);
    }
    import_free(&import);
    for (size_t i = 0; i < count; i++)
        tps_free(&projects[i]);
    free(projects);
    free(here);
    return ok ? EXIT_OK : EXIT_FAILED;
}
