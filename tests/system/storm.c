/* Storms of file operations. Each is run while the daemon watches, and again while it is stopped
 * with its inotify queue full, so that it hears nothing. It must end equal to the disk. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/clean_build.h"
#include "tests/system/soak.h"

#define GIT "GIT_CONFIG_GLOBAL=/dev/null git -C art -c user.name=test -c user.email=test@localhost "
#define OVERFLOW_MESSAGE "queue overflowed"

enum { ATLASES = 6, FOLDERS_IN_ATLAS = 5 };

static uint64_t seed;
static struct daemon *atlasd;
static int names_in_folder, operations_in_storm;
static int operations, most_assets;

static const char *random_folder(void)
{
    int atlas = random_below(&seed, ATLASES);
    return text_of("art/atlas%d/folder%d", atlas, random_below(&seed, FOLDERS_IN_ATLAS));
}

/* One name in 20 is not a picture. */
static const char *random_path(int name)
{
    return text_of("%s/item_%d.%s", random_folder(), name, name % 20 ? "png" : "bin");
}

static void save(const char *path)
{
    int width = 5 + random_below(&seed, 12);
    int height = 5 + random_below(&seed, 12);
    save_sprite(path, random_below(&seed, 1 << 30), width, height);
}

/* False if there was nothing to do it to, or something was in the way. */
static bool succeeded(int result)
{
    if (result < 0 && errno != ENOENT && errno != ENOTEMPTY && errno != EEXIST)
        ck_abort_msg("a file operation failed: %s", strerror(errno));
    return result == 0;
}

static bool operate_on_a_folder(void)
{
    const char *folder = random_folder(), *other = random_folder();
    if (access(folder, F_OK) < 0 || access(other, F_OK) < 0 || strcmp(folder, other) == 0)
        return false;
    if (random_below(&seed, 4) == 0)
        must_run(text_of("rm -r %s", folder));
    else
        ck_assert_int_eq(renameat2(AT_FDCWD, folder, AT_FDCWD, other, RENAME_EXCHANGE), 0);
    return true;
}

static bool operate(void)
{
    int name = random_below(&seed, names_in_folder);
    const char *path = random_path(name);
    int choice = random_below(&seed, 200);
    if (choice == 0)
        return operate_on_a_folder();
    if (choice < 30)
        return succeeded(unlink(path));
    if (choice < 70)
        return succeeded(rename(path, random_path(name)));
    if (choice < 120) {
        const char *temporary = text_of("%.*s/.saving", (int)(strrchr(path, '/') - path), path);
        save(temporary);
        return succeeded(rename(temporary, path));
    }
    save(path);
    return true;
}

static void operate_times(int count)
{
    for (int done = 0; done < count; free_kept())
        done += operate();
}

static void scatter(void)
{
    operate_times(operations_in_storm);
    operations += operations_in_storm;
}

static void switch_branches(void)
{
    must_run(GIT "checkout -qf one && " GIT "clean -qfd && " GIT "checkout -q two && " GIT
                 "checkout -q one");
}

/* Sizes and inodes may stay, and times go backwards. */
static void rsync_in_place(void)
{
    must_run("rsync -a --checksum --inplace --delete --exclude .git two/ art/");
}

static void rsync_by_renaming(void)
{
    must_run("rsync -a --checksum --delete --exclude .git one/ art/");
}

static void remove_the_root_and_copy_it_back(void)
{
    must_run("mv art/.git git && rm -r art && cp -a two art && mv git art/.git");
}

static void move_the_root_away_and_back(void)
{
    must_run(
        "mv art away && rsync -a --checksum --delete --exclude .git one/ away/ && mv away art");
}

static void swap_the_root(void)
{
    must_run("cp -a two new && mv art/.git new && rm -rf old && mv art old && mv new art");
}

/* Each leaves other art than the one before. */
static const struct {
    const char *name;
    void (*blow)(void);
} storms[] = {
    { "file operations", scatter },
    { "git checkout", switch_branches },
    { "rsync --inplace", rsync_in_place },
    { "rsync", rsync_by_renaming },
    { "the root removed and copied back", remove_the_root_and_copy_it_back },
    { "the root moved away and back", move_the_root_away_and_back },
    { "the root swapped for another", swap_the_root },
};

