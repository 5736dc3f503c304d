#include "tiles.h"

#include "support.h"

static const float facing[12] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
static const float weights[16] = {1, [4] = 1, [8] = 1, [12] = 1};
static const uint16_t bones[16];
static const uint32_t indices[6] = {0, 1, 2, 0, 2, 3}, corners[4] = {0, 1, 2, 3};

typedef struct square {
    float positions[12];
} square;

static square square_at(int index) {
    float x = (float)index;
    return (square){{x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0}};
}

static int count_tiles(const test_tiles *model) {
    int count = 0;
    while (count < TEST_COUNT(model->tiles) && model->tiles[count].rgba)
        count++;
    return count;
}

static void add_level(vat_recorder *recorder, const test_tiles *model, int level) {
    static const float green[16] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
    static const float uvs[8] = {0, 1, 1, 1, 1, 0, 0, 0};
    square squares[TEST_COUNT(model->tiles)];
    vat_level_part_desc parts[TEST_COUNT(model->tiles)];
    const vat_level_part_desc *list[TEST_COUNT(model->tiles)];
    for (int i = 0; i < count_tiles(model); i++) {
        int part = 1 + model->has_bones + i;
        squares[i] = square_at(i);
        parts[i] = level == 1 ? (vat_level_part_desc){part,   4,     6,       indices,
                                                      uvs,    green, corners, squares[i].positions,
                                                      facing, bones, weights}
                              : (vat_level_part_desc){part, 0, 3, indices};
        list[i] = &parts[i];
    }
    vat_level_desc desc = {level == 1 ? TILES_ERROR_1 : TILES_ERROR_2, list, count_tiles(model)};
    assert_int_equal(vat_add_level(recorder, &desc), level);
}

static void build(vat_recorder *recorder, void *user) {
    const test_tiles *model = user;
    for (int i = 0; i < count_tiles(model); i++) {
        const test_tile *tile = &model->tiles[i];
        square s = square_at(i);
        test_add_square(recorder,
                        &(vat_part_desc){.page = test_add_plain_page(recorder, tile->rgba),
                                         .double_sided = tile->double_sided,
                                         .translucent = tile->translucent,
                                         .cutoff = tile->cutoff,
                                         .positions = s.positions,
                                         .normals = facing,
                                         .bones = bones,
                                         .weights = weights});
    }
    for (int level = 1; model->has_levels && level <= 2; level++)
        add_level(recorder, model, level);
}

static void pose(const test_moment *at) {
    const test_tiles *model = at->user;
    if (model->has_bones)
        vat_record_bones(at->recorder, (float[16]){1, [5] = 1, [10] = 1, [15] = 1});
    for (int i = 0; i < count_tiles(model); i++) {
        square s = square_at(i);
        vat_record_part(
            at->recorder,
            &(vat_part_pose){1 + model->has_bones + i, s.positions, facing,
                             .color = (float[]){1, 1, 1, 1 - model->tiles[i].transparency}});
    }
}

void test_bake_tiles(test_tiles tiles, const char *folder) {
    vat_mode mode = tiles.has_bones ? VAT_MODE_BONE_3D : VAT_MODE_VERTEX_3D;
    test_bake(
        &(test_character){
            {mode, .bone_count = tiles.has_bones}, build, .pose = pose, .user = &tiles},
        folder);
}

vat_asset *test_tiles_asset(test_tiles tiles) {
    test_path folder = test_folder();
    test_bake_tiles(tiles, folder.text);
    return test_load(folder.text);
}
