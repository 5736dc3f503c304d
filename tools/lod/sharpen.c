// Painting gives each vertex the mean of what lies around it, and interpolation blurs that again.
// This adds back the mean of what is still missing, which is a step towards least squares.
#include "paint.h"

#include <stdlib.h>

#define STEADYING 3.0F // in samples: holds back a vertex that is seldom seen
#define OVERSHOOT 1.5F // saves rounds

typedef struct correction {
    vec3 color, normal;
    float weight;
} correction;

void lod_unpose_normal(const lod_model *model, size_t pose, const lod_mesh *mesh,
                       const lod_hit *hit, const lod_look *look, vec3 out) {
    glm_vec3_zero(out);
    if (!model->bones)
        return;
    size_t corner = hit->weights[0] > 0.5F ? 1 : hit->weights[1] > 0.5F ? 2 : 0;
    const lod_vertex *vertex = &mesh->vertices[mesh->indices[3 * (size_t)hit->triangle + corner]];
    vec4 *bone = model->bones[pose * model->bone_count + vertex->bones[0]];
    const uint8_t *bytes = look->channels + LOD_NORMAL;
    vec3 posed = {(float)(bytes[0] - 128), (float)(bytes[1] - 128), (float)(bytes[2] - 128)};
    for (int i = 0; i < 3; i++)
        out[i] = glm_vec3_dot(bone[i], posed);
    glm_vec3_scale(out, (hit->is_back ? -1.0F : 1.0F) / (glm_vec3_norm(out) + 1e-30F), out);
}

static void correct_picture(const lod_pictures *pictures, const lod_picture *picture,
                            const lod_mesh *mesh, correction *sums) {
    const lod_model *model = pictures->scene->model;
    vec3 *normals = lod_pose_normals(pictures, picture, mesh);
    for (const lod_hit *hit = picture->hits; hit < picture->end; hit++) {
        const lod_look *wanted = lod_wanted_look(pictures, hit);
        if (!wanted || !lod_shows(pictures, hit))
            continue;
        lod_look own = lod_look_at(pictures->part, mesh, normals, hit);
        vec3 color, normal, own_normal;
        for (int i = 0; i < 3; i++)
            color[i] = (float)(wanted->channels[i] - own.channels[i]) / 255;
        lod_unpose_normal(model, picture->frame.pose, mesh, hit, wanted, normal);
        lod_unpose_normal(model, picture->frame.pose, mesh, hit, &own, own_normal);
        glm_vec3_sub(normal, own_normal, normal);
        const float weights[] = {1 - hit->weights[0] - hit->weights[1], hit->weights[0],
                                 hit->weights[1]};
        for (size_t c = 0; c < 3; c++) {
            correction *sum = &sums[mesh->indices[3 * (size_t)hit->triangle + c]];
            glm_vec3_muladds(color, weights[c], sum->color);
            glm_vec3_muladds(normal, weights[c], sum->normal);
            sum->weight += weights[c];
        }
    }
    free(normals);
}

void lod_sharpen(const lod_pictures *pictures, lod_mesh *mesh) {
    correction *sums = lod_allocate(mesh->vertex_count, sizeof *sums);
    for (size_t i = 0; i < pictures->scene->count; i++)
        correct_picture(pictures, &pictures->items[i], mesh, sums);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        lod_vertex *vertex = &mesh->vertices[v];
        float step = OVERSHOOT / (sums[v].weight + STEADYING), texel[LOD_CHANNELS];
        lod_read_texel(pictures->part, vertex->uv, texel);
        for (int i = 0; i < 3; i++)
            vertex->color[i] =
                glm_clamp_zo(vertex->color[i] + step * sums[v].color[i] / glm_max(texel[i], 0.5F));
        glm_vec3_muladds(sums[v].normal, step, vertex->normal);
        glm_vec3_normalize(vertex->normal);
    }
    free(sums);
}