static int number_from(const char *command)
{
    return (int)strtol(must_run(command), NULL, 10);
}

/* Two folders take turns, since like events in a row are merged. */
static void fill_the_queue(void)
{
    for (int left = number_from("cat /proc/sys/fs/inotify/max_queued_events"); left >= 0; left--)
        if (utimensat(AT_FDCWD, left % 2 ? "art/atlas0" : "art/atlas1", NULL, 0) < 0)
            ck_abort_msg("cannot touch a folder: %s", strerror(errno));
}

static int overflows_logged(void)
{
    int count = 0;
    for (const char *at = daemon_log(atlasd); (at = strstr(at, OVERFLOW_MESSAGE)); at++)
        count++;
    return count;
}

static void blow_unheard(void (*blow)(void))
{
    int before = overflows_logged(), status;
    ck_assert_int_eq(kill(atlasd->pid, SIGSTOP), 0);
    ck_assert_int_eq(waitpid(atlasd->pid, &status, WUNTRACED), atlasd->pid);
    fill_the_queue();
    blow();
    ck_assert_int_eq(kill(atlasd->pid, SIGCONT), 0);
    daemon_sync(atlasd);
    ck_assert_msg(overflows_logged() > before, "the queue did not overflow");
}

/* Too few would miss later saves, and too many would use up the user's allowance in time. */
static int spare_watches(void)
{
    return number_from(text_of("grep -sh '^inotify wd' /proc/%d/fdinfo/* | wc -l", atlasd->pid)) -
           number_from("find art -name .git -prune -o -type d -print | wc -l");
}

static void assert_equals_the_disk(const char *story)
{
    build_cleanly("--profile full");
    int assets = assert_serves_the_clean_build(atlasd, "full", story);
    ck_assert_int_eq(assets, number_from("find art -name .git -prune -o -type f -print | wc -l"));
    most_assets = assets > most_assets ? assets : most_assets;
}

static void commit_branch(const char *name)
{
    operate_times(ATLASES * FOLDERS_IN_ATLAS * names_in_folder);
    must_run(text_of(GIT "checkout -qb %s && " GIT "add . && " GIT "commit -qm art && "
                         "rsync -a --exclude .git art/ %s/",
                     name, name));
}

START_TEST(after_a_storm_the_daemon_equals_the_disk)
{
    bool is_heard = _i;
    const char *manner = is_heard ? "heard" : "unheard";
    seed = soak_seed() * 100 + _i;
    names_in_folder = is_soaking() ? 200 : 8;
    operations_in_storm = is_soaking() ? 50000 : 1000;
    must_run("mkdir art && " GIT "init -q");
    commit_branch("one");
    commit_branch("two");
    /* The config is kept apart, so that its watch is not counted among the root's. */
    write_text("config/atlasd.json", "{}");
    atlasd = daemon_start("art --config config/atlasd.json");
    assert_equals_the_disk("at the start");
    bool has_watches = !skips_without_linux("inotify");
    int spare = spare_watches();

    for (int i = 0; i < COUNT_OF(storms); i++) {
        if (is_heard)
            storms[i].blow();
        else
            blow_unheard(storms[i].blow);
        const char *story = text_of("%s, %s", storms[i].name, manner);
        assert_equals_the_disk(story);
        ck_assert_msg(!has_watches || spare_watches() == spare,
                      "%s: the watches are not the folders", story);
        free_kept();
    }
    operate_times(10 * ATLASES * FOLDERS_IN_ATLAS);
    assert_equals_the_disk("edits after the storms");
    print_figure("storms, %s: %d file operations, %d more storms, up to %d assets, %d overflows",
                 manner, operations, COUNT_OF(storms) - 1, most_assets, overflows_logged());
}
END_TEST

void add_tests(TCase *tests)
{
    allow_soaking(tests);
    tcase_add_loop_test(tests, after_a_storm_the_daemon_equals_the_disk,
                        skips_without_linux("inotify"), 2);
}
