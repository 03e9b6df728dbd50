/* Files that are large, growing, half written or broken, and what the store keeps of them. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/expect.h"

static const char *const modes[] = { "art", "art --poll" };

static const char *url_of(struct daemon *atlasd, const char *name)
{
    json_t *url = json_at(daemon_manifest(atlasd, "full"), "files", name, "url");
    ck_assert_msg(url, "%s is not served", name);
    return json_string_value(url);
}

static long kibibytes_of_objects(void)
{
    return strtol(must_run("mkdir -p store/objects; du -sk store/objects"), NULL, 10);
}

START_TEST(a_large_file_is_served_from_where_it_lies_and_never_as_another)
{
    const char *name = _i ? "level.json" : "film.ogv";
    const char *path = text_of("art/%s", name);
    must_run(text_of("mkdir art; seq 900000 >%s", path));
    struct blob content = read_file(path);
    struct daemon *atlasd = daemon_start("art");
    const char *url = url_of(atlasd, name);
    ck_assert(strcmp(http_body(atlasd, url).data, content.data) == 0);
    ck_assert_str_eq(http_request(atlasd, "GET", url, "Range: bytes=2-4").body.data, "2\n3");
    daemon_sync(atlasd);
    ck_assert_int_lt(kibibytes_of_objects(), 100);

    must_run(text_of("mv %s art/moved-%s", path, name));
    name = text_of("moved-%s", name);
    ck_assert_str_eq(url_of(atlasd, name), url);
    ck_assert(strcmp(http_body(atlasd, url).data, content.data) == 0);

    must_run(text_of("printf X | dd of=art/%s conv=notrunc", name));
    ck_assert_int_eq(http_get(atlasd, url).status, 410);
    ck_assert_int_eq(http_body(atlasd, url_of(atlasd, name)).data[0], 'X');
}
END_TEST

START_TEST(a_growing_file_keeps_to_the_budget)
{
    write_text("art/atlasd.json", "{\"store_budget\": 2}");
    struct daemon *atlasd = daemon_start(modes[_i]);
    for (int i = 0; i < 12; i++) {
        must_run("seq 20000 >>art/game.log");
        ck_assert_uint_eq(http_body(atlasd, url_of(atlasd, "game.log")).size,
                          read_file("art/game.log").size);
        ck_assert_int_le(kibibytes_of_objects(), 2048);
    }
}
END_TEST

START_TEST(nothing_is_published_while_it_is_being_written)
{
    write_text("art/a.glsl", "old");
    struct picture old = save_sprite("art/a.png", 1, 24, 20);
    struct picture new = picture_draw(2, 24, 20, 2);
    struct blob png = png_of(new);
    struct daemon *atlasd = daemon_start(modes[_i]);
    daemon_manifest(atlasd, "full");

    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int shader = open("art/a.glsl", flags, 0666);
    int picture = open("art/a.png", flags, 0666);
    int sound = open("art/a.wav", flags, 0666);
    ck_assert_int_eq(write(shader, "ne", 2) + write(picture, png.data, 99) + write(sound, "R", 1),
                     102);
    assert_served(atlasd, "b.png", save_sprite("art/b.png", 3, 24, 20));
    assert_served(atlasd, "a.png", old);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    assert_json(json_at(manifest, "files", "a.wav"), "absent");
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/a.glsl").data, "old");
    struct outcome built = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(built.status, 1);
    assert_contains(built.err, "a.wav: is still being written");

    ck_assert_int_eq(write(shader, "w", 1) + write(picture, png.data + 99, png.size - 99),
                     png.size - 98);
    ck_assert_int_eq(close(shader) + close(picture) + close(sound), 0);
    assert_served(atlasd, "a.png", new);
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/a.glsl").data, "new");
    ck_assert_str_eq(http_body(atlasd, "/v1/p/full/files/a.wav").data, "R");
}
END_TEST

START_TEST(the_last_good_picture_outlasts_restarts)
{
    struct picture good = save_sprite("art/a.png", 1, 24, 20);
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "a.png", good);
    must_run("truncate -s 100 art/a.png");
    for (int i = 0; i < 2; i++) {
        daemon_stop(atlasd);
        atlasd = daemon_start("art");
        assert_served(atlasd, "a.png", good);
        ck_assert(error_for(daemon_manifest(atlasd, "half"), "a.png"));
    }
}
END_TEST

START_TEST(a_renamed_folder_was_saved_when_it_was_renamed)
{
    save_sprite("art/hero/run/a.png", 1, 24, 20);
    struct daemon *atlasd = daemon_start(modes[_i]);
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    /* Stamps are as coarse as the kernel's tick. */
    must_run("sleep 0.05; touch before; mv art/hero art/knight");
    json_int_t before = strtoll(must_run("date -r before +%s%6N"), NULL, 10);
    ck_assert_int_ge(json_integer_value(json_at(events_next(events).data, "saved")), before);
    events_close(events);
}
END_TEST

static void assert_private(void)
{
    ck_assert_str_eq(must_run("find store -maxdepth 1 -perm /077"), "");
}

START_TEST(the_store_is_private_whoever_made_it)
{
    write_text("art/a.txt", "a");
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    assert_private();
    must_run("rm -r store; echo b >art/a.txt");
    daemon_sync(atlasd);
    assert_private();
    daemon_stop(atlasd);
    must_run("chmod -R go+rX store");
    daemon_sync(daemon_start("art"));
    assert_private();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_large_file_is_served_from_where_it_lies_and_never_as_another, 0,
                        2);
    tcase_add_loop_test(tests, a_growing_file_keeps_to_the_budget, 0, 2);
    if (!skips_without_linux("leases"))
        tcase_add_loop_test(tests, nothing_is_published_while_it_is_being_written, 0, 2);
    tcase_add_test(tests, the_last_good_picture_outlasts_restarts);
    tcase_add_loop_test(tests, a_renamed_folder_was_saved_when_it_was_renamed, 0, 2);
    tcase_add_test(tests, the_store_is_private_whoever_made_it);
}
