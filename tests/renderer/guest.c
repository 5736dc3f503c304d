// The library as a guest in the host's GL context.
#include "rig.h"

#include <stdlib.h>
#include <string.h>

// Every feature that touches GL, flipbooks included.
static const vat_crowd_desc everything = {
    .order = VAT_ORDER_Y, .fades = true, .lod = true, .lod_pixels = 42};

static rig_scene s;

// Pages that lie elsewhere in the atlas are filtered with other rounding, by how much the GL
// chooses.
static void assert_alike_after_repacking(const rig_picture *a, const rig_picture *b) {
    assert_near(rig_difference(a, b), 0, 0.1);
    assert_in_range(rig_worst_difference(a, b), 0, 8);
}

typedef struct gl_state {
    GLint values[64][4], units[VAT_TEXTURE_UNITS + 1][3];
} gl_state;

static gl_state read_state(void) {
    static const GLenum names[] = {GL_ACTIVE_TEXTURE,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_BLEND,
                                   GL_BLEND_DST_ALPHA,
                                   GL_BLEND_DST_RGB,
                                   GL_BLEND_EQUATION_ALPHA,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_BLEND_SRC_ALPHA,
                                   GL_BLEND_SRC_RGB,
                                   GL_COLOR_CLEAR_VALUE,
                                   GL_COLOR_WRITEMASK,
                                   GL_CULL_FACE,
                                   GL_CULL_FACE_MODE,
                                   GL_CURRENT_PROGRAM,
                                   GL_DEPTH_FUNC,
                                   GL_DEPTH_TEST,
                                   GL_DEPTH_WRITEMASK,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_ELEMENT_ARRAY_BUFFER_BINDING,
                                   GL_FRONT_FACE,
                                   GL_PIXEL_UNPACK_BUFFER_BINDING,
                                   GL_RASTERIZER_DISCARD,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_SAMPLE_ALPHA_TO_COVERAGE,
                                   GL_SCISSOR_BOX,
                                   GL_SCISSOR_TEST,
                                   GL_STENCIL_TEST,
                                   GL_UNPACK_ALIGNMENT,
                                   GL_UNPACK_IMAGE_HEIGHT,
                                   GL_UNPACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_IMAGES,
                                   GL_UNPACK_SKIP_PIXELS,
                                   GL_UNPACK_SKIP_ROWS,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_VIEWPORT};
    gl_state state = {0};
    for (int i = 0; i < TEST_COUNT(names); i++)
        glGetIntegerv(names[i], state.values[i]);
    for (int unit = 0; unit < TEST_COUNT(state.units); unit++) {
        glActiveTexture((GLenum)(GL_TEXTURE0 + unit));
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &state.units[unit][0]);
        glGetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state.units[unit][1]);
        glGetIntegerv(GL_SAMPLER_BINDING, &state.units[unit][2]);
    }
    glActiveTexture((GLenum)state.values[0][0]);
    return state;
}

static void be_hostile(void) {
    GLuint sampler, textures[2], buffer, array;
    glGenSamplers(1, &sampler); // its default filter needs mipmaps, and breaks integer textures
    glGenTextures(2, textures);
    for (GLuint unit = 0; unit <= VAT_TEXTURE_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindSampler(unit, sampler);
        glBindTexture(GL_TEXTURE_2D, textures[0]);
        glBindTexture(GL_TEXTURE_2D_ARRAY, textures[1]);
    }
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    static const GLenum unpacking[] = {GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,
                                       GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
                                       GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_IMAGES};
    for (int i = 0; i < TEST_COUNT(unpacking); i++)
        glPixelStorei(unpacking[i], 8);
    static const GLenum switches[] = {GL_CULL_FACE, GL_DEPTH_TEST, GL_RASTERIZER_DISCARD,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SCISSOR_TEST};
    for (int i = 0; i < TEST_COUNT(switches); i++)
        glEnable(switches[i]);
    glScissor(0, 0, RIG_SIDE, RIG_SIDE);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glDepthFunc(GL_NEVER);
    glDepthMask(false);
    glColorMask(false, true, false, false);
    glBlendEquationSeparate(GL_MIN, GL_FUNC_SUBTRACT);
    glBlendFuncSeparate(GL_DST_COLOR, GL_ZERO, GL_DST_ALPHA, GL_ONE);
    glUseProgram(host_build_program("void main() { gl_Position = vec4(0.0); }", "void main() {}"));
}

