/* Threads, and the CPUs that there are for them. */
#ifndef OS_THREAD_H
#define OS_THREAD_H
#include <pthread.h>
#include <stdbool.h>

/* It must stay where it is until it has been joined. */
struct thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

bool thread_start(struct thread *thread, void (*run)(void *context), void *context); /* errno */
void thread_join(struct thread *thread);

const void *thread_identity(void); /* Differs between any two that are running. For assert. */

/* Lowers the calling thread's priority for good, by so many steps of nice(1) where it can. */
void thread_give_way(int niceness);

/* How many this process can keep busy, given its affinity and its container's quota. At least 1. */
int cpu_count(void);

#endif
