// Every specimen is one figure: a body with an arm of two bones, and a hat as a piece. Its shapes
// are broad and its colours flat, so that a fault changes many pixels and a rasteriser few. In 3D
// each shape is the front half of a tube.
#include "specimens.h"

#include "output.h"
#include "stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <vat/vat_bake.h>

#define HALF_TURN 3.14159265f

enum {
    ROOT,
    SHOULDER,
    ELBOW,
    HAND,
    BONES,
};

enum {
    BODY,
    UPPER,
    LOWER,
    HAT,
    SHAPES,
};

enum {
    MOST_ROWS = 5, // of two vertices each
    MOST_VERTICES = 2 * MOST_ROWS,
    PAGE_SIDE = 16,
};

typedef struct specimen {
    const char *name;
    vat_mode mode;
    double fps; // default 5, so that the mixing of frames shows
    bool skeleton, bones_2d, levels;
    bool blend_modes, dark, mask, keys; // 2D
    bool glass, maps;                   // 3D
} specimen;

static const specimen specimens[] = {
    {"plain", .skeleton = true},
    {"bones-2d", .skeleton = true, .bones_2d = true},
    {"filler", .fps = 240},
    {"blended", .blend_modes = true},
    {"dark", .dark = true},
    {"clipped", .mask = true},
    {"keyed", .keys = true},
    {"vertex", VAT_MODE_VERTEX_3D, .skeleton = true},
    {"bone", VAT_MODE_BONE_3D, .skeleton = true, .levels = true},
    {"glass", VAT_MODE_VERTEX_3D, .glass = true},
    {"mapped", VAT_MODE_VERTEX_3D, .maps = true},
};

// At rest the arm lies along x. A shape's left end is shared evenly between two bones.
static const float bone_x[BONES] = {0, -6, 7, 19};
static const struct {
    const char *name;
    float left, right, y, radius, z;
    uint16_t bone, left_bone;
} shapes[SHAPES] = {
    {"body", -20, 0, -3, 13, -12, ROOT, ROOT},
    {"upper", -8, 7, 0, 4.5f, 1, SHOULDER, SHOULDER},
    {"lower", 6, 20, 0, 4, 3, ELBOW, SHOULDER},
    {"hat", -22, -6, 15, 5, 0, ROOT, ROOT},
};

typedef struct figure {
    const specimen *kind;
    vat_recorder *recorder;
    int rows, parts[SHAPES], mask;
} figure;

typedef struct mesh {
    float positions[MOST_VERTICES][3], normals[MOST_VERTICES][3], uvs[MOST_VERTICES][2];
    uint16_t bones[MOST_VERTICES][4];
    float weights[MOST_VERTICES][4];
    uint32_t indices[MOST_ROWS - 1][6];
} mesh;

static mesh rest_mesh(int shape, int rows) {
    mesh m = {0};
    for (int i = 0; i < 2 * rows; i++) {
        int row = i / 2, right = i % 2;
        float v = (float)row / (float)(rows - 1);
        float up = -cosf(HALF_TURN * v), out = sinf(HALF_TURN * v);
        m.positions[i][0] = right ? shapes[shape].right : shapes[shape].left;
        m.positions[i][1] = shapes[shape].y + shapes[shape].radius * up;
        m.positions[i][2] = shapes[shape].z + shapes[shape].radius * out;
        m.normals[i][1] = up;
        m.normals[i][2] = out;
        m.uvs[i][0] = (float)right;
        m.uvs[i][1] = 1 - v;
        m.bones[i][0] = shapes[shape].bone;
        m.bones[i][1] = right ? shapes[shape].bone : shapes[shape].left_bone;
        m.weights[i][0] = m.weights[i][1] = 0.5f;
    }
    for (uint32_t row = 0, i = 0; row + 1 < (uint32_t)rows; row++, i += 2)
        memcpy(m.indices[row], (uint32_t[]){i, i + 1, i + 3, i, i + 3, i + 2}, sizeof *m.indices);
    return m;
}

// The quarters' colours are 0xRRGGBBAA, from the upper left.
static int add_page(vat_recorder *recorder, const uint32_t quarters[4]) {
    uint8_t pixels[PAGE_SIDE][PAGE_SIDE][4];
    for (int y = 0; y < PAGE_SIDE; y++)
        for (int x = 0; x < PAGE_SIDE; x++)
            for (int c = 0; c < 4; c++)
                pixels[y][x][c] =
                    (uint8_t)(quarters[2 * y / PAGE_SIDE * 2 + 2 * x / PAGE_SIDE] >> (24 - 8 * c));
    return vat_add_page(
        recorder, &(vat_page_desc){
                      .pixels = pixels[0][0], PAGE_SIDE, PAGE_SIDE, .alpha = VAT_ALPHA_STRAIGHT});
}

