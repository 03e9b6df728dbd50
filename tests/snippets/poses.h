/* The scene. Whole numbers and quarter turns put each texel squarely on pixels. */
#ifndef SNIPPETS_POSES_H
#define SNIPPETS_POSES_H

enum { STAGE_WIDTH = 320, STAGE_HEIGHT = 240, STAGE_GREY = 96 };

/* tests/love/scene.lua has the same. */
static const struct stage_pose {
    const char *name;
    int x, y, quarter_turns, scale_x, scale_y;
} stage_poses[] = {
    { "scene/wide.png", 10, 10, 0, 1, 1 },    { "scene/pixel.png", 110, 10, 0, 4, 4 },
    { "scene/tall.png", 220, 100, 0, 1, 1 },  { "scene/wide.png", 60, 100, 1, 1, 1 },
    { "scene/tall.png", 120, 150, 1, -1, 1 }, { "scene/pixel.png", 300, 220, 2, 3, 5 },
};

enum { STAGE_POSE_COUNT = sizeof stage_poses / sizeof *stage_poses };

#endif
