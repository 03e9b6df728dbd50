/* Threads, and the CPUs that there are for them. */
#ifndef OS_THREAD_H
#define OS_THREAD_H
#include <stdbool.h>

#ifdef _WIN32
typedef void *system_thread;
#else
#include <pthread.h>
typedef pthread_t system_thread;
#endif

/* As glibc gives. The others give too little for the parsers. */
enum { THREAD_STACK_SIZE = 8 << 20 };

/* It must stay where it is until it has been joined, or if it was detached, until `run` starts. */
struct thread {
    system_thread handle;
    void (*run)(void *context);
    void *context;
};

bool thread_start(struct thread *thread, void (*run)(void *context), void *context); /* errno */
void thread_join(struct thread *thread);
void thread_detach(struct thread *thread); /* In place of joining it. */

const void *thread_identity(void); /* Differs between any two that are running. For assert. */

/* Lowers the calling thread's priority for good, by so many steps of nice(1) where it can. */
void thread_give_way(int niceness);

/* How many this process can keep busy, given its affinity and its container's quota. At least 1. */
int cpu_count(void);

#endif
