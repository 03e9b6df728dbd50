/* A checkout in which Git has turned LF into CRLF, or back. */
#include "tests/support/expect.h"

#define BUILD "atlasd build art --profile half --out out --format "
#define TO_CRLF " -type f -exec grep -Iq . {} ';' -exec sed -i -z 's/\\n/\\r\\n/g' {} ';'"
#define TO_LF " -type f -exec grep -Iq . {} ';' -exec sed -i 's/\\r$//' {} ';'"

static void save_art(void)
{
    write_file("art/hero/idle.png", png_of(picture_draw(1, 16, 16, 2)));
    write_text("art/levels/one.txt", "wall\nfloor\n");
    write_file("art/fonts/title.png", png_of(picture_draw(2, 16, 16, 0)));
    write_text("art/fonts/title.fnt",
               "info face=\"Title\" size=8\n"
               "common lineHeight=8 base=6 scaleW=16 scaleH=16 pages=1\n"
               "page id=0 file=\"title.png\"\n"
               "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0\n");
}

static const struct {
    const char *before_build, *after_build;
    bool is_the_cause;
} checkouts[] = {
    { "true", "find art out" TO_CRLF, true },
    { "true", "find out" TO_CRLF, true },
    { "true", "find art/levels" TO_CRLF, true },
    { "find art" TO_CRLF, "find art out" TO_LF, true },
    { "true", "echo door >>art/levels/one.txt", false },
};

START_TEST(check_names_line_ends_when_they_are_the_cause)
{
    const char *build = _i % 2 ? BUILD "native" : BUILD "libgdx";
    save_art();
    must_run(text_of("%s && %s && %s", checkouts[_i / 2].before_build, build,
                     checkouts[_i / 2].after_build));
    struct outcome check = run(text_of("%s --check --store other", build));
    ck_assert_int_eq(check.status, 1);
    ck_assert_msg(!strstr(check.err, "other line ends") != checkouts[_i / 2].is_the_cause, "%s",
                  check.err);
    must_run(text_of("%s && %s --check", build, build));
}
END_TEST

START_TEST(rescaled_font_does_not_depend_on_line_ends)
{
    save_art();
    must_run(BUILD "native && find art/fonts" TO_CRLF " && " BUILD "native --check --store other");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rescaled_font_does_not_depend_on_line_ends);
    tcase_add_loop_test(tests, check_names_line_ends_when_they_are_the_cause, 0,
                        2 * COUNT_OF(checkouts));
}
