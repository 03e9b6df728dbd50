/* Pages that ship as png8, webp, avif or the smallest of them, read back by others' decoders. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "tests/support/expect.h"

enum { SIDE = 40, SPRITES = 3 };

static bool skips(const char *profile)
{
    const char *version = must_run("atlasd --version");
    bool is_lacking = (strstr(profile, "webp") && strstr(version, "no WebP")) ||
                      (strstr(profile, "avif") && strstr(version, "no AVIF"));
    if (is_lacking)
        printf("SKIP: a test of %s, since atlasd was built without its library\n", profile);
    return is_lacking;
}

/* A grainy, soft-edged disc with far more colours than a palette has. */
static struct picture save_painting(const char *path, uint64_t seed)
{
    struct picture picture = picture_blank(SIDE, SIDE);
    int tint = random_below(&seed, 100);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int inside = 19 * 19 - (x - 20) * (x - 20) - (y - 20) * (y - 20);
            const uint8_t pixel[] = { (uint8_t)(tint + x + random_below(&seed, 3)),
                                      (uint8_t)(60 + y + random_below(&seed, 3)),
                                      (uint8_t)(200 - tint + random_below(&seed, 3)),
                                      inside > 40 ? 255 : 128 };
            if (inside > 0)
                memcpy(pixel_at(picture, x, y), pixel, sizeof pixel);
        }
    }
    write_file(path, png_of(picture));
    return picture;
}

static void save_art(void)
{
    for (int i = 0; i < SPRITES; i++) {
        save_painting(text_of("art/hero/%d.png", i), i + 1);
        save_painting(text_of("art/ui/%d.png", i), i + 11);
    }
}

/* By its extension, which must so be the right one. */
static struct picture decode(const char *path)
{
    const char *extension = strrchr(path, '.');
    must_run(strcmp(extension, ".webp") == 0   ? text_of("dwebp -quiet '%s' -o decoded.png", path)
             : strcmp(extension, ".avif") == 0 ? text_of("avifdec -j 1 '%s' decoded.png", path)
                                               : text_of("cp '%s' decoded.png", path));
    return picture_decode(read_file("decoded.png"));
}

static const char *url_of(json_t *manifest, const char *name)
{
    return json_string_value(json_at(page_of(manifest, name), "url"));
}

static struct picture shipped_frame(const char *folder, const char *name)
{
    json_t *manifest = built_manifest(folder);
    return frame_cut(decode(text_of("%s/%s", folder, url_of(manifest, name))),
                     frame_of(manifest, name));
}

static struct picture source(const char *name)
{
    return picture_decode(read_file(text_of("art/%s", name)));
}

static double psnr_between(struct picture a, struct picture b)
{
    ck_assert(a.width == b.width && a.height == b.height);
    double sum = 0, count = 0;
    for (size_t at = 0; at < (size_t)4 * a.width * a.height; at += 4) {
        const uint8_t *p = a.pixels + at, *q = b.pixels + at;
        for (int i = 0; i < 4 && (p[3] || q[3]); i++, count++)
            sum += pow(i == 3 ? p[3] - q[3] : (p[i] * p[3] - q[i] * q[3]) / 255.0, 2);
    }
    return sum > 0 ? 10 * log10(255.0 * 255 * count / sum) : INFINITY;
}

static const char *build(const char *profile, const char *more)
{
    return must_run(text_of("atlasd build art --store store --profile %s %s", profile, more));
}

static const char *native(const char *profile)
{
    return text_of("out/%s/native", profile);
}

static const struct {
    const char *profile, *extension;
    double least; /* Or 0 for lossless. */
} kinds[] = {
    { "full,container=png8", ".png", 40 },
    { "full,container=png8,fidelity=lossless", ".png", 0 },
    { "full,container=webp", ".webp", 0 },
    { "full,container=webp,fidelity=33.5", ".webp", 33.5 },
    { "full,container=avif,rotate=yes", ".avif", 40 },
    { "full,container=auto", "", 40 },
    { "full,container=auto,fidelity=lossless", "", 0 },
    { "full,container=auto,webp=no,avif=no", ".png", 40 },
};

