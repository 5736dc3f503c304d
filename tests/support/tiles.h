// A still 3D model of unit squares in a row along x, which face +Z.
#ifndef TEST_TILES_H
#define TEST_TILES_H

#include <vat/vat_bake.h>

typedef struct test_tile {
    uint32_t rgba; // of its page, as 0xRRGGBBAA; 0 ends the list
    bool translucent, double_sided;
    float cutoff;
    float transparency; // of the colour that the clip gives it
} test_tile;

typedef struct test_tiles {
    test_tile tiles[4];
    // Level 1 has vertices of its own, which are green. Level 2 has each square's lower right half.
    bool has_levels;
    bool has_bones;
} test_tiles;

#define TILES_ERROR_1 0.01f
#define TILES_ERROR_2 0.04f

void test_bake_tiles(test_tiles tiles, const char *folder);
vat_asset *test_tiles_asset(test_tiles tiles);

#endif
