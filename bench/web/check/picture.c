// The reference pictures, and how far another picture is from one.
#include "check.h"

#include <stdio.h>
#include <string.h>

#ifndef __clang_analyzer__ // which would report on stb's own code
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_FAILURE_STRINGS
#include <stb_image.h>

enum {
    COLOR_SLACK = 10,  // out of 255: a phone works out colours in half floats
    STRAY_PIXELS = 48, // a sliver may cover the centres of pixels on one GL alone
};

void check_picture_path(const char *data, const char *name, char path[CHECK_PATH_BYTES]) {
    snprintf(path, CHECK_PATH_BYTES, "%s/pictures/%s.png", data, name);
    for (char *space; (space = strchr(strrchr(path, '/'), ' '));)
        *space = '-';
}

bool check_load_picture(const char *path, check_picture *picture) {
    int width, height;
    uint8_t *pixels = stbi_load(path, &width, &height, NULL, 4);
    bool fits = pixels && width == CHECK_SIDE && height == CHECK_SIDE;
    if (fits)
        memcpy(picture->at, pixels, sizeof picture->at);
    stbi_image_free(pixels);
    return fits;
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

// How far a value lies outside the range of a channel in the 3 by 3 pixels around x, y. Any shift
// or filter of up to a pixel gives a value inside it.
static int excess(int value, const check_picture *picture, int x, int y, int channel) {
    int low = UINT8_MAX, high = 0;
    for (int row = larger(y - 1, 0); row <= y + 1 && row < CHECK_SIDE; row++)
        for (int column = larger(x - 1, 0); column <= x + 1 && column < CHECK_SIDE; column++) {
            int other = picture->at[row][column][channel];
            low = other < low ? other : low;
            high = larger(other, high);
        }
    return larger(larger(low - value, value - high), 0);
}

// It goes both ways, or a thin thing that one picture lacks would pass.
static int error_at(const check_picture *a, const check_picture *b, int x, int y) {
    int error = 0;
    for (int channel = 0; channel < 4; channel++)
        error = larger(error, larger(excess(a->at[y][x][channel], b, x, y, channel),
                                     excess(b->at[y][x][channel], a, x, y, channel)));
    return error;
}

check_difference check_compare(const check_picture *a, const check_picture *b) {
    check_difference difference = {0};
    for (int y = 0; y < CHECK_SIDE; y++)
        for (int x = 0; x < CHECK_SIDE; x++) {
            int error = error_at(a, b, x, y);
            difference.wrong_pixels += error > COLOR_SLACK;
            if (error > difference.worst)
                difference = (check_difference){difference.wrong_pixels, error, x, y};
        }
    difference.is_small = difference.wrong_pixels <= STRAY_PIXELS;
    return difference;
}