START_TEST(a_page_ships_in_its_container_and_as_close_as_was_asked)
{
    const char *profile = kinds[_i].profile;
    if (skips(profile))
        return;
    save_art();
    const char *summary = build(profile, "--format native,pixi,phaser,json --out out");
    build("full", "--out plain");
    const char *url = url_of(built_manifest(native(profile)), "hero/0.png");
    const char *extension = strrchr(url, '.');
    assert_contains(extension, kinds[_i].extension);

    json_t *plain = built_manifest("plain/full/native");
    struct picture exact = built_page("plain/full/native", page_of(plain, "hero/0.png"));
    if (!strstr(profile, "rotate")) {
        struct picture page = decode(text_of("%s/%s", native(profile), url));
        ck_assert(kinds[_i].least ? psnr_between(exact, page) >= kinds[_i].least
                                  : picture_equal(exact, page));
    }
    double psnr = psnr_between(source("hero/0.png"), shipped_frame(native(profile), "hero/0.png"));
    ck_assert(kinds[_i].least ? psnr >= kinds[_i].least - 6 && isfinite(psnr) : !isfinite(psnr));

    static const char *const formats[] = { "pixi", "phaser", "json" };
    for (int i = 0; i < COUNT_OF(formats); i++) {
        const char *folder = text_of("out/%s/%s", profile, formats[i]);
        assert_contains(read_file(text_of("%s/hero.json", folder)).data,
                        text_of("\"hero0%s\"", extension));
        decode(text_of("%s/hero0%s", folder, extension));
    }
    assert_contains(read_file("out/index.json").data, text_of("\"%s\"", extension + 1));
    ck_assert(strcmp(extension, ".png") == 0 || strstr(summary, "needs a libatlasd"));
}
END_TEST

static const char *const exact_rules[] = { "filter=pixel", "filter=nearest", "data=yes",
                                           "compression=no" };
static const char *const lossy_profiles[] = { "full,container=png8,fidelity=30",
                                              "full,container=webp,fidelity=30",
                                              "full,container=avif,fidelity=30",
                                              "full,container=auto,fidelity=30" };

START_TEST(what_must_be_exact_is_so_among_paintings_and_beside_its_twin)
{
    const char *profile = lossy_profiles[_i];
    if (skips(profile))
        return;
    save_art();
    must_run("cp art/hero/0.png art/hero/exact.png");
    write_text("art/resize.data", text_of("glob=exact.png:%s", exact_rules[_i]));
    assert_contains(build(profile, "--out out"), "keeps 1 page of other art lossless");
    ck_assert(picture_looks_equal(shipped_frame(native(profile), "hero/exact.png"),
                                  source("hero/exact.png")));
    ck_assert(!picture_looks_equal(shipped_frame(native(profile), "ui/0.png"), source("ui/0.png")));
}
END_TEST

START_TEST(maps_photos_files_and_gpu_pages_stay_as_they_are)
{
    save_art();
    save_painting("art/hero/0_n.png", 99);
    save_painting("art/loose.png", 98);
    write_file("art/sky.jpg", jpeg_of(picture_draw(1, 64, 64, 0)));
    write_text("art/resize.data", "glob=hero/*:maps=_n\nglob=ui/*:compression=yes\n"
                                  "glob=loose.png:as=file\nglob=sky.jpg:atlas=none");
    const char *profile = "full,compressed=etc2,container=auto";
    build("full,compressed=etc2", "--format pixi --out plain");
    build(profile, "--format pixi --out out");
    static const char *const files[] = { "hero0_n.png", "loose.png", "main0.jpg", "ui0.ktx" };
    for (int i = 0; i < COUNT_OF(files); i++)
        must_run(text_of("cmp plain/*/pixi/%s out/*/pixi/%s", files[i], files[i]));
}
END_TEST

/* A search that ran again would have replaced its file. */
static const char *stored_searches(void)
{
    return must_run("ls -i store/objects/*.shipped");
}

