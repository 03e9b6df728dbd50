/* Nothing in the art makes atlasd read outside the roots, write outside --out, or fetch. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/aseprite.h"
#include "tests/support/expect.h"

#define BUILD                                                                                      \
    "atlasd build art --out out --profile full --profile half "                                    \
    "--format native,cocos,pixi,phaser,libgdx,starling"
#define SVG(body)                                                                                  \
    "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'>" body                           \
    "<rect width='4' height='4'/></svg>"
#define MAP(body) "<map orientation='orthogonal' tilewidth='4' tileheight='4'>" body "</map>"
#define SHEET(name, image)                                                                         \
    "{\"frames\": {\"" name "\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 4, \"h\": 4}}}, "         \
    "\"meta\": {\"image\": \"" image "\"}}"
#define PLIST(body) "<plist version='1.0'><dict>" body "</dict></plist>"

/* Makes the folder `secret`, and gives a descriptor that is readable once anything opens it or a
 * file in it, or writes there. Wine opens what a link leads to even when it is asked where that is,
 * so there it takes a read or a listing. */
static int guard_secrets(void)
{
    save_sprite("secret/a.png", 1, 8, 8);
    write_text("secret/a.atlas", "quad: a 0 0 4 4\n");
    write_text("secret/a.xml", "<tileset tilewidth='4' tileheight='4'/>");
    int guard = inotify_init1(IN_CLOEXEC);
    uint32_t looking = is_on_windows() ? IN_ACCESS : IN_OPEN;
    ck_assert_int_ge(inotify_add_watch(guard, "secret", looking | IN_CREATE | IN_DELETE), 0);
    return guard;
}

static void assert_quiet(int fd)
{
    ck_assert_int_eq(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0), 0);
}

static void write_with(const char *path, const char *text, const char *target)
{
    for (const char *mark; (mark = strchr(text, '@'));)
        text = text_of("%.*s%s%s", (int)(mark - text), text, target, mark + 1);
    write_text(path, text);
}

/* Each names a file in the folder `@`. */
static const struct {
    const char *path, *text;
    bool is_error;
} naming[] = {
    { "sheet.json", SHEET("f", "@/a.png"), true },
    { "cut.plist",
      PLIST("<key>frames</key><dict><key>f</key><dict><key>textureRect</key>"
            "<string>{{0,0},{4,4}}</string></dict></dict><key>metadata</key><dict>"
            "<key>textureFileName</key><string>@/a.png</string></dict>"),
      true },
    { "sparks.plist", PLIST("<key>textureFileName</key><string>@/a.png</string>"), false },
    { "a.fnt",
      "info size=8\ncommon lineHeight=8 base=6 scaleW=8 scaleH=8\npage id=0 file=\"@/a.png\"\n"
      "char id=65 x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4\n",
      true },
    { "font.resize.data", "font=@/a:outputname=b:ratio=.1:height=8", true },
    { "image.tmx", MAP("<imagelayer><image source='@/a.png'/></imagelayer>"), true },
    { "tileset.tmx", MAP("<tileset source='@/a.xml'/>"), true },
    { "template.tmx", MAP("<objectgroup><object template='@/a.xml'/></objectgroup>"), true },
    { "a.tsx", "<tileset tilewidth='4' tileheight='4'><image source='@/a.png'/></tileset>", true },
    { "image.svg", SVG("<image width='8' height='8' href='@/a.png'/>"), true },
    { "use.svg", SVG("<use href='@/a.xml#a'/>"), true },
    { "filter.svg", SVG("<filter id='f'><feImage href='@/a.png'/></filter>"), true },
    { "include.svg", SVG("<include xmlns='http://www.w3.org/2001/XInclude' href='@/a.xml'/>"),
      true },
    { "style.svg",
      "<?xml-stylesheet type='text/css' href='@/a.xml'?>" SVG(
          "<style>&#64;import url(@/a.xml);</style><rect width='2' height='2' "
          "fill='url(@/a.xml#a)'/>"),
      false },
    { "dtd.svg", "<!DOCTYPE svg SYSTEM '@/a.xml'>" SVG(""), false },
    { "entity.svg", "<!DOCTYPE svg [<!ENTITY e SYSTEM '@/a.xml'>]>" SVG("&e;"), true },
    { "parameter.svg", "<!DOCTYPE svg [<!ENTITY % e SYSTEM '@/a.xml'>%e;]>" SVG(""), false },
    { "dtd.tmx", "<!DOCTYPE map SYSTEM '@/a.xml'>" MAP(""), false },
    { "entity.tmx", "<!DOCTYPE map [<!ENTITY e SYSTEM '@/a.xml'>]>" MAP("&e;"), true },
    { "parameter.tmx", "<!DOCTYPE map [<!ENTITY % e SYSTEM '@/a.xml'>%e;]>" MAP(""), true },
    { "entity.fnt", "<!DOCTYPE font [<!ENTITY e SYSTEM '@/a.xml'>]><font>&e;</font>", true },
    { "entity.plist",
      "<!DOCTYPE plist SYSTEM '@/a.xml' [<!ENTITY e SYSTEM '@/a.xml'>]>" PLIST(
          "<key>a</key><string>&e;</string>"),
      false },
};

