// Materials: colours, transparency, metallic and roughness, and the maps of those and of normals.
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

// Adds a texture of the image, which is placed as the material's texture of that type is.
static gltf_map add_map(fbx_reader *reader, const struct aiMaterial *from, enum aiTextureType type,
                        int image) {
    gltf_document *document = reader->document;
    if (image == -1)
        return (gltf_map){.texture = -1};
    int texture = (int)document->textures.count++;
    document->samplers.count++;
    document->textures.items[texture] = (gltf_texture){image, texture, .webp_image = -1};
    document->samplers.items[texture] =
        (gltf_sampler){.wrap = {read_wrap(from, _AI_MATKEY_MAPPINGMODE_U_BASE, type),
                                read_wrap(from, _AI_MATKEY_MAPPINGMODE_V_BASE, type)}};
    float transform[5] = {0, 0, 1, 1, 0}; // translation, scale and rotation
    aiGetMaterialFloatArray(from, AI_MATKEY_UVTRANSFORM(type, 0), transform, &(unsigned){5});
    // FBX counts v from the bottom of the image, and glTF from the top.
    return (gltf_map){texture, .uv_offset = {transform[0], 1 - transform[3] - transform[1]},
                      .uv_scale = {transform[2], transform[3]}};
}

static int find_image(fbx_reader *reader, const struct aiMaterial *from, enum aiTextureType type) {
    struct aiString named;
    return aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &named) == aiReturn_SUCCESS
               ? fbx_find_image(reader, named.data)
               : -1;
}

// The classic materials and the physically based ones have slots of different names.
static enum aiTextureType choose_type(const struct aiMaterial *material, enum aiTextureType classic,
                                      enum aiTextureType physical) {
    return has_texture(material, classic) ? classic : physical;
}

static float read_number(const struct aiMaterial *material, const char *key, float otherwise) {
    aiGetMaterialFloatArray(material, key, 0, 0, &otherwise, NULL);
    return otherwise;
}

static void read_emissive(fbx_reader *reader, const struct aiMaterial *from, gltf_material *to) {
    enum aiTextureType type =
        choose_type(from, aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR);
    struct aiColor4D color = {0}; // times its factor
    aiGetMaterialColor(from, AI_MATKEY_COLOR_EMISSIVE, &color);
    glm_vec3_copy((vec3){color.r, color.g, color.b}, to->emissive);
    to->maps[GLTF_MAP_EMISSIVE] = add_map(reader, from, type, find_image(reader, from, type));
    // A texture replaces the colour, and assimp does not give the factor apart from that.
    if (has_texture(from, type))
        glm_vec3_fill(to->emissive, to->maps[GLTF_MAP_EMISSIVE].texture == -1 ? 0 : 1);
}

static bool is_from_blender(const struct aiScene *scene) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++)
        if (strcmp(data->mKeys[i].data, "SourceAsset_Generator") == 0 &&
            data->mValues[i].mType == AI_AISTRING)
            return strstr(((const struct aiString *)data->mValues[i].mData)->data, "Blender");
    return false;
}

// Blender writes metallic as the reflection factor, and a roughness map as that of the shininess.
static void read_metal(fbx_reader *reader, const struct aiMaterial *from, gltf_material *to) {
    bool is_blender = is_from_blender(reader->scene);
    to->metallic = read_number(from, "$mat.metallicFactor",
                               is_blender ? read_number(from, "$mat.reflectivity", 0) : 0);
    to->roughness = read_number(from, "$mat.roughnessFactor", 1);
    enum aiTextureType rough =
        is_blender ? aiTextureType_SHININESS : aiTextureType_DIFFUSE_ROUGHNESS;
    int metallic = find_image(reader, from, aiTextureType_METALNESS);
    int roughness = find_image(reader, from, rough);
    int image = fbx_merge_images(reader, roughness, metallic);
    to->maps[GLTF_MAP_METAL] =
        add_map(reader, from, metallic != -1 ? aiTextureType_METALNESS : rough, image);
    to->metallic = image != -1 && metallic != -1 ? 1 : to->metallic;
    to->roughness = image != -1 && roughness != -1 ? 1 : to->roughness;
}

static void read_normals(fbx_reader *reader, const struct aiMaterial *from, gltf_material *to) {
    enum aiTextureType type = choose_type(from, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA);
    to->maps[GLTF_MAP_NORMAL] = add_map(reader, from, type, find_image(reader, from, type));
    to->normal_scale =
        is_from_blender(reader->scene) ? read_number(from, "$mat.bumpscaling", 1) : 1;
    if (!has_texture(from, type) && has_texture(from, aiTextureType_HEIGHT))
        gltf_warn(reader->context, "bump maps are ignored");
}

static void read_color_texture(fbx_reader *reader, const struct aiMaterial *from,
                               gltf_material *to) {
    enum aiTextureType type = choose_type(from, aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR);
    struct aiString named, opacity;
    const char *path = NULL;
    if (aiGetMaterialString(from, AI_MATKEY_TEXTURE(type, 0), &named) == aiReturn_SUCCESS)
        path = named.data;
    else if (aiGetMaterialString(from, AI_MATKEY_NAME, &named) == aiReturn_SUCCESS)
        path = fbx_guess_image(reader->context, named.data);
    int image = path ? fbx_find_image(reader, path) : -1;
    to->maps[GLTF_MAP_COLOR] = add_map(reader, from, type, image);
    if (image == -1)
        return;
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
    struct aiColor4D diffuse = {1, 1, 1, 1};
    float opacity = 1;
    aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    aiGetMaterialFloatArray(from, AI_MATKEY_OPACITY, &opacity, NULL);
    // Exporters disagree on which way transparency counts, and nobody means a whole material to be
    // invisible.
    opacity = opacity > 0 && opacity < 1 ? opacity : 1;
    glm_vec4_copy((vec4){diffuse.r, diffuse.g, diffuse.b, opacity}, color);
    *to = (gltf_material){.color = {color, 4}, .alpha_mode = opacity < 1 ? "BLEND" : "OPAQUE"};
    struct aiString name;
    if (aiGetMaterialString(from, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS)
        to->name = gltf_print(reader->context, "%s", name.data);
    read_color_texture(reader, from, to);
    read_emissive(reader, from, to);
    read_normals(reader, from, to);
    read_metal(reader, from, to);
    return reader->context->error.code == VAT_OK;
}

bool fbx_read_materials(fbx_reader *reader) {
    gltf_context *context = reader->context;
    gltf_document *document = reader->document;
    size_t count = document->materials.count = reader->scene->mNumMaterials;
    document->materials.items = gltf_allocate(context, count, sizeof(gltf_material));
    document->textures.items = gltf_allocate(context, GLTF_MAP_KINDS * count, sizeof(gltf_texture));
    document->samplers.items = gltf_allocate(context, GLTF_MAP_KINDS * count, sizeof(gltf_sampler));
    // The metallic-roughness map is made of two more.
    document->images.items =
        gltf_allocate(context, (GLTF_MAP_KINDS + 2) * count, sizeof(gltf_image));
    for (size_t i = 0; context->error.code == VAT_OK && i < count; i++)
        read_material(reader, reader->scene->mMaterials[i], &document->materials.items[i]);
    return context->error.code == VAT_OK;
}
