// The colours that reach the target.
#include "rig.h"

#include <math.h>
#include <string.h>

#define BACKGROUND 0x4080C0FFu

typedef struct look {
    uint32_t page;
    vat_blend blend;
    float color[4], dark[3];
} look;

static void add_square(vat_recorder *recorder, void *user) {
    const look *l = user;
    test_add_square(recorder, &(vat_part_desc){.page = test_add_plain_page(recorder, l->page),
                                               .blend = l->blend});
}

static void pose_square(const test_moment *at) {
    const look *l = at->user;
    float corners[8];
    test_square_corners(0, 0, 20, corners);
    vat_record_part(
        at->recorder,
        &(vat_part_pose){1, corners, .color = l->color[3] > 0 ? l->color : NULL, .dark = l->dark});
}

static vat_model *model_of(look l) {
    return rig_model(&(test_character){.build = add_square, .pose = pose_square, .user = &l});
}

static uint32_t draw_over(uint32_t background, vat_crowd *crowd) {
    rig_clear(background);
    assert_ok(vat_draw(crowd, rig_pixels));
    return rig_look().at[10][10];
}

static uint32_t color_of(look l, float opacity) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){model_of(l), .tint = {1, 1, 1, opacity}});
    return draw_over(BACKGROUND, crowd);
}

TEST(every_blend_mode_follows_the_instance_opacity) {
    static const uint32_t whole[] = {0x804020FF, 0xC0C0E0FF, 0x202018FF, 0xA0A0C8FF};
    static const uint32_t half[] = {0x606070FF, 0x80A0D0FF, 0x30506CFF, 0x7090C4FF};
    for (vat_blend blend = 0; blend <= VAT_BLEND_SCREEN; blend++) {
        assert_color(color_of((look){0x804020FF, blend}, 1), whole[blend]);
        assert_color(color_of((look){0x804020FF, blend}, 0.5f), half[blend]);
        assert_color(color_of((look){0x804020FF, blend}, 0), BACKGROUND);
    }
}

TEST(without_dual_source_greys_are_exact_and_colours_go_by_luma) {
    rig_use_context((vat_desc){.no_dual_source = true});
    assert_color(color_of((look){0x808080FF, VAT_BLEND_MULTIPLY}, 1), 0x204060FF);
    assert_color(color_of((look){0x808080FF, VAT_BLEND_SCREEN}, 1), 0xA0C0E0FF);
    assert_color(color_of((look){0xFF0000FF, VAT_BLEND_MULTIPLY}, 1), 0x132639FF);
    assert_color(color_of((look){0x804020FF, VAT_BLEND_ADDITIVE}, 1), 0xC0C0E0FF);
}

// A grey multiply and a grey screen, which are exact even without dual-source blending, and a
// plain square that must not vanish with them.
static vat_crowd *blend_three(void) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){model_of((look){0x808080FF, VAT_BLEND_MULTIPLY})});
    rig_spawn(crowd,
              (vat_spawn_desc){model_of((look){0x808080FF, VAT_BLEND_SCREEN}), .position = {20}});
    rig_spawn(crowd, (vat_spawn_desc){model_of((look){RED}), .position = {40}});
    return crowd;
}

static void assert_three_blend(vat_crowd *crowd, vat_draw_desc desc) {
    spy_reset();
    assert_ok(vat_draw_with(crowd, rig_pixels, &desc));
    spy.reads = 0; // the first draw made the crowd's texture
    rig_clear(BACKGROUND);
    assert_ok(vat_draw_with(crowd, rig_pixels, &desc));
    rig_picture picture = rig_look();
    assert_color(picture.at[10][10], 0x204060FF);
    assert_color(picture.at[10][30], 0xA0C0E0FF);
    assert_color(picture.at[10][50], RED);
    assert_int_equal(spy.compiles, 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

TEST(multiply_and_screen_fall_back_in_a_target_with_two_draw_buffers) {
    GLuint second;
    glGenRenderbuffers(1, &second);
    glBindRenderbuffer(GL_RENDERBUFFER, second);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, RIG_SIDE, RIG_SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, second);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    assert_three_blend(blend_three(), (vat_draw_desc){0});

    rig_use_context((vat_desc){.skip_state_restore = true});
    assert_three_blend(blend_three(), (vat_draw_desc){.several_draw_buffers = true});
    assert_int_equal(spy.reads, 0);
    glUseProgram(0);

    glDrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0}); // with one again, colours are exact
    rig_use_context((vat_desc){0});
    assert_color(color_of((look){0x804020FF, VAT_BLEND_MULTIPLY}, 1), 0x202018FF);
}

