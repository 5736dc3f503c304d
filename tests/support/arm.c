#include "arm.h"

#include "support.h"

#include <math.h>
#include <string.h>

#define QUARTER 1.5707963f

enum {
    ROOT,
    SHOULDER,
    ELBOW,
    HAND,
    BONES,
};

enum {
    UPPER,
    LOWER,
    SLEEVE,
    OPEN,
    FIST,
    SWORD,
    PARTS,
};

// Rectangles at rest. The two vertices at each end are shared evenly between two bones.
static const struct {
    const char *name, *slot;
    float left, right, half_height;
    uint16_t bones[2][2];
} shapes[PARTS] = {
    {"upper", NULL, 0, 20, 2, {{SHOULDER, SHOULDER}, {SHOULDER, SHOULDER}}},
    {"lower", NULL, 20, 40, 2, {{ELBOW, ELBOW}, {ELBOW, ELBOW}}},
    {"sleeve", NULL, 18, 26, 3, {{SHOULDER, ELBOW}, {ELBOW, ELBOW}}},
    {"open", "hand", 40, 46, 3, {{HAND, HAND}, {HAND, HAND}}},
    {"fist", "hand", 40, 43, 2, {{HAND, HAND}, {HAND, HAND}}},
    {"sword", "held", 44, 64, 1, {{HAND, HAND}, {HAND, HAND}}},
};

static const float rest_x[BONES] = {0, 0, 20, 40};

typedef struct arm {
    test_arm_kind kind;
    int parts[PARTS], mask, socket;
} arm;

typedef struct joint {
    float x, angle, twist, scale[2];
} joint;

static void multiply(const float a[16], const float *b, int columns, float *out) {
    for (int i = 0; i < 4 * columns; i++) {
        out[i] = 0;
        for (int k = 0; k < 4; k++)
            out[i] += a[4 * k + i % 4] * b[i / 4 * 4 + k];
    }
}

static void animate(bool is_3d, int clip, float time, joint joints[BONES]) {
    float swing = sinf(4 * QUARTER * time);
    if (clip == ARM_BENT) {
        joints[SHOULDER].angle = joints[ELBOW].angle = QUARTER;
    } else if (clip == ARM_WAVE) {
        joints[ROOT].x = 4 * swing;
        joints[SHOULDER].angle = -1 + 0.4f * swing;
        joints[SHOULDER].twist = is_3d ? 0.8f : 0;
        joints[ELBOW].angle = -0.5f * swing;
        joints[HAND].scale[0] = 1.3f + 0.2f * swing;
    } else if (clip == ARM_ODD) {
        joints[SHOULDER].angle = time < 0.25f ? 0.3f : 1.1f;
        joints[HAND].angle = time < 0.504f ? 0 : 1;
        joints[ELBOW].scale[0] = joints[ELBOW].scale[1] = fminf(fmaxf(9 - 10 * time, 0), 1);
    } else if (clip == ARM_FLIP) {
        joints[ELBOW].angle = 0.4f + 0.2f * swing;
        joints[ELBOW].scale[1] = is_3d ? 0.5f : -1;
    }
}

void test_pose_arm(test_arm_kind kind, int clip, double time, float matrices[4][16]) {
    joint joints[BONES];
    for (int i = 0; i < BONES; i++)
        joints[i] = (joint){.x = i < ELBOW ? 0 : 20, .scale = {1, 1}};
    animate(kind >= ARM_VERTEX_3D, clip, (float)time, joints);
    for (int i = 0; i < BONES; i++) {
        const joint *j = &joints[i];
        float c = cosf(j->angle), s = sinf(j->angle), tc = cosf(j->twist), ts = sinf(j->twist);
        float x = j->scale[0], y = j->scale[1];
        const float local[16] = {c * x,  s * x,   0,  0, -s * tc * y, c * tc * y, ts * y, 0,
                                 s * ts, -c * ts, tc, 0, j->x,        0,          0,      1};
        if (i == ROOT)
            memcpy(matrices[i], local, sizeof local);
        else
            multiply(matrices[i - 1], local, 4, matrices[i]);
    }
}

// The corners go counter-clockwise from the lower right, so the first two are at the right end.
static void rest_corner(int part, int corner, float position[4]) {
    position[0] = corner < 2 ? shapes[part].right : shapes[part].left;
    position[1] = (corner % 3 ? 1.0f : -1.0f) * shapes[part].half_height;
    position[2] = 0;
    position[3] = 1;
}

static int add_part(vat_recorder *recorder, bool is_3d, int part) {
    float positions[16], weights[16] = {0}, normals[12] = {0};
    uint16_t bones[16] = {0};
    for (size_t v = 0; v < 4; v++) {
        float corner[4];
        rest_corner(part, (int)v, corner);
        normals[3 * v + 2] = 1;
        for (size_t i = 0; i < 2; i++) {
            size_t influence = (is_3d ? 4 : 2) * v + i;
            bones[influence] = shapes[part].bones[v < 2][i];
            weights[influence] = 0.5f;
            memcpy(positions + (is_3d ? 3 * v : 2 * influence), corner,
                   (is_3d ? 3 : 2) * sizeof *corner);
        }
    }
    return test_add_square(recorder, &(vat_part_desc){.name = shapes[part].name,
                                                      .slot = shapes[part].slot,
                                                      .double_sided = is_3d,
                                                      .positions = positions,
                                                      .normals = normals,
                                                      .bones = bones,
                                                      .weights = weights,
                                                      .influence_counts = (uint8_t[]){2, 2, 2, 2}});
}

