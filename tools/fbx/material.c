// Materials: the diffuse colour or texture, and transparency.
#include "reader.h"

#include <assimp/material.h>

#include <string.h>

static bool has_texture(const struct aiMaterial *material, enum aiTextureType type) {
    return aiGetMaterialTextureCount(material, type) > 0;
}

static int read_wrap(const struct aiMaterial *material, const char *key, enum aiTextureType type) {
    int mode = aiTextureMapMode_Wrap;
    aiGetMaterialIntegerArray(material, key, type, 0, &mode, NULL);
    return mode == aiTextureMapMode_Clamp ? GLTF_CLAMP : GLTF_REPEAT;
}

// FBX counts v from the bottom of the image, and glTF from the top.
static void read_uv_transform(const struct aiMaterial *from, enum aiTextureType type,
                              gltf_material *to) {
    float transform[5] = {0, 0, 1, 1, 0}; // translation, scale and rotation
    aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), transform, &(unsigned){5});
    to->uv_scale[0] = transform[2];
    to->uv_scale[1] = transform[3];
    to->uv_offset[0] = transform[0];
    to->uv_offset[1] = 1 - transform[3] - transform[1];
}

static void read_texture(fbx_reader *reader, const struct aiMaterial *from, gltf_material *to) {
    gltf_document *document = reader->document;
    enum aiTextureType type =
        has_texture(from, aiTextureType_DIFFUSE) ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR;
    struct aiString named, opacity;
    const char *path = NULL;
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &named) == aiReturn_SUCCESS)
        path = named.data;
    else if (aiGetMaterialString(from, AI_MATKEY_NAME, &named) == aiReturn_SUCCESS)
        path = fbx_guess_image(reader->context, named.data);
    int image = path ? fbx_find_image(reader, path) : -1;
    if (image == -1)
        return;
    to->texture = (int)document->textures.count++;
    document->samplers.count++;
    document->textures.items[to->texture] = (gltf_texture){image, to->texture, .webp_image = -1};
    document->samplers.items[to->texture] =
        (gltf_sampler){.wrap = {read_wrap(from, _AI_MATKEY_MAPPINGMODE_U_BASE, type),
                                read_wrap(from, _AI_MATKEY_MAPPINGMODE_V_BASE, type)}};
    read_uv_transform(from, type, to);
    // In FBX a texture replaces the colour that it is connected to.
    glm_vec3_one(to->color.items);
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0), &opacity) !=
        aiReturn_SUCCESS)
        return;
    to->alpha_mode = "BLEND";
    if (strcmp(opacity.data, path) != 0)
        gltf_warn(reader->context, "opacity maps are ignored; the colour texture's alpha is used");
}

static bool read_material(fbx_reader *reader, const struct aiMaterial *from, gltf_material *to) {
    float *color = gltf_allocate(reader->context, 4, sizeof *color);
    if (!color)
        return false;
    struct aiColor4D diffuse = {1, 1, 1, 1}, emissive = {0};
    float opacity = 1;
    aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    aiGetMaterialColor(from, AI_MATKEY_COLOR_EMISSIVE, &emissive);
    aiGetMaterialFloatArray(from, AI_MATKEY_OPACITY, &opacity, NULL);
    // Exporters disagree on which way transparency counts, and nobody means a whole material to be
    // invisible.
    opacity = opacity > 0 && opacity < 1 ? opacity : 1;
    glm_vec4_copy((vec4){diffuse.r, diffuse.g, diffuse.b, opacity}, color);
    *to = (gltf_material){
        .color = {color, 4},
        .texture = -1,
        .alpha_mode = opacity < 1 ? "BLEND" : "OPAQUE",
        .emissive =
            emissive.r + emissive.g + emissive.b > 0 || has_texture(from, aiTextureType_EMISSIVE),
        .normal_map = has_texture(from, aiTextureType_NORMALS),
    };
    struct aiString name;
    if (aiGetMaterialString(from, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS)
        to->name = gltf_print(reader->context, "%s", name.data);
    read_texture(reader, from, to);
    return reader->context->error.code == VAT_OK;
}

bool fbx_read_materials(fbx_reader *reader) {
    gltf_context *context = reader->context;
    gltf_document *document = reader->document;
    size_t count = document->materials.count = reader->scene->mNumMaterials;
    document->materials.items = gltf_allocate(context, count, sizeof(gltf_material));
    document->textures.items = gltf_allocate(context, count, sizeof(gltf_texture));
    document->samplers.items = gltf_allocate(context, count, sizeof(gltf_sampler));
    document->images.items = gltf_allocate(context, count, sizeof(gltf_image));
    for (size_t i = 0; context->error.code == VAT_OK && i < count; i++)
        read_material(reader, reader->scene->mMaterials[i], &document->materials.items[i]);
    return context->error.code == VAT_OK;
}
