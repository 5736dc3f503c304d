// Meshes. assimp gives each corner of each polygon a vertex of its own, and its own welding takes
// no account of skin weights, so vertices are welded here.
#include "reader.h"

#include <assimp/material.h>

#include <string.h>

// Where each attribute starts in a vertex's 32-bit words. Joints, weights and the morph targets'
// differences follow.
enum {
    AT_POSITION = 0,
    AT_NORMAL = 3,
    AT_UV = 6,
    AT_COLOR = 8,
    AT_JOINTS = 11,
    TARGET_WORDS = 6,
};

typedef union word {
    float number;
    uint32_t integer;
} word;

typedef struct vertex_table {
    const struct aiMesh *mesh;
    word *words;
    size_t count, stride; // in words
    size_t influences;    // per vertex, in fours
    size_t at_weights, at_targets;
    const struct aiVector3D *uvs;   // or NULL
    const struct aiColor4D *colors; // or NULL
} vertex_table;

// The joints of one node's skin
typedef struct joint_range {
    uint32_t first; // of the current mesh
    uint32_t own;   // the node itself, which follows all the bones
    bool own_is_used;
} joint_range;

static void put_vector(word *to, struct aiVector3D from, struct aiVector3D less) {
    to[0].number = from.x - less.x;
    to[1].number = from.y - less.y;
    to[2].number = from.z - less.z;
}

static float to_linear(float srgb) {
    return srgb <= 0.04045F ? srgb / 12.92F : powf((srgb + 0.055F) / 1.055F, 2.4F);
}

static void fill_vertex(const vertex_table *table, unsigned v) {
    static const struct aiVector3D zero = {0};
    const struct aiMesh *mesh = table->mesh;
    word *vertex = table->words + v * table->stride;
    put_vector(vertex + AT_POSITION, mesh->mVertices[v], zero);
    if (mesh->mNormals)
        put_vector(vertex + AT_NORMAL, mesh->mNormals[v], zero);
    if (table->uvs) {
        vertex[AT_UV].number = table->uvs[v].x;
        vertex[AT_UV + 1].number = 1 - table->uvs[v].y;
    }
    if (table->colors) {
        struct aiColor4D color = table->colors[v];
        put_vector(vertex + AT_COLOR,
                   (struct aiVector3D){to_linear(color.r), to_linear(color.g), to_linear(color.b)},
                   zero);
    }
    for (size_t t = 0; t < mesh->mNumAnimMeshes; t++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[t];
        word *differences = vertex + table->at_targets + TARGET_WORDS * t;
        if (target->mVertices && v < target->mNumVertices)
            put_vector(differences, target->mVertices[v], mesh->mVertices[v]);
        if (target->mNormals && mesh->mNormals && v < target->mNumVertices)
            put_vector(differences + 3, target->mNormals[v], mesh->mNormals[v]);
    }
}

static bool is_influence(const struct aiMesh *mesh, const struct aiVertexWeight *weight) {
    return weight->mWeight > 0 && weight->mVertexId < mesh->mNumVertices;
}

// The most that a vertex has, rounded up to fours; 0 on failure too.
static size_t count_influences(gltf_context *context, const struct aiMesh *mesh) {
    uint32_t *counts =
        mesh->mNumBones > 0 ? gltf_allocate(context, mesh->mNumVertices, sizeof *counts) : NULL;
    size_t most = counts ? 1 : 0;
    for (unsigned b = 0; counts && b < mesh->mNumBones; b++) {
        for (unsigned w = 0; w < mesh->mBones[b]->mNumWeights; w++) {
            const struct aiVertexWeight *weight = &mesh->mBones[b]->mWeights[w];
            if (is_influence(mesh, weight) && ++counts[weight->mVertexId] > most)
                most++;
        }
    }
    return (most + 3) / 4 * 4;
}

static void add_influence(const vertex_table *table, size_t v, uint32_t joint, float weight) {
    word *vertex = table->words + v * table->stride;
    size_t slot = 0;
    while (vertex[table->at_weights + slot].number > 0)
        slot++;
    vertex[AT_JOINTS + slot].integer = joint;
    vertex[table->at_weights + slot].number = weight;
}