// A GL context of which the library and the test's own objects know nothing.
static void renew_gl(void) {
    host_close(&rig.host);
    rig_open_host(&rig.host, false);
}

static void check_hostile_state(const char *first, const char *second, vat_crowd_desc desc) {
    rig_fill_scene(&s, first, second, 30, desc);
    rig_picture expected = rig_draw(s.crowd, s.view_projection);
    rig_clear(0x000000FF);
    be_hostile();
    gl_state before = read_state();
    glEnable(0xBAD);
    rig_use_context((vat_desc){0});
    rig_fill_scene(&s, first, second, 30, desc);
    gl_state loaded = read_state();
    assert_ok(vat_draw(s.crowd, s.view_projection));
    gl_state drawn = read_state();
    rig_picture picture = rig_look();
    vat_destroy(rig.vat);
    gl_state destroyed = read_state();
    assert_same_pictures(&picture, &expected);
    assert_memory_equal(&before, &loaded, sizeof before);
    assert_memory_equal(&before, &drawn, sizeof before);
    assert_memory_equal(&before, &destroyed, sizeof before);
    assert_int_equal(glGetError(), GL_INVALID_ENUM); // the host's own, still there
    assert_int_equal(glGetError(), GL_NO_ERROR);
    rig.vat = NULL;
    renew_gl();
    rig_use_context((vat_desc){0});
}

TEST(hostile_state_changes_nothing_and_is_left_as_it_was) {
    check_hostile_state("fox", NULL, (vat_crowd_desc){0});
    check_hostile_state("fox", "wisp", everything);
    if (TEST_3D)
        check_hostile_state("golem", NULL, (vat_crowd_desc){0});
}

TEST(the_hosts_scissor_and_stencil_hold) {
    rig_fill_scene(&s, "fox", "wisp", 60, everything);
    rig_clear(0x000000FF);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, RIG_SIDE, 40);
    glClearBufferiv(GL_STENCIL, 0, &(GLint){1});
    glScissor(0, 0, 70, RIG_SIDE);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 1);
    assert_ok(vat_draw(s.crowd, s.view_projection));
    rig_picture cut = rig_look();
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_STENCIL_TEST);
    rig_picture whole = rig_draw(s.crowd, s.view_projection);
    assert_true(vat_get_crowd_info(s.crowd)->flipbooks > 0);
    for (int y = 0; y < RIG_SIDE; y++)
        for (int x = 0; x < RIG_SIDE; x++)
            whole.at[y][x] = x < 70 && y < 40 ? whole.at[y][x] : 0x000000FF;
    assert_same_pictures(&cut, &whole);
}

typedef void raster_control(GLenum, GLenum);

// Draws flipbooks and fades while the host has `name` set, and again once it is back as usual.
static void check_raster_control(raster_control *set, GLenum name, const GLenum odd[2],
                                 const GLenum usual[2]) {
    rig_picture pictures[2];
    for (int is_odd = 0; is_odd < 2; is_odd++) {
        rig_fill_scene(&s, "fox", "wisp", 30, everything);
        for (int place = 0; place < 30; place += 7)
            assert_ok(vat_play(s.crowd, vat_get_instance_at(s.crowd, place),
                               &(vat_play_desc){.clip = 1, .fade = 1}));
        assert_ok(vat_set_time(s.crowd, 0.4));
        GLint before[2], after[2];
        if (is_odd)
            set(odd[0], odd[1]);
        glGetIntegerv(name, before);
        rig_settle(s.crowd, s.view_projection, (vat_draw_desc){0});
        glGetIntegerv(name, after);
        assert_int_equal(after[0], before[0]);
        set(usual[0], usual[1]);
        pictures[is_odd] = rig_draw(s.crowd, s.view_projection);
        assert_true(vat_get_crowd_info(s.crowd)->flipbooks > 0);
    }
    assert_alike_after_repacking(&pictures[0], &pictures[1]);
}

