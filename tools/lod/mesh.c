#include "mesh.h"

#include "output.h"

#include <float.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

void *lod_allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        exit(report_failure("out of memory for levels of detail; bake with --no-lod"));
    return block;
}

void *lod_extend(void *items, size_t count, size_t room, size_t size) {
    void *larger = lod_allocate(room, size);
    if (count > 0)
        memcpy(larger, items, count * size);
    free(items);
    return larger;
}

static void *copy_array(const void *items, size_t count, size_t size) {
    return count > 0 ? memcpy(lod_allocate(count, size), items, count * size) : NULL;
}

lod_mesh lod_copy_mesh(const lod_mesh *mesh) {
    return (lod_mesh){copy_array(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices),
                      copy_array(mesh->indices, mesh->index_count, sizeof *mesh->indices),
                      mesh->vertex_count, mesh->index_count};
}

void lod_free_mesh(lod_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    *mesh = (lod_mesh){0};
}

void lod_free_level(const lod_model *model, lod_level *level) {
    for (size_t i = 0; i < model->part_count; i++)
        lod_free_mesh(&level->meshes[i]);
    free(level->meshes);
}

void lod_order_mesh(lod_mesh *mesh, bool translucent) {
    if (mesh->vertex_count == 0)
        return;
    if (!translucent)
        meshopt_optimizeVertexCache(mesh->indices, mesh->indices, mesh->index_count,
                                    mesh->vertex_count);
    mesh->vertex_count =
        meshopt_optimizeVertexFetch(mesh->vertices, mesh->indices, mesh->index_count,
                                    mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
}

void lod_pose_vertex(const lod_model *model, const lod_part *part, size_t pose, lod_vertex *vertex,
                     vec3 out) {
    if (!model->bones) {
        glm_vec3_copy(part->poses[pose * part->mesh.vertex_count + vertex->source], out);
        return;
    }
    glm_vec3_zero(out);
    for (int i = 0; i < LOD_INFLUENCES && vertex->weights[i] > 0; i++) {
        vec3 moved;
        glm_mat4_mulv3(model->bones[pose * model->bone_count + vertex->bones[i]], vertex->position,
                       1, moved);
        glm_vec3_muladds(moved, vertex->weights[i], out);
    }
}

void lod_pose_normal(const lod_model *model, const lod_part *part, size_t pose, lod_vertex *vertex,
                     vec3 out) {
    if (!model->bones) {
        glm_vec3_copy(part->normals[pose * part->mesh.vertex_count + vertex->source], out);
        return;
    }
    glm_vec3_zero(out);
    for (int i = 0; i < LOD_INFLUENCES && vertex->weights[i] > 0; i++) {
        vec3 turned;
        glm_mat4_mulv3(model->bones[pose * model->bone_count + vertex->bones[i]], vertex->normal, 0,
                       turned);
        glm_vec3_muladds(turned, vertex->weights[i], out);
    }
    glm_vec3_scale(out, 1 / (glm_vec3_norm(out) + 1e-30F), out);
}

void lod_face_normal(const lod_mesh *mesh, size_t triangle, vec3 out) {
    const uint32_t *corners = mesh->indices + 3 * triangle;
    vec3 edges[2];
    for (int i = 0; i < 2; i++)
        glm_vec3_sub(mesh->vertices[corners[i + 1]].position, mesh->vertices[corners[0]].position,
                     edges[i]);
    glm_vec3_cross(edges[0], edges[1], out);
}

void lod_mesh_box(const lod_mesh *mesh, vec3 box[2]) {
    glm_aabb_invalidate(box);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        glm_vec3_minv(box[0], mesh->vertices[v].position, box[0]);
        glm_vec3_maxv(box[1], mesh->vertices[v].position, box[1]);
    }
}

float lod_longest_side(vec3 *points, size_t count) {
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++) {
        glm_vec3_minv(low, points[i], low);
        glm_vec3_maxv(high, points[i], high);
    }
    glm_vec3_sub(high, low, high);
    return glm_vec3_max(high);
}

float lod_part_size(const lod_part *part, size_t pose_count) {
    size_t count = part->mesh.vertex_count;
    float size = 0;
    for (size_t pose = 0; pose < pose_count; pose++)
        size = fmaxf(size, lod_longest_side(part->poses + pose * count, count));
    return size;
}

// One field of every vertex, as an array of its own.
static void *gather(const lod_mesh *mesh, size_t offset, size_t size) {
    char *values = lod_allocate(mesh->vertex_count, size);
    for (size_t v = 0; v < mesh->vertex_count; v++)
        memcpy(values + v * size, (const char *)&mesh->vertices[v] + offset, size);
    return values;
}

#define GATHER(mesh, field) gather(mesh, offsetof(lod_vertex, field), sizeof(mesh)->vertices->field)

void lod_record_level(const lod_model *model, const lod_level *level, const int *parts,
                      vat_recorder *recorder) {
    vat_level_part_desc *descs = lod_allocate(model->part_count, sizeof *descs);
    const vat_level_part_desc **list = lod_allocate(model->part_count, sizeof(void *));
    int count = 0;
    for (size_t i = 0; i < model->part_count; i++) {
        const lod_mesh *mesh = &level->meshes[i];
        if (mesh->index_count == 0)
            continue;
        descs[count] = (vat_level_part_desc){.part = parts[i],
                                             .vertex_count = (int)mesh->vertex_count,
                                             .index_count = (int)mesh->index_count,
                                             .indices = mesh->indices,
                                             .uvs = GATHER(mesh, uv),
                                             .colors = GATHER(mesh, color),
                                             .sources = GATHER(mesh, source),
                                             .positions = GATHER(mesh, position),
                                             .normals = GATHER(mesh, normal),
                                             .bones = GATHER(mesh, bones),
                                             .weights = GATHER(mesh, weights)};
        list[count] = &descs[count];
        count++;
    }
    vat_add_level(recorder, &(vat_level_desc){level->error, list, count});
    for (const vat_level_part_desc *desc = descs; desc < descs + count; desc++) {
        const void *arrays[] = {desc->uvs,     desc->colors, desc->sources, desc->positions,
                                desc->normals, desc->bones,  desc->weights};
        for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
            free((void *)arrays[i]);
    }
    free((void *)list);
    free(descs);
}
