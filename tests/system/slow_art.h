/* Files that take far longer to draw, or to read, than any test may take. */
#ifndef SYSTEM_SLOW_ART_H
#define SYSTEM_SLOW_ART_H

void save_heavy_svg(const char *path);
void save_huge_video(const char *path);

#endif
