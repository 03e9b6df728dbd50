#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/features.h"
#include "base/log.h"
#include "command/command.h"
#include "command/drop.h"
#include "command/trial.h"
#include "export/format.h"
#include "os/console.h"
#include "os/desktop.h"
#include "os/fs.h"
#include "os/heap.h"
#include "os/process.h"
#include "os/signals.h"
#include "source/svg/child.h"

#define FIELD(member) offsetof(struct arguments, member)

/* One with a value sets a `const char *` in struct arguments, and one without sets a bool. */
static const struct flag {
    const char *name, *value;
    size_t field;
    const char *commands; /* Those that take it. */
    const char *help;
} flags[] = {
    { "listen", "HOST:PORT", FIELD(listen), "serve",
      "default: 127.0.0.1:7451; port 0 picks a free one" },
    { "token-file", "FILE", FIELD(token_file), "serve",
      "what peers need off loopback; default: " USER_STATE_NAME "token" },
    { "open", NULL, FIELD(open), "serve", "show the dashboard in a browser" },
    { "daemon", NULL, FIELD(daemon), "serve", "go into the background once listening" },
    { "attached", NULL, FIELD(attached), "serve",
      "for a tool that runs it: take a free store, and stop when\nstandard input ends" },
    { "pid-file", "FILE", FIELD(pid_file), "serve",
      "default, with --daemon: atlasd.pid in the store" },
    { "log-file", "FILE", FIELD(log_file), "serve",
      "default, with --daemon: atlasd.log in the store" },
    { "profile", "P", FIELD(profiles), "build",
      "full, half, hd, 1170x2532, ..., then any ,key=value: half,max=4096" },
    { "out", "DIR", FIELD(out), "build", "where to write" },
    { "format", "F[,F]...", FIELD(format), "build", "any of these; default: native" },
    { "suffix", NULL, FIELD(suffix), "build",
      "lay the profiles into one folder, as @2x or -hd twins" },
    { "hash-names", NULL, FIELD(hash_names), "build",
      "put a hash of each file in its name, so that a CDN can keep it" },
    { "optimize", NULL, FIELD(optimize), "build",
      "spend time on smaller PNGs, with the same texels" },
    { "report", "FILE", FIELD(report), "build",
      "write what ships costs, as JSON; - is standard output" },
    { "check", NULL, FIELD(check), "build",
      "write nothing, and exit with 1 if the folder is out of date" },
    { "watch", NULL, FIELD(watch), "build", "keep the folder up to date" },
    { "config", "FILE", FIELD(config), "serve build verify",
      "default: the nearest atlasd.json in or above the first root,\n"
      "else the one in the working directory" },
    { "store", "DIR", FIELD(store), "serve build verify",
      "the cache; default: a folder in " USER_CACHE_NAME },
    { "jobs", "N", FIELD(jobs), "serve build",
      "how many CPUs to work on; default: all that it may use" },
    { "poll", NULL, FIELD(poll), "serve build", "look for changes only by polling" },
    { "log-level", "LEVEL", FIELD(log_level), "serve build", LOG_LEVEL_NAMES "; default: info" },
};

#define ABOUT_ROOTS "Each ROOT is a folder of art; of several, the first that has a file wins.\n"

static const struct command {
    const char *name;
    enum exit_status (*run)(const struct arguments *arguments, const struct settings *settings);
    const char *operands, *state, *description;
} commands[] = {
    { "serve", command_serve, "[ROOT]...", "serve atlases over HTTP, and send each save to games",
      "Watch folders of art and serve atlases of them over HTTP, with every save sent to the\n"
      "running game. " SIGNALS_HELP "\n" ABOUT_ROOTS },
    { "build", command_build, "[ROOT]... --profile P [--profile P]... --out DIR",
      "write the same atlases to a folder, to ship",
      "Write atlases of folders of art to a folder, to ship.\n" ABOUT_ROOTS },
    { "verify", command_verify, "--store DIR | [ROOT]...", "check a store for damage",
      "Check the index and every object of a store against their checksums, and change nothing.\n"
      "Without --store, it is the one that serve uses for those folders of art. It may be in "
      "use.\n" },
    { "import", command_import, "FILE.tps...", "print a config for TexturePacker projects",
      "Print one config for TexturePacker projects, to be saved as atlasd.json in the working\n"
      "directory. What it cannot carry over, and the command that builds it, go to standard "
      "error.\n" },
};

#define ABOUT_EXIT_STATUS                                                                          \
    "\nExit status: 0; 1 if an asset had an error, a budget was exceeded or the work failed;\n"    \
    "2 for usage or config errors.\n"

static bool takes(const struct command *command, const struct flag *flag)
{
    return strstr(flag->commands, command->name);
}

enum { HELP_COLUMN = 24, HELP_WIDTH = 92 };

static void print_formats(FILE *out)
{
    int column = 0;
    for (size_t i = 0; format_name_at(i); i++) {
        const char *name = format_name_at(i);
        if (column + (int)strlen(name) >= HELP_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%s%s", column ? 1 : HELP_COLUMN, "", name,
                          format_name_at(i + 1) ? "," : "\n");
    }
}

static void print_option(FILE *out, const char *name, const char *value, const char *help)
{
    int column = fprintf(out, "  --%s %s", name, value ? value : "");
    for (; *help; column = 0) {
        int length = (int)strcspn(help, "\n");
        fprintf(out, "%*s%.*s\n", MAX(HELP_COLUMN - column, 2), "", length, help);
        help += length + (help[length] != 0);
    }
}

