#include "http/trial.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "os/child.h"
#include "os/lock.h"
#include "os/thread.h"
#include "os/waker.h"
#include "publish/describe.h"
#include "publish/text.h"

/* A trial that nobody has asked after for so long gives way to another. */
#define PATIENCE (3 * SECOND)
enum { MAX_KEPT = 8 };

/* A shared block. */
struct trial {
    struct digest subject; /* Stands for all that the answer depends on. */
    struct buffer order;
    struct waker cancel;
    struct thread thread;
    int64_t asked_at;
    atomic_bool has_ended;
    json_t *answer; /* Once it has ended, unless it was cancelled. */
};

struct trials {
    struct engine *engine;
    struct lock lock;
    struct trial *running;
    struct trial *kept[MAX_KEPT]; /* The latest to have ended, in a ring. */
    size_t ended_count;
};

static void trial_clear(void *block)
{
    struct trial *trial = block;
    buffer_free(&trial->order);
    json_decref(trial->answer);
}

static json_t *failure(const char *what, int code)
{
    struct error err;
    error_set(&err, code, "the trial build %s", what);
    return json_pack("{s[o]}", "errors", describe_text(err.message));
}

static json_t *read_answer(struct child *child)
{
    uint64_t size;
    struct buffer text = { 0 };
    json_t *answer = child_read(child, &size, sizeof size, NEVER) &&
                             buffer_reserve(&text, size, &(struct error){ 0 }) &&
                             child_read(child, text.data, size, NEVER)
                         ? json_loadb((const char *)text.data, size, 0, NULL)
                         : NULL;
    buffer_free(&text);
    return answer;
}

static json_t *run_child(struct trial *trial)
{
    struct child child;
    if (!child_start(&child, (const char *[]){ "atlasd", TRIAL_CHILD_ARGUMENT, NULL }))
        return failure("cannot be started", errno);
    uint64_t size = trial->order.size;
    bool is_sent = child_write(&child, &size, sizeof size, NEVER) &&
                   child_write(&child, trial->order.data, size, NEVER);
    unsigned ready = 0;
    while (is_sent && !ready)
        ready = wait_readable((const int[]){ trial->cancel.fd, child.fd }, 2, NEVER);
    bool is_cancelled = ready & 1;
    json_t *answer = is_sent && !is_cancelled ? read_answer(&child) : NULL;
    child_end(&child, is_cancelled ? 0 : 5 * SECOND);
    return answer || is_cancelled ? answer : failure("ended without an answer", 0);
}

static void run(void *context)
{
    struct trial *trial = context;
    trial->answer = run_child(trial);
    trial->has_ended = true;
}

static void add_field(struct buffer *order, enum trial_field field, const char *text)
{
    if (!text)
        return;
    text_add_char(order, (char)field);
    text_add_bytes(order, text, strlen(text) + 1);
}

static struct trial *trial_new(struct engine *engine, const struct snapshot *snapshot,
                               const char *profile, const char *format)
{
    struct trial *trial = shared_new(sizeof *trial, trial_clear);
    *trial = (struct trial){ .asked_at = clock_steady() };
    const struct engine_options *options = engine_options(engine);
    struct engine_state *state = engine_state(engine);
    add_field(&trial->order, TRIAL_PROFILE, profile);
    add_field(&trial->order, TRIAL_FORMAT, format);
    add_field(&trial->order, TRIAL_CONFIG, state->config_path);
    add_field(&trial->order, TRIAL_DAEMON_STORE, options->store);
    for (size_t i = 0; i < options->root_count; i++)
        add_field(&trial->order, TRIAL_ROOT, options->roots[i]);
    for (size_t i = 0; i < options->own_file_count; i++)
        add_field(&trial->order, TRIAL_OWN_FILE, options->own_files[i]);

    trial->subject = digest_of(trial->order.data, trial->order.size);
    digest_mix(&trial->subject, state->config->digest);
    digest_mix(&trial->subject, problems_digest(state->problems, SEVERITY_ERROR));
    digest_mix_text(&trial->subject, revision_text(snapshot->run, snapshot->revision).text);
    release(state);
    return trial;
}

/* False, with errno set, if it cannot be started. */
static bool start(struct trials *trials, struct trial *trial)
{
    if (!waker_open(&trial->cancel))
        return false;
    if (thread_start(&trial->thread, run, trial)) {
        trials->running = retain(trial);
        return true;
    }
    int code = errno;
    waker_close(&trial->cancel);
    errno = code;
    return false;
}

static void keep_running_one(struct trials *trials)
{
    struct trial **place = &trials->kept[trials->ended_count++ % MAX_KEPT];
    thread_join(&trials->running->thread);
    waker_close(&trials->running->cancel);
    release(*place);
    *place = trials->running;
    trials->running = NULL;
}

static json_t *take_answer(struct trials *trials, struct digest subject)
{
    for (size_t i = 0; i < MAX_KEPT; i++) {
        struct trial *trial = trials->kept[i];
        if (!trial || !trial->answer || !digest_equal(trial->subject, subject))
            continue;
        json_t *answer = json_incref(trial->answer);
        /* What stopped it before it had figures, such as a full disk, may pass. */
        if (!json_object_get(answer, "atlases")) {
            release(trial);
            trials->kept[i] = NULL;
        }
        return answer;
    }
    return NULL;
}

json_t *trials_ask(struct trials *trials, const struct snapshot *snapshot, const char *profile,
                   const char *format)
{
    struct trial *wanted = trial_new(trials->engine, snapshot, profile, format);
    lock_take(&trials->lock);
    if (trials->running && trials->running->has_ended)
        keep_running_one(trials);
    json_t *answer = take_answer(trials, wanted->subject);
    struct trial *running = trials->running;
    if (!answer && !running && !start(trials, wanted))
        answer = failure("cannot be started", errno);
    else if (running && digest_equal(running->subject, wanted->subject))
        running->asked_at = wanted->asked_at;
    else if (running && !answer && wanted->asked_at - running->asked_at > PATIENCE)
        waker_wake(&running->cancel);
    lock_drop(&trials->lock);
    release(wanted);
    return answer;
}

struct trials *trials_new(struct engine *engine)
{
    struct trials *trials = xcalloc(1, sizeof *trials);
    trials->engine = engine;
    lock_init(&trials->lock, RANK_LEAF);
    return trials;
}

void trials_free(struct trials *trials)
{
    if (trials->running) {
        waker_wake(&trials->running->cancel);
        keep_running_one(trials);
    }
    for (size_t i = 0; i < MAX_KEPT; i++)
        release(trials->kept[i]);
    lock_destroy(&trials->lock);
    free(trials);
}
