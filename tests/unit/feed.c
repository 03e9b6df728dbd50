/* The text of an event stream, on a clock that the test sets. */
#include "http/feed.h"

#include "base/clock.h"
#include "tests/support/harness.h"

/* What the feed has to send now, read in pieces of this size. */
static const char *read_all(struct feed *feed, size_t piece)
{
    static char text[256];
    size_t length = 0;
    for (size_t size; (size = feed_read(feed, text + length, piece)); length += size)
        ck_assert_uint_lt(length + size + piece, sizeof text);
    text[length] = 0;
    return text;
}

START_TEST(a_quiet_feed_has_one_heartbeat_in_every_15_seconds)
{
    int64_t now = SECOND;
    clock_set_steady(now);
    struct request request = { .channel = channel_new(),
                               .snapshot = shared_new(sizeof(struct snapshot), NULL) };
    channel_publish(request.channel, request.snapshot, NULL);
    struct last_change last = { 0 };
    struct feed feed;
    feed_open(&feed, &request, NULL, &last);
    ck_assert_str_eq(read_all(&feed, _i), ": atlasd\n\n");

    for (int beat = 0; beat < 3; beat++) {
        int64_t deadline = feed_deadline(&feed);
        clock_set_steady(deadline - 1);
        ck_assert_str_eq(read_all(&feed, _i), "");
        /* The timer may be a second late. */
        ck_assert_int_lt(deadline + SECOND - now, 15 * SECOND);
        clock_set_steady(now = deadline + SECOND);
        ck_assert_str_eq(read_all(&feed, _i), ":\n\n");
    }
    feed_close(&feed);
    waiter_cancel(&request.waiter);
    release(request.snapshot);
    release(request.channel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_quiet_feed_has_one_heartbeat_in_every_15_seconds, 1, 5);
}
