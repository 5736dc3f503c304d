// An artist's own level of detail: a file with the same skeleton and textures, and simpler meshes.
// Parts and bones are found by their names, and the two files meet in their rest poses.
#include "levels.h"
#include "text.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

typedef struct level_reader {
    const gltf_recording *recording;
    gltf_model *model, *file;
    const model_bone **bones; // by the file's bone: the model's, or NULL
} level_reader;

// Skips an ending such as "_LOD2", by which artists tell a level's meshes from the full ones.
static const char *skip_suffix(const char *name) {
    if (!starts_alike(name, "_lod", 4) || !isdigit((unsigned char)name[4]))
        return name;
    return name + 4 + strspn(name + 4, "0123456789");
}

static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_suffix(a);
        b = skip_suffix(b);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// A primitive may have become an opaque and a translucent part, of one name.
static size_t find_part(const gltf_model *model, const model_part *part) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < model->part_count; i++)
        if (same_name(model->parts[i].name, part->name) &&
            (found == SIZE_MAX || model->parts[i].translucent == part->translucent))
            found = i;
    return found;
}

static bool was_left_out(const gltf_model *model, const model_part *part) {
    for (size_t i = 0; model->request->without.count > 0 && i < model->node_count; i++)
        if (same_name(model->nodes[i].name, part->node->name))
            return true;
    return false;
}

static void match_bones(level_reader *reader) {
    const gltf_model *model = reader->model, *file = reader->file;
    for (const model_node *own = file->nodes; own < file->nodes + file->node_count; own++)
        for (size_t i = 0; own->bones && i < model->node_count; i++)
            if (model->nodes[i].bones && same_name(model->nodes[i].name, own->name))
                for (const model_bone *bone = own->bones; bone; bone = bone->next)
                    reader->bones[bone->index] = model->nodes[i].bones;
}

// Takes the vertex from the rest pose back into the space in which the model's bones move it.
static bool bind_vertex(const level_reader *reader, const model_part *part, size_t v,
                        lod_vertex *vertex) {
    const model_influence *influences = part->influences + v * part->influence_count;
    mat4 blend = GLM_MAT4_ZERO_INIT, inverse;
    float sum = 0;
    for (size_t i = 0; i < LOD_INFLUENCES && i < part->influence_count; i++)
        sum += influences[i].weight;
    for (size_t i = 0; i < LOD_INFLUENCES && i < part->influence_count && influences[i].weight > 0;
         i++) {
        const model_bone *bone = reader->bones[influences[i].bone];
        if (!bone)
            return gltf_fail(reader->file->context, VAT_ERROR_NOT_FOUND,
                             "%s follows a bone that moves nothing in %s; give the bones of both "
                             "files the same names",
                             part->name, reader->model->path);
        vertex->bones[i] = gltf_recorded_bone(reader->recording->setup, bone->index);
        vertex->weights[i] = influences[i].weight / sum;
        for (int column = 0; column < 4; column++)
            glm_vec4_muladds(reader->model->bone_matrices[bone->index][column], vertex->weights[i],
                             blend[column]);
    }
    // A part that is scaled to nothing at rest can only be taken as it was made.
    if (!isnormal(glm_mat4_det(blend)))
        return true;
    glm_mat4_inv(blend, inverse);
    glm_mat4_mulv3(inverse, part->posed_positions + 3 * v, 1, vertex->position);
    for (int axis = 0; axis < 3; axis++)
        vertex->normal[axis] = glm_vec3_dot(blend[axis], part->posed_normals + 3 * v);
    glm_vec3_normalize(vertex->normal);
    return true;
}

// In vertex mode, the nearest of the full part's vertices stands in, and of those at one place the
// one that faces the same way.
static void follow_nearest(const model_part *full, const model_part *part, size_t v,
                           lod_vertex *vertex) {
    float least = FLT_MAX, best_facing = 0;
    for (size_t i = 0; i < full->vertex_count; i++) {
        float distance =
            glm_vec3_distance2(full->posed_positions + 3 * i, part->posed_positions + 3 * v);
        if (distance > least)
            continue;
        float facing = glm_vec3_dot(full->posed_normals + 3 * i, part->posed_normals + 3 * v);
        if (distance < least || facing > best_facing) {
            least = distance;
            best_facing = facing;
            vertex->source = (uint32_t)i;
        }
    }
    glm_vec3_copy(full->normals + 3 * (size_t)vertex->source, vertex->normal);
}

static bool add_part(const level_reader *reader, const model_part *part, lod_level *level) {
    size_t index = find_part(reader->model, part);
    if (index == SIZE_MAX && was_left_out(reader->model, part))
        return true;
    if (index == SIZE_MAX)
        return gltf_fail(reader->file->context, VAT_ERROR_NOT_FOUND,
                         "%s is no part of %s; give each mesh the name of the full one, with or "
                         "without an ending such as _LOD1, and its materials in the same order",
                         part->name, reader->model->path);
    const model_part *full = &reader->model->parts[index];
    if (full->uvs && !part->uvs)
        return gltf_damaged(reader->file->context, "%s has no texture, but in %s it has one",
                            part->name, reader->model->path);
    gltf_pose_part(reader->model, full);
    gltf_pose_part(reader->file, part);
    lod_mesh *mesh = &level->meshes[index];
    mesh->vertices = lod_extend(mesh->vertices, mesh->vertex_count,
                                mesh->vertex_count + part->vertex_count, sizeof(lod_vertex));
    mesh->indices = lod_extend(mesh->indices, mesh->index_count,
                               mesh->index_count + part->index_count, sizeof(uint32_t));
    for (size_t i = 0; i < part->index_count; i++)
        mesh->indices[mesh->index_count++] = (uint32_t)mesh->vertex_count + part->indices[i];
    for (size_t v = 0; v < part->vertex_count; v++) {
        lod_vertex *vertex = &mesh->vertices[mesh->vertex_count++];
        *vertex = gltf_copy_vertex(part, v);
        vertex->source = 0;
        if (reader->recording->mode != VAT_MODE_BONE_3D)
            follow_nearest(full, part, v, vertex);
        else if (!bind_vertex(reader, part, v, vertex))
            return false;
    }
    return true;
}

bool gltf_read_level(const gltf_recording *recording, const lod_model *model, gltf_model *file,
                     lod_level *level) {
    *level = (lod_level){.meshes = lod_allocate(model->part_count, sizeof *level->meshes)};
    level_reader reader = {recording, recording->setup->model, file,
                           gltf_allocate(file->context, file->bone_count, sizeof(void *))};
    if (!reader.bones)
        return false;
    match_bones(&reader);
    gltf_start_clip(reader.model, NULL);
    gltf_start_clip(file, NULL);
    for (size_t i = 0; i < file->part_count; i++)
        if (!add_part(&reader, &file->parts[i], level))
            return false;
    return true;
}
