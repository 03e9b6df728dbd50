#include "engine/scrubber.h"

#include <stdlib.h>

static void scrub_a_little(struct job *job)
{
    struct scrubber *scrubber = (struct scrubber *)job;
    struct workers *workers = scrubber->workers;
    if (!workers->are_stopping && store_scrub(scrubber->store, &scrubber->cursor))
        pool_submit(workers->bulk, job); /* Behind whatever has come meanwhile. */
    else
        workers_report(workers, &scrubber->report);
}

static void scrubber_reported(void *subject)
{
    struct scrubber *scrubber = subject;
    free(scrubber->cursor);
    *scrubber = (struct scrubber){ .is_running = false };
}

void scrubber_start(struct scrubber *scrubber, struct workers *workers, struct store *store)
{
    if (scrubber->is_running)
        return;
    *scrubber = (struct scrubber){ .job.finish = scrub_a_little,
                                   .report = { .deliver = scrubber_reported, .subject = scrubber },
                                   .workers = workers,
                                   .store = store,
                                   .is_running = true };
    pool_submit(workers->bulk, &scrubber->job);
}