static void build(vat_recorder *recorder, void *user) {
    arm *it = user;
    for (int part = 0; part < PARTS; part++)
        it->parts[part] = add_part(recorder, it->kind >= ARM_VERTEX_3D, part);
    if (it->kind < ARM_VERTEX_3D)
        it->mask =
            vat_add_mask(recorder, &(vat_mask_desc){"mask", 3, .bone = "elbow", .hit_box = true});
    it->socket = vat_add_socket(recorder, &(vat_socket_desc){"tip", .bone = "hand"});
}

static void record_part(const test_moment *at, float matrices[4][16], int part) {
    const arm *it = at->user;
    size_t axes = it->kind >= ARM_VERTEX_3D ? 3 : 2;
    float positions[12] = {0}, normals[12];
    for (size_t v = 0; v < 4; v++)
        for (int i = 0; i < 2; i++) {
            int bone = shapes[part].bones[v < 2][i];
            float corner[4], moved[4];
            rest_corner(part, (int)v, corner);
            corner[0] -= rest_x[bone];
            corner[1] += part == SLEEVE && v < 2 && at->clip == ARM_WAVE ? ARM_BULGE : 0;
            multiply(matrices[bone], corner, 1, moved);
            for (size_t axis = 0; axis < axes; axis++)
                positions[axes * v + axis] += moved[axis] / 2;
            memcpy(normals + 3 * v, matrices[bone] + 8, 3 * sizeof *normals);
        }
    float green = part == LOWER && at->clip == ARM_WAVE ? 0.2f : 1;
    vat_record_part(at->recorder, &(vat_part_pose){it->parts[part], positions, normals,
                                                   (float[]){1, green, (float)part / 5, 1},
                                                   .mask = part == SWORD ? it->mask : 0});
}

static void pose(const test_moment *at) {
    const arm *it = at->user;
    float matrices[BONES][16], tip[16], corners[12], polygon[6];
    test_pose_arm(it->kind, at->clip, at->time, matrices);
    vat_record_bones(at->recorder, matrices[0]);
    multiply(matrices[HAND], (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}, 4, tip);
    vat_record_socket(at->recorder, it->socket, tip);
    bool is_armed = at->clip == ARM_BENT;
    for (int part = 0; part < PARTS; part++)
        if (part < OPEN || (part == OPEN) != is_armed)
            record_part(at, matrices, part);
    // This hides the outer half of the sword.
    multiply(matrices[ELBOW], (float[]){34, -20, 0, 1, 34, 20, 0, 1, 0, 0, 0, 1}, 3, corners);
    for (int i = 0; i < 6; i++)
        polygon[i] = corners[i / 2 * 4 + i % 2];
    if (is_armed && it->mask)
        vat_record_mask(at->recorder, it->mask, polygon);
}

void test_bake_arm(test_arm_kind kind, const char *folder) {
    static const vat_mode modes[] = {VAT_MODE_2D, VAT_MODE_2D, VAT_MODE_VERTEX_3D,
                                     VAT_MODE_BONE_3D};
    float rest[BONES][16], inverse_binds[BONES][16];
    test_pose_arm(kind, ARM_REST, 0, rest);
    memcpy(inverse_binds, rest, sizeof rest);
    for (int i = 0; i < BONES; i++)
        inverse_binds[i][12] = -rest_x[i];
    vat_skeleton_desc skeleton = {(int[]){-1, ROOT, SHOULDER, ELBOW},
                                  (const char *[]){"root", "shoulder", "elbow", "hand"},
                                  inverse_binds[0], rest[0]};
    arm it = {kind};
    // The recorder numbers the parts, and then the mask, after the bones of bone mode.
    int first = kind == ARM_BONE_3D ? 1 + BONES : 1;
    const vat_clip_desc bent = {
        "bent", 0, .keyed_bones = (uint8_t[BONES]){0, VAT_KEYED_ROTATION, VAT_KEYED_ROTATION},
        .keyed_parts = (int[]){first + OPEN, first + FIST, first + SWORD, first + PARTS},
        .keyed_part_count = kind < ARM_VERTEX_3D ? 4 : 3};
    const vat_clip_desc wave = {
        "wave", 1,
        .keyed_bones = (uint8_t[]){VAT_KEYED_TRANSLATION, VAT_KEYED_ROTATION, VAT_KEYED_ROTATION,
                                   VAT_KEYED_SCALE},
        .keyed_parts = (int[]){first + LOWER, first + SLEEVE}, .keyed_part_count = 2};
    test_bake(&(test_character){.desc = {.mode = modes[kind],
                                         .size = 46,
                                         .bone_count = BONES,
                                         .skeleton = &skeleton,
                                         .bones_2d = kind == ARM_BONES_2D},
                                .build = build,
                                .clips = {{"rest", 1}, bent, wave, {"odd", 1}, {"flip", 1}},
                                .pose = pose,
                                .user = &it},
              folder);
}

vat_asset *test_arm_asset(test_arm_kind kind) {
    test_path folder = test_folder();
    test_bake_arm(kind, folder.text);
    vat_asset *asset = test_load(folder.text);
    test_remove(folder.text);
    return asset;
}

static test_path folders[ARM_BONE_3D + 1];

int test_bake_arms(void **state) {
    (void)state;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        folders[kind] = test_folder();
        test_bake_arm((test_arm_kind)kind, folders[kind].text);
    }
    return 0;
}

const char *test_arm_folder(int kind) {
    return folders[kind].text;
}

const vat_part_info *test_find_part(const vat_pose *pose, const char *name) {
    for (int i = 0; i < pose->part_count; i++)
        if (strcmp(pose->parts[i]->name, name) == 0)
            return pose->parts[i];
    return NULL;
}