TEST(they_also_fall_back_when_the_dual_source_shader_does_not_compile) {
    spy.spoils = "index=1";
    assert_three_blend(blend_three(), (vat_draw_desc){0});
    assert_true(spy.failed_compiles > 0);
    assert_int_equal(rig.log.errors, 0);
}

TEST(a_dark_tint_fades_with_its_part) {
    assert_color(color_of((look){0x000000FF, .color = {1, 1, 1, 1}, {1, 1, 0}}, 1), 0xFFFF00FF);
    assert_color(color_of((look){0x000000FF, .color = {1, 1, 1, 0.5f}, {1, 1, 0}}, 1), 0xA0C060FF);
    assert_color(color_of((look){0x000000FF, .color = {1, 1, 1, 1}, {1, 1, 0}}, 0), BACKGROUND);
    assert_color(color_of((look){0x808080FF, .color = {1, 0, 0, 1}, {0, 0, 1}}, 1), 0x80007FFF);
}

TEST(tint_and_flash_belong_to_the_instance) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.flash = true});
    vat_model *model = model_of((look){0x80808080});
    vat_instance first = rig_spawn(crowd, (vat_spawn_desc){model, .tint = {1, 0.5f, 0, 1}});
    rig_spawn(crowd, (vat_spawn_desc){model, .position = {40}});
    assert_color(draw_over(0x000000FF, crowd), 0x402000FF);
    assert_ok(vat_set_flash(crowd, first, 0, 0, 1));
    assert_color(draw_over(0x000000FF, crowd), 0x402080FF);
    assert_color(rig_look().at[10][50], 0x404040FF);
    assert_ok(vat_set_hidden(crowd, first, true));
    assert_color(draw_over(0x000000FF, crowd), 0x000000FF);
}

TEST(a_transparent_target_ends_up_premultiplied) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    vat_model *glass = model_of((look){0xFF000080});
    rig_spawn(crowd, (vat_spawn_desc){glass});
    assert_color(draw_over(0, crowd), 0x80000080);
    rig_spawn(crowd, (vat_spawn_desc){glass});
    assert_color(draw_over(0, crowd), 0xC00000C0);
    rig_spawn(crowd, (vat_spawn_desc){model_of((look){0x0000FFFF, VAT_BLEND_ADDITIVE})});
    assert_color(draw_over(0, crowd), 0xC000FFC0);
}

TEST(an_srgb_target_shows_the_same_colours) {
    vat_destroy(rig.vat);
    rig.vat = NULL;
    host_close(&rig.host);
    rig_open_host(&rig.host, true);
    rig_use_context((vat_desc){0});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){.srgb_target = true});
    vat_instance instance = rig_spawn(crowd, (vat_spawn_desc){model_of((look){0xC08020FF})});
    assert_color(draw_over(0x000000FF, crowd), 0xC08020FF);
    assert_ok(vat_set_tint(crowd, instance, 1, 1, 1, 0.5f)); // it blends in linear light
    assert_color(draw_over(0x000000FF, crowd), 0x8C5D14FF);
}

static void set_frost(uint32_t program, void *user) {
    glUniform3fv(glGetUniformLocation(program, "u_frost"), 1, user);
}

TEST(the_host_shades_with_its_own_uniforms) {
    float frost[] = {0, 1, 1};
    vat_crowd *crowd =
        rig_crowd((vat_crowd_desc){.shading = "uniform vec3 u_frost;\n"
                                              "vec4 vat_shade(vat_fragment f) {\n"
                                              "    return f.position.x > 15.0 ? vec4(0.0) : "
                                              "vec4(mix(f.color.rgb, u_frost, f.value), 1.0);\n"
                                              "}",
                                   .set_uniforms = set_frost,
                                   .user = frost});
    vat_instance instance = rig_spawn(crowd, (vat_spawn_desc){model_of((look){0xFF0000FF})});
    assert_color(draw_over(BACKGROUND, crowd), 0xFF0000FF);
    assert_ok(vat_set_value(crowd, instance, 0.5f));
    assert_color(draw_over(BACKGROUND, crowd), 0x808080FF);
    assert_color(rig_look().at[10][17], BACKGROUND);
}

static void set_levels(uint32_t program, void *user) {
    (void)user;
    static const char *const names[] = {"u_level", "u_textures", "u_interpolate", "u_light"};
    for (int i = 0; i < TEST_COUNT(names); i++)
        glUniform1f(glGetUniformLocation(program, names[i]), 0.125f);
}