START_TEST(only_a_page_that_has_changed_is_searched_again)
{
    save_art();
    const char *profile = "full,container=auto";
    build(profile, "--out out");
    const char *first = stored_searches();
    must_run("mkdir kept && ln store/objects/*.shipped kept");
    build(profile, "--out fresh --format phaser,json --optimize");
    ck_assert_str_eq(stored_searches(), first);

    const char *check = "atlasd build art --profile full,container=auto --out out --check";
    must_run(text_of("%s --store cold && ! ls cold/objects/*.shipped", check));
    save_painting("art/ui/1.png", 77);
    ck_assert_int_eq(run(text_of("%s --store store", check)).status, 1);
    build(profile, "--out out");
    ck_assert_str_eq(must_run("find store/objects -name '*.shipped' -links 2 | wc -l"), "1\n");
    ck_assert_str_eq(must_run("ls store/objects/*.shipped out/objects/* | wc -l"), "4\n");

    must_run("mv out before && for file in store/objects/*; do echo x >$file; done");
    build(profile, "--out out");
    must_run("diff -r before out");
}
END_TEST

START_TEST(suffixes_and_watching_name_the_files_that_were_chosen)
{
    save_art();
    build("full,container=auto", "--profile half,container=auto --format pixi --suffix --out out");
    json_t *sheet = parse_json(read_file("out/pixi/hero@2x.json").data);
    const char *image = json_string_value(json_at(sheet, "meta", "image"));
    decode(text_of("out/pixi/hero0@2x%s", strrchr(image, '.')));

    pid_t pid = run_in_background("exec atlasd build art --store store --format pixi --watch "
                                  "--profile full,container=auto --out watched");
    must_run(AWAIT("cmp -s out/pixi/hero0@2x.* watched/*/pixi/hero0.*"));
    save_painting("art/new/0.png", 5);
    must_run(AWAIT("test -e watched/*/pixi/new.json"));
    decode(strtok(text_of("%s", must_run("ls watched/*/pixi/new0.*")), "\n"));
    kill(pid, SIGTERM);
    ck_assert_int_eq(exit_status_of(pid), 0);
}
END_TEST

static const struct {
    const char *options, *words;
} refusals[] = {
    { "full,fidelity=40", "fidelity is for the containers" },
    { "full,container=png,fidelity=40", "fidelity is for the containers" },
    { "full,container=auto,fidelity=0", "from 10 to 99" },
    { "full,container=auto,fidelity=high", "from 10 to 99" },
    { "full,container=png8,mipmaps=yes", "cannot hold rgba8 with mipmaps" },
    { "full,container=auto,texture=etc2", "cannot hold etc2" },
    { "full,container=webp --format libgdx", "cannot read rgba8 in webp" },
    { "full,container=webp --format starling", "it takes rgba8 in png or png8 or auto" },
    { "full,container=avif --format cocos", "cannot read rgba8 in avif" },
    { "full,mesh=2", "from 3 to 64" },
    { "full,mesh=65", "from 3 to 64" },
};

START_TEST(what_cannot_be_done_is_refused)
{
    if (skips(refusals[_i].options))
        return;
    must_run("mkdir art");
    struct outcome outcome =
        run(text_of("atlasd build art --out out --profile %s", refusals[_i].options));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i].words);
}
END_TEST

START_TEST(the_config_sets_containers_and_a_loader_narrows_them)
{
    if (skips("webp"))
        return;
    save_art();
    save_painting("art/plain/0.png", 5);
    write_text("atlasd.json",
               "{\"roots\": \"art\", \"profiles\": {\"web\": {\"fidelity\": 35, \"container\": "
               "\"auto\"}}, \"atlases\": {\"ui\": {\"container\": \"webp\", \"fidelity\": "
               "\"lossless\"}, \"hero\": {\"container\": \"png8\"}}}");
    build("full", "--profile web --format native,libgdx,cocos --out out");
    must_run("test -e out/full/cocos/ui0.webp && ! ls out/*/cocos/*.avif && "
             "! ls out/*/libgdx/* | grep -E 'webp|avif'");
    must_run("cmp out/full/libgdx/hero0.png out/full/cocos/hero0.png");
    ck_assert(picture_equal(decode("out/full/libgdx/ui0.png"), decode("out/full/cocos/ui0.webp")));
    ck_assert(
        picture_looks_equal(shipped_frame(native("full"), "plain/0.png"), source("plain/0.png")));
    ck_assert(
        !picture_looks_equal(shipped_frame(native("full"), "hero/0.png"), source("hero/0.png")));
    build("web,container=png", "--out out");
}
END_TEST

