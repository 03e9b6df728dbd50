/* kill -9 at random moments. Whatever it leaves in the store and the output folder, the next run
 * must give what a clean build does. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"
#include "tests/system/clean_build.h"
#include "tests/system/edits.h"
#include "tests/system/kills_trap.h"
#include "tests/system/soak.h"

#define PROFILES "--profile full --profile half"
#define BUILD_OPTIONS PROFILES " --format native,pixi"
#define BUILD "exec atlasd build art " BUILD_OPTIONS " --out out --store store"

enum { KILLED = 128 + SIGKILL, MOST_EDITS = 8, TRIES_PER_KILL = 20 };

enum target { ANY_MOMENT, INDEX_WRITE, OBJECT_WRITE, OUTPUT_WRITE, TARGETS };
static const struct {
    const char *name, *folders;
} targets[TARGETS] = {
    { "at any moment", NULL },
    { "in a write to the index", "store" },
    { "in a write of an object", "store/objects" },
    { "in a write to the output", "out{,/*,/*/*,/*/*/*}" },
};

/* Work to be cut short. `run` says whether it was. */
struct job {
    const char *name;
    bool (*run)(struct aim aim);
    enum target targets[3];
};

static uint64_t seed;
static struct daemon *atlasd;
static char story[128];
static double began_at, ended_at;

static void edit_some(void)
{
    for (int count = 1 + random_below(&seed, MOST_EDITS); count > 0; count--)
        edit_apply(edit_choose());
    /* Of few kinds, so that old content comes back. */
    write_text(text_of("art/levels/%d.txt", random_below(&seed, 3)),
               text_of("%*d", 100000, random_below(&seed, 4)));
}

static struct trap *begin(pid_t victim, struct aim aim)
{
    began_at = seconds_now();
    return trap_set(victim, aim);
}

/* It ends with the daemon, since Wine's server may keep a killed program's sockets open. */
static bool fetch(const char *urls, const char *output)
{
    pid_t curl = run_in_background(
        text_of("url=%s; exec curl -sSf --fail-early --noproxy '*' %s >%s 2>curl.log", atlasd->url,
                urls, output));
    struct pollfd ends[] = { { process_fd(curl), POLLIN, 0 },
                             { process_fd(atlasd->pid), POLLIN, 0 } };
    ck_assert_int_gt(poll(ends, COUNT_OF(ends), -1), 0);
    close(ends[0].fd);
    close(ends[1].fd);
    kill(curl, SIGKILL);
    return exit_status_of(curl) == 0;
}

/* Asking for pages has them written to the store, and a sync has the index saved. */
static bool serve_until_killed(struct trap *trap)
{
    bool has_all =
        fetch("$url/v1/sync $url/v1/p/full/manifest $url/v1/p/half/manifest", "manifests") &&
        fetch("$(grep -o '/v1/objects/[^\"]*' manifests | sed \"s,^,$url,\") $url/v1/sync",
              "/dev/null");
    ended_at = seconds_now();
    bool has_fired = trap_remove(trap);
    ck_assert_msg(has_fired || has_all, "%s: %s", story, read_file("curl.log").data);
    daemon_kill(atlasd);
    return has_fired;
}

/* The folders stay, for the trap to watch, and so does the lock, which marks a store. */
static void delete_files_in(const char *folders)
{
    must_run(text_of("find %s -type f ! -name lock -delete", folders));
}

static bool serve_from_nothing(struct aim aim)
{
    daemon_kill(atlasd);
    delete_files_in("store");
    atlasd = daemon_start("art");
    return serve_until_killed(begin(atlasd->pid, aim));
}

static bool serve_edits(struct aim aim)
{
    struct trap *trap = begin(atlasd->pid, aim);
    edit_some();
    return serve_until_killed(trap);
}

static bool serve_after_a_kill(struct aim aim)
{
    edit_some();
    daemon_kill(atlasd);
    atlasd = daemon_start("art");
    return serve_until_killed(begin(atlasd->pid, aim));
}

static void await_end(pid_t pid, struct trap *trap)
{
    siginfo_t end;
    ck_assert_int_eq(waitid(P_PID, pid, &end, WEXITED | WNOWAIT), 0);
    ended_at = seconds_now();
    trap_remove(trap);
}

static bool means_killed(int status)
{
    ck_assert_msg(status == 0 || status == KILLED, "%s: atlasd ended with %d", story, status);
    return status == KILLED;
}

/* It stores its pages and saves the index on the way out. */
static bool stop_serving(struct aim aim)
{
    edit_some();
    daemon_sync(atlasd);
    struct trap *trap = begin(atlasd->pid, aim);
    daemon_ask_to_stop(atlasd);
    await_end(atlasd->pid, trap);
    return means_killed(daemon_wait(atlasd));
}

