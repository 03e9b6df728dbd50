/* A font of printable ASCII, written with a round pen. */
#include <stdlib.h>

#include "base/memory.h"
#include "etc/demo/sprites.h"

enum { STEP = 3, PEN = 3, INSET = 2 };

/* Strokes with spaces between, from '!' on. A point is two digits: x, and y, which is 0 at the top
 * of a capital, 2 at the top of an x, and 6 on the baseline. */
/* clang-format off */
static const char *const strokes[] = {
    /* ! */ "0004 0606", "0001 2021", "1115 3135 0242 0444", "4111021333443505 2026",
    /* % */ "0001 4006 4546", "460201102031040516264444", "0001", "10010516",
    /* ) */ "00111506", "2125 0244 0442", "2125 0343", "151607",
    /* - */ "0333", "0606", "3006", "103041453616050110 3214",
    /* 1 */ "011016 0626", "01103041420646", "01103041423323 334445361605", "3630040444",
    /* 5 */ "400002324345361605", "301001051636454433 3303", "00404116", "103041423313020110 1304051636454433",
    /* 9 */ "163645413010010213 1343", "0202 0606", "1212 151607", "310335",
    /* = */ "0232 0434", "013305", "01103041422324 2626", "36160501103041442422 2242",
    /* A */ "0602204246 0444", "06003041423303 3344453606", "4130100105163645", "00304145360600",
    /* E */ "40000646 0333", "400006 0333", "41301001051636454323", "0006 4046 0343",
    /* I */ "0020 1016 0626", "3035261605", "0006 401303 1346", "000646",
    /* M */ "0600234046", "06004640", "103041453616050110", "06003041423303",
    /* Q */ "103041453616050110 2447", "06003041423303 2346", "413010010213334445361605", "0040 2026",
    /* U */ "000516364540", "002640", "0016223640", "0046 4006",
    /* Y */ "002340 2326", "00400646", "10000616", "0036",
    /* ] */ "00101606", "022042", "0747", "0011",
    /* a */ "12223336160514 1434", "0006263533220202", "321203051636", "3036160503123232",
    /* e */ "043433221203051636", "30201116 0232", "32120305163636 32372818", "0006 02223336",
    /* i */ "0000 0206", "1010 121708", "0006 3204 1436", "000516",
    /* m */ "06023243 4346 2226", "0602223336", "122233352616050312", "0802223335260606",
    /* q */ "3832120305163636", "0206 04223232", "321203142435 352606", "10152636 0232",
    /* u */ "0205163632", "022642", "0216243642", "0236 3206",
    /* y */ "02051636 32372818", "02320636", "20111203141526", "0007",
    /* } */ "00111223141506", "03123443",
};
/* clang-format on */

/* The points of its strokes lie from 0 to this many steps across. */
static int steps_across(const char *stroke)
{
    int most = 0;
    for (; *stroke; stroke += *stroke == ' ' ? 1 : 2)
        most = *stroke - '0' > most ? *stroke - '0' : most;
    return most;
}

void draw_font_page(cairo_t *cr, struct look look)
{
    for (size_t i = 0; i < ARRAY_LEN(strokes); i++) {
        size_t column = i % FONT_COLUMNS, row = i / FONT_COLUMNS;
        double left = (double)column * GLYPH_WIDTH + INSET + PEN / 2.0;
        double top = (double)row * GLYPH_HEIGHT + INSET + PEN / 2.0;
        cairo_new_sub_path(cr);
        for (const char *at = strokes[i]; *at; at += *at == ' ' ? 1 : 2) {
            if (*at == ' ')
                cairo_new_sub_path(cr);
            else
                cairo_line_to(cr, left + STEP * (at[0] - '0'), top + STEP * (at[1] - '0'));
        }
    }
    stroke(cr, look.colour, PEN);
}

char *describe_font(const char *page)
{
    char *text = xformat("info face=\"Demo\" size=28\n"
                         "common lineHeight=%d base=23 scaleW=%d scaleH=%d pages=1\n"
                         "page id=0 file=\"%s\"\nchars count=%zu\n"
                         "char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=10\n",
                         GLYPH_HEIGHT, FONT_WIDTH, FONT_HEIGHT, page, ARRAY_LEN(strokes) + 1);
    for (size_t i = 0; i < ARRAY_LEN(strokes); i++) {
        int inked = STEP * steps_across(strokes[i]) + PEN;
        char *before = text;
        text = xformat("%schar id=%zu x=%zu y=%zu width=%d height=%d xoffset=%d yoffset=0 "
                       "xadvance=%d page=0 chnl=15\n",
                       before, '!' + i, i % FONT_COLUMNS * GLYPH_WIDTH,
                       i / FONT_COLUMNS * GLYPH_HEIGHT, inked + 2 * INSET, GLYPH_HEIGHT, -INSET,
                       inked + STEP);
        free(before);
    }
    char *whole = xformat("%skernings count=2\nkerning first=%d second=%d amount=-3\n"
                          "kerning first=%d second=%d amount=-3\n",
                          text, 'T', 'o', 'A', 'V');
    free(text);
    return whole;
}