TEST(a_wireframe_view_does_not_stay_in_the_flipbooks) {
    if (!getenv("VAT_TEST_DESKTOP_GL"))
        skip();
    const GLenum polygon_mode = 0x0B40, line = 0x1B01, fill = 0x1B02;
    check_raster_control((raster_control *)rig.host.get_proc_address("glPolygonMode"), polygon_mode,
                         (GLenum[]){GL_FRONT_AND_BACK, line}, (GLenum[]){GL_FRONT_AND_BACK, fill});
}

TEST(an_origin_at_the_top_does_not_turn_the_librarys_own_textures_over) {
    const GLenum clip_origin = 0x935C, lower_left = 0x8CA1, upper_left = 0x8CA2, depths = 0x935E;
    glGetIntegerv(clip_origin, &(GLint){0});
    if (glGetError() != GL_NO_ERROR)
        skip();
    const char *name = getenv("VAT_TEST_DESKTOP_GL") ? "glClipControl" : "glClipControlEXT";
    check_raster_control((raster_control *)rig.host.get_proc_address(name), clip_origin,
                         (GLenum[]){upper_left, depths}, (GLenum[]){lower_left, depths});
}

TEST(a_lost_context_comes_back_with_every_instance) {
    rig_fill_scene(&s, "fox", "wisp", 30, everything);
    assert_ok(
        vat_play(s.crowd, vat_get_instance_at(s.crowd, 9), &(vat_play_desc){.clip = 1, .fade = 1}));
    assert_ok(vat_set_time(s.crowd, 0.5));
    rig_picture before = rig_draw(s.crowd, s.view_projection);
    renew_gl();
    vat_lose_gl(rig.vat);
    assert_ok(vat_restore_gl(rig.vat));
    rig_picture after = rig_draw(s.crowd, s.view_projection);
    assert_same_pictures(&before, &after);

    renew_gl();
    vat_lose_gl(rig.vat);
    assert_int_equal(vat_draw(s.crowd, s.view_projection), VAT_ERROR_GL);
    assert_ok(vat_remove(s.crowd, rig_spawn(s.crowd, (vat_spawn_desc){rig_load("fox")})));
    assert_int_equal(spy_count_objects(), 1);
    assert_ok(vat_restore_gl(rig.vat));
    after = rig_draw(s.crowd, s.view_projection);
    assert_alike_after_repacking(&before, &after);
}

TEST(two_contexts_live_side_by_side) {
    rig_fill_scene(&s, "fox", NULL, 9, (vat_crowd_desc){0});
    rig_picture first = rig_draw(s.crowd, s.view_projection);
    host other;
    rig_open_host(&other, false);
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = other.get_proc_address}, NULL);
    vat_crowd *crowd = vat_create_crowd(vat, NULL);
    assert_int_equal(vat_add_model(crowd, s.scene.models->model), VAT_ERROR_ARGUMENT);
    rig_spawn(crowd,
              (vat_spawn_desc){vat_load_model(vat, TEST_ASSETS "/wisp", NULL), .position = {64}});
    rig_picture second = rig_draw(crowd, rig_pixels);
    assert_true(rig_coverage(&second) > 0.3);
    vat_destroy(vat);
    host_close(&other);
    host_make_current(&rig.host);
    rig_picture again = rig_draw(s.crowd, s.view_projection);
    assert_same_pictures(&first, &again);
}

static void add_two_pages(vat_recorder *recorder, void *user) {
    (void)user;
    for (int i = 0; i < 2; i++)
        test_add_square(
            recorder, &(vat_part_desc){
                          .page = test_add_plain_page(recorder, 0xFFFFFFFF - (uint32_t)i * 0x100)});
}

