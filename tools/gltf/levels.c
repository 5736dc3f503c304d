// Describes the recorded model to tools/lod, and gives the recorder the levels that come of it.
#include "levels.h"

#include "image.h"

#include <stdlib.h>
#include <string.h>

static bool copy_mesh(const gltf_setup *setup, const model_part *part, lod_mesh *mesh) {
    *mesh = (lod_mesh){gltf_allocate(setup->model->context, part->vertex_count, sizeof(lod_vertex)),
                       part->indices, part->vertex_count, part->index_count};
    for (size_t v = 0; mesh->vertices && v < part->vertex_count; v++) {
        const model_influence *influences = part->influences + v * part->influence_count;
        lod_vertex *vertex = &mesh->vertices[v];
        *vertex = gltf_copy_vertex(part, v);
        for (size_t i = 0; i < LOD_INFLUENCES && i < part->influence_count; i++) {
            vertex->bones[i] = gltf_recorded_bone(setup, influences[i].bone);
            vertex->weights[i] = influences[i].weight;
        }
    }
    return mesh->vertices != NULL;
}

// The recorder has decoded each page before, so this fails only for want of a library.
static bool decode_pages(const gltf_model *model, decoded_image *decoded, lod_image *images) {
    for (size_t i = 0; i < model->page_count; i++) {
        const vat_page_desc *page = &model->pages[i];
        images[i] =
            (lod_image){page->pixels, page->width, page->height, {page->wrap[0], page->wrap[1]}};
        vat_error error;
        if (page->pixels)
            continue;
        if (!image_decode(page->image, page->image_size, page->name, &decoded[i], &error)) {
            gltf_warn(model->context, "there are no levels of detail, because %s", error.message);
            return false;
        }
        images[i].pixels = decoded[i].pixels;
        images[i].width = decoded[i].width;
        images[i].height = decoded[i].height;
    }
    return true;
}

static lod_image image_of_map(const lod_image *images, const vat_map_desc *map) {
    lod_image image = map->page ? images[map->page - 1] : (lod_image){0};
    image.transform = map->transform;
    return image;
}

static void describe_material(const vat_material_desc *material, const lod_image *images,
                              lod_part *part) {
    part->emissive = image_of_map(images, &material->emissive_map);
    part->metallic = image_of_map(images, &material->metallic_roughness_map);
    part->metalness = material->metallic;
    for (int i = 0; i < 3; i++)
        part->glow[i] = powf(material->emissive[i], 1 / 2.2F);
}

// From 1, in the order in which they are met; or 0. The recorder has taken no more than fit.
static int number_group(const char *names[LOD_MOST_GROUPS], const char *name) {
    for (int i = 0; name && i < LOD_MOST_GROUPS; i++)
        if (!names[i] || strcmp(names[i], name) == 0) {
            names[i] = name;
            return i + 1;
        }
    return 0;
}

static bool is_worn(const model_wardrobe *wardrobe, int piece) {
    for (int i = 0; i < wardrobe->default_piece_count; i++)
        if (wardrobe->default_pieces[i] == piece)
            return true;
    return false;
}

static bool describe_model(const gltf_recording *recording, const lod_image *images,
                           lod_model *out) {
    const gltf_model *model = recording->setup->model;
    const char *groups[LOD_MOST_GROUPS] = {0};
    *out = (lod_model){gltf_allocate(model->context, model->part_count, sizeof *out->parts),
                       model->part_count};
    for (size_t i = 0; out->parts && i < model->part_count; i++) {
        const model_part *part = &model->parts[i];
        out->parts[i] = (lod_part){.color = part->page == -1 ? (lod_image){0} : images[part->page],
                                   .double_sided = part->double_sided,
                                   .translucent = part->translucent,
                                   .cutoff = part->cutoff,
                                   .unlit = part->unlit,
                                   .group = number_group(groups, part->group),
                                   .is_optional = part->piece != 0,
                                   .is_worn = is_worn(&model->wardrobe, part->piece)};
        describe_material(&part->material, images, &out->parts[i]);
        if (!copy_mesh(recording->setup, part, &out->parts[i].mesh))
            return false;
    }
    return out->parts && gltf_choose_poses(recording, out);
}

static void make_levels(const gltf_recording *recording, const lod_model *model) {
    lod_level levels[LOD_MOST_LEVELS];
    size_t count = lod_make_levels(model, levels);
    for (size_t i = 0; i < count; i++) {
        lod_record_level(model, &levels[i], recording->parts, recording->recorder);
        lod_free_level(model, &levels[i]);
    }
}

static void take_levels(const gltf_recording *recording, const lod_model *model, gltf_model *files,
                        size_t file_count) {
    gltf_context *context = recording->setup->model->context;
    float error = 0;
    for (size_t i = 0; i < file_count && context->error.code == VAT_OK; i++) {
        lod_level level;
        context->path = files[i].path;
        if (gltf_read_level(recording, model, &files[i], &level)) {
            // However alike two levels measure, each must have distances of its own.
            float given = recording->setup->request->level_errors[i];
            error = given > 0 ? given : fmaxf(lod_measure_level(model, &level), GLM_SQRT2f * error);
            level.error = error;
            lod_record_level(model, &level, recording->parts, recording->recorder);
        }
        lod_free_level(model, &level);
    }
    context->path = recording->setup->model->path;
}

bool gltf_add_levels(const gltf_recording *recording, gltf_model *files, size_t file_count) {
    const gltf_model *model = recording->setup->model;
    decoded_image *decoded = gltf_allocate(model->context, model->page_count, sizeof *decoded);
    lod_image *images = gltf_allocate(model->context, model->page_count, sizeof *images);
    if (!decoded || !images)
        return false;
    lod_model described;
    if (decode_pages(model, decoded, images) && describe_model(recording, images, &described)) {
        if (file_count > 0)
            take_levels(recording, &described, files, file_count);
        else
            make_levels(recording, &described);
    }
    for (size_t i = 0; i < model->page_count; i++)
        free(decoded[i].pixels);
    return model->context->error.code == VAT_OK;
}