static vat_material_desc add_maps(vat_recorder *recorder) {
    const uint32_t glow[] = {0xFF, 0xFF, 0xFF, 0x00C0FFFF};
    const uint32_t normals[] = {0x20A0D0FF, 0x8080FFFF, 0x80F0C0FF, 0xE080D0FF};
    const uint32_t metal[] = {0x0090FFFF, 0x00FFFFFF, 0x00A000FF, 0x00FF00FF};
    return (vat_material_desc){.emissive = {1, 0.7f, 1},
                               .emissive_map = {add_page(recorder, glow)},
                               .normal_map = {add_page(recorder, normals)},
                               .metallic = 1,
                               .smoothness = 0.1f,
                               .metallic_roughness_map = {add_page(recorder, metal)}};
}

static int add_shape(const figure *f, int shape, vat_part_desc desc) {
    const vat_blend blends[SHAPES] = {VAT_BLEND_MULTIPLY, VAT_BLEND_SCREEN, VAT_BLEND_ADDITIVE};
    const bool is_2d = f->kind->mode == VAT_MODE_2D;
    mesh m = rest_mesh(shape, f->rows);
    float flat_positions[8][2], flat_weights[8];
    uint16_t flat_bones[8];
    const uint8_t flat_counts[] = {2, 2, 2, 2};
    for (int i = 0; i < 8; i++) {
        memcpy(flat_positions[i], m.positions[i / 2], sizeof *flat_positions);
        flat_bones[i] = m.bones[i / 2][i % 2];
        flat_weights[i] = m.weights[i / 2][i % 2];
    }
    desc.name = shapes[shape].name;
    desc.slot = is_2d ? desc.name : NULL;
    desc.layer = shape;
    desc.vertex_count = 2 * f->rows;
    desc.index_count = 6 * (f->rows - 1);
    desc.indices = m.indices[0];
    desc.uvs = m.uvs[0];
    desc.blend = f->kind->blend_modes ? blends[shape] : VAT_BLEND_NORMAL;
    desc.piece = shape == HAT;
    desc.group = shape == BODY ? "team" : NULL;
    desc.translucent = f->kind->glass && shape == UPPER;
    desc.cutoff = f->kind->glass && shape == BODY ? 0.5f : 0;
    desc.double_sided = f->kind->glass && shape == BODY;
    if (f->kind->skeleton) {
        desc.positions = is_2d ? flat_positions[0] : m.positions[0];
        desc.normals = m.normals[0];
        desc.bones = is_2d ? flat_bones : m.bones[0];
        desc.weights = is_2d ? flat_weights : m.weights[0];
        desc.influence_counts = flat_counts;
    }
    return vat_add_part(f->recorder, &desc);
}

// It is green, so that a picture tells which level was drawn.
static void add_coarse_level(const figure *f) {
    enum {
        ROWS = 3,
    };
    float green[2 * ROWS][4];
    mesh meshes[SHAPES];
    vat_level_part_desc parts[SHAPES];
    const vat_level_part_desc *list[SHAPES];
    for (int i = 0; i < 2 * ROWS; i++)
        memcpy(green[i], (float[]){0.2f, 1, 0.2f, 1}, sizeof *green);
    for (int shape = 0; shape < SHAPES; shape++) {
        mesh *m = &meshes[shape];
        *m = rest_mesh(shape, ROWS);
        parts[shape] = (vat_level_part_desc){f->parts[shape],
                                             2 * ROWS,
                                             6 * (ROWS - 1),
                                             m->indices[0],
                                             m->uvs[0],
                                             green[0],
                                             .positions = m->positions[0],
                                             m->normals[0],
                                             m->bones[0],
                                             m->weights[0]};
        list[shape] = &parts[shape];
    }
    vat_add_level(f->recorder, &(vat_level_desc){1.2f, list, SHAPES});
}

static void add_parts(figure *f) {
    // The body's page has a clear quarter, and the arm's a half-clear one.
    int body = add_page(f->recorder, (uint32_t[]){0xF0D040FF, 0, 0xE05030FF, 0x40C0A0FF});
    int arm = add_page(f->recorder, (uint32_t[]){0xF8F8F8FF, 0xF0A0E0FF, 0x302060FF, 0xC0F04090});
    vat_material_desc material = f->kind->maps ? add_maps(f->recorder) : (vat_material_desc){0};
    for (int shape = 0; shape < SHAPES; shape++)
        f->parts[shape] = add_shape(f, shape,
                                    (vat_part_desc){.page = shape == BODY ? body : arm,
                                                    .material = f->kind->maps ? &material : NULL});
    if (f->kind->mask)
        f->mask = vat_add_mask(f->recorder, &(vat_mask_desc){"notch", 5});
    if (f->kind->levels)
        add_coarse_level(f);
}

// Each bone's matrix, from its own space to the model's.
static void pose_bones(const float angles[BONES], float matrices[BONES][16]) {
    float angle = 0, x = 0, y = 0;
    for (int i = 0; i < BONES; i++) {
        float length = i ? bone_x[i] - bone_x[i - 1] : 0;
        x += length * cosf(angle);
        y += length * sinf(angle);
        angle += angles[i];
        float c = cosf(angle), s = sinf(angle);
        memcpy(matrices[i], (float[]){c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, x, y, 0, 1},
               sizeof *matrices);
    }
}