/* Without a command, of atlasd as a whole. */
static void print_help(FILE *out, const struct command *command)
{
    if (command) {
        fprintf(out, "Usage: atlasd %s [OPTION]... %s\n%s", command->name, command->operands,
                command->description);
    } else {
        fputs("Usage: atlasd COMMAND [OPTION]... [ROOT]...\n"
              "Turn folders of art into texture atlases for 2D games.\n\nCommands:\n",
              out);
        for (size_t i = 0; i < ARRAY_LEN(commands); i++)
            fprintf(out, "  %-22s%s\n", commands[i].name, commands[i].state);
        if (desktop_drops_files())
            fputs("\nA folder or config that is dropped on atlasd.exe is served, and its dashboard "
                  "opened.\n",
                  out);
    }
    fputs("\nOptions:\n", out);
    for (size_t i = 0; command && i < ARRAY_LEN(flags); i++) {
        if (!takes(command, &flags[i]))
            continue;
        print_option(out, flags[i].name, flags[i].value, flags[i].help);
        if (flags[i].field == FIELD(format))
            print_formats(out);
    }
    print_option(out, "help", NULL,
                 command ? "print this text" : "print this text, or after a command its options");
    print_option(out, "version", NULL, "print the version");
    fputs(ABOUT_EXIT_STATUS, out);
}

static bool store_flag(struct arguments *arguments, const struct command *command,
                       const struct flag *flag, const char *value, struct error *err)
{
    enum log_level level;
    if (!takes(command, flag))
        return error_set(err, 0, "%s does not take --%s", command->name, flag->name);
    if (flag->value && !*value)
        return error_set(err, 0, "--%s needs a value", flag->name);
    if (flag->field == FIELD(format) && arguments->format)
        return error_set(err, 0, "give several formats in one list: --format %s,%s",
                         arguments->format, value);
    if (flag->field == FIELD(log_level) && !log_level_named(value, &level))
        return error_set(err, 0, "\"%s\" is not a log level; use " LOG_LEVEL_NAMES, value);

    void *field = (char *)arguments + flag->field;
    if (flag->field == FIELD(profiles))
        ARRAY_PUSH(arguments->profiles, arguments->profile_count, value);
    else if (flag->value)
        *(const char **)field = value;
    else
        *(bool *)field = true;
    return true;
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; name && i < ARRAY_LEN(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

static void refuse_command(const char *word)
{
    struct fs_info info;
    if (strcmp(word, "stop") == 0 || strcmp(word, "status") == 0)
        log_error("\"%s\" is not a command of atlasd; run: atlasctl %s", word, word);
    else if (fs_info_at(FS_CWD, word, FS_FOLLOW, &info) && info.type == FS_TYPE_FOLDER)
        log_error("\"%s\" is not a command; to serve that folder, run: atlasd serve %s", word,
                  word);
    else
        log_error("\"%s\" is not a command; start with serve, build, verify or import", word);
}

enum { FIRST_FLAG = 256 };

/* As getopt_long, with FIRST_FLAG and up for the rows of `flags`. */
static int next_option(int argc, char **argv)
{
    struct option options[ARRAY_LEN(flags) + 3] = { { "help", no_argument, NULL, 'h' },
                                                    { "version", no_argument, NULL, 'V' } };
    for (size_t i = 0; i < ARRAY_LEN(flags); i++)
        options[i + 2] =
            (struct option){ flags[i].name, flags[i].value ? required_argument : no_argument, NULL,
                             FIRST_FLAG + (int)i };
    return getopt_long(argc, argv, "h", options, NULL);
}

/* Gives the command to run, or NULL and the status to exit with. */
static const struct command *parse(int argc, char **argv, struct arguments *arguments,
                                   enum exit_status *status)
{
    const char *first = argv[1];
    const struct command *command = find_command(first);
    *status = EXIT_USAGE;
    for (int option; (option = next_option(argc, argv)) != -1;) {
        if (option == 'h' || option == 'V') {
            if (option == 'h') {
                print_help(stdout, command);
            } else {
                puts(PACKAGE_STRING);
                features_print_lacking(stdout);
            }
            *status = fflush(stdout) == 0 ? EXIT_OK : EXIT_FAILED;
            return NULL;
        }
        struct error err;
        if (option >= FIRST_FLAG) {
            if (!command ||
                store_flag(arguments, command, &flags[option - FIRST_FLAG], optarg, &err))
                continue;
            log_error("%s", err.message);
        }
        fprintf(stderr, "Try atlasd %s%s--help.\n", command ? first : "", command ? " " : "");
        return NULL;
    }
    if (!command) {
        if (optind < argc) {
            refuse_command(first);
            fputs("Try atlasd --help.\n", stderr);
        } else {
            print_help(stderr, NULL);
        }
        return NULL;
    }
    if (arguments->attached && arguments->daemon) {
        log_error("--attached needs standard input, which --daemon lets go of; give only one");
        return NULL;
    }
    arguments->roots = argv + optind + 1;
    arguments->root_count = argc - optind - 1;
    return command;
}

int main(int argc, char **argv)
{
    heap_keep_freed_blocks();
    svg_child_run_if_asked(argc, argv);
    process_init(argv[0]);
    console_init();
    trial_run_if_asked(argc, argv);
    if (!find_command(argv[1]) && drop_is_meant(argv + 1, argc - 1))
        return (int)drop_run(argv + 1, argc - 1);

    struct arguments arguments = { 0 };
    enum exit_status status;
    const struct command *command = parse(argc, argv, &arguments, &status);
    if (command) {
        struct settings settings = { .config = NULL };
        struct error err;
        bool needs_no_art =
            command->run == command_import || (command->run == command_verify && arguments.store);
        if (needs_no_art || settings_resolve(&arguments, &settings, &err))
            status = command->run(&arguments, &settings);
        else
            log_error("%s", err.message);
        settings_free(&settings);
    }
    free(arguments.profiles);
    return (int)status;
}
