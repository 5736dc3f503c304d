// What release 1.1 added to vat.h.
#include "program.h"

#include <stdio.h>
#include <string.h>

#define SAME(text, expected) CHECK(strcmp(text, expected) == 0)

static void check_asset(const subject *s) {
    const vat_asset *asset = vat_get_asset(s->model);
    const vat_asset_info *info = vat_get_asset_info(asset);
    const bool is_3d = s->kind >= VERTEX_3D;
    CHECK(info->bone_count == 3 && info->bone_parents[2] == 1 && info->level_count == 1 + is_3d);
    SAME(info->bone_names[2], "hand");
    CHECK(info->piece_count == 2 && info->group_count == 1 && info->default_piece_count == 1);
    SAME(info->piece_names[info->default_pieces[0]], "hat");
    SAME(info->group_names[0], "team");
    CHECK(info->has_emissive == is_3d && info->has_normal_maps == is_3d &&
          info->has_metallic_roughness_maps == is_3d && info->has_metal_or_gloss == is_3d);
    unsigned uses = 0;
    for (int page = 0; page < info->page_count; page++)
        uses |= vat_get_page_info(asset, page)->uses;
    if (is_3d) {
        const vat_level_info *level = vat_get_level_info(asset, 1);
        CHECK(level->error == 4 && level->vertex_count == 3 && level->triangle_count == 1);
        CHECK(s->kind != BONE_3D || (level->bone_count == 1 && level->influence_count == 1));
        CHECK(uses ==
              (VAT_PAGE_COLOR | VAT_PAGE_EMISSIVE | VAT_PAGE_NORMAL | VAT_PAGE_METALLIC_ROUGHNESS));
    } else {
        CHECK(info->slot_count == 4 && info->hit_box_count == 1 && uses == VAT_PAGE_COLOR);
        SAME(info->slot_names[0], "body");
        SAME(info->hit_box_names[0], "hurt");
    }
    vat_pose *pose = vat_sample_outfit(asset, WALK, 0, 1, (const char *[]){"helmet"}, 1, NULL);
    CHECK(pose->part_count == 4);
    SAME(pose->parts[3]->name, "plume");
    NEAR(pose->parts[1]->positions[3], 10 + 9 * sqrt(0.5));
    vat_free_pose(pose);
}

static void check_fades(vat_crowd *crowd, vat_instance unit) {
    OK(vat_play(crowd, unit, &(vat_play_desc){.clip = RAISE, .fade = 1}));
    OK(vat_set_time(crowd, 0.5));
    check_arm(crowd, unit, 0.5);
    vat_pose *pose = vat_sample_instance(crowd, unit);
    NEAR(pose->parts[1]->positions[3], 10 + 9 * sqrt(0.5));
    vat_free_pose(pose);
    OK(vat_play(crowd, unit, &(vat_play_desc){.clip = REST, .fade = 1}));
    OK(vat_set_time(crowd, 1));
    check_arm(crowd, unit, 0.25);
    OK(vat_set_time(crowd, 2));
}

static void check_hit_boxes(vat_crowd *crowd, vat_instance unit) {
    const vat_hit_box_info *box = vat_get_hit_box(crowd, unit, 0);
    const char *name = "";
    SAME(box->name, "hurt");
    CHECK(box->vertex_count == 4);
    NEAR(box->points[4], 8);
    CHECK(vat_pick_hit_box(crowd, 4, 4, &name).id == unit.id && !vat_get_hit_box(crowd, unit, 1));
    SAME(name, "hurt");
    CHECK(!vat_pick_hit_box(crowd, 14, 4, NULL).id);
}

static void check_outfits(vat_crowd *crowd, vat_instance unit) {
    CHECK(color_at(crowd, NULL, 4, 10) == 0x0000FF && color_at(crowd, NULL, 4, 14) == 0);
    OK(vat_set_outfit(crowd, unit, (const char *[]){"hat", "helmet"}, 2));
    CHECK(color_at(crowd, NULL, 4, 10) == 0x00FF00 && color_at(crowd, NULL, 4, 14) == 0);
    OK(vat_set_outfit(crowd, unit, (const char *[]){"helmet"}, 1));
    OK(vat_set_group_color(crowd, unit, "team", 1, 0, 1));
    CHECK(color_at(crowd, NULL, 4, 14) == 0xFFFF00 && color_at(crowd, NULL, 4, 4) == 0xFF00FF);
    const vat_instance_info *info = vat_get_instance_info(crowd, unit);
    CHECK(info->piece_count == 1 && info->pieces[0] == 1 && info->group_colors[1] == 0);
    CHECK(!vat_get_hit_box(crowd, unit, 0));
}

