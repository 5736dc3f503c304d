// An arm with a skeleton, which has one of everything that a fade must carry.
//
// The bones are "root", "shoulder", "elbow" and "hand". The upper and the lower arm are each 20
// long, and lie along x at rest. The parts are:
//
//   "upper", "lower"   rigid; their edges meet at the elbow
//   "sleeve"           weighted between the two. With vertices, it bulges in ARM_WAVE
//   "open", "fist"     one slot on the hand; ARM_BENT has the fist
//   "sword"            on the hand in ARM_BENT alone. In 2D a mask on the elbow clips it, which
//                      is a hit box too
//
// The socket "tip" lies 5 past the hand. ARM_BENT and ARM_WAVE say what they key.
#ifndef TEST_ARM_H
#define TEST_ARM_H

#include <vat/vat_bake.h>

typedef enum test_arm_kind {
    ARM_2D,
    ARM_BONES_2D,
    ARM_VERTEX_3D,
    ARM_BONE_3D,
} test_arm_kind;

// How many of those this build plays.
#define ARM_KINDS (TEST_3D ? 4 : 2)

enum {
    ARM_REST, // still
    ARM_BENT, // still, with a quarter turn at the shoulder and another at the elbow
    ARM_WAVE, // swings, stretches and changes colour; in 3D it twists too
    ARM_ODD,  // has stepped keys on and between frames, and ends with the elbow scaled to nothing
    ARM_FLIP, // mirrors the elbow in 2D
    ARM_CLIPS,
};

#define ARM_BULGE 3.0f // of the sleeve's first two vertices, along the lower arm's y

void test_bake_arm(test_arm_kind kind, const char *folder);
vat_asset *test_arm_asset(test_arm_kind kind);

// The set-up of a group of tests: bakes each kind once, into test_arm_folder().
int test_bake_arms(void **state);
const char *test_arm_folder(int kind);

// The matrix of each of the four bones, as the source has it.
void test_pose_arm(test_arm_kind kind, int clip, double time, float matrices[4][16]);

// NULL if the pose does not show such a part.
const vat_part_info *test_find_part(const vat_pose *pose, const char *name);

#endif