static void pose_two(const test_moment *at) {
    test_record_square(at->recorder, 1, 0, 0, 20, NULL);
    test_record_square(at->recorder, 2, 20, 0, 20, NULL);
}

// One ETC2 block of a single colour: red on the first page, and half clear green on the second.
static vat_texture offer_etc2(const vat_page_info *page, void *user) {
    static const uint8_t blocks[2][16] = {{255, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0, 0},
                                          {128, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0}};
    bool second = strstr(page->file, "-1");
    GLuint *texture = (GLuint *)user + second;
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA8_ETC2_EAC, 4, 4, 0, 16,
                           blocks[second]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return (vat_texture){*texture, .straight_alpha = true};
}

TEST(the_hosts_compressed_textures_stand_in_for_pages) {
    test_path folder = test_folder();
    GLuint textures[2];
    test_bake(&(test_character){.desc.keep_atlas = true, .build = add_two_pages, .pose = pose_two},
              folder.text);
    test_remove(test_join(folder.text, "vat-atlas-0.png").text);
    test_remove(test_join(folder.text, "vat-atlas-1.png").text);
    const vat_asset_desc desc = {folder.text, .skip_pages = true};
    assert_null(vat_create_model(rig.vat, vat_load_asset(&desc, NULL), NULL));
    assert_error(&rig.log.last, VAT_ERROR_ARGUMENT, "vat-atlas-0.png");
    vat_model *model =
        vat_create_model(rig.vat, vat_load_asset(&desc, NULL),
                         &(vat_model_desc){.page_texture = offer_etc2, .user = textures});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){model});
    for (int round = 0; round < 2; round++) {
        rig_picture picture = rig_draw(crowd, rig_pixels);
        assert_color(picture.at[10][10], 0xFF0202FF);
        assert_color(picture.at[10][30], 0x018001FF);
        renew_gl();
        assert_ok(vat_restore_gl(rig.vat));
    }
    vat_destroy_crowd(crowd);
    vat_release_model(model);
    assert_true(glIsTexture(textures[0]) && glIsTexture(textures[1]));
    glDeleteTextures(2, textures);
}

static void add_wide_page(vat_recorder *recorder, void *user) {
    static uint32_t pixels[2][4100];
    (void)user;
    for (int i = 0; i < 2 * 4100; i++)
        pixels[i / 4100][i % 4100] = i % 4100 < 2050 ? 0xFF0000FF : 0xFF00FF00;
    test_add_square(
        recorder,
        &(vat_part_desc){.page = vat_add_page(
                             recorder, &(vat_page_desc){.pixels = (uint8_t *)pixels, 4100, 2})});
    test_add_square(recorder, NULL);
}

TEST(a_page_past_the_limit_is_scaled_down_with_a_warning) {
    rig_use_context((vat_desc){.max_texture_size = 2048});
    vat_crowd *crowd = rig_crowd((vat_crowd_desc){0});
    rig_spawn(crowd, (vat_spawn_desc){rig_model(&(test_character){
                         .desc.keep_atlas = true, .build = add_wide_page, .pose = pose_two})});
    assert_contains(rig.log.text, "scaled down");
    rig_picture picture = rig_draw(crowd, rig_pixels);
    assert_color(picture.at[10][5], 0xFF0000FF);
    assert_color(picture.at[10][15], 0x00FF00FF);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(hostile_state_changes_nothing_and_is_left_as_it_was),
        RIG_TEST(the_hosts_scissor_and_stencil_hold),
        RIG_TEST(a_wireframe_view_does_not_stay_in_the_flipbooks),
        RIG_TEST(an_origin_at_the_top_does_not_turn_the_librarys_own_textures_over),
        RIG_TEST(a_lost_context_comes_back_with_every_instance),
        RIG_TEST(two_contexts_live_side_by_side),
        RIG_TEST(the_hosts_compressed_textures_stand_in_for_pages),
        RIG_TEST(a_page_past_the_limit_is_scaled_down_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
