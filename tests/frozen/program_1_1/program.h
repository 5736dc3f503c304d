// A program of release 1.1, which uses all that it added to the API. Frozen: see ../README.md.
//
// Its character has the bones "root", "arm" at (10, 4), and "hand" 8 along the arm. Its parts are:
//
//   "body"           a white square from (0, 0) to (8, 8), in the group "team"; in 2D the hit box
//                    "hurt" lies over it
//   "arm"            a white bar along that bone, 2 thick
//   "hat", "helmet"  blue and green squares on top of the body, each a piece of the same name
//   "plume"          a yellow square on top of those, which shows only with the helmet
//
// In REST the arm lies along x, and in RAISE along y. In WALK it swings from the one to the other,
// while the root, which is taken out, rises 3. WALK lasts 2 s, and the others 1.
#ifndef PROGRAM_H
#define PROGRAM_H

#include <vat/vat.h>

#include <math.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == VAT_OK)
#define NEAR(value, expected) CHECK(fabs((double)(value) - (double)(expected)) < 0.05)
#define QUARTER_TURN 1.5707963267948966

typedef enum kind {
    VERTEX_2D,
    BONES_2D,
    VERTEX_3D,
    BONE_3D,
    KINDS
} kind;

enum {
    REST,
    RAISE,
    WALK
};

typedef struct subject {
    kind kind;
    const char *folder;
    vat_context *vat;
    vat_model *model;
} subject;

void check(bool holds, const char *text, const char *file, int line);

// Draws at one pixel a unit, and gives a pixel as 0xRRGGBB.
int color_at(vat_crowd *crowd, const vat_draw_desc *desc, int x, int y);

// Checks that the arm of an instance at the origin is turned by so many quarter turns.
void check_arm(vat_crowd *crowd, vat_instance instance, double quarters);

void bake(kind k, const char *folder);
void check_playing(const subject *s);
void check_mixing(const subject *s);

#endif
