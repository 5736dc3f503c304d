// A lit 3D crowd with shadows: a depth-only pass fills the host's shadow map, and the host's own
// shading reads it, for the ground and the golems alike.
#include "run.h"
#include "scene.h"

#include <cglm/cglm.h>
#include <stdlib.h>

enum {
    COLUMNS = 20,
    GOLEMS = COLUMNS * COLUMNS,
    SHADOW_SIDE = 2048,
};

#define SPACING 2.4f

#define SUNLIGHT                                                                         \
    "uniform mat4 u_sun;\n"                                                              \
    "uniform highp sampler2DShadow u_shadow;\n"                                          \
    "vec3 light(vec3 albedo, vec3 position, vec3 normal) {\n"                            \
    "    vec3 at = (u_sun * vec4(position + 0.06 * normal, 1.0)).xyz * 0.5 + 0.5;\n"     \
    "    vec3 to_sun = -normalize(vec3(u_sun[0].z, u_sun[1].z, u_sun[2].z));\n"          \
    "    float sun = max(dot(normal, to_sun), 0.0) * texture(u_shadow, min(at, 1.0));\n" \
    "    vec3 sky = vec3(0.2, 0.24, 0.36) * (1.0 + 0.4 * normal.y);\n"                   \
    "    return albedo * pow(sky + vec3(1.1, 0.95, 0.7) * sun, vec3(1.0 / 2.2));\n"      \
    "}\n"

static const char golem_shading[] =
    SUNLIGHT "vec4 vat_shade(vat_fragment f) {\n"
             "    return vec4(light(f.albedo.rgb, f.position, f.normal), f.albedo.a);\n"
             "}\n";

static const char ground_vertex[] =
    "uniform mat4 u_camera;\n"
    "out vec3 v_position;\n"
    "void main() {\n"
    "    v_position = vec3(gl_VertexID % 2, 0, gl_VertexID / 2) * 56.0 - vec3(28, 0, 28);\n"
    "    gl_Position = u_camera * vec4(v_position, 1.0);\n"
    "}\n";

static const char ground_fragment[] = SUNLIGHT "in vec3 v_position;\n"
                                               "out vec4 o_color;\n"
                                               "void main() { o_color = vec4(light(vec3(0.62, 0.6, "
                                               "0.44), v_position, vec3(0, 1, 0)), 1.0); }\n";

typedef struct world {
    vat_crowd *crowd;
    mat4 sun;
    GLuint shadow_map, no_map, shadow_target, ground, array;
} world;

static void set_sun(uint32_t program, void *user) {
    const world *w = user;
    glUniformMatrix4fv(glGetUniformLocation(program, "u_sun"), 1, false, w->sun[0]);
    glUniform1i(glGetUniformLocation(program, "u_shadow"), VAT_TEXTURE_UNITS);
}

static GLuint create_depth_map(int side) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return texture;
}

static void build_scenery(world *w) {
    mat4 view;
    glm_lookat((vec3){-26, 24, 18}, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_ortho(-41, 41, -30, 30, 0, 85, w->sun);
    glm_mat4_mul(w->sun, view, w->sun);
    glActiveTexture(GL_TEXTURE0 + VAT_TEXTURE_UNITS);
    w->shadow_map = create_depth_map(SHADOW_SIDE);
    w->no_map = create_depth_map(1); // bound while the map is drawn, which must not also be read
    glGenFramebuffers(1, &w->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, w->shadow_target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, w->shadow_map, 0);
    glDrawBuffers(0, NULL);
    glReadBuffer(GL_NONE);
    w->ground = host_build_program(ground_vertex, ground_fragment);
    glGenVertexArrays(1, &w->array);
}

static bool spawn_golems(world *w, vat_context *vat) {
    vat_model *golem = vat_load_model(vat, ASSETS "/golem", &(vat_model_desc){.mipmaps = true});
    w->crowd = vat_create_crowd(
        vat, &(vat_crowd_desc){
                 .cull = true, .shading = golem_shading, .set_uniforms = set_sun, .user = w});
    if (!golem || vat_add_model(w->crowd, golem) != VAT_OK)
        return false;
    for (int i = 0; i < GOLEMS; i++) {
        int row = i / COLUMNS;
        float x = (float)(i % COLUMNS) + 0.6f * scene_random(i, 0),
              z = (float)row + 0.6f * scene_random(i, 1);
        float size = 0.8f + 0.4f * scene_random(i, 2), heading = 2 * scene_random(i, 3) - 1;
        vat_spawn(
            w->crowd,
            &(vat_spawn_desc){
                .model = golem,
                .play = {.clip = (int)(3 * scene_random(i, 4)), .time = 2 * scene_random(i, 5)},
                .position = {SPACING * (x - COLUMNS / 2.0f), 0, SPACING * (z - COLUMNS / 2.0f)},
                .scale = {i % 2 ? size : -size, size, size},
                .orientation = {0, sinf(heading / 2), 0, cosf(heading / 2)}});
    }
    return true;
}

static bool draw(world *w, const host *h, const float *view_projection) {
    glBindTexture(GL_TEXTURE_2D, w->no_map);
    glBindFramebuffer(GL_FRAMEBUFFER, w->shadow_target);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    vat_result shadowed = vat_draw_with(w->crowd, w->sun[0], &(vat_draw_desc){.depth_only = true});

    glBindTexture(GL_TEXTURE_2D, w->shadow_map);
    glBindFramebuffer(GL_FRAMEBUFFER, h->framebuffer);
    glViewport(0, 0, h->width, h->height);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(w->ground);
    set_sun(w->ground, w);
    glUniformMatrix4fv(glGetUniformLocation(w->ground, "u_camera"), 1, false, view_projection);
    glBindVertexArray(w->array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return shadowed == VAT_OK && vat_draw(w->crowd, view_projection) == VAT_OK;
}

int main(int argc, char **argv) {
    static const float sky[4] = {0.62f, 0.74f, 0.88f, 1};
    run r = {.name = "vat-lit"};
    const option options[] = {RUN_OPTIONS(&r)};
    parse_options(&(command){r.name, "A lit 3D crowd with shadows. Drag to orbit.", options,
                             sizeof options / sizeof *options},
                  argc, argv);
    if (!run_open(&r, 1))
        return EXIT_FAILURE;
    world w = {0};
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = r.host.get_proc_address}, NULL);
    build_scenery(&w);
    r.failed = !vat || !w.ground || !spawn_golems(&w, vat);
    camera view = {.orbits = true, .target = {0, 1, 12}, .height = 9, .yaw = 0.25f, .pitch = 0.4f};
    while (run_next_frame(&r, sky)) {
        float view_projection[16];
        host_steer(&r.host, &view, view_projection);
        vat_set_time(w.crowd, r.host.time);
        r.failed = !draw(&w, &r.host, view_projection);
    }
    vat_destroy(vat);
    return run_close(&r);
}
