#include "tests/system/slow_art.h"

#include "tests/support/expect.h"

void save_heavy_svg(const char *path)
{
    write_text(path, "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='900'>"
                     "<filter id='f'><feMorphology operator='dilate' radius='400'/>"
                     "<feTurbulence baseFrequency='.1' numOctaves='9'/>"
                     "<feMorphology operator='dilate' radius='400'/></filter>"
                     "<g filter='url(#f)'><g filter='url(#f)'><g filter='url(#f)'>"
                     "<circle cx='450' cy='450' r='400'/></g></g></g></svg>");
}

/* It has no blocks, but every byte is hashed. */
void save_huge_video(const char *path)
{
    write_text("film", "not a text\1");
    must_run(text_of("truncate -s 256G film && mv film %s", path));
}