// A vertex that no bone moves stays with its node.
static void fill_influences(const vertex_table *table, joint_range *joints) {
    const struct aiMesh *mesh = table->mesh;
    for (unsigned b = 0; b < mesh->mNumBones; b++) {
        for (unsigned w = 0; w < mesh->mBones[b]->mNumWeights; w++) {
            const struct aiVertexWeight *weight = &mesh->mBones[b]->mWeights[w];
            if (is_influence(mesh, weight))
                add_influence(table, weight->mVertexId, joints->first + b, weight->mWeight);
        }
    }
    for (size_t v = 0; table->influences > 0 && v < table->count; v++) {
        if (table->words[v * table->stride + table->at_weights].number > 0)
            continue;
        add_influence(table, v, joints->own, 1);
        joints->own_is_used = true;
    }
    joints->first += mesh->mNumBones;
}

// Keeps the first of each set of equal vertices, and returns every vertex's new index, or NULL.
static uint32_t *weld(gltf_context *context, vertex_table *table) {
    size_t slot_count = 2 * table->count + 1;
    size_t size = table->stride * sizeof(word);
    uint32_t *slots = gltf_allocate(context, slot_count, sizeof *slots); // new index + 1
    uint32_t *numbers = slots ? gltf_allocate(context, table->count, sizeof *numbers) : NULL;
    uint32_t kept = 0;
    for (size_t v = 0; numbers && v < table->count; v++) {
        const word *vertex = table->words + v * table->stride;
        uint64_t hash = 0;
        for (size_t i = 0; i < AT_JOINTS; i++)
            hash = (hash ^ vertex[i].integer) * UINT64_C(0x9E3779B97F4A7C15);
        size_t slot = (size_t)(hash >> 32) % slot_count;
        while (slots[slot] &&
               memcmp((const uint8_t *)(table->words + (slots[slot] - 1) * table->stride),
                      (const uint8_t *)vertex, size) != 0)
            slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            memmove(table->words + kept * table->stride, vertex, size);
            slots[slot] = ++kept;
        }
        numbers[v] = slots[slot] - 1;
    }
    table->count = kept;
    return numbers;
}

static bool add_triangles(fbx_reader *reader, const struct aiMesh *mesh, const uint32_t *numbers,
                          gltf_primitive *primitive) {
    uint32_t *indices = gltf_allocate(reader->context, mesh->mNumFaces, 3 * sizeof *indices);
    size_t count = 0;
    for (unsigned f = 0; indices && f < mesh->mNumFaces; f++) {
        for (unsigned i = 0; mesh->mFaces[f].mNumIndices == 3 && i < 3; i++) {
            if (mesh->mFaces[f].mIndices[i] >= mesh->mNumVertices)
                return gltf_damaged(reader->context,
                                    "a face of \"%s\" has a vertex that does not exist",
                                    mesh->mName.data);
            indices[count++] = numbers[mesh->mFaces[f].mIndices[i]];
        }
    }
    primitive->mode = count > 0 ? GLTF_TRIANGLES : 0;
    primitive->indices = fbx_add_accessor(reader, indices, count, GLTF_U32, 1, sizeof *indices);
    return primitive->indices != -1;
}

static void add_attribute(fbx_reader *reader, const vertex_table *table, gltf_attributes *list,
                          const char *name, size_t at, int width) {
    int type = at >= AT_JOINTS && at < table->at_weights ? GLTF_U32 : GLTF_F32;
    list->items[list->count++] =
        (gltf_attribute){name, fbx_add_accessor(reader, table->words + at, table->count, type,
                                                width, table->stride * sizeof(word))};
}

static bool add_attributes(fbx_reader *reader, const vertex_table *table,
                           gltf_primitive *primitive) {
    gltf_context *context = reader->context;
    gltf_attributes *list = &primitive->attributes;
    list->items = gltf_allocate(context, 4 + table->influences / 2, sizeof *list->items);
    if (!list->items)
        return false;
    add_attribute(reader, table, list, "POSITION", AT_POSITION, 3);
    if (table->mesh->mNormals)
        add_attribute(reader, table, list, "NORMAL", AT_NORMAL, 3);
    if (table->uvs)
        add_attribute(reader, table, list, "TEXCOORD_0", AT_UV, 2);
    if (table->colors)
        add_attribute(reader, table, list, "COLOR_0", AT_COLOR, 3);
    for (size_t i = 0; i < table->influences; i += 4) {
        add_attribute(reader, table, list, gltf_print(context, "JOINTS_%zu", i / 4), AT_JOINTS + i,
                      4);
        add_attribute(reader, table, list, gltf_print(context, "WEIGHTS_%zu", i / 4),
                      table->at_weights + i, 4);
    }
    for (size_t t = 0; t < primitive->targets.count; t++) {
        list = &primitive->targets.items[t];
        list->items = gltf_allocate(context, 2, sizeof *list->items);
        if (!list->items)
            return false;
        add_attribute(reader, table, list, "POSITION", table->at_targets + TARGET_WORDS * t, 3);
        add_attribute(reader, table, list, "NORMAL", table->at_targets + TARGET_WORDS * t + 3, 3);
    }
    return context->error.code == VAT_OK;
}

