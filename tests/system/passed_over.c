/* Only the game's content leaves the art folder, and whatever is passed over is listed. */
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "tests/support/expect.h"

#define KEY "a key or other secret"
#define CODE "compiled code, or a file of its build"
#define EDITOR "an editor's own file"
#define TEMPORARY "a temporary file or backup"
#define HIDDEN "a hidden name, or a tool's folder"
#define IGNORED "ignored by a rule"
#define HELD_BACK "held back until its rules are mended"

/* The keys have the right shape, but no worth. Each command prints a file. */
#define ARMOUR(kind)                                                                               \
    "echo '-----BEGIN " kind "-----'; seq 99 | base64; echo '-----END " kind "-----'"
#define PEM ARMOUR("PRIVATE KEY")
#define RANDOM(length) "$(echo | sha512sum | cut -c-" #length ")"
#define PKCS12 "printf '\\60\\201\\200\\2\\1\\3\\60\\170\\6\\11'" FILLER
#define FILLER "; head -c 200 /dev/zero"

static const struct {
    const char *name, *command, *reason; /* An asset has no reason. */
} files[] = {
    { "server.pem", PEM, KEY },
    { "deploy", ARMOUR("OPENSSH PRIVATE KEY"), KEY },
    { "me.asc", ARMOUR("PGP PRIVATE KEY BLOCK"), KEY },
    { "deep.txt", "seq 30000; " PEM "; seq 30000", KEY },
    { "astride.txt", "yes | head -c 32750; " PEM, KEY },
    { "wide.txt", "(" PEM ") | iconv -t UTF-16", KEY },
    { "account.json",
      "printf '{\"private_key\": \"%s\"}' \"$( (" PEM ") | sed 's/$/\\\\n/' | tr -d '\\n')\"",
      KEY },
    { "putty.dat", "echo 'Public-Lines: 0'; echo 'Private-Lines: 1'; seq 20 | base64", KEY },
    { "java.dat", "printf '\\376\\355\\376\\355\\0\\0\\0\\2'" FILLER, KEY },
    { "pkcs8.dat", "printf '\\60\\56\\2\\1\\0\\60\\5\\6\\3\\53\\145\\160\\4\\42'" FILLER, KEY },
    { "pkcs12.dat", PKCS12, KEY },
    { "release.keystore", "echo x", KEY },
    { "prod.env", "echo DATABASE_URL=postgres://db", KEY },
    { "master.key", "echo x | md5sum | cut -c-32", KEY },
    { "short.env", "echo API_KEY=secret", KEY },
    { "db.env", "echo STORE=mysql://db/game", KEY },
    { "wide.env", "echo API_TOKEN=abc | iconv -t UTF-16", KEY },
    { "staging.env", "echo STRIPE=abc", KEY },
    { "a.secrets.json", "echo '{\"secret\": \"'" RANDOM(32) "'\"}'", KEY },
    { "b.secrets.json", "echo '{\"clientSecret\": \"'" RANDOM(32) "'\"}'", KEY },
    { "secrets.lua", "echo 'return { steam_key = \"Fake0Key1For2Test3\" }'", KEY },
    { "secrets.yml", "echo 'password: hunter2pw'", KEY },
    { "secrets.prod.json", "echo '{\"password\": \"'" RANDOM(16) "'\"}'", KEY },
    { "accessKeys.csv", "echo Access key ID,Secret access key; echo AKIA0," RANDOM(40) ";", KEY },
    { "aws.json", "echo '{\"SecretAccessKey\": \"'" RANDOM(40) "'\"}'", KEY },
    { "wg0.conf", "echo PrivateKey = " RANDOM(43) "=", KEY },
    { "notes.txt", "echo use ghp_" RANDOM(36) " to push", KEY },
    { "pem.b64", "(" PEM ") | base64", KEY },
    { "p12.b64", "(" PKCS12 ") | base64", KEY },
    { "src/bom.go", "printf '\\357\\273\\277package main'", CODE },
    { "src/late.rs", "yes // licence | head -500; echo 'fn main() {}'", CODE },
    { "src/main.ts", "echo 'const x: number = 1;'", CODE },
    { "src/vec.h", "echo 'vec2 add(vec2 a, vec2 b);'", CODE },
    { "src/Main.as", "echo 'package { class Main {} }'", CODE },
    { "libgame.so", "echo x", CODE },
    { "a.xcf", "printf gimp", EDITOR },
    { "unfetched.blend", "echo version https://git-lfs.github.com/spec/v1; echo size 9", EDITOR },
    { "real.spine", "seq 99 | gzip", EDITOR },
    { "real.tps", "echo '<?xml version=\"1.0\"?>'; echo '<data/>'", EDITOR },
    { "sedXq3z9A", "echo x", TEMPORARY },
    { "src/main.c", "echo 'int main(void) {}'", CODE },
    { "src/Game.cs", "echo 'using System;'", CODE },
    { "src/Makefile", "echo all:", CODE },
    { "game", "printf '\\177ELF'" FILLER, CODE },
    { "main.obj", "printf '\\144\\206'" FILLER, CODE },
    { "a.png.meta", "echo 'fileFormatVersion: 2'", EDITOR },
    { "a.png.import", "echo '[remap]'", EDITOR },
    { "hero.spine", "echo x", EDITOR },
    { "sheet.tps", "echo x", EDITOR },
    { "a.pdn", "echo x", EDITOR },
    { "a.png~", "echo x", TEMPORARY },
    { "a.png.Xq3z9A", "echo x", TEMPORARY },
    { "a.png.part", "echo x", TEMPORARY },
    { ".env", "echo x", HIDDEN },

    { "door.key", "echo '####'; echo '#..#'", NULL },
    { "row.key", "yes 0110 | head -20 | tr -d '\\n'", NULL },
    { "sky.env", "printf '\\206\\26\\207\\226'" FILLER, NULL },
    { "cave.env", "echo fog=0.5; echo sky=dark", NULL },
    { "data.meta", "echo '{\"level\": 3}'", NULL },
    { "cube.obj", "echo 'v 0 0 0'", NULL },
    { "ca.pem", ARMOUR("CERTIFICATE"), NULL },
    { "public.pem", ARMOUR("PUBLIC KEY"), NULL },
    { "ca.der", "printf '\\60\\201\\200\\60\\170\\240\\3\\2\\1\\2'" FILLER, NULL },
    { "check.lua", "echo 'if s:find(\"-----BEGIN PRIVATE KEY-----\") then return end'", NULL },
    { "secrets.json", "echo '{\"password\": \"xyzzy\"}'", NULL },
    { "blur.cs", "echo '#version 430'", NULL },
    { "light.fs", "echo 'void main() {}'", NULL },
    { "board.go", "echo '(;GM[1])'", NULL },
    { "warrior.class", "echo hp=3", NULL },
    { "data.pack.000001", "echo x", NULL },
    { "hero.anim.Walk01", "echo x", NULL },
    { "env.json", "echo '{\"music_key\": \"forest_theme_loop\"}'", NULL },
    { "env.lua", "echo 'sky_key = \"backgrounds/sky_day\"'", NULL },
    { "env.frag", "echo 'const vec3 COLOR_KEY = vec3(1,0,1);'", NULL },
    { "level1.env.json", "echo '{\"title_key\": \"levelOneForestTitle\"}'", NULL },
    { "c.secrets.json",
      "echo '[{\"name_key\": \"secret.waterfall.name\", \"secret\": \"cave_2\"}]'", NULL },
    { "forest.env", "echo SKY=night; echo MUSIC_KEY=forest_theme", NULL },
    { "public.key", "echo " RANDOM(44) ";", NULL },
    { "verify.key", "(printf '\\60\\52\\60\\5\\6\\3\\53\\145\\160\\3\\41\\0'; seq 14) | base64",
      NULL },
    { "crypt.js",
      "echo 'a = \"-----BEGIN PRIVATE KEY-----\"'; printf %s ABCDEFGHIJKLMNOPQRSTUVWXYZ "
      "abcdefghijklmnopqrstuvwxyz",
      NULL },
    { "names.glsl", "echo highp_" RANDOM(36) ";", NULL },
    { "glow.cs", "echo '#version 430'; echo '#include <common.glsl>'", NULL },
    { "common.h", "echo '#define PI 3.14'; echo 'float f() { return PI; }'", NULL },
    { "strings.cs", "echo 'ahoj=Ahoj světe'", NULL },
    { "lang.so", "echo salaan=x", NULL },
    { "intro.cc", "echo WEBVTT", NULL },
    { "level.c", "echo '####'; echo '#..#'", NULL },
    { "water.blend", "echo mode=add; echo a=1", NULL },
    { "castle.ora", "echo level data", NULL },
    { "level.tps", "echo spawn 1 2; echo exit 3 4", NULL },
    { "boss.spine", "echo bones 3; echo ribs 9", NULL },
    { "waves.psd", "seq 9", NULL },
    { "film.ts", "printf 'G\\100\\0\\20'" FILLER, NULL },
    { "czech.ts", "echo '<TS><source>quit();</source></TS>'", NULL },
    { "enemy.as", "echo 'class Enemy { void think() {} }'", NULL },
    { "sedanBlue", "echo x", NULL },
    { "robot.part", "echo x", NULL },
};

