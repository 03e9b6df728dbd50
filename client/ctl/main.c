#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"

static const char help[] =
    "Usage: atlasctl [OPTION]... COMMAND\n"
    "Look into a running atlasd.\n"
    "\n"
    "Commands:\n"
    "  status              what the daemon serves, and to whom, and its errors\n"
    "  profiles            list the profiles, with their screens and scales\n"
    "  ls [ATLAS]...       list the atlases, or the frames of those named\n"
    "  frame [ATLAS] NAME  where a frame is, and its measures\n"
    "  get NAME [FILE]     write any file, as the profile has it, to FILE or standard output\n"
    "  explain NAME        which file won, what was tried, the rules, and why it was rebuilt\n"
    "  watch [ATLAS]...    load atlases as a game does, and print each change with its latency\n"
    "  pull FOLDER         mirror the profile to a folder that a game can open\n"
    "  sync                wait until every file saved so far is served, and print the revision\n"
    "\n"
    "Options:\n"
    "  --url URL           where the daemon is (default " ATLASD_DEFAULT_URL ")\n"
    "  --profile P         the profile to look at (default " ATLASD_DEFAULT_PROFILE ")\n"
    "  --help              print this text\n"
    "  --version           print the version\n";

static const struct command {
    const char *name;
    int (*run)(const struct invocation *invocation);
    int least_operands, most_operands;
} commands[] = {
    { "status", command_status, 0, 0 },     { "profiles", command_profiles, 0, 0 },
    { "ls", command_ls, 0, INT_MAX },       { "frame", command_frame, 1, 2 },
    { "get", command_get, 1, 2 },           { "explain", command_explain, 1, 1 },
    { "watch", command_watch, 0, INT_MAX }, { "sync", command_sync, 0, 0 },
    { "pull", command_pull, 1, 1 },
};

static int usage_error(const char *message, const char *detail)
{
    complain(message, detail);
    fputs("Try 'atlasctl --help'.\n", stderr);
    return EXIT_USAGE;
}

static int run_command(const char *name, const struct invocation *invocation)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        if (invocation->operand_count < commands[i].least_operands)
            return usage_error("a name must follow ", name);
        if (invocation->operand_count > commands[i].most_operands)
            return usage_error("unexpected argument: ",
                               invocation->operands[commands[i].most_operands]);
        return commands[i].run(invocation);
    }
    return usage_error("unknown command: ", name);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        { "url", required_argument, NULL, 'u' },
        { "profile", required_argument, NULL, 'p' },
        { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'V' },
        { 0 },
    };
    struct invocation invocation = { 0 };
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        switch (option) {
        case 'u':
            invocation.url = optarg;
            break;
        case 'p':
            invocation.profile = optarg;
            break;
        case 'h':
            fputs(help, stdout);
            return EXIT_SUCCESS;
        case 'V':
            puts("atlasctl " PACKAGE_VERSION);
            return EXIT_SUCCESS;
        case ':':
            return usage_error("a value must follow ", argv[optind - 1]);
        default:
            return usage_error("unknown option: ",
                               optopt ? (char[]){ '-', (char)optopt, '\0' } : argv[optind - 1]);
        }
    }
    if (optind == argc)
        return usage_error("no command given", NULL);
    invocation.operands = argv + optind + 1;
    invocation.operand_count = argc - optind - 1;
    return run_command(argv[optind], &invocation);
}

int main(int argc, char **argv)
{
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain("cannot write the output: ", strerror(errno));
    return status;
}
