/* atlasd's commands, and the settings that they get from the command line and the config. */
#ifndef COMMAND_COMMAND_H
#define COMMAND_COMMAND_H
#include "engine/engine.h"

#define DEFAULT_PID_FILE "atlasd.pid" /* Both in the store. */
#define DEFAULT_LOG "atlasd.log"

enum exit_status { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* Borrowed from argv; NULL where not given. */
struct arguments {
    char **roots; /* For import, the projects. */
    size_t root_count;
    const char **profiles;
    size_t profile_count;
    const char *config, *listen, *token_file, *store, *out, *format, *report;
    const char *pid_file, *log_file, *log_level, *jobs;
    bool poll, suffix, hash_names, check, watch, optimize, daemon, open, attached;
    const char *default_root; /* For a config that names none. */
    int spare_ports;          /* How many of the next ones will do, if the port is taken. */
    /* For a trial build, which draws no progress and gives its report to this. */
    void (*take_report)(const json_t *report);
};

/* The same with the config merged in. Paths are absolute. */
struct settings {
    struct config *config;
    char *config_path; /* Where there is none, it is where one would be looked for first. */
    char
        *config_name; /* As it was given or found: it may be relative, and lead through symlinks. */
    struct texts config_folders; /* In which one is looked for, best first; none if it is fixed. */
    char **roots;
    size_t root_count;
    char *store, *out;
    char *report;              /* NULL unless it goes to a file. */
    char *pid_file, *log_file; /* Or NULL. */
    char **own_files;          /* Those two and the like, which are no art. */
    size_t own_file_count;
    const char *listen;
    int jobs; /* 0 for one on each CPU. */
    bool poll, has_default_store;
};

/* On failure, too, the caller frees the settings. */
bool settings_resolve(const struct arguments *arguments, struct settings *settings,
                      struct error *err);
void settings_free(struct settings *settings);
void settings_set_log_level(const struct arguments *arguments, const struct config *config);
struct engine_options settings_for_engine(const struct settings *settings, enum engine_mode mode);

/* Until signals_release, a signal wakes the thread that turns the engine. */
void stop_on_signals(struct workers *workers);

bool show_dashboard(const char *url); /* In a browser. It logs a failure. */

enum exit_status command_serve(const struct arguments *arguments, const struct settings *settings);
enum exit_status command_build(const struct arguments *arguments, const struct settings *settings);
enum exit_status command_import(const struct arguments *arguments, const struct settings *settings);
enum exit_status command_verify(const struct arguments *arguments, const struct settings *settings);

#endif