static void assert_all_refused(const char *folder)
{
    for (int i = 0; i < COUNT_OF(naming); i++)
        write_with(text_of("art/%s", naming[i].path), naming[i].text, folder);
    struct picture sprite = save_sprite("art/good.png", 2, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    for (int i = 0; i < COUNT_OF(naming); i++)
        ck_assert_msg(!naming[i].is_error || error_for(manifest, naming[i].path),
                      "%s is taken with %s", naming[i].path, folder);
    assert_served(atlasd, "good.png", sprite);
}

static const char *const spellings[] = {
    "../secret",    "x/../../secret", "..\\\\\\\\secret", "%2e%2e%2fsecret",    "$PWD/secret",
    "/$PWD/secret", "door",           "door/../secret",   "file://$PWD/secret",
};

START_TEST(no_path_in_a_file_is_read_outside_the_roots)
{
    int guard = guard_secrets();
    must_run("mkdir -p art/x && ln -s ../secret art/door");
    assert_all_refused(must_run(text_of("printf %%s \"%s\"", spellings[_i])));
    assert_quiet(guard);
}
END_TEST

START_TEST(no_address_in_a_file_is_fetched)
{
    int port;
    int listener = listen_on_loopback(SOCK_CLOEXEC, &port);
    assert_all_refused(text_of("http://127.0.0.1:%d", port));
    assert_quiet(listener);
}
END_TEST

/* For this process and its children, as on a kernel before 5.6. */
static void do_without_openat2(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat2, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = { COUNT_OF(steps), steps };
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

START_TEST(a_folder_swapped_for_a_link_is_never_read_through)
{
    if (_i)
        do_without_openat2();
    int guard = guard_secrets();
    save_sprite("art/top/secret/a.png", 2, 8, 8);
    must_run("ln -s \"$PWD\" spare");
    struct daemon *atlasd = daemon_start("art");
    pid_t swapper = fork();
    if (swapper == 0) {
        for (int i = 0; i < 20000; i++)
            if (renameat2(AT_FDCWD, "art/top", AT_FDCWD, "spare", RENAME_EXCHANGE) < 0)
                _exit(1);
        _exit(0);
    }
    int status = 0;
    while (waitpid(swapper, &status, WNOHANG) == 0)
        daemon_sync(atlasd);
    ck_assert_int_eq(status, 0);
    assert_served(atlasd, "top/secret/a.png", picture_draw(2, 8, 8, 2));
    if (!skips_on_windows("the watch on a folder that is being swapped",
                          "Wine finds where an open file is by its name"))
        assert_quiet(guard);
}
END_TEST

START_TEST(a_link_out_is_reported_with_a_way_to_allow_it)
{
    int guard = guard_secrets();
    if (is_on_windows()) { /* Wine lists the folder as it follows the link. */
        ck_assert_int_ge(inotify_add_watch(guard, "secret", IN_CREATE | IN_DELETE), 0);
        ck_assert_int_ge(inotify_add_watch(guard, "secret/a.png", IN_ACCESS), 0);
    }
    struct picture inside = save_sprite("art/ui/b.png", 2, 8, 8);
    must_run("cd art/ui && ln -s ../../secret/a.png out.png && ln -s b.png in.png && "
             "ln -s .. loop && ln -s self.png self.png");
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "ui/in.png", inside);
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert(error_for(manifest, "ui/loop"));
    ck_assert(error_for(manifest, "ui/self.png") || is_on_windows()); /* Wine does not list it. */
    const char *message = json_text(error_for(manifest, "ui/out.png"));
    assert_contains(message, "to allow it, add ");
    assert_quiet(guard);
    daemon_stop(atlasd);

    const char *root = strstr(message, "add ") + strlen("add ");
    atlasd = daemon_start(text_of("art '%.*s'", (int)(strstr(root, " as a root") - root), root));
    assert_served(atlasd, "ui/out.png", picture_draw(1, 8, 8, 2));
}
END_TEST

START_TEST(root_config_store_and_output_may_be_reached_through_links)
{
    struct picture sprite = save_sprite("real/art/a.png", 1, 8, 8);
    write_text("real/config.json", "{\"rules\": [{\"atlas\": \"ruled\"}]}");
    must_run("ln -s real way && ln -s config.json real/link.json && mkdir real/out && "
             "ln -s real/out out");
    struct daemon *atlasd = daemon_start("way/art --config way/link.json --store way/store");
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "ruled", "a.png"), sprite));
    must_run("atlasd build way/art --profile full --out out --store way/built");
    manifest_frame(built_manifest("real/out/full/native"), "main", "a.png");
}
END_TEST

