// A primitive's look: its colours, texture, alpha mode and sidedness.
#include "accessor.h"
#include "image.h"
#include "model.h"

#include <stdio.h>
#include <string.h>

static float to_srgb(float linear) {
    if (linear >= 1)
        return 1;
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static bool read_colors(gltf_model *model, const gltf_primitive *primitive, const float factor[4],
                        bool opaque, model_part *part) {
    const gltf_document *document = model->document;
    int accessor = gltf_find_attribute(primitive->attributes, "COLOR_0");
    if (accessor == -1 && factor[0] == 1 && factor[1] == 1 && factor[2] == 1 && factor[3] == 1)
        return true;
    size_t width = 0;
    const float *own = NULL;
    if (accessor != -1) {
        if (!gltf_exists(model->context, part->name, "accessor", accessor,
                         document->accessors.count))
            return false;
        width = document->accessors.items[accessor].width == 3 ? 3 : 4;
        own = gltf_read_attribute(model, part, accessor, width);
        if (!own)
            return false;
    }
    part->colors = gltf_allocate(model->context, part->vertex_count, sizeof(vec4));
    for (size_t v = 0; part->colors && v < part->vertex_count; v++) {
        float *color = part->colors + 4 * v;
        for (size_t i = 0; i < 4; i++)
            color[i] = fminf(fmaxf(factor[i] * (i < width ? own[v * width + i] : 1), 0), 1);
        for (size_t i = 0; i < 3; i++)
            color[i] = to_srgb(color[i]);
        color[3] = opaque ? 1 : color[3];
    }
    return part->colors != NULL;
}

bool gltf_read_uvs(gltf_model *model, const gltf_primitive *primitive, const gltf_map *map,
                   model_part *part) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%d", map->uv_set);
    int accessor = gltf_find_attribute(primitive->attributes, name);
    if (accessor == -1)
        gltf_warn(model->context, "%s has a texture but no %s, so it shows one texel", part->name,
                  name);
    part->uvs = accessor == -1 ? gltf_allocate(model->context, part->vertex_count, sizeof(vec2))
                               : gltf_read_attribute(model, part, accessor, 2);
    float t[6];
    gltf_uv_transform(map, t);
    for (size_t i = 0; part->uvs && i < part->vertex_count; i++) {
        float u = part->uvs[2 * i], v = part->uvs[2 * i + 1];
        part->uvs[2 * i] = t[4] + t[0] * u + t[2] * v;
        part->uvs[2 * i + 1] = t[5] + t[1] * u + t[3] * v;
    }
    return part->uvs != NULL;
}

static bool read_sampler(gltf_model *model, const char *user, int index, vat_page_desc *page) {
    gltf_sampler sampler = {.wrap = {GLTF_REPEAT, GLTF_REPEAT}};
    if (index != -1) {
        if (!gltf_exists(model->context, user, "sampler", index, model->document->samplers.count))
            return false;
        sampler = model->document->samplers.items[index];
    }
    page->nearest = sampler.mag_filter == GLTF_NEAREST;
    for (int axis = 0; axis < 2; axis++) {
        int wrap = sampler.wrap[axis];
        if (wrap == GLTF_REPEAT)
            page->wrap[axis] = VAT_WRAP_REPEAT;
        else if (wrap == GLTF_MIRROR)
            page->wrap[axis] = VAT_WRAP_MIRROR;
        else if (wrap != GLTF_CLAMP)
            return gltf_damaged(model->context, "sampler %d has the unknown wrap mode %d", index,
                                wrap);
    }
    return true;
}

static bool same_page(const vat_page_desc *a, const vat_page_desc *b) {
    return a->pixels == b->pixels && a->image == b->image && a->image_size == b->image_size &&
           a->opaque == b->opaque && a->nearest == b->nearest && a->wrap[0] == b->wrap[0] &&
           a->wrap[1] == b->wrap[1];
}

