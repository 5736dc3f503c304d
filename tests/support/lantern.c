#include "lantern.h"

#include "character.h"

static void build(vat_recorder *recorder, void *user) {
    static const uint8_t pixels[] = {200, 100, 250, 255, 10, 20, 130, 255};
    (void)user;
    int page = vat_add_page(recorder, &(vat_page_desc){.pixels = pixels, .width = 2, .height = 1});
    const vat_material_desc material = {.emissive = {2, 1, 0},
                                        .emissive_map = {page, (float[]){2, 0, 0, 2, 0.5f, 0}},
                                        .normal_map = {page},
                                        .normal_scale = 0.5f,
                                        .metallic = 0.25f,
                                        .smoothness = 0.25f,
                                        .metallic_roughness_map = {page}};
    test_add_square(recorder, &(vat_part_desc){.page = page, .material = &material});
}

static void pose(const test_moment *at) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    vat_record_part(at->recorder, &(vat_part_pose){1, corners, normals});
}

void test_bake_lantern(const char *folder) {
    test_bake(&(test_character){{VAT_MODE_VERTEX_3D}, build, .clips = {{"still"}}, pose}, folder);
}