static const char *reason_for(json_t *status, const char *path)
{
    size_t i;
    json_t *entry;
    json_array_foreach (json_at(status, "skipped"), i, entry)
        if (strcmp(json_string_value(json_at(entry, "path")), path) == 0)
            return json_string_value(json_at(entry, "message"));
    return "";
}

static json_t *status_of(struct daemon *atlasd)
{
    daemon_sync(atlasd);
    return http_json(atlasd, "/v1/status");
}

static bool is_served(struct daemon *atlasd, const char *path)
{
    daemon_sync(atlasd);
    return http_get(atlasd, text_of("/v1/p/full/files/%s", path)).status == 200;
}

static void make_files(void)
{
    must_run("mkdir -p art/src art/.git/objects art/node_modules/x; echo x >art/.git/HEAD");
    for (int i = 0; i < COUNT_OF(files); i++)
        must_run(text_of("(%s) >art/%s", files[i].command, files[i].name));
}

START_TEST(each_file_is_shipped_or_else_listed_with_its_reason)
{
    must_run("mkdir art");
    if (_i == 0)
        make_files();
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    if (_i == 1)
        make_files();
    json_t *status = status_of(atlasd);
    assert_no_errors(status);
    must_run("atlasd build art --profile full --out out");
    json_t *built = json_at(built_manifest("out/full/native"), "files");

    size_t listed = 2;
    for (int i = 0; i < COUNT_OF(files); i++) {
        const char *name = files[i].name;
        const char *reason = files[i].reason;
        ck_assert_msg(strcmp(reason_for(status, name), reason ? reason : "") == 0, "%s: \"%s\"",
                      name, reason_for(status, name));
        ck_assert_msg(is_served(atlasd, name) == !reason, "%s", name);
        ck_assert_msg(!json_at(built, name) == !!reason, "%s", name);
        listed += reason != NULL;
    }
    ck_assert_str_eq(reason_for(status, ".git"), HIDDEN);
    ck_assert_str_eq(reason_for(status, "node_modules"), HIDDEN);
    ck_assert_uint_eq(json_array_size(json_at(status, "skipped")), listed);
    ck_assert_int_eq(run("grep -r -e 'END PRIVATE KEY' -e postgres: out store").status, 1);
}
END_TEST

