#include "tests/system/meshes_art.h"

#include <math.h>
#include <string.h>

struct picture picture_arrow(int width, int height, int notch)
{
    struct picture picture = picture_blank(width, height);
    for (int y = 3; y < height - 1; y++) {
        for (int x = 5; x < width - 2; x++) {
            double along = (x - 5.0) / (width - 7), down = (y - 3.0) / (height - 4);
            double aside = down < 0.3 ? (0.3 - down) / 0.3 : (down - 0.3) / 0.7;
            bool is_arrow = along <= 1 - aside && along >= (1 - aside) * notch / 100;
            if (is_arrow || hypot(x - (width - 9), y - (height - 8)) < 4)
                memcpy(pixel_at(picture, x, y),
                       (uint8_t[]){ 255, (uint8_t)(255 * along), (uint8_t)(255 * down), 255 }, 4);
        }
    }
    return picture;
}

void save_arrow(const char *path, int width, int height, int notch)
{
    write_file(path, png_of(picture_arrow(width, height, notch)));
}