static void check_restart(void)
{
    atlasd = daemon_start("art");
    build_cleanly(PROFILES);
    assert_serves_the_clean_build(atlasd, "full", story);
    assert_serves_the_clean_build(atlasd, "half", story);
}

static bool build_until_killed(struct aim aim)
{
    pid_t pid = run_in_background(BUILD " >build.log 2>&1");
    await_end(pid, begin(pid, aim));
    return means_killed(exit_status_of(pid));
}

static bool build_from_nothing(struct aim aim)
{
    delete_files_in("store out");
    return build_until_killed(aim);
}

static bool build_edits(struct aim aim)
{
    edit_some();
    return build_until_killed(aim);
}

static void check_rebuild(void)
{
    struct outcome outcome = run(BUILD);
    ck_assert_msg(outcome.status == 0, "%s: the next build said: %.2000s", story, outcome.err);
    build_cleanly(BUILD_OPTIONS);
    outcome = run("find out -type d -empty -delete; diff -rq out clean");
    ck_assert_msg(outcome.status == 0, "%s: %.2000s", story, outcome.out);
}

static struct aim take_aim(enum target target, double span)
{
    static const uint32_t steps[] = { IN_CREATE, IN_MODIFY, IN_MOVED_TO };
    struct aim aim = { span * random_below(&seed, 1000) / 1000, targets[target].folders,
                       IN_MODIFY };
    if (target != INDEX_WRITE)
        aim.events = steps[random_below(&seed, COUNT_OF(steps))];
    return aim;
}

/* A try in which the job ends first does not count, and brings the next one's moment forward. */
static void kill_repeatedly(const struct job *job, int kills, void (*check)(void))
{
    int hits[TARGETS] = { 0 }, tries = 0;
    job->run((struct aim){ .delay = 1000 });
    double whole = ended_at - began_at, span = whole;
    snprintf(story, sizeof story, "%s, not cut short", job->name);
    check();
    for (int done = 0; done < kills; tries++) {
        enum target target = job->targets[done % COUNT_OF(job->targets)];
        snprintf(story, sizeof story, "%s, try %d, %s", job->name, tries, targets[target].name);
        ck_assert_msg(tries < kills * TRIES_PER_KILL, "%s: the kills keep missing", story);
        bool has_hit = job->run(take_aim(target, span));
        if (!has_hit)
            whole = ended_at - began_at;
        span = has_hit ? whole : span / 2;
        done += has_hit;
        hits[target] += has_hit;

        if (random_below(&seed, 2))
            edit_some();
        check();
        free_kept();
    }
    for (int target = 0; target < TARGETS; target++)
        if (hits[target])
            print_figure("%s: %d kills %s", job->name, hits[target], targets[target].name);
    print_figure("%s: %d more came after the work was done", job->name, tries - kills);
}

static const struct job serving[] = {
    { "serve, cold", serve_from_nothing, { ANY_MOMENT, INDEX_WRITE, OBJECT_WRITE } },
    { "serve, edits", serve_edits, { ANY_MOMENT, INDEX_WRITE, OBJECT_WRITE } },
    { "serve, recovering", serve_after_a_kill, { ANY_MOMENT, INDEX_WRITE, OBJECT_WRITE } },
    { "serve, stopping", stop_serving, { ANY_MOMENT, INDEX_WRITE, OBJECT_WRITE } },
};

static const struct job building[] = {
    { "build, cold", build_from_nothing, { ANY_MOMENT, INDEX_WRITE, OUTPUT_WRITE } },
    { "build, edits", build_edits, { ANY_MOMENT, INDEX_WRITE, OUTPUT_WRITE } },
};

static void start(int row)
{
    seed = soak_seed() * 100 + row;
    edits_start(seed);
    edit_some();
}

START_TEST(a_killed_daemon_restarts_to_serve_what_a_clean_build_gives)
{
    start(_i);
    check_restart();
    kill_repeatedly(&serving[_i], is_soaking() ? 126 : 3, check_restart);
}
END_TEST

START_TEST(the_build_after_a_killed_one_leaves_what_a_clean_build_does)
{
    start(COUNT_OF(serving) + _i);
    check_rebuild();
    kill_repeatedly(&building[_i], is_soaking() ? 126 : is_on_windows() ? 3 : 6, check_rebuild);
}
END_TEST

void add_tests(TCase *tests)
{
    allow_soaking(tests);
    tcase_add_loop_test(tests, a_killed_daemon_restarts_to_serve_what_a_clean_build_gives, 0,
                        COUNT_OF(serving));
    tcase_add_loop_test(tests, the_build_after_a_killed_one_leaves_what_a_clean_build_does, 0,
                        COUNT_OF(building));
}
