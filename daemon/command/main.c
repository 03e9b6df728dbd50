#include <getopt.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "command/command.h"

static const char usage[] =
    "Usage: atlasd serve [ROOT...] [--config FILE] [--listen HOST:PORT] [--store DIR] [--poll]\n"
    "       atlasd build [ROOT...] --profile P [--profile P]... --out DIR\n"
    "                    [--format F[,F]...] [--suffix] [--optimize] [--check | --watch]\n"
    "                    [--config FILE] [--store DIR]\n"
    "\n"
    "serve watches folders of art and serves atlases of them over HTTP, with every save sent\n"
    "to the running game. build writes the same atlases to a folder, to ship.\n"
    "\n"
    "  ROOT                a folder of art; of several, the first that has a file wins\n"
    "  --config FILE       default: atlasd.json in the first root or the working directory\n"
    "  --listen HOST:PORT  default: 127.0.0.1:7451; port 0 picks a free one\n"
    "  --store DIR         the cache; default: a folder below $XDG_CACHE_HOME/atlasd\n"
    "  --poll              look for changes by polling, not inotify\n"
    "  --profile P         full, half, hd, 1170x2532, ..., then any ,key=value: half,max=4096\n"
    "  --out DIR           where to write\n"
    "  --format F          native (default), cocos, cocos2, pkgjson, pkgjson-compact, pixi,\n"
    "                      phaser, libgdx, starling, mkatlas or c\n"
    "  --suffix            lay the profiles into one folder, as @2x or -hd twins\n"
    "  --optimize          spend time on smaller PNGs, with the same texels\n"
    "  --check             write nothing, and exit with 1 if the folder is out of date\n"
    "  --watch             keep the folder up to date\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0; 1 if an asset had an error or the work failed; 2 for usage or config "
    "errors.\n";

static const struct option options[] = {
    { "config", required_argument, NULL, 'c' },  { "listen", required_argument, NULL, 'l' },
    { "store", required_argument, NULL, 's' },   { "poll", no_argument, NULL, 'P' },
    { "profile", required_argument, NULL, 'p' }, { "format", required_argument, NULL, 'f' },
    { "out", required_argument, NULL, 'o' },     { "suffix", no_argument, NULL, 'S' },
    { "optimize", no_argument, NULL, 'O' },      { "check", no_argument, NULL, 'C' },
    { "watch", no_argument, NULL, 'W' },         { "help", no_argument, NULL, 'h' },
    { "version", no_argument, NULL, 'V' },       { NULL, 0, NULL, 0 },
};

static const struct command {
    const char *name;
    const char *options; /* The letters of those that it takes. */
    enum exit_status (*run)(const struct arguments *arguments, const struct settings *settings);
} commands[] = {
    { "serve", "clsP", command_serve },
    { "build", "cspfoSOCWP", command_build },
};

static void store_option(struct arguments *arguments, int letter, const char *value)
{
    switch (letter) {
    case 'c':
        arguments->config = value;
        break;
    case 'l':
        arguments->listen = value;
        break;
    case 's':
        arguments->store = value;
        break;
    case 'f':
        arguments->format = value;
        break;
    case 'o':
        arguments->out = value;
        break;
    case 'p':
        ARRAY_PUSH(arguments->profiles, arguments->profile_count, value);
        break;
    case 'S':
        arguments->suffix = true;
        break;
    case 'O':
        arguments->optimize = true;
        break;
    case 'C':
        arguments->check = true;
        break;
    case 'W':
        arguments->watch = true;
        break;
    default:
        arguments->poll = true;
    }
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; name && i < ARRAY_LEN(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

/* Gives the command to run, or NULL and the status to exit with. */
static const struct command *parse(int argc, char **argv, struct arguments *arguments,
                                   enum exit_status *status)
{
    const char *first = argv[1];
    const struct command *command = find_command(first);
    *status = EXIT_USAGE;
    for (int letter, index; (letter = getopt_long(argc, argv, "h", options, &index)) != -1;) {
        if (letter == 'h' || letter == 'V') {
            fputs(letter == 'h' ? usage : PACKAGE_STRING "\n", stdout);
            *status = EXIT_OK;
            return NULL;
        }
        if (letter != '?' && command && !strchr(command->options, letter))
            log_error("%s does not take --%s", command->name, options[index].name);
        if (letter == '?' || (command && !strchr(command->options, letter))) {
            fputs("Try atlasd --help.\n", stderr);
            return NULL;
        }
        if (letter == 'f' && arguments->format) {
            log_error("give several formats in one list: --format %s,%s", arguments->format,
                      optarg);
            return NULL;
        }
        store_option(arguments, letter, optarg);
    }
    if (!command) {
        if (optind < argc)
            log_error("\"%s\" is not a command; start with serve or build", first);
        fputs(usage, stderr);
        return NULL;
    }
    arguments->roots = argv + optind + 1;
    arguments->root_count = argc - optind - 1;
    return command;
}

int main(int argc, char **argv)
{
    /* Pixel buffers come and go all the time; handing each back to the kernel costs page faults. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);

    struct arguments arguments = { 0 };
    enum exit_status status;
    const struct command *command = parse(argc, argv, &arguments, &status);
    if (command) {
        struct settings settings;
        struct error err;
        if (settings_resolve(&arguments, &settings, &err))
            status = command->run(&arguments, &settings);
        else
            log_error("%s", err.message);
        settings_free(&settings);
    }
    free(arguments.profiles);
    return (int)status;
}
