/* A channel's history of events, on a clock that the tests set. */
#include "publish/channel.h"

#include "base/clock.h"
#include "tests/support/harness.h"

enum { FIRST_REVISION = 10 };
static int wakes;

static void count_wake(struct waiter *waiter)
{
    (void)waiter;
    wakes++;
}

static struct waiter waiter = { .wake = count_wake };

static void publish_revision(struct channel *channel, uint64_t revision, bool has_event)
{
    struct snapshot *snapshot = snapshot_after(NULL);
    snapshot->revision = revision;
    struct event *event = has_event ? event_new(&(struct change){ 0 }, revision, 0) : NULL;
    channel_publish(channel, snapshot, event);
    release(event);
    release(snapshot);
}

static struct channel *started_channel(void)
{
    clock_set_steady(100 * SECOND);
    struct channel *channel = channel_new();
    publish_revision(channel, FIRST_REVISION, false);
    return channel;
}

enum { QUIET = 0, LOST = -1 };

/* The revision of the next event, or one of those two. */
static int next_after(struct channel *channel, uint64_t revision)
{
    struct event *event;
    enum channel_news news = channel_next(channel, revision, &waiter, &event);
    if (news != CHANNEL_EVENT)
        return news == CHANNEL_LOST ? LOST : QUIET;
    int next = (int)event->revision;
    release(event);
    return next;
}

START_TEST(events_come_in_order_and_wake_those_who_wait)
{
    struct channel *channel = started_channel();
    ck_assert_int_eq(next_after(channel, FIRST_REVISION - 1), LOST);
    ck_assert_int_eq(next_after(channel, FIRST_REVISION), QUIET);
    publish_revision(channel, FIRST_REVISION, false);
    ck_assert_int_eq(wakes, 0);
    publish_revision(channel, 12, true);
    publish_revision(channel, 15, true);
    ck_assert_int_eq(wakes, 1);
    ck_assert_int_eq(next_after(channel, FIRST_REVISION), 12);
    ck_assert_int_eq(next_after(channel, 12), 15);
    ck_assert_int_eq(next_after(channel, 13), 15);
    ck_assert_int_eq(next_after(channel, 15), QUIET);
    release(channel);
}
END_TEST

START_TEST(an_event_goes_before_its_patches_do)
{
    struct channel *channel = started_channel();
    publish_revision(channel, 11, true);
    clock_set_steady(149 * SECOND);
    publish_revision(channel, 12, true);
    ck_assert_int_eq(next_after(channel, FIRST_REVISION), 11);
    clock_set_steady(151 * SECOND);
    ck_assert_int_eq(next_after(channel, FIRST_REVISION), LOST);
    ck_assert_int_eq(next_after(channel, 11), 12);
    clock_set_steady(9000 * SECOND);
    ck_assert_int_eq(next_after(channel, 12), QUIET);
    release(channel);
}
END_TEST

START_TEST(a_flood_pushes_out_the_oldest_and_keeps_no_snapshot)
{
    struct channel *channel = started_channel();
    publish_revision(channel, 11, true);
    struct snapshot *early = channel_snapshot(channel, NULL);
    publish_revision(channel, 12, true);
    ck_assert(shared_is_unique(early));
    release(early);
    for (uint64_t revision = 13; revision <= 11 + 1024; revision++)
        publish_revision(channel, revision, true);
    ck_assert_int_eq(next_after(channel, FIRST_REVISION), LOST);
    ck_assert_int_eq(next_after(channel, 11), 12);
    release(channel);
}
END_TEST

START_TEST(a_channel_is_idle_from_when_its_last_user_left)
{
    struct channel *channel = started_channel();
    channel_enter(channel);
    channel_leave(channel_enter(channel));
    ck_assert_int_eq(channel_idle_since(channel), NEVER);
    clock_set_steady(200 * SECOND);
    channel_leave(channel);
    ck_assert_int_eq(channel_idle_since(channel), 200 * SECOND);
    release(channel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, events_come_in_order_and_wake_those_who_wait);
    tcase_add_test(tests, an_event_goes_before_its_patches_do);
    tcase_add_test(tests, a_flood_pushes_out_the_oldest_and_keeps_no_snapshot);
    tcase_add_test(tests, a_channel_is_idle_from_when_its_last_user_left);
}
