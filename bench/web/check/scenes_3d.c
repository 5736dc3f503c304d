// The scenes of 3D crowds: their modes, levels, materials and shading.
#include "gl.h"
#include "stage.h"

#include <math.h>

// The instances are turned further and further about Y, so that the last shows its back.
static vat_crowd *turned_crowd(stage *s, const char *specimen, vat_crowd_desc desc,
                               vat_instance cast[STAGE_CELLS]) {
    const float turns[STAGE_CELLS] = {0, 0.5f, -0.6f, 2.9f};
    vat_crowd *crowd = vat_create_crowd(s->vat, &desc);
    stage_fill(crowd, stage_model(s, specimen), cast);
    for (int cell = 0; cell < STAGE_CELLS; cell++)
        vat_set_orientation(crowd, cast[cell],
                            (float[]){0, sinf(turns[cell] / 2), 0, cosf(turns[cell] / 2)});
    vat_set_light(crowd, &(vat_light){{0.2f, 0.6f, 1}, {0.8f, 0.8f, 0.7f}, {0.1f, 0.1f, 0.15f}});
    return crowd;
}

static void show_specimen(stage *s, const char *specimen, vat_crowd_desc desc, bool interpolates) {
    vat_instance cast[STAGE_CELLS];
    vat_crowd *crowd = turned_crowd(s, specimen, desc, cast);
    vat_set_interpolation(crowd, interpolates);
    stage_show(crowd, 0, stage_perspective);
}

static void vertex_mode(stage *s) {
    show_specimen(s, "vertex", (vat_crowd_desc){0}, s->whole);
}

static void bone_mode(stage *s) {
    show_specimen(s, "bone", (vat_crowd_desc){0}, s->whole);
}

// With one instance mirrored, the shader has to drop the back faces itself.
static void transparency(stage *s) {
    vat_instance cast[STAGE_CELLS];
    vat_crowd *crowd = turned_crowd(s, s->whole ? "glass" : "vertex", (vat_crowd_desc){0}, cast);
    vat_set_scale(crowd, cast[0], -1, 1, 1);
    stage_show(crowd, 0, stage_perspective);
}

static void material_maps(stage *s) {
    show_specimen(s, s->whole ? "mapped" : "vertex", (vat_crowd_desc){0}, true);
}

static void highlights(stage *s) {
    show_specimen(s, "mapped", (vat_crowd_desc){.highlights = s->whole}, true);
}

// The specimen's coarse level is green, and is what the smaller instances take.
static void levels(stage *s) {
    vat_instance cast[STAGE_CELLS];
    vat_crowd *crowd = turned_crowd(s, "bone", (vat_crowd_desc){.lod = s->whole}, cast);
    for (int cell = 1; cell < 3; cell++)
        vat_set_scale(crowd, cast[cell], 0.55f, 0.55f, 0.55f);
    stage_show(crowd, 0, stage_perspective);
}

static void outfits(stage *s) {
    vat_instance cast[STAGE_CELLS];
    vat_crowd *crowd = turned_crowd(s, "bone", (vat_crowd_desc){.outfits = true}, cast);
    for (int cell = 0; s->whole && cell < 2; cell++) {
        vat_set_outfit(crowd, cast[cell], (const char *[]){"hat"}, 1);
        vat_set_group_color(crowd, cast[cell + 1], "team", 1, 0.3f, (float)cell);
    }
    stage_show(crowd, 0, stage_perspective);
}

static void set_amount(uint32_t program, void *user) {
    const stage *s = user;
    glUniform1f(glGetUniformLocation(program, "u_amount"), s->whole ? 1 : 0);
}

static void hosts_shading(stage *s) {
    const char *shading = "uniform float u_amount;\n"
                          "vec4 vat_shade(vat_fragment f) {\n"
                          "    vec3 color = vec3(f.normal.y * 0.5 + 0.5,\n"
                          "                      f.position.x / 96.0 + 0.5, f.value);\n"
                          "    color = f.part == 0 ? color : color * f.albedo.rgb;\n"
                          "    return vec4(mix(f.color.rgb, color, u_amount), 1.0);\n"
                          "}\n";
    vat_instance cast[STAGE_CELLS];
    vat_crowd_desc desc = {.shading = shading, .set_uniforms = set_amount, .user = s};
    vat_crowd *crowd = turned_crowd(s, "bone", desc, cast);
    for (int cell = 0; cell < STAGE_CELLS; cell++)
        vat_set_value(crowd, cast[cell], 0.3f * (float)cell);
    stage_show(crowd, 0, stage_perspective);
}

// The instances write depth alone, and a large one behind them then shows around them.
static void depth_only(stage *s) {
    vat_instance cast[STAGE_CELLS];
    vat_crowd *casters = turned_crowd(s, "bone", (vat_crowd_desc){0}, cast);
    vat_crowd *backdrop = vat_create_crowd(s->vat, NULL);
    vat_spawn(backdrop, &(vat_spawn_desc){stage_model(s, "bone"), .position = {300, 0, -50},
                                          .scale = {20, 9, 1}});
    vat_draw_with(casters, stage_perspective, &(vat_draw_desc){.depth_only = s->whole});
    vat_draw(backdrop, stage_perspective);
}

const feature features_3d[] = {
    {"3D vertex mode", vertex_mode},
    {"3D bone mode", bone_mode},
    {"3D levels", levels},
    {"3D outfits", outfits},
    {"3D transparency", transparency},
    {"material maps", material_maps},
    {"highlights", highlights},
    {"host shading", hosts_shading},
    {"3D depth only", depth_only},
    {NULL},
};
