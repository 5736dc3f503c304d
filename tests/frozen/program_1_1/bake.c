#include "program.h"

#include <vat/vat_bake.h>

#include <string.h>

enum {
    BODY,
    ARM,
    HAT,
    HELMET,
    PLUME,
    PARTS
};

typedef struct shape {
    const char *name, *slot;
    uint16_t bone;
    float left, bottom, right, top; // at rest
    float color[4];
} shape;

static const shape shapes[PARTS] = {{"body", "body", 0, 0, 0, 8, 8, {1, 1, 1, 1}},
                                    {"arm", "arm", 1, 10, 3, 18, 5, {1, 1, 1, 1}},
                                    {"hat", "head", 0, 0, 8, 8, 12, {0, 0, 1, 1}},
                                    {"helmet", "head", 0, 0, 8, 8, 12, {0, 1, 0, 1}},
                                    {"plume", "plume", 0, 0, 12, 8, 16, {1, 1, 0, 1}}};
static const uint32_t indices[] = {0, 1, 2, 2, 3, 0};
static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
static const float weights[16] = {1, [4] = 1, [8] = 1, [12] = 1};

typedef struct recording {
    vat_recorder *recorder;
    kind kind;
    int parts[PARTS], hit_box, root, tip;
} recording;

static void place(float *matrix, double angle, double x, double y) {
    const float c = (float)cos(angle), s = (float)sin(angle);
    memcpy(matrix, (float[]){c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, (float)x, (float)y, 0, 1},
           16 * sizeof *matrix);
}

static void pose_bones(float bones[3][16], double angle, double rise) {
    place(bones[0], 0, 0, rise);
    place(bones[1], angle, 10, 4 + rise);
    place(bones[2], angle, 10 + 8 * cos(angle), 4 + rise + 8 * sin(angle));
}

static void pose_shape(const shape *s, double angle, double rise, int axes, float *positions) {
    for (int corner = 0; corner < 4; corner++, positions += axes) {
        double x = (corner == 1 || corner == 2 ? s->right : s->left) - 10,
               y = (corner >= 2 ? s->top : s->bottom) - 4, turn = s->bone ? angle : 0;
        positions[0] = (float)(10 + x * cos(turn) - y * sin(turn));
        positions[1] = (float)(4 + rise + x * sin(turn) + y * cos(turn));
        if (axes == 3)
            positions[2] = 0;
    }
}

// In 3D the hat has every property of a material, and shows in the dark by its own light.
static int add_part(const recording *r, int index, int page, int map) {
    const shape *s = &shapes[index];
    const bool is_3d = r->kind >= VERTEX_3D;
    const vat_piece_rule rules[] = {
        {.kind = VAT_PIECES_UNDER, .pieces = (int[]){index == HAT ? 2 : 1}, .piece_count = 1},
        {.kind = VAT_PIECES_WITH, .pieces = (int[]){2}, .piece_count = 1},
        {.kind = VAT_PIECES_WITHOUT, .pieces = (int[]){1}, .piece_count = 1}};
    const vat_material_desc material = {
        .emissive = {0, 0, 1},
        .emissive_map = {.page = map, .transform = (float[]){0.5f, 0, 0, 0.5f, 0.25f, 0.25f}},
        .normal_map = {.page = map},
        .normal_scale = 0.5f,
        .metallic = 1,
        .smoothness = 0.5f,
        .metallic_roughness_map = {.page = map}};
    float positions[12];
    uint16_t bones[16] = {0};
    pose_shape(s, 0, 0, is_3d ? 3 : 2, positions);
    for (int i = 0; i < 16; i += is_3d ? 4 : 1)
        bones[i] = s->bone;
    return vat_add_part(r->recorder,
                        &(vat_part_desc){.name = s->name,
                                         .vertex_count = 4,
                                         .index_count = 6,
                                         .indices = indices,
                                         .uvs = uvs,
                                         .page = page,
                                         .layer = index == HELMET ? HAT : index,
                                         .double_sided = index == ARM,
                                         .unlit = index != HAT,
                                         .positions = positions,
                                         .normals = r->kind == BONE_3D ? normals : NULL,
                                         .bones = bones,
                                         .weights = is_3d ? weights : (float[]){1, 1, 1, 1},
                                         .influence_counts = is_3d ? NULL : (uint8_t[]){1, 1, 1, 1},
                                         .slot = is_3d ? NULL : s->slot,
                                         .piece = index == HAT      ? 1
                                                  : index == HELMET ? 2
                                                                    : 0,
                                         .rules = &rules[index == PLUME],
                                         .rule_count = index == PLUME ? 2 : index >= HAT,
                                         .group = index == BODY ? "team" : NULL,
                                         .material = is_3d && index == HAT ? &material : NULL});
}

