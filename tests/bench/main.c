/* The benchmark's command line. `etc/run bench` builds it and sets its environment. */
#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/bench/art.h"
#include "tests/bench/measure.h"
#include "tests/bench/table.h"

enum { EXIT_USAGE = 2 };

/* Those that change the art come last. */
static const struct group *const groups[] = {
    &cold_group,       &unchanged_group,  &optimize_group, &formats_group,
    &tree_group,       &profiles_group,   &library_group,  &textures_group,
    &downloads_group,  &containers_group, &meshes_group,   &wide_group,
    &interfaces_group, &web_group,        &repaint_group,  &lossy_repaint_group,
    &company_group,    &polling_group,    &wine_group,     &corner_group,
    &psd_group,        &texts_group,      &first_group,    &scale_group,
    &budget_group,     &wear_group,       &http_group,     NULL
};

static bool list_has(const char *const *list, const char *name)
{
    for (; *list; list++)
        if (strcmp(*list, name) == 0)
            return true;
    return false;
}

bool row_is_wanted(const struct bench *bench, const char *name)
{
    return !bench->rows[0] || list_has((const char *const *)bench->rows, name);
}

static _Noreturn void exit_with_usage(int status)
{
    FILE *out = status ? stderr : stdout;
    fputs("Usage: etc/run bench [OPTION...] [ROW...]\n\n"
          "  --art DIR    measure on these PNGs, and not on the bench set in $ATLASD_CORPUS\n"
          "  --sample N   measure on every Nth PNG of the art\n"
          "  --no-peers   leave out the other tools, some of which take minutes\n"
          "  --runs N     builds, and saves for a peer, to take the median of (default 3)\n"
          "  --saves N    saves of each sprite for atlasd (default 200)\n"
          "  --images N   images to draw for the row `tree` (default 650)\n\n"
          "Rows (default: all):",
          out);
    for (size_t i = 0; groups[i]; i++)
        for (const char *const *row = groups[i]->rows; *row; row++)
            fprintf(out, " %s", *row);
    fputc('\n', out);
    exit(status);
}

static int parse_count(const char *option, int most)
{
    char *end;
    long count = strtol(optarg, &end, 10);
    if (*end || count < 1 || count > most)
        errx(EXIT_USAGE, "%s takes a number from 1 to %d, not \"%s\"", option, most, optarg);
    return (int)count;
}

/* Gives --art, or NULL. */
static const char *parse_arguments(int argc, char **argv, struct bench *bench)
{
    static const struct option options[] = {
        { "art", required_argument, NULL, 'a' },   { "sample", required_argument, NULL, 'p' },
        { "no-peers", no_argument, NULL, 'n' },    { "runs", required_argument, NULL, 'r' },
        { "saves", required_argument, NULL, 's' }, { "images", required_argument, NULL, 'i' },
        { "help", no_argument, NULL, 'h' },        { 0 },
    };
    const char *art = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'a')
            art = optarg;
        else if (option == 'p')
            bench->sample_step = parse_count("--sample", MOST_SAMPLE_STEP);
        else if (option == 'n')
            bench->tool_count = 1;
        else if (option == 'r')
            bench->runs = parse_count("--runs", MOST_RUNS);
        else if (option == 's')
            bench->saves = parse_count("--saves", MOST_SAVES);
        else if (option == 'i')
            bench->tree_images = parse_count("--images", MOST_TREE_IMAGES);
        else
            exit_with_usage(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
    }
    bench->rows = argv + optind;
    for (char **row = bench->rows; *row; row++) {
        bool known = false;
        for (size_t i = 0; groups[i]; i++)
            known |= list_has(groups[i]->rows, *row);
        if (!known) {
            warnx("there is no row \"%s\"", *row);
            exit_with_usage(EXIT_USAGE);
        }
    }
    return art;
}

static const char *corpus_folder(void)
{
    const char *corpus = getenv("ATLASD_CORPUS");
    return corpus ? corpus : "corpus";
}

static char *find_art(const char *given)
{
    char *path = given ? xstrdup(given) : xformat("%s/sprites", corpus_folder());
    char *found = realpath(path, NULL);
    if (!found && given)
        err(EXIT_USAGE, "%s", given);
    if (!found)
        errx(EXIT_USAGE,
             "there is no corpus at %s. Set ATLASD_CORPUS, or measure on a folder of your own "
             "with --art DIR",
             path);
    free(path);
    return found;
}

static void run_groups(struct bench *bench, const char *art)
{
    art_copy(bench, art);
    bench->is_bench_set &= bench->sample_step == 1;
    art_settle(bench);
    bench->yardstick = art_yardstick(bench);
    for (size_t i = 0; groups[i]; i++) {
        bool wanted = false;
        for (const char *const *row = groups[i]->rows; *row; row++)
            wanted |= row_is_wanted(bench, *row);
        if (wanted)
            groups[i]->run(bench);
    }
    table_print(bench);
    pngs_free(bench->files, bench->file_count);
}

/* In a child, so that the folder is removed however that ends: by an error, or by Ctrl-C. */
static int run_in_scratch_folder(struct bench *bench, const char *art)
{
    const char *temporary = getenv("TMPDIR");
    char *scratch = xformat("%s/atlasd-bench-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch))
        err(EXIT_FAILURE, "%s", scratch);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (chdir(scratch) < 0)
            err(EXIT_FAILURE, "%s", scratch);
        run_groups(bench, art);
        exit(EXIT_SUCCESS);
    }

    int status = -1;
    signal(SIGINT, SIG_IGN);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        warn("cannot run the benchmark");
    else if (WIFSIGNALED(status))
        warnx("%s", strsignal(WTERMSIG(status)));
    while (wait(NULL) > 0) /* What it left running may still be writing there. */
        continue;
    remove_tree(scratch);
    free(scratch);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct bench bench = { .build_dir = getenv("ATLASD_BUILD_DIR"),
                           .tool_count = TOOL_COUNT,
                           .runs = 3,
                           .sample_step = 1,
                           .saves = 200,
                           .tree_images = 650 };
    const char *given = parse_arguments(argc, argv, &bench);
    if (!bench.build_dir)
        errx(EXIT_USAGE, "ATLASD_BUILD_DIR is not set: run this as etc/run bench");
    unsetenv("ATLASD_URL"); /* These would send the clients elsewhere. */
    unsetenv("ATLASD_PROFILE");
    bench.is_bench_set = !given;
    bench.corpus = realpath(corpus_folder(), NULL);
    char *art = find_art(given);
    int status = run_in_scratch_folder(&bench, art);
    free(art);
    free(bench.corpus);
    return status;
}
