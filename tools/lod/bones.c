// Fewer bones and influences for coarse levels. The bones themselves stay, and so do the sockets.
#include "mesh.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_HOSTS = 256, // the bones that are tried in another's place
};

// What a bone moves.
typedef struct bone_load {
    vec3 box[2];
    float weight;
    uint16_t bone;
} bone_load;

static int heaviest_first(const void *a, const void *b) {
    const bone_load *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return first->bone - second->bone;
}

static bone_load *find_loads(const lod_model *model) {
    bone_load *loads = lod_allocate(model->bone_count, sizeof *loads);
    for (size_t i = 0; i < model->bone_count; i++)
        loads[i] = (bone_load){
            {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}}, 0, (uint16_t)i};
    for (const lod_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (size_t v = 0; v < part->mesh.vertex_count; v++) {
            lod_vertex *vertex = &part->mesh.vertices[v];
            for (int i = 0; i < LOD_INFLUENCES && vertex->weights[i] > 0; i++) {
                bone_load *load = &loads[vertex->bones[i]];
                load->weight += vertex->weights[i];
                glm_vec3_minv(load->box[0], vertex->position, load->box[0]);
                glm_vec3_maxv(load->box[1], vertex->position, load->box[1]);
            }
        }
    qsort(loads, model->bone_count, sizeof *loads, heaviest_first);
    return loads;
}

static bool can_follow(const lod_model *model, const bone_load *load, size_t host, float distance) {
    for (size_t pose = 0; pose < model->pose_count; pose++)
        for (int corner = 0; corner < 8; corner++) {
            mat4 *bones = model->bones + pose * model->bone_count;
            vec3 point = {load->box[corner & 1][0], load->box[corner >> 1 & 1][1],
                          load->box[corner >> 2][2]};
            vec3 own, other;
            glm_mat4_mulv3(bones[load->bone], point, 1, own);
            glm_mat4_mulv3(bones[host], point, 1, other);
            if (!(glm_vec3_distance(own, other) <= distance))
                return false;
        }
    return true;
}

uint16_t *lod_merge_bones(const lod_model *model, float distance) {
    if (!model->bones)
        return NULL;
    uint16_t *merged = lod_allocate(model->bone_count, sizeof *merged), hosts[MOST_HOSTS];
    bone_load *loads = find_loads(model);
    size_t host_count = 0;
    for (const bone_load *load = loads; load < loads + model->bone_count && load->weight > 0;
         load++) {
        size_t host = 0;
        while (host < host_count && !can_follow(model, load, hosts[host], distance))
            host++;
        merged[load->bone] = host < host_count ? hosts[host] : load->bone;
        if (host == host_count && host_count < MOST_HOSTS)
            hosts[host_count++] = load->bone;
    }
    free(loads);
    return merged;
}

static void reduce_vertex(lod_vertex *vertex, const uint16_t *merged, int most) {
    uint16_t bones[LOD_INFLUENCES] = {0};
    float weights[LOD_INFLUENCES] = {0}, sum = 0;
    for (int i = 0; i < LOD_INFLUENCES && vertex->weights[i] > 0; i++) {
        uint16_t bone = merged ? merged[vertex->bones[i]] : vertex->bones[i];
        int at = 0;
        while (weights[at] > 0 && bones[at] != bone)
            at++;
        float weight = weights[at] + vertex->weights[i];
        for (; at > 0 && weights[at - 1] < weight; at--) {
            bones[at] = bones[at - 1];
            weights[at] = weights[at - 1];
        }
        bones[at] = bone;
        weights[at] = weight;
    }
    for (int i = 0; i < most; i++)
        sum += weights[i];
    for (int i = 0; i < LOD_INFLUENCES; i++) {
        vertex->bones[i] = i < most ? bones[i] : 0;
        vertex->weights[i] = i < most ? weights[i] / sum : 0;
    }
}

void lod_reduce_influences(lod_mesh *mesh, const uint16_t *merged_bones, int most) {
    for (size_t v = 0; v < mesh->vertex_count; v++)
        reduce_vertex(&mesh->vertices[v], merged_bones, most);
}

int lod_count_influences(const lod_mesh *mesh) {
    int most = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++)
        while (most < LOD_INFLUENCES && mesh->vertices[v].weights[most] > 0)
            most++;
    return most;
}