static bool find_page(gltf_model *model, const char *user, int index, bool opaque, model_part *part,
                      model_image **found_image) {
    gltf_context *context = model->context;
    if (!gltf_exists(context, user, "texture", index, model->document->textures.count))
        return false;
    const gltf_texture *texture = &model->document->textures.items[index];
    int number = gltf_texture_image(texture);
    if (number == -1) {
        gltf_warn(context, "texture %d has no PNG, JPEG or WebP image, and is left out", index);
        return true;
    }
    if (!gltf_exists(context, user, "image", number, model->document->images.count))
        return false;
    model_image *image = *found_image = &model->images[number];
    if (image->is_left_out)
        return true;
    if (part->translucent && model->request->blend == IMPORT_BLEND_AUTO) {
        if (!gltf_measure_alpha(context, image))
            return false;
        opaque = image->is_measured && !image->clear_counts;
    }
    vat_page_desc page = {.name = image->name, .alpha = VAT_ALPHA_STRAIGHT, .opaque = opaque};
    // The recorder decodes PNG and JPEG itself.
    if (image->bytes.items &&
        image_identify(image->bytes.items, image->bytes.count) != IMAGE_WEBP) {
        page.image = image->bytes.items;
        page.image_size = image->bytes.count;
    } else if (gltf_decode_image(context, image)) {
        page.pixels = image->pixels;
        page.width = image->width;
        page.height = image->height;
    }
    if (context->error.code != VAT_OK || !read_sampler(model, user, texture->sampler, &page))
        return false;
    size_t found = 0;
    while (found < model->page_count && !same_page(&model->pages[found], &page))
        found++;
    if (found == model->page_count)
        model->pages[model->page_count++] = page;
    part->page = (int)found;
    return true;
}

int gltf_find_map_page(gltf_model *model, const char *user, int texture) {
    model_part part = {.page = -1};
    model_image *image;
    return find_page(model, user, texture, true, &part, &image) ? part.page : -1;
}

bool gltf_read_material(gltf_model *model, const gltf_primitive *primitive, model_part *part,
                        model_image **image) {
    gltf_context *context = model->context;
    part->page = -1;
    if (primitive->material == -1) {
        part->material.metallic = 1; // as glTF's default material is
        return read_colors(model, primitive, GLM_VEC4_ONE, true, part);
    }
    const char *user = gltf_print(context, "material %d", primitive->material);
    if (!user || !gltf_exists(context, part->name, "material", primitive->material,
                              model->document->materials.count))
        return false;
    const gltf_material *material = &model->document->materials.items[primitive->material];
    part->material_name = material->name;

    bool opaque = strcmp(material->alpha_mode, "OPAQUE") == 0;
    bool masked = strcmp(material->alpha_mode, "MASK") == 0;
    part->translucent = strcmp(material->alpha_mode, "BLEND") == 0;
    if (!opaque && !masked && !part->translucent)
        return gltf_damaged(context, "%s has the unknown alpha mode \"%s\"", user,
                            material->alpha_mode);
    if (material->color.count != 4)
        return gltf_damaged(context, "%s needs four numbers for its base colour", user);
    part->cutoff = masked ? glm_clamp_zo(material->cutoff) : 0;
    import_blend blend = model->request->blend;
    if (part->translucent && (blend == IMPORT_BLEND_MASK || blend == IMPORT_BLEND_OPAQUE)) {
        part->translucent = false;
        part->cutoff = blend == IMPORT_BLEND_MASK ? 0.5F : 0;
        opaque = blend == IMPORT_BLEND_OPAQUE;
    }
    part->double_sided = material->double_sided;
    part->unlit = material->unlit;
    // A mask that cuts nothing out shows the colour under clear texels too.
    opaque |= masked && part->cutoff == 0;

    const gltf_map *color = &material->maps[GLTF_MAP_COLOR];
    if (color->texture != -1 && !find_page(model, user, color->texture, opaque, part, image))
        return false;
    return (part->page == -1 || gltf_read_uvs(model, primitive, color, part)) &&
           gltf_read_maps(model, primitive, material, user, part) &&
           read_colors(model, primitive, material->color.items, opaque, part);
}