// The coarser level is the body's lower right half.
static void add_level(const recording *r) {
    const bool by_bones = r->kind == BONE_3D;
    float positions[12];
    pose_shape(&shapes[BODY], 0, 0, 3, positions);
    const vat_level_part_desc body = {.part = r->parts[BODY],
                                      .vertex_count = 3,
                                      .index_count = 3,
                                      .indices = indices,
                                      .uvs = uvs,
                                      .colors = (float[]){1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
                                      .sources = by_bones ? NULL : indices,
                                      .positions = by_bones ? positions : NULL,
                                      .normals = by_bones ? normals : NULL,
                                      .bones = by_bones ? (uint16_t[12]){0} : NULL,
                                      .weights = by_bones ? weights : NULL};
    const vat_level_desc level = {
        .error = 4, .parts = (const vat_level_part_desc *[]){&body}, .part_count = 1};
    CHECK(vat_add_level(r->recorder, &level) == 1);
}

static void record_sample(const recording *r, double angle, double rise) {
    float bones[3][16], positions[12];
    pose_bones(bones, angle, rise);
    vat_record_bones(r->recorder, bones[0]);
    vat_record_socket(r->recorder, r->root, bones[0]);
    vat_record_socket(r->recorder, r->tip, bones[2]);
    for (int i = 0; i < PARTS; i++) {
        pose_shape(&shapes[i], angle, rise, r->kind >= VERTEX_3D ? 3 : 2, positions);
        vat_record_part(r->recorder,
                        &(vat_part_pose){.part = r->parts[i],
                                         .positions = r->kind == BONE_3D ? NULL : positions,
                                         .normals = r->kind == VERTEX_3D ? normals : NULL,
                                         .color = shapes[i].color});
        if (i == BODY && r->hit_box)
            vat_record_mask(r->recorder, r->hit_box, positions);
    }
}

static void record_clip(const recording *r, int clip) {
    const uint8_t keyed[] = {0, VAT_KEYED_TRANSLATION | VAT_KEYED_ROTATION | VAT_KEYED_SCALE, 0};
    const vat_event_desc cheer = {.name = "cheer", .time = 0.5};
    vat_begin_clip(r->recorder,
                   &(vat_clip_desc){.name = (const char *[]){"rest", "raise", "walk"}[clip],
                                    .duration = clip == WALK ? 2 : 1,
                                    .events = (const vat_event_desc *[]){&cheer},
                                    .event_count = clip == RAISE,
                                    .keyed_bones = clip == RAISE ? keyed : NULL,
                                    .keyed_parts = &r->parts[ARM],
                                    .keyed_part_count = clip == RAISE});
    for (const vat_sample *sample; (sample = vat_next_sample(r->recorder));) {
        double share = clip == WALK ? sample->time / 2 : 0;
        record_sample(r, QUARTER_TURN * (share + (clip == RAISE)), 3 * share);
    }
    vat_end_clip(r->recorder);
}

static vat_recorder *create_recorder(kind k) {
    float rest[3][16], inverse_binds[3][16];
    pose_bones(rest, 0, 0);
    for (int i = 0; i < 3; i++)
        place(inverse_binds[i], 0, -rest[i][12], -rest[i][13]);
    const vat_skeleton_desc skeleton = {.parents = (int[]){-1, 0, 1},
                                        .names = (const char *[]){"root", "arm", "hand"},
                                        .inverse_binds = inverse_binds[0],
                                        .rest_pose = rest[0]};
    return vat_create_recorder(
        &(vat_recorder_desc){.mode = k == BONE_3D     ? VAT_MODE_BONE_3D
                                     : k == VERTEX_3D ? VAT_MODE_VERTEX_3D
                                                      : VAT_MODE_2D,
                             .fps = 8,
                             .bone_count = 3,
                             .limits = &(vat_limits){0},
                             .skeleton = &skeleton,
                             .bones_2d = k == BONES_2D,
                             .piece_names = (const char *[]){"hat", "helmet"},
                             .piece_count = 2,
                             .default_pieces = (int[]){1},
                             .default_piece_count = 1},
        NULL);
}

void bake(kind k, const char *folder) {
    recording r = {create_recorder(k), k};
    uint8_t pixels[4 * 4 * 4];
    memset(pixels, 255, sizeof pixels);
    vat_page_desc image = {.pixels = pixels, .width = 4, .height = 4, .opaque = true};
    int page = vat_add_page(r.recorder, &image);
    pixels[0] = pixels[1] = 128; // a map of one colour would be left out
    int map = vat_add_page(r.recorder, &image);
    for (int i = 0; i < PARTS; i++)
        r.parts[i] = add_part(&r, i, page, map);
    if (k >= VERTEX_3D)
        add_level(&r);
    else
        r.hit_box = vat_add_mask(
            r.recorder,
            &(vat_mask_desc){.name = "hurt",
                             .vertex_count = 4,
                             .bone = "root",
                             .hit_box = true,
                             .piece = 1,
                             .rules = &(vat_piece_rule){VAT_PIECES_WITHOUT, (int[]){2}, 1},
                             .rule_count = 1});
    r.root = vat_add_socket(r.recorder, &(vat_socket_desc){.name = "root", .root_axes[1] = true});
    r.tip = vat_add_socket(r.recorder, &(vat_socket_desc){.name = "tip", .bone = "hand"});
    for (int clip = REST; clip <= WALK; clip++)
        record_clip(&r, clip);
    vat_result result = vat_bake(r.recorder, folder);
    check(result == VAT_OK, vat_get_recorder_error(r.recorder)->message, __FILE__, __LINE__);
    CHECK(vat_get_asset_info(vat_get_baked_asset(r.recorder))->clip_count == 3);
    vat_destroy_recorder(r.recorder);
}
