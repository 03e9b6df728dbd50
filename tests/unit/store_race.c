#include <string.h>

#include "store/store.h"
#include "tests/support/harness.h"

static struct store *store;

/* The linker routes the call here, so that strays are cleared at the worst moment of a put. */
int real_renameat(int at, const char *from, int to_at, const char *to) __asm__("__real_renameat");
int rename_and_scrub(int at, const char *from, int to_at,
                     const char *to) __asm__("__wrap_renameat");

int rename_and_scrub(int at, const char *from, int to_at, const char *to)
{
    int result = real_renameat(at, from, to_at, to);
    for (char *cursor = NULL; store_scrub(store, &cursor);)
        continue;
    return result;
}

START_TEST(an_object_is_not_removed_between_its_rename_and_its_listing)
{
    struct error err;
    store = store_open("store", &err);
    ck_assert_ptr_nonnull(store);
    struct bytes bytes = { (const uint8_t *)"pixels", strlen("pixels") };
    struct object_name name = { digest_of(bytes.data, bytes.size), ".raw" };
    ck_assert(store_put(store, name, bytes));
    int64_t size;
    ck_assert_int_ge(store_get(store, name, &size), 0);
    ck_assert_int_eq(size, bytes.size);
    store_close(store);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_object_is_not_removed_between_its_rename_and_its_listing);
}