START_TEST(fifos_and_devices_block_nothing)
{
    struct picture sprite = save_sprite("art/a.png", 1, 8, 8);
    must_run("mkfifo art/pipe.png art/pipe.txt art/resize.data pipe.json && "
             "ln -s pipe.png art/link.png && ln -s /dev/zero art/zero.png");
    write_text("art/sheet.json", SHEET("f", "pipe.png"));
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "a.png", sprite);
    must_run("rm art/a.png && mkfifo art/a.png");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), "");

    assert_contains(run(BUILD " --config pipe.json").err, "is not a regular file");
    save_sprite("art/b.png", 1, 8, 8);
    must_run("rm art/sheet.json && " BUILD);
    must_run("find out -type f -exec sh -c 'for f; do rm $f; mkfifo $f; done' - {} +");
    assert_contains(run(BUILD).err, "is in the way");
}
END_TEST

START_TEST(no_name_is_written_outside_the_output)
{
    int guard = guard_secrets();
#define UP "../../../secret/x"
    save_sprite("art/page.png", 1, 8, 8);
    write_text("art/sheet.json", SHEET(UP ".png", "page.png"));
    save_sprite("art/up/a.png", 1, 8, 8);
    write_text("art/up/resize.data", "atl=" UP);
    save_sprite("art/dots/a.png", 1, 8, 8);
    write_text("art/dots/resize.data", "atl=..");
    write_text("art/font.resize.data", "font=page:outputname=../" UP ":ratio=.1:height=8");
    const uint8_t *frames[] = { picture_draw(1, 8, 8, 0).pixels };
    struct ase_file file = ase_of_frames(8, 8, frames, 1);
    ase_tags(&file, &(struct ase_tag){ .name = "../" UP }, 1);
    write_file("art/a.aseprite", (struct blob){ (char *)file.data, file.size });
    free(file.data);

    ck_assert_int_eq(run(BUILD).status, 1);
    ck_assert(frame_of(built_manifest("out/full/native"), "a.aseprite#0"));
    assert_quiet(guard);
}
END_TEST

START_TEST(a_link_in_the_output_is_not_written_through)
{
    int guard = guard_secrets();
    write_text("art/sounds/deep/a.txt", "one");
    must_run(BUILD " && rm -r out/full/pixi/sounds && ln -s \"$PWD/secret\" out/full/pixi/sounds");
    struct outcome outcome = run(BUILD);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "through a link");
    assert_quiet(guard);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_path_in_a_file_is_read_outside_the_roots, 0,
                        sizeof spellings / sizeof(const char *));
    tcase_add_test(tests, no_address_in_a_file_is_fetched);
    tcase_add_loop_test(tests, a_folder_swapped_for_a_link_is_never_read_through, 0,
                        is_on_windows() ? 1 : 2);
    tcase_add_test(tests, a_link_out_is_reported_with_a_way_to_allow_it);
    tcase_add_test(tests, root_config_store_and_output_may_be_reached_through_links);
    if (!skips_on_windows("fifos_and_devices_block_nothing", "Windows has none in its folders"))
        tcase_add_test(tests, fifos_and_devices_block_nothing);
    tcase_add_test(tests, no_name_is_written_outside_the_output);
    tcase_add_test(tests, a_link_in_the_output_is_not_written_through);
}