START_TEST(a_rule_brings_a_file_back_for_as_long_as_it_stands)
{
    must_run("mkdir art; (" PEM ") | tee art/dev.pem art/a.c art/.htaccess art/.DS_Store");
    struct daemon *atlasd = daemon_start("art");
    ck_assert(!is_served(atlasd, "dev.pem"));
    write_text("art/resize.data", "as=file");
    ck_assert(!is_served(atlasd, "dev.pem") && !is_served(atlasd, "a.c"));
    write_text("art/resize.data",
               "as=file\nglob=.htaccess:as=file\nglob=*.pem:as=file\nglob=a.c:as=file");
    ck_assert(is_served(atlasd, "dev.pem") && is_served(atlasd, "a.c"));
    ck_assert(is_served(atlasd, ".htaccess") && !is_served(atlasd, ".DS_Store"));
    ck_assert_uint_eq(json_array_size(json_at(status_of(atlasd), "skipped")), 1);

    if (_i)
        daemon_stop(atlasd);
    must_run("rm art/resize.data");
    if (_i)
        atlasd = daemon_start("art");
    ck_assert(!is_served(atlasd, "dev.pem") && !is_served(atlasd, "a.c"));
    ck_assert_str_eq(reason_for(status_of(atlasd), "dev.pem"), KEY);
}
END_TEST

START_TEST(a_rule_that_matches_only_passed_over_files_is_not_idle)
{
    must_run("mkdir -p art/.git; echo x | tee art/a.psd art/a.txt");
    write_text("art/resize.data", "glob=*.psd:trim=no\nglob=.git/*:ignore=yes");
    struct daemon *atlasd = daemon_start("art");
    assert_lacks(json_text(status_of(atlasd)), "matches no file");
    must_run("rm art/a.psd");
    assert_contains(json_text(status_of(atlasd)), "matches no file");
}
END_TEST

START_TEST(a_link_does_not_hide_what_a_file_is)
{
    must_run("mkdir art; echo x >art/release.jks; ln -s release.jks art/level.dat");
    ck_assert(!is_served(daemon_start("art"), "level.dat"));
}
END_TEST

