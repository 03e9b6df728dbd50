/* Stands in for <mutex>, <condition_variable> and <functional>, so that astcenc needs no C++
 * runtime. atlasd gives each context to one thread at a time, so nothing in it is ever waited for.
 */
#ifndef RELEASE_ONE_THREAD_HPP
#define RELEASE_ONE_THREAD_HPP

#include <cstdlib>

namespace std
{
struct mutex {
};

template <typename Mutex> struct unique_lock {
    explicit unique_lock(Mutex &)
    {
    }
    void unlock()
    {
    }
};
template <typename Mutex> using lock_guard = unique_lock<Mutex>;

struct condition_variable {
    void notify_all()
    {
    }
    template <typename Lock, typename Test> void wait(Lock &, Test is_done)
    {
        if (!is_done())
            abort();
    }
};

/* It borrows what it calls: astcenc only passes these down. */
template <typename> struct function;
template <typename Result> struct function<Result()> {
    template <typename Callable>
    function(const Callable &callable)
        : context(&callable),
          call([](const void *c) { return (*static_cast<const Callable *>(c))(); })
    {
    }
    Result operator()() const
    {
        return call(context);
    }

    const void *context;
    Result (*call)(const void *);
};
} // namespace std

#endif
