#include "os/thread.h"

#include <errno.h>

static void *run_thread(void *argument)
{
    const struct thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool thread_start(struct thread *thread, void (*run)(void *context), void *context)
{
    thread->run = run;
    thread->context = context;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    int code = pthread_create(&thread->handle, &attributes, run_thread, thread);
    pthread_attr_destroy(&attributes);
    errno = code;
    return !code;
}

void thread_join(struct thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void thread_detach(struct thread *thread)
{
    pthread_detach(thread->handle);
}

const void *thread_identity(void)
{
    static _Thread_local char own;
    return &own;
}
