// The steps of gltf_add_levels(), which hands the model to tools/lod.
#ifndef VAT_GLTF_LEVELS_H
#define VAT_GLTF_LEVELS_H

#include "lod.h"
#include "record.h"

// The recorder's number for one of the model's bones.
static inline uint16_t gltf_recorded_bone(const gltf_setup *setup, uint32_t bone) {
    return setup->skeleton.bone_of ? setup->skeleton.bone_of[bone] : (uint16_t)bone;
}

// level_poses.c: gives `out`, which has its parts, their poses and in bone mode its bones.
bool gltf_choose_poses(const gltf_recording *recording, lod_model *out);

// level_files.c: the level that an artist's file holds, without its error. The caller frees it.
bool gltf_read_level(const gltf_recording *recording, const lod_model *model, gltf_model *file,
                     lod_level *level);

// A copy of one of a part's vertices, without its influences.
static inline lod_vertex gltf_copy_vertex(const model_part *part, size_t v) {
    lod_vertex vertex = {.color = {1, 1, 1, 1}, .source = (uint32_t)v};
    glm_vec3_copy(part->positions + 3 * v, vertex.position);
    glm_vec3_normalize_to(part->normals + 3 * v, vertex.normal);
    if (part->uvs)
        glm_vec2_copy(part->uvs + 2 * v, vertex.uv);
    if (part->colors)
        glm_vec4_copy(part->colors + 4 * v, vertex.color);
    return vertex;
}

#endif