static const struct {
    const char *folder, *name, *rules;
} ignorings[] = {
    { "art/video", "video/a.ogv", "echo glob=video/*:ignore=yes >art/resize.data" },
    { "art/video", "video/a.ogv", "echo ignore=yes >art/video/resize.data" },
    { "art/ipad/video", "video/a.ogv",
      "mkdir art/iphone; cp -r art/ipad/video art/iphone; "
      "echo glob=video/*:ignore=yes >art/resize.data" },
};

START_TEST(an_ignored_file_is_never_opened_until_its_rule_goes)
{
    const char *path = text_of("%s/a.ogv", ignorings[_i].folder);
    write_text(path, "film");
    must_run(ignorings[_i].rules);
    int reads = inotify_init1(IN_NONBLOCK);
    ck_assert_int_ge(inotify_add_watch(reads, path, IN_OPEN), 0);
    struct daemon *atlasd = daemon_start("art");
    ck_assert(!is_served(atlasd, ignorings[_i].name));
    must_run(text_of("chmod g+w %s; atlasd build art --profile full --out out", path));
    json_t *status = status_of(atlasd);
    ck_assert_str_eq(reason_for(status, path + strlen("art/")), IGNORED);
    assert_lacks(json_text(status), "matches no file");
    char event[256];
    ck_assert_int_lt(read(reads, event, sizeof event), 0);
    close(reads);

    must_run("find art -name resize.data -delete");
    ck_assert(is_served(atlasd, ignorings[_i].name));
    assert_json(json_at(status_of(atlasd), "skipped"), "[]");
    write_text("art/resize.data", "glob=*.ogv:ignore=yes");
    ck_assert(!is_served(atlasd, ignorings[_i].name));
}
END_TEST

START_TEST(an_ignored_picture_still_serves_the_font_that_needs_it)
{
    static const char font[] = "info face=A size=8\ncommon lineHeight=8 base=6 scaleW=16 scaleH=16 "
                               "pages=1\npage id=0 file=\"a.png\"\nchar id=65 x=2 y=2 width=8 "
                               "height=8 xoffset=0 yoffset=0 xadvance=8 page=0\n";
    struct picture page = save_sprite("art/a.png", 1, 16, 16);
    write_text("art/resize.data", "glob=*.png:ignore=yes");
    if (_i == 0)
        write_text("art/a.fnt", font);
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    write_text("art/a.fnt", font);
    assert_no_errors(daemon_manifest(atlasd, "full"));
    ck_assert(picture_equal(picture_decode(http_body(atlasd, "/v1/p/full/files/a.png")), page));
}
END_TEST

START_TEST(an_ignored_file_that_a_game_would_open_is_reported)
{
    save_sprite("art/t.png", 1, 16, 16);
    save_sprite("art/sky.png", 2, 16, 16);
    write_text("art/a.lua", "load('sky.png')");
    write_text("art/t.tsx",
               "<tileset tilewidth='8' tileheight='8'><image source='t.png'/></tileset>");
    write_text("art/m.tmx", "<map width='1' height='1' tilewidth='8' tileheight='8'>"
                            "<tileset firstgid='1' source='t.tsx'/></map>");
    write_text("art/resize.data", "glob=*.png:ignore=yes\nglob=*.tsx:ignore=yes");
    struct daemon *atlasd = daemon_start("art");
    const char *status = json_text(status_of(atlasd));
    assert_contains(status, "names \\\"sky.png");
    assert_contains(json_text(error_for(daemon_manifest(atlasd, "full"), "m.tmx")), "t.tsx");

    write_text("art/resize.data", "glob=t.png:ignore=yes");
    assert_lacks(json_text(status_of(atlasd)), "which a rule ignores");
    ck_assert(is_served(atlasd, "t.tsx") && is_served(atlasd, "t.png"));
}
END_TEST

START_TEST(nothing_under_broken_rules_leaves_until_they_are_mended)
{
    write_text("art/b/private.txt", "private");
    write_text("art/b/level.txt", "level");
    write_text("art/other.txt", "other");
    write_text("art/b/resize.data", "glob=private*:ignore=yes\nscale=big");
    ck_assert_int_eq(run("atlasd build art --profile full --out out").status, 1);
    ck_assert_uint_eq(json_object_size(json_at(built_manifest("out/full/native"), "files")), 1);

    struct daemon *atlasd = daemon_start("art");
    ck_assert(is_served(atlasd, "other.txt") && !is_served(atlasd, "b/private.txt"));
    ck_assert_str_eq(reason_for(status_of(atlasd), "b/level.txt"), HELD_BACK);
    write_text("art/b/resize.data", "glob=private*:ignore=yes");
    ck_assert(is_served(atlasd, "b/level.txt") && !is_served(atlasd, "b/private.txt"));
    write_text("art/b/resize.data", "scale=big");
    ck_assert(is_served(atlasd, "b/level.txt") && !is_served(atlasd, "b/private.txt"));

    daemon_stop(atlasd);
    atlasd = daemon_start("art");
    ck_assert(is_served(atlasd, "b/level.txt") && !is_served(atlasd, "b/private.txt"));
    ck_assert(error_for(daemon_manifest(atlasd, "full"), "b/resize.data"));
}
END_TEST