// Beside a texture, vertex colours are more often masks for a shader than colours. Some exporters
// also write a set that is black throughout.
static void choose_colors(const fbx_reader *reader, vertex_table *table) {
    const struct aiMesh *mesh = table->mesh;
    const gltf_document *document = reader->document;
    bool has_material = mesh->mMaterialIndex < document->materials.count;
    const gltf_map *maps =
        has_material ? document->materials.items[mesh->mMaterialIndex].maps : NULL;
    for (int kind = 0; maps && kind < GLTF_MAP_KINDS; kind++)
        table->uvs = maps[kind].texture != -1 ? mesh->mTextureCoords[0] : table->uvs;
    if (maps && maps[GLTF_MAP_COLOR].texture != -1) {
        int set = 0;
        const struct aiMaterial *material = reader->scene->mMaterials[mesh->mMaterialIndex];
        aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0), &set, NULL);
        bool exists = set >= 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
        table->uvs = mesh->mTextureCoords[exists ? set : 0];
        return;
    }
    const struct aiColor4D *colors = mesh->mColors[0];
    for (size_t v = 0; colors && v < mesh->mNumVertices; v++)
        if (colors[v].r + colors[v].g + colors[v].b > 0)
            table->colors = colors;
}

static bool read_primitive(fbx_reader *reader, const struct aiMesh *mesh, joint_range *joints,
                           gltf_primitive *primitive) {
    gltf_context *context = reader->context;
    *primitive =
        (gltf_primitive){.indices = -1, .material = (int)mesh->mMaterialIndex, .draco_view = -1};
    primitive->targets.count = mesh->mNumAnimMeshes;
    primitive->targets.items =
        gltf_allocate(context, mesh->mNumAnimMeshes, sizeof(gltf_attributes));
    if (!primitive->targets.items || reader->clips_only)
        return primitive->targets.items != NULL;
    vertex_table table = {mesh, .count = mesh->mNumVertices,
                          .influences = count_influences(context, mesh)};
    table.at_weights = AT_JOINTS + table.influences;
    table.at_targets = table.at_weights + table.influences;
    table.stride = table.at_targets + TARGET_WORDS * (size_t)mesh->mNumAnimMeshes;
    table.words = gltf_allocate(context, table.count, table.stride * sizeof(word));
    if (!table.words || context->error.code != VAT_OK)
        return false;
    choose_colors(reader, &table);
    for (unsigned v = 0; v < mesh->mNumVertices; v++)
        fill_vertex(&table, v);
    fill_influences(&table, joints);
    const uint32_t *numbers = weld(context, &table);
    return numbers && add_triangles(reader, mesh, numbers, primitive) &&
           add_attributes(reader, &table, primitive);
}

// assimp splits a node's mesh by material, as glTF does into primitives.
static bool read_mesh(fbx_reader *reader, size_t node) {
    const struct aiNode *source = reader->nodes[node].source;
    gltf_document *document = reader->document;
    gltf_primitive *primitives =
        gltf_allocate(reader->context, source->mNumMeshes, sizeof *primitives);
    if (!primitives)
        return false;
    joint_range joints = {0};
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        joints.own += reader->scene->mMeshes[source->mMeshes[i]]->mNumBones;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (!read_primitive(reader, reader->scene->mMeshes[source->mMeshes[i]], &joints,
                            &primitives[i]))
            return false;
    document->nodes.items[node].mesh = (int)document->meshes.count;
    document->meshes.items[document->meshes.count++] =
        (gltf_mesh){{primitives, source->mNumMeshes}};
    return joints.own == 0 || fbx_add_skin(reader, node, joints.own_is_used);
}

bool fbx_read_meshes(fbx_reader *reader) {
    gltf_document *document = reader->document;
    size_t count = document->nodes.count;
    document->meshes.items = gltf_allocate(reader->context, count, sizeof(gltf_mesh));
    document->skins.items = gltf_allocate(reader->context, count, sizeof(gltf_skin));
    if (!document->meshes.items || !document->skins.items)
        return false;
    for (size_t i = 0; i < count; i++)
        if (reader->nodes[i].source->mNumMeshes > 0 && !read_mesh(reader, i))
            return false;
    return true;
}
