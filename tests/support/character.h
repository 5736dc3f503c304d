// Tiny characters, baked through the public recorder:
//
//     static void slide(const test_moment *at) {
//         test_record_square(at->recorder, 1, (float)(10 * at->time), 0, 4, NULL);
//     }
//     vat_asset *asset = test_bake_asset(&(test_character){.pose = slide});
#ifndef TEST_CHARACTER_H
#define TEST_CHARACTER_H

#include <vat/vat_bake.h>

typedef struct test_moment {
    vat_recorder *recorder;
    int clip, skin;
    double time;
    void *user;
} test_moment;

typedef struct test_character {
    vat_recorder_desc desc;
    // Adds the pages, parts, masks and sockets. The recorder numbers parts, masks and sockets
    // together, in the order of adding, from 1 + desc.bone_count. Default: `squares` white squares.
    void (*build)(vat_recorder *recorder, void *user);
    int squares;            // default 1
    vat_clip_desc clips[8]; // up to the first without a name; default: "idle", of 1 second
    void (*pose)(const test_moment *at); // records all that shows
    void *user;
} test_character;

// Records every clip, for a test that wants the reports or the error. Destroy the recorder, which
// is NULL if it could not be made.
vat_recorder *test_record(const test_character *character);

// These fail the running test with the library's message.
void test_bake(const test_character *character, const char *folder);
vat_asset *test_load(const char *folder);
vat_asset *test_bake_asset(const test_character *character);

// A page of one colour, given as 0xRRGGBBAA with straight alpha.
int test_add_plain_page(vat_recorder *recorder, uint32_t rgba);

// A part of four vertices that shows all of its page upright. `desc` may be NULL, or give the rest.
int test_add_square(vat_recorder *recorder, const vat_part_desc *desc);

// The corners of such a part, counter-clockwise from the lower left one at x, y.
void test_square_corners(float x, float y, float side, float corners[8]);

// Records such a part in 2D. `color` may be NULL.
void test_record_square(vat_recorder *recorder, int part, float x, float y, float side,
                        const float *color);

#endif
