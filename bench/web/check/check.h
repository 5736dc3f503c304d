// The self-check: a small scene for each way in which the library uses GL, and the picture that the
// scene should give. The same code runs in a browser and natively, in the GL context that is
// current.
#ifndef CHECK_H
#define CHECK_H

#include <vat/vat.h>

enum {
    CHECK_SIDE = 96,
    CHECK_PATH_BYTES = 1024,
};

typedef struct check_picture {
    uint8_t at[CHECK_SIDE][CHECK_SIDE][4]; // RGBA, top row first
} check_picture;

typedef struct check_setup {
    vat_gl_proc (*get_proc_address)(const char *name);
    const char *data; // the folder that has `specimens` and `pictures`
    bool has_dual_source;
    bool spoiled; // each scene leaves its feature out, to show that the check would notice
} check_setup;

typedef struct check_result {
    bool passed;
    int wrong_pixels;
    char detail[640]; // one line; empty after a pass that needs no remark
} check_result;

// Features are numbered from 0.
int check_feature_count(void);
const char *check_feature_name(int index);

// Draws a feature with a library context of its own, into a framebuffer of its own. It passes if
// neither the library nor GL reports an error.
check_result check_draw(const check_setup *setup, int index, check_picture *picture);

// The same, and the picture must be like the feature's reference too.
check_result check_run(const check_setup *setup, int index, check_picture *picture);

// picture.c

void check_picture_path(const char *data, const char *name, char path[CHECK_PATH_BYTES]);
bool check_load_picture(const char *path, check_picture *picture);

typedef struct check_difference {
    int wrong_pixels;
    int worst, x, y; // the largest error of a channel, out of 255, and where it is
    bool is_small;
} check_difference;

// Forgives what honest GLs differ in: edges that are up to a pixel apart, and rounding.
check_difference check_compare(const check_picture *a, const check_picture *b);

#endif