START_TEST(a_live_page_is_lossless_and_is_searched_only_when_asked)
{
    save_art();
    const char *profile = "full,container=auto";
    struct daemon *atlasd = daemon_start("art");
    assert_json(json_at(page_of(daemon_manifest(atlasd, "full"), "ui/0.png"), "shipped"), "absent");
    struct events *events = events_open(atlasd, text_of("/v1/p/%s/events", profile), NULL);
    daemon_manifest(atlasd, profile);
    struct picture saved = save_painting("art/ui/0.png", 50);
    json_t *manifest = daemon_manifest(atlasd, profile), *page = page_of(manifest, "ui/0.png");
    struct event event = events_next(events);
    while (!strstr(json_text(event.data), "\"patches\":[{"))
        event = events_next(events);
    events_close(events);
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "ui", "ui/0.png"), saved));
    must_run("! ls store/objects/*.shipped");

    const char *route = json_string_value(json_at(page, "shipped"));
    assert_contains(json_text(event.data), route);
    struct response response = http_get(atlasd, route);
    ck_assert_int_eq(response.status, 200);
    json_t *verdict = http_json(atlasd, text_of("%.*s.verdict", (int)strcspn(route, "."), route));
    const char *file = json_string_value(json_at(verdict, "file"));
    write_file(file, response.body);
    ck_assert_int_eq(json_integer_value(json_at(verdict, "bytes")), response.body.size);
    ck_assert_str_eq(response_header(&response, "Content-Type"),
                     text_of("image/%s", strrchr(file, '.') + 1));
    ck_assert_str_eq(response_header(&response, "Atlasd-Container"),
                     json_string_value(json_at(verdict, "container")));
    ck_assert_double_eq_tol(strtod(response_header(&response, "Atlasd-PSNR"), NULL),
                            psnr_between(served_page(atlasd, page), decode(file)), 0.05);

    must_run(text_of("atlasctl --url %s --profile %s pull out", atlasd->url, profile));
    must_run(text_of("cmp %s out/objects/%s", file, file));
    json_t *pulled = built_manifest(native(profile));
    assert_contains(url_of(pulled, "ui/0.png"), file);
    assert_lacks(json_text(pulled), "shipped");
    assert_contains(read_file("out/index.json").data, text_of("\"%s\"", strrchr(file, '.') + 1));

    write_text("art/resize.data", "glob=ui/1.png:filter=pixel");
    page = page_of(daemon_manifest(atlasd, profile), "ui/0.png");
    response = http_get(atlasd, json_string_value(json_at(page, "shipped")));
    ck_assert_str_eq(response_header(&response, "Atlasd-PSNR"), "lossless");
}
END_TEST

/* Such a file is sent from the store, and not from memory. */
START_TEST(a_large_page_is_served_whole_after_a_restart)
{
    struct picture picture = save_sprite("art/noise.png", 1, 256, 256);
    for (int round = 0; round < 2; round++) {
        struct daemon *atlasd = daemon_start("art");
        json_t *manifest = daemon_manifest(atlasd, "full,container=png8,fidelity=lossless");
        struct blob file = http_body(
            atlasd, json_string_value(json_at(page_of(manifest, "noise.png"), "shipped")));
        ck_assert_uint_gt(file.size, 128 << 10);
        ck_assert_mem_eq(file.data + file.size - 8, "IEND", 4);
        ck_assert(picture_looks_equal(
            frame_cut(picture_decode(file), frame_of(manifest, "noise.png")), picture));
        ck_assert(!round || !work_done(atlasd, "encoded"));
        daemon_stop(atlasd);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_page_ships_in_its_container_and_as_close_as_was_asked, 0,
                        COUNT_OF(kinds));
    tcase_add_loop_test(tests, what_must_be_exact_is_so_among_paintings_and_beside_its_twin, 0,
                        COUNT_OF(lossy_profiles));
    tcase_add_test(tests, maps_photos_files_and_gpu_pages_stay_as_they_are);
    tcase_add_test(tests, only_a_page_that_has_changed_is_searched_again);
    tcase_add_test(tests, suffixes_and_watching_name_the_files_that_were_chosen);
    tcase_add_loop_test(tests, what_cannot_be_done_is_refused, 0, COUNT_OF(refusals));
    tcase_add_test(tests, the_config_sets_containers_and_a_loader_narrows_them);
    tcase_add_test(tests, a_live_page_is_lossless_and_is_searched_only_when_asked);
    tcase_add_test(tests, a_large_page_is_served_whole_after_a_restart);
}