static void record_shape(const figure *f, int shape, float matrices[BONES][16], float swing) {
    const int axes = f->kind->mode == VAT_MODE_2D ? 2 : 3;
    const mesh m = rest_mesh(shape, f->rows);
    float positions[3 * MOST_VERTICES] = {0}, normals[MOST_VERTICES][3] = {0};
    for (int v = 0; v < 2 * f->rows; v++)
        for (int i = 0; i < 2; i++) {
            const float *bone = matrices[m.bones[v][i]], *p = m.positions[v], *n = m.normals[v];
            float x = p[0] - bone_x[m.bones[v][i]], weight = m.weights[v][i];
            for (int k = 0; k < axes; k++) {
                positions[axes * v + k] +=
                    weight * (bone[k] * x + bone[4 + k] * p[1] + bone[8 + k] * p[2] + bone[12 + k]);
                normals[v][k] += weight * (bone[4 + k] * n[1] + bone[8 + k] * n[2]);
            }
        }
    const float keyed[] = {1, 0.5f + 0.5f * swing, 0.5f - 0.5f * swing, 1};
    const float dark[] = {0.8f, 0.1f, 0.5f + 0.4f * swing};
    vat_record_part(f->recorder, &(vat_part_pose){f->parts[shape], positions, normals[0],
                                                  f->kind->keys ? keyed : NULL,
                                                  f->kind->dark ? dark : NULL, f->mask});
}

static void record_sample(const figure *f, int clip, float time) {
    const float swing = clip == CLIP_WAVE ? sinf(2 * HALF_TURN * time) : 0;
    const float angles[][BONES] = {[CLIP_WAVE] = {0, 0.9f * swing, 0.5f * swing},
                                   [CLIP_UP] = {0, 1.5f, -1.2f},
                                   [CLIP_DOWN] = {0, -1.2f, 0.7f},
                                   [CLIP_BEND] = {0, 0, 1.3f}};
    float matrices[BONES][16];
    pose_bones(angles[clip], matrices);
    if (f->kind->skeleton)
        vat_record_bones(f->recorder, matrices[0]);
    if (f->mask) // it is concave, and its notch moves
        vat_record_mask(f->recorder, f->mask,
                        (float[]){-24, -12, 15, -24, 15, 24, -24, 12, -10, 6 * swing});
    // With keys, the body comes to the front for a time, and later the forearm vanishes.
    bool body_in_front = f->kind->keys && time >= 0.2f && time < 0.6f;
    for (int i = 0; i < SHAPES; i++) {
        int shape = (i + body_in_front) % SHAPES;
        if (!(f->kind->keys && shape == LOWER && time >= 0.6f))
            record_shape(f, shape, matrices, swing);
    }
}

static vat_recorder *create_recorder(const specimen *kind, vat_error *error) {
    float rest[BONES][16], inverse_binds[BONES][16];
    pose_bones((float[BONES]){0}, rest);
    memcpy(inverse_binds, rest, sizeof rest);
    for (int i = 0; i < BONES; i++)
        inverse_binds[i][12] = -bone_x[i];
    const vat_skeleton_desc skeleton = {(int[]){-1, ROOT, SHOULDER, ELBOW},
                                        (const char *[]){"root", "shoulder", "elbow", "hand"},
                                        inverse_binds[0], rest[0]};
    return vat_create_recorder(&(vat_recorder_desc){.mode = kind->mode,
                                                    .fps = kind->fps > 0 ? kind->fps : 5,
                                                    .tolerance = 0.2,
                                                    .bone_count = kind->skeleton ? BONES : 0,
                                                    .skeleton = kind->skeleton ? &skeleton : NULL,
                                                    .bones_2d = kind->bones_2d,
                                                    .piece_names = (const char *[]){"hat"},
                                                    .piece_count = 1},
                               error);
}

static bool bake(const specimen *kind, const char *data) {
    const vat_clip_desc clips[] = {[CLIP_WAVE] = {"wave", 1},
                                   [CLIP_UP] = {"up"},
                                   [CLIP_DOWN] = {"down"},
                                   [CLIP_BEND] = {"bend"}};
    vat_error error;
    figure f = {kind, create_recorder(kind, &error), kind->mode == VAT_MODE_2D ? 2 : MOST_ROWS};
    if (!f.recorder)
        return !report_failure("%s: %s", kind->name, error.message);
    add_parts(&f);
    for (int clip = 0; clip <= CLIP_BEND; clip++) {
        vat_begin_clip(f.recorder, &clips[clip]);
        for (const vat_sample *sample; (sample = vat_next_sample(f.recorder));)
            record_sample(&f, clip, (float)sample->time);
        vat_end_clip(f.recorder);
    }
    char folder[CHECK_PATH_BYTES];
    snprintf(folder, sizeof folder, "%s/specimens/%s", data, kind->name);
    bool baked = vat_bake(f.recorder, folder) == VAT_OK;
    if (!baked)
        report_failure("%s: %s", kind->name, vat_get_recorder_error(f.recorder)->message);
    vat_destroy_recorder(f.recorder);
    return baked;
}

bool bake_specimens(const char *data) {
    for (size_t i = 0; i < sizeof specimens / sizeof *specimens; i++)
        if (!bake(&specimens[i], data))
            return false;
    return true;
}