TEST(shading_may_use_the_names_that_the_librarys_own_shaders_do) {
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){
        .shading = "#define BITS 1.0\n"
                   "uniform float u_level, u_textures, u_interpolate, u_light;\n"
                   "const float LAYER_ROWS = 1.0, NOWHERE = 0.0, v_uv = 1.0, table = 1.0;\n"
                   "float read_texel() { return u_level + u_textures + u_interpolate + u_light; }\n"
                   "vec4 vat_shade(vat_fragment f) {\n"
                   "    float green = read_texel() * BITS * LAYER_ROWS * v_uv * table;\n"
                   "    return vec4(f.color.r, green, NOWHERE, 1.0);\n"
                   "}",
        .set_uniforms = set_levels});
    rig_spawn(crowd, (vat_spawn_desc){model_of((look){0xFF0000FF})});
    assert_color(draw_over(BACKGROUND, crowd), 0xFF8000FF);
}

TEST(shading_that_does_not_compile_is_told_by_its_own_line) {
    vat_crowd *crowd = rig_crowd(
        (vat_crowd_desc){.shading = "\nvec4 vat_shade(vat_fragment f) { return frost; }"});
    assert_int_equal(vat_add_model(crowd, model_of((look){0xFF0000FF})), VAT_ERROR_GL);
    assert_error(&rig.log.last, VAT_ERROR_GL, "`shading`");
    const char *message = rig.log.last.message; // drivers write a line's number in either way
    assert_true(strstr(message, "0:2") || strstr(message, "0(2)"));
}

// A white disc on transparent black, beside a red image on the same page.
static void add_disc(vat_recorder *recorder, void *user) {
    static uint32_t pixels[32][64];
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 64; x++)
            pixels[y][x] = x >= 32 ? 0xFF0000FF : hypot(x - 15.5, y - 15.5) < 15.5 ? UINT32_MAX : 0;
    (void)user;
    int page = vat_add_page(
        recorder,
        &(vat_page_desc){.pixels = (uint8_t *)pixels, 64, 32, .alpha = VAT_ALPHA_STRAIGHT});
    test_add_square(
        recorder, &(vat_part_desc){.page = page, .uvs = (float[]){0, 1, 0.48f, 1, 0.48f, 0, 0, 0}});
    test_add_square(recorder,
                    &(vat_part_desc){.page = page, .uvs = (float[]){0.6f, 1, 1, 1, 1, 0, 0.6f, 0}});
}

static void pose_disc(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 1, NULL);
    test_record_square(at->recorder, 2, -9, 0, 1, NULL);
}

TEST(no_fringe_or_neighbour_shows_at_any_size) {
    vat_model *model = vat_create_model(
        rig.vat, test_bake_asset(&(test_character){.build = add_disc, .pose = pose_disc}),
        &(vat_model_desc){.mipmaps = true});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    vat_instance instance = rig_spawn(crowd, (vat_spawn_desc){model});
    for (int size = RIG_SIDE; size > 1; size /= 2) {
        assert_ok(vat_set_scale(crowd, instance, (float)size, (float)size, 1));
        draw_over(UINT32_MAX, crowd);
        rig_picture picture = rig_look();
        for (int i = 0; i < RIG_SIDE * RIG_SIDE; i++)
            assert_color(picture.at[i / RIG_SIDE][i % RIG_SIDE], UINT32_MAX);
        assert_true(rig_draw(crowd, rig_pixels).at[size / 2][size / 2] > 0x40000000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_blend_mode_follows_the_instance_opacity),
        RIG_TEST(without_dual_source_greys_are_exact_and_colours_go_by_luma),
        RIG_TEST(multiply_and_screen_fall_back_in_a_target_with_two_draw_buffers),
        RIG_TEST(they_also_fall_back_when_the_dual_source_shader_does_not_compile),
        RIG_TEST(a_dark_tint_fades_with_its_part),
        RIG_TEST(tint_and_flash_belong_to_the_instance),
        RIG_TEST(a_transparent_target_ends_up_premultiplied),
        RIG_TEST(an_srgb_target_shows_the_same_colours),
        RIG_TEST(the_host_shades_with_its_own_uniforms),
        RIG_TEST(shading_may_use_the_names_that_the_librarys_own_shaders_do),
        RIG_TEST(shading_that_does_not_compile_is_told_by_its_own_line),
        RIG_TEST(no_fringe_or_neighbour_shows_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
