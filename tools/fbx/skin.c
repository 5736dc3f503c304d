// Skins. What assimp calls a bone's offset matrix differs between its releases.
#include "reader.h"

#include <assimp/version.h>

#include <string.h>

// Multiplies the transforms from `node` up, the root's apart, or only those of its geometric
// pivots.
static void multiply_upwards(const struct aiNode *node, bool geometric_only, mat4 product) {
    glm_mat4_identity(product);
    for (; node->mParent; node = node->mParent) {
        const char *kind = fbx_pivot_kind(node);
        if (geometric_only && !(kind && strstr(kind, "Geometric") && !strstr(kind, "Inverse")))
            return;
        mat4 step;
        fbx_read_matrix(&node->mTransformation, step);
        glm_mat4_mul(step, product, product);
    }
}

// The node that the file gives as the parent, or the last of the pivots that follow that.
static const struct aiNode *above_own_pivots(const struct aiNode *node) {
    const struct aiNode *above = node->mParent;
    for (const char *kind; above->mParent && (kind = fbx_pivot_kind(above)); above = above->mParent)
        if (strstr(kind, "Geometric") && strstr(kind, "Inverse"))
            break;
    return above;
}

// What to multiply the offset matrices by, so that they lead from the mesh's vertices to the bone.
static void find_correction(const struct aiNode *mesh, mat4 correction) {
    glm_mat4_identity(correction);
    if (!mesh->mParent || aiGetVersionMajor() > 5)
        return;
    // Before 5.4 they lead from the mesh's node, and so lack its geometric transform.
    if (aiGetVersionMinor() < 4) {
        multiply_upwards(mesh->mParent, true, correction);
        return;
    }
    // 5.4 takes the local transform of the mesh's parent for the mesh's world transform.
    multiply_upwards(mesh, false, correction);
    const struct aiNode *parent = above_own_pivots(mesh);
    if (parent->mParent) {
        mat4 local;
        fbx_read_matrix(&parent->mTransformation, local);
        glm_mat4_inv(local, local);
        glm_mat4_mul(local, correction, correction);
    }
}

static bool keep_bind_pose(fbx_reader *reader, const struct aiNode *mesh, const int *joints,
                           mat4 *inverse_binds, size_t count) {
    gltf_node *nodes = reader->document->nodes.items;
    mat4 *binds = gltf_allocate(reader->context, count, sizeof *binds);
    mat4 world;
    multiply_upwards(mesh, false, world);
    glm_mat4_mul((vec4 *)nodes[0].matrix.items, world, world);
    for (size_t i = 0; binds && i < count; i++) {
        glm_mat4_inv(inverse_binds[i], binds[i]);
        glm_mat4_mul(world, binds[i], binds[i]);
        if (isnormal(glm_mat4_det(binds[i])))
            nodes[joints[i]].bind_matrix = (const float *)binds[i];
    }
    return binds != NULL;
}

bool fbx_add_skin(fbx_reader *reader, size_t node, bool holds_vertices) {
    const struct aiNode *source = reader->nodes[node].source;
    size_t count = holds_vertices;
    for (unsigned m = 0; m < source->mNumMeshes; m++)
        count += reader->scene->mMeshes[source->mMeshes[m]]->mNumBones;
    int *joints = gltf_allocate(reader->context, count, sizeof *joints);
    mat4 *inverse_binds = gltf_allocate(reader->context, count, sizeof *inverse_binds);
    if (!joints || !inverse_binds)
        return false;
    mat4 correction;
    find_correction(source, correction);
    size_t joint = 0;
    for (unsigned m = 0; m < source->mNumMeshes; m++) {
        const struct aiMesh *mesh = reader->scene->mMeshes[source->mMeshes[m]];
        for (unsigned b = 0; b < mesh->mNumBones; b++, joint++) {
            const struct aiString *name = &mesh->mBones[b]->mName;
            joints[joint] = fbx_find_node(reader, name->data, name->length);
            if (joints[joint] == -1)
                return gltf_damaged(reader->context,
                                    "\"%s\" follows the bone \"%s\", which is missing",
                                    source->mName.data, name->data);
            fbx_read_matrix(&mesh->mBones[b]->mOffsetMatrix, inverse_binds[joint]);
            glm_mat4_mul(inverse_binds[joint], correction, inverse_binds[joint]);
        }
    }
    if (holds_vertices) {
        joints[joint] = (int)node;
        glm_mat4_identity(inverse_binds[joint]);
    }
    gltf_document *document = reader->document;
    int accessor = fbx_add_accessor(reader, inverse_binds, count, GLTF_F32, 16, sizeof(mat4));
    document->nodes.items[node].skin = (int)document->skins.count;
    document->skins.items[document->skins.count++] = (gltf_skin){{joints, count}, accessor};
    return accessor != -1 && keep_bind_pose(reader, source, joints, inverse_binds, joint);
}
