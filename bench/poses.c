#include "poses.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The position and the UV share an attribute: with five, `static` takes a fifth longer on an H100.
static const char vertex_format[] = "layout(location = 0) in uvec4 a_vertex;\n"
                                    "layout(location = 1) in vec4 a_color;\n"
                                    "layout(location = 2) in vec4 a_place;\n"
                                    "layout(location = 3) in vec4 a_tint;\n"
                                    "uniform mat4 u_view_projection;\n"
                                    "out vec2 v_uv;\n"
                                    "out mediump vec4 v_color;\n"
                                    "void main() {\n"
                                    "    vec3 position = %s;\n"
                                    "    uint uv = a_vertex.%c;\n"
                                    "    v_uv = vec2(uv & 65535u, uv >> 16) / 65535.0;\n"
                                    "    v_color = a_color%s;\n"
                                    "    gl_Position = u_view_projection * vec4(position%s, 1.0);\n"
                                    "}\n";

const char textured_fragment_shader[] =
    "uniform mediump sampler2D u_sheet;\n"
    "in vec2 v_uv;\n"
    "in mediump vec4 v_color;\n"
    "out mediump vec4 o_color;\n"
    "void main() { o_color = texture(u_sheet, v_uv) * v_color; }\n";

static int row_of_page(const mesh_renderer *p, const scene *grid, int model, int page) {
    int row = p->first_rows[model];
    while (page-- > 0)
        row += vat_get_page_info(vat_get_asset(grid->models[model].model), page)->height;
    return row;
}

static void upload_pages(mesh_renderer *p, const scene *grid) {
    uint32_t *pixels = bench_allocate((size_t)p->width * (size_t)p->height, sizeof *pixels);
    glGenTextures(1, &p->texture);
    glBindTexture(GL_TEXTURE_2D, p->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, p->width, p->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    free(pixels);
    const vat_page_info *page;
    for (int m = 0; m < grid->model_count; m++)
        for (int i = 0; (page = vat_get_page_info(vat_get_asset(grid->models[m].model), i)); i++)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, row_of_page(p, grid, m, i), page->width,
                            page->height, GL_RGBA, GL_UNSIGNED_BYTE, page->pixels);
    // The same filtering as the library's.
    page = vat_get_page_info(vat_get_asset(grid->models->model), 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, page->mip_levels ? page->mip_levels : 4);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenerateMipmap(GL_TEXTURE_2D);
}

bool create_mesh_renderer(mesh_renderer *p, const scene *grid, mesh_input input) {
    const vat_page_info *page;
    *p = (mesh_renderer){.is_3d = grid->is_3d, .input = input};
    for (int m = 0; m < grid->model_count; m++) {
        p->first_rows[m] = p->height;
        for (int i = 0; (page = vat_get_page_info(vat_get_asset(grid->models[m].model), i)); i++) {
            p->width = page->width > p->width ? page->width : p->width;
            p->height += page->height;
        }
    }
    GLint limit;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (p->width > limit || p->height > limit)
        return false;
    bool instanced = input == MESH_INSTANCED, flat = input == MESH_BATCHED_FLAT;
    char vertex_shader[sizeof vertex_format + 128];
    snprintf(vertex_shader, sizeof vertex_shader, vertex_format,
             flat ? "vec3(uintBitsToFloat(a_vertex.xy), 0.0)" : "uintBitsToFloat(a_vertex.xyz)",
             flat ? 'z' : 'w', instanced ? " * a_tint" : "",
             instanced ? " * a_place.w + a_place.xyz" : "");
    p->program = host_build_program(vertex_shader, textured_fragment_shader);
    p->view_projection = glGetUniformLocation(p->program, "u_view_projection");
    upload_pages(p, grid);
    return true;
}

void destroy_mesh_renderer(mesh_renderer *p) {
    glDeleteProgram(p->program);
    glDeleteTextures(1, &p->texture);
}

void begin_drawing(const mesh_renderer *p, const float *view_projection) {
    glUseProgram(p->program);
    glUniformMatrix4fv(p->view_projection, 1, false, view_projection);
    glBindTexture(GL_TEXTURE_2D, p->texture);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (p->is_3d) {
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
    }
}

// So that no method finds its state set by the one before.
void end_drawing(void) {
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(0);
    glUseProgram(0);
}

void point_at_vertices(const mesh_renderer *p) {
    bool flat = p->input == MESH_BATCHED_FLAT;
    GLsizei stride = flat ? sizeof(flat_vertex) : sizeof(pose_vertex);
    glVertexAttribIPointer(0, flat ? 3 : 4, GL_UNSIGNED_INT, stride, NULL);
    glVertexAttribPointer(
        1, 4, GL_UNSIGNED_BYTE, true, stride,
        (void *)(flat ? offsetof(flat_vertex, color) : offsetof(pose_vertex, color)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static uint16_t to_sheet(float along_page, int first, int length, int whole) {
    return (uint16_t)(UINT16_MAX * ((float)first + fminf(fmaxf(along_page, 0), 1) * (float)length) /
                          (float)whole +
                      0.5f);
}

static void append_part(posed_mesh *mesh, const mesh_renderer *p, const vat_part_info *part,
                        const vat_page_info *page, int row) {
    for (int i = 0; i < part->index_count; i++)
        mesh->indices[mesh->index_count++] = mesh->vertex_count + part->indices[i];
    for (int i = 0; i < part->vertex_count; i++) {
        pose_vertex *vertex = &mesh->vertices[mesh->vertex_count++];
        for (int c = 0; c < 3; c++) {
            vertex->position[c] = part->positions[3 * i + c];
            vertex->color[c] = (uint8_t)lroundf(255 * part->color[c] * part->color[3]);
        }
        vertex->color[3] =
            part->blend == VAT_BLEND_ADDITIVE ? 0 : (uint8_t)lroundf(255 * part->color[3]);
        vertex->uv[0] = to_sheet(part->uvs[2 * i], 0, page->width, p->width);
        vertex->uv[1] = to_sheet(part->uvs[2 * i + 1], row, page->height, p->height);
    }
}

posed_mesh create_posed_mesh(const mesh_renderer *p, const scene *grid, int model, int clip,
                             int skin, double time) {
    const vat_asset *asset = vat_get_asset(grid->models[model].model);
    vat_pose *pose = vat_sample_pose(asset, grid->models[model].clips[clip], skin, time, NULL);
    if (!pose)
        exit(report_failure("out of memory"));
    size_t vertices = 0, indices = 0;
    for (int i = 0; i < pose->part_count; i++) {
        vertices += (size_t)pose->parts[i]->vertex_count;
        indices += (size_t)pose->parts[i]->index_count;
    }
    posed_mesh mesh = {bench_allocate(vertices, sizeof *mesh.vertices),
                       bench_allocate(indices, sizeof *mesh.indices)};
    for (int i = 0; i < pose->part_count; i++) {
        const vat_part_info *part = pose->parts[i];
        if (part->color[3] > 0)
            append_part(&mesh, p, part, vat_get_page_info(asset, part->page),
                        row_of_page(p, grid, model, part->page));
    }
    vat_free_pose(pose);
    return mesh;
}

void destroy_posed_mesh(posed_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
}