START_TEST(broken_rules_that_cover_everything_leave_the_built_folder_alone)
{
    write_text("art/level.txt", "level");
    must_run("atlasd build art --profile full --out out && cp -r out before");
    write_text("art/resize.data", "scale=big");
    struct outcome outcome = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "resize.data:1");
    must_run("diff -r out before");
}
END_TEST

START_TEST(asking_for_a_passed_over_file_gives_the_reason)
{
    must_run("mkdir art; (" PEM ") > art/dev.pem");
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    struct response response = http_get(atlasd, "/v1/p/full/explain/dev.pem");
    ck_assert_int_eq(response.status, 404);
    assert_contains(response.body.data, KEY);
}
END_TEST

START_TEST(new_rules_that_are_broken_take_files_away_only_if_they_may_ignore)
{
    write_text("art/old.txt", "old");
    struct daemon *atlasd = daemon_start("art");
    ck_assert(is_served(atlasd, "old.txt"));
    write_text("art/resize.data", "scale=big");
    write_text("art/new.txt", "new");
    ck_assert(is_served(atlasd, "old.txt") && is_served(atlasd, "new.txt"));
    write_text("art/resize.data", "scale=big\nglob=old*:ignore=yes");
    ck_assert(!is_served(atlasd, "old.txt"));
    must_run("rm art/resize.data");
    ck_assert(is_served(atlasd, "old.txt") && is_served(atlasd, "new.txt"));
}
END_TEST

START_TEST(temporaries_cause_no_revision_and_no_line_in_the_log)
{
    write_text("art/a.txt", "a");
    struct daemon *atlasd = daemon_start("art --log-level debug");
    daemon_manifest(atlasd, "full");
    const char *revision = daemon_sync(atlasd);
    must_run("cd art; touch .a.swp a.txt~ b.tmp; mkdir .cache");
    ck_assert_str_eq(daemon_sync(atlasd), revision);
    must_run("cd art; rm -r .a.swp a.txt~ b.tmp .cache");
    ck_assert_str_eq(daemon_sync(atlasd), revision);
    assert_json(json_at(status_of(atlasd), "skipped"), "[]");
    assert_lacks(daemon_log(atlasd), "b.tmp");
}
END_TEST

START_TEST(a_git_lfs_pointer_is_an_error_under_any_name)
{
    static const char *const names[] = { "a.ogg", "a.json", "a.fnt", "a.png", "a" };
    for (int i = 0; i < COUNT_OF(names); i++)
        write_text(text_of("art/%s", names[i]),
                   "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    struct outcome outcome = run("atlasd build art --profile full --out out");
    ck_assert_int_eq(outcome.status, 1);
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_contains(outcome.err, text_of("%s: the file is a Git LFS pointer", names[i]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_file_is_shipped_or_else_listed_with_its_reason, 0, 2);
    tcase_add_loop_test(tests, a_rule_brings_a_file_back_for_as_long_as_it_stands, 0, 2);
    tcase_add_test(tests, a_rule_that_matches_only_passed_over_files_is_not_idle);
    tcase_add_test(tests, a_link_does_not_hide_what_a_file_is);
    tcase_add_loop_test(tests, an_ignored_file_is_never_opened_until_its_rule_goes, 0,
                        COUNT_OF(ignorings));
    tcase_add_loop_test(tests, an_ignored_picture_still_serves_the_font_that_needs_it, 0, 2);
    tcase_add_test(tests, an_ignored_file_that_a_game_would_open_is_reported);
    tcase_add_test(tests, nothing_under_broken_rules_leaves_until_they_are_mended);
    tcase_add_test(tests, broken_rules_that_cover_everything_leave_the_built_folder_alone);
    tcase_add_test(tests, asking_for_a_passed_over_file_gives_the_reason);
    tcase_add_test(tests, new_rules_that_are_broken_take_files_away_only_if_they_may_ignore);
    tcase_add_test(tests, temporaries_cause_no_revision_and_no_line_in_the_log);
    tcase_add_test(tests, a_git_lfs_pointer_is_an_error_under_any_name);
}