static void check_attachments(const subject *s, vat_crowd *crowd, vat_instance unit) {
    vat_instance held = vat_spawn(crowd, &(vat_spawn_desc){.model = s->model});
    OK(vat_attach(crowd, held,
                  &(vat_attach_desc){.parent = unit,
                                     .socket = "tip",
                                     .slot = s->kind >= VERTEX_3D ? NULL : "arm",
                                     .behind = true,
                                     .position_only = true}));
    CHECK(vat_get_instance_info(crowd, held)->parent.id == unit.id);
    CHECK(color_at(crowd, NULL, 22, 14) == 0x0000FF);
    const vat_crowd_info *info = vat_get_crowd_info(crowd);
    CHECK(info->triangles >= 14 && info->offscreen_draws > 0);
    OK(vat_detach(crowd, held));
    NEAR(vat_get_instance_info(crowd, held)->position[0], 18);
    OK(vat_set_matrix(crowd, held, (float[16]){-1, [5] = 1, [10] = 1, [12] = 30, 16, 0, 1}));
    CHECK(color_at(crowd, NULL, 26, 26) == 0x0000FF);
    OK(vat_remove(crowd, held));
}

static void check_sprites(const subject *s, vat_crowd *crowd, vat_instance unit) {
    const vat_sprite_desc red = {.pixels = (uint8_t[]){255, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 255},
                                 .width = 1,
                                 .height = 2,
                                 .stride = 8,
                                 .premultiplied = true,
                                 .nearest = true,
                                 .pivot = {-1, 0},
                                 .scale = 8,
                                 .allocator = {0}};
    vat_model *sprite = vat_create_model(s->vat, vat_create_sprite(&red, NULL), NULL);
    OK(vat_set_model(crowd, unit, sprite));
    CHECK(color_at(crowd, NULL, 12, 12) == 0xFF0000 && color_at(crowd, NULL, 4, 4) == 0);
    CHECK(vat_get_model_number(crowd, sprite) == 1);
    OK(vat_remove_model(crowd, s->model));
    CHECK(vat_get_model_number(crowd, s->model) == -1);
    vat_release_model(sprite);
}

static void check_views_and_shading(const subject *s) {
    char shading[256];
    snprintf(shading, sizeof shading,
             "vec4 vat_shade(vat_fragment f) {\n"
             "    return vec4(f.part == %d, f.level == 1, f.model == 0, 1) *\n"
             "           vec4(f.emissive + vec3(f.metallic + f.roughness), 1);\n"
             "}\n",
             vat_find_part(s->model, "arm"));
    vat_crowd *crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.lod = true,
                                                                  .lod_pixels = 8,
                                                                  .lod_error = 2,
                                                                  .shading = shading,
                                                                  .opaque_shading = true});
    CHECK(vat_spawn(crowd, &(vat_spawn_desc){.model = s->model}).id);
    CHECK(color_at(crowd, NULL, 14, 4) == 0xFF00FF);
    vat_view *far = vat_create_view(crowd, &(vat_view_desc){.detail = 0.1f, .finest_level = 1});
    int body = color_at(crowd, &(vat_draw_desc){.view = far, .several_draw_buffers = true}, 5, 2);
    const vat_crowd_info *info = vat_get_crowd_info(crowd);
    if (s->kind >= VERTEX_3D)
        CHECK(body == 0x00FFFF);
    else
        CHECK(info->flipbooks == 1 && info->flipbook_rate == 30);
    vat_destroy_view(far);
    vat_destroy_crowd(crowd);
}

void check_playing(const subject *s) {
    vat_crowd *crowd = vat_create_crowd(
        s->vat,
        &(vat_crowd_desc){.fades = true, .attachments = true, .outfits = true, .highlights = true});
    vat_instance unit = vat_spawn(crowd, &(vat_spawn_desc){.model = s->model});
    OK(vat_set_light(crowd, &(vat_light){.direction = {0, 0, 1}}));
    check_asset(s);
    check_fades(crowd, unit);
    if (s->kind < VERTEX_3D)
        check_hit_boxes(crowd, unit);
    check_outfits(crowd, unit);
    check_attachments(s, crowd, unit);
    if (s->kind < VERTEX_3D)
        check_sprites(s, crowd, unit);
    vat_destroy_crowd(crowd);
    check_views_and_shading(s);
}
