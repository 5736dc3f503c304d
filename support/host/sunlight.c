#include "sunlight.h"

#include <cglm/cglm.h>
#include <string.h>

// Shadows thin out towards the map's edges. 1 / gl_FragCoord.w is the distance from the camera.
#define LIGHT                                                                             \
    "uniform mat4 u_sun;\n"                                                               \
    "uniform vec3 u_sky;\n"                                                               \
    "uniform highp sampler2DShadow u_shadow;\n"                                           \
    "vec3 light(vec3 albedo, vec3 glow, vec3 position, vec3 normal) {\n"                  \
    "    vec3 at = (u_sun * vec4(position + 0.12 * normal, 1.0)).xyz;\n"                  \
    "    float edge = smoothstep(0.8, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));\n" \
    "    float unshadowed = mix(texture(u_shadow, at * 0.5 + 0.5), 1.0, edge);\n"         \
    "    vec3 to_sun = -normalize(vec3(u_sun[0].z, u_sun[1].z, u_sun[2].z));\n"           \
    "    vec3 sun = vec3(1.1, 0.95, 0.7) * max(dot(normal, to_sun), 0.0) * unshadowed;\n" \
    "    vec3 sky = vec3(0.2, 0.24, 0.36) * (1.0 + 0.4 * normal.y);\n"                    \
    "    vec3 lit = pow(pow(albedo, vec3(2.2)) * (sky + sun) + glow, vec3(1.0 / 2.2));\n" \
    "    return mix(u_sky, lit, exp(-pow(0.0035 / gl_FragCoord.w, 1.5)));\n"              \
    "}\n"

static const char crowd_shading[] =
    LIGHT "uniform bool u_colors_levels;\n"
          "vec4 vat_shade(vat_fragment f) {\n"
          "    vec3 albedo = f.albedo.rgb / max(f.albedo.a, 0.001);\n"
          "    if (u_colors_levels)\n"
          "        albedo = 0.55 + 0.45 * cos(1.9 * float(f.level) + vec3(0.0, 2.1, 4.2));\n"
          "    return vec4(light(albedo, f.emissive, f.position, f.normal), 1.0) * f.albedo.a;\n"
          "}\n";

static const char ground_vertex[] =
    "uniform mat4 u_camera;\n"
    "out vec3 v_position;\n"
    "void main() {\n"
    "    v_position = vec3(gl_VertexID % 2, 0, gl_VertexID / 2) * 3000.0 - vec3(1500, 0, 1500);\n"
    "    gl_Position = u_camera * vec4(v_position, 1.0);\n"
    "}\n";

static const char ground_fragment[] =
    LIGHT "in vec3 v_position;\n"
          "out vec4 o_color;\n"
          "void main() {\n"
          "    vec2 waves = sin(0.11 * v_position.xz + 2.0 * sin(0.05 * v_position.zx));\n"
          "    vec3 grass = vec3(0.56, 0.6, 0.38) + vec3(0.05, 0.02, 0.02) * waves.x * waves.y;\n"
          "    o_color = vec4(light(grass, vec3(0.0), v_position, vec3(0, 1, 0)), 1.0);\n"
          "}\n";

static void set_uniforms(uint32_t program, void *user) {
    const sunlight *s = user;
    glUniformMatrix4fv(glGetUniformLocation(program, "u_sun"), 1, false, s->view_projection);
    glUniform3fv(glGetUniformLocation(program, "u_sky"), 1, sunlight_sky);
    glUniform1i(glGetUniformLocation(program, "u_shadow"), VAT_TEXTURE_UNITS);
    glUniform1i(glGetUniformLocation(program, "u_colors_levels"), s->colors_levels);
}

static void bind_map(GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + VAT_TEXTURE_UNITS);
    glBindTexture(GL_TEXTURE_2D, texture);
}

static GLuint create_depth_map(int side, const GLuint *depths) {
    GLuint texture;
    glGenTextures(1, &texture);
    bind_map(texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, depths);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return texture;
}

bool sunlight_open(sunlight *s) {
    mat4 view, projection;
    glm_lookat((vec3){-60, 55, 15}, (vec3){-8, 0, -30}, GLM_YUP, view);
    glm_ortho(-60, 60, -42, 42, 10, 170, projection);
    glm_mat4_mul(projection, view, projection);
    memcpy(s->view_projection, projection, sizeof projection);
    s->shadow_map = create_depth_map(SUNLIGHT_MAP_SIDE, NULL);
    // This one is bound while the map is drawn, which must not also be read.
    s->no_map = create_depth_map(1, &(GLuint){UINT32_MAX});
    glGenFramebuffers(1, &s->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, s->shadow_target);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, s->shadow_map, 0);
    glDrawBuffers(1, (GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
    glGenVertexArrays(1, &s->array);
    s->ground = host_build_program(ground_vertex, ground_fragment);
    return s->ground != 0;
}

vat_crowd_desc sunlight_crowd_desc(sunlight *s) {
    return (vat_crowd_desc){
        .shading = crowd_shading, .opaque_shading = true, .set_uniforms = set_uniforms, .user = s};
}

void sunlight_begin_shadows(const sunlight *s) {
    bind_map(s->no_map);
    glBindFramebuffer(GL_FRAMEBUFFER, s->shadow_target);
    glViewport(0, 0, SUNLIGHT_MAP_SIDE, SUNLIGHT_MAP_SIDE);
    glDepthMask(true);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void sunlight_end_shadows(const sunlight *s, GLuint framebuffer, int width, int height) {
    bind_map(s->shadow_map);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
}

// Under `skip_state_restore`, a crowd's draw may have left any of this state changed.
void sunlight_draw_ground(sunlight *s, const float *view_projection) {
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glColorMask(true, true, true, true);
    glDepthMask(true);
    glUseProgram(s->ground);
    set_uniforms(s->ground, s);
    glUniformMatrix4fv(glGetUniformLocation(s->ground, "u_camera"), 1, false, view_projection);
    glBindVertexArray(s->array);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}
