#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"

static const struct command {
    const char *name;
    int (*run)(const struct invocation *invocation);
    int least_operands, most_operands;
    bool has_profile;
    const char *operands, *summary, *details;
} commands[] = {
    { "status", command_status, 0, 0, false, "",
      "what the daemon serves, and to whom, and its errors",
      "Print the daemon's art folders, state, live profiles, clients, errors and warnings." },
    { "profiles", command_profiles, 0, 0, false, "",
      "list the profiles, with their screens and scales",
      "List the built-in profiles and those of the config, with their screens and scales." },
    { "ls", command_ls, 0, INT_MAX, true, " [ATLAS]...",
      "list the atlases, or the frames of those named",
      "List the profile's atlases with their GPU memory and fill, or the frames of each ATLAS." },
    { "frame", command_frame, 1, 2, true, " [ATLAS] NAME", "where a frame is, and its measures",
      "Print a frame's page, place and measures. Without ATLAS, its atlas is looked up." },
    { "get", command_get, 1, 2, true, " NAME [FILE]",
      "write any file, as the profile has it, to FILE or standard output",
      "Write any file, as the profile has it, to FILE or standard output.\n"
      "FILE is replaced only by a whole download." },
    { "explain", command_explain, 1, 1, true, " NAME",
      "which file won, what was tried, the rules, and why it was rebuilt",
      "Print which file won for a name, which others were tried, the rules that apply to it,\n"
      "and why it was last rebuilt." },
    { "watch", command_watch, 0, INT_MAX, true, " [ATLAS]...",
      "load atlases as a game does, and print each change with its latency",
      "Load each ATLAS, or all, as a game does, and print each change with its latency,\n"
      "until interrupted." },
    { "pull", command_pull, 1, 1, true, " FOLDER",
      "mirror the profile to a folder that a game can open",
      "Mirror the profile to FOLDER, which a game can then open in place of the daemon." },
    { "sync", command_sync, 0, 0, false, "",
      "wait until every file saved so far is served, and print the revision",
      "Wait until every file saved so far is served, and print the revision." },
    { "url", command_url, 0, 0, false, "", "print the URL to give to a device, with the token",
      "Print the URL to give to a device, with the token: one line for each of the daemon's\n"
      "addresses." },
    { "stop", command_stop, 0, 0, false, "", "stop the daemon, and wait until it has gone",
      "Stop the daemon, and wait until it has gone. This always needs the token." },
};
static const struct command *const commands_end = commands + sizeof commands / sizeof *commands;

static const struct command *find_command(const char *name)
{
    for (const struct command *command = commands; name && command < commands_end; command++)
        if (strcmp(name, command->name) == 0)
            return command;
    return NULL;
}

/* Without a command, of atlasctl as a whole. */
static void print_help(const struct command *command)
{
    enum { COLUMN = 20 };
    if (command) {
        printf("Usage: atlasctl [OPTION]... %s%s\n%s\n", command->name, command->operands,
               command->details);
    } else {
        puts("Usage: atlasctl [OPTION]... COMMAND\nLook into a running atlasd.\n\nCommands:");
        for (const struct command *each = commands; each < commands_end; each++)
            printf("  %s%-*s%s\n", each->name, COLUMN - (int)strlen(each->name), each->operands,
                   each->summary);
    }
    puts("\nOptions:\n"
         "  --url URL           where the daemon is (default " ATLASD_DEFAULT_URL ")");
    if (!command || command->has_profile)
        puts("  --profile P         the profile to look at (default " ATLASD_DEFAULT_PROFILE ")");
    puts("  --token-file FILE   the daemon's token (default: ?token= in the URL, then\n"
         "                      $ATLASD_TOKEN, then, for a daemon of yours, its own file)\n"
         "  --help              print this text, or with a command its own\n"
         "  --version           print the version\n"
         "\nExit status: 0; 1 if the command failed; 2 for usage errors.");
}

static int usage_error(const char *message, const char *detail)
{
    complain(message, detail);
    fputs("Try 'atlasctl --help'.\n", stderr);
    return EXIT_USAGE;
}

static int run_command(const char *name, struct invocation invocation, const char *token_file)
{
    const struct command *command = find_command(name);
    if (!command)
        return usage_error("unknown command: ", name);
    if (invocation.operand_count < command->least_operands)
        return usage_error("a name must follow ", name);
    if (invocation.operand_count > command->most_operands)
        return usage_error("unexpected argument: ", invocation.operands[command->most_operands]);
    char *url = url_with_token(invocation.url, token_file,
                               command->run == command_stop || command->run == command_url);
    invocation.url = url;
    int status = url ? command->run(&invocation) : EXIT_FAILURE;
    free(url);
    return status;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        { "url", required_argument, NULL, 'u' },        { "profile", required_argument, NULL, 'p' },
        { "token-file", required_argument, NULL, 't' }, { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'V' },          { 0 },
    };
    struct invocation invocation = { 0 };
    const char *token_file = NULL;
    bool wants_help = false;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        switch (option) {
        case 'u':
            invocation.url = optarg;
            break;
        case 'p':
            invocation.profile = optarg;
            break;
        case 't':
            token_file = optarg;
            break;
        case 'h':
            wants_help = true;
            break;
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
    if (wants_help) {
        print_help(find_command(argv[optind]));
        return EXIT_SUCCESS;
    }
    if (optind == argc)
        return usage_error("no command given", NULL);
    invocation.operands = argv + optind + 1;
    invocation.operand_count = argc - optind - 1;
    return run_command(argv[optind], invocation, token_file);
}

int main(int argc, char **argv)
{
    output_init();
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain("cannot write the output: ", strerror(errno));
    return status;
}
