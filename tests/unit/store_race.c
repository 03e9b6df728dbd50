#include <string.h>

#include "os/fs.h"
#include "store/store.h"
#include "tests/support/harness.h"

static struct store *store;

/* The linker routes the call here, so that strays are cleared at the worst moment of a put. */
__typeof__(fs_rename) real_rename __asm__("__real_fs_rename");
__typeof__(fs_rename) rename_and_scrub __asm__("__wrap_fs_rename");

bool rename_and_scrub(int folder, const char *from, const char *to)
{
    bool result = real_rename(folder, from, to);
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
