// vat_bake(), step by step.
#include "builder.h"

#include <stdio.h>
#include <stdlib.h>

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

static int compare_outputs(const void *a, const void *b) {
    const vat_channel *first = ((const vat_output_channel *)a)->channel,
                      *second = ((const vat_output_channel *)b)->channel;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    if (first->part.translucent != second->part.translucent)
        return first->part.translucent ? 1 : -1;
    if (first->part.layer != second->part.layer)
        return first->part.layer < second->part.layer ? -1 : 1;
    return (first > second) - (first < second);
}

static bool list_outputs(vat_asset_builder *builder) {
    vat_recorder *recorder = builder->recorder;
    size_t channels = recorder->channels.count, ids = 0;
    builder->outputs = vat_builder_allocate(builder, channels, sizeof *builder->outputs);
    builder->output_of = vat_builder_allocate(builder, channels, sizeof *builder->output_of);
    if (!builder->outputs || !builder->output_of)
        return false;
    for (size_t i = 0; i < channels; i++)
        if (recorder->channels.items[i].shown)
            builder->outputs[builder->output_count++].channel = &recorder->channels.items[i];
    qsort(builder->outputs, builder->output_count, sizeof *builder->outputs, compare_outputs);
    for (uint32_t i = 0; i < builder->output_count; i++) {
        const vat_channel *channel = builder->outputs[i].channel;
        builder->output_of[channel - recorder->channels.items] = i;
        builder->outputs[i].first_id = (uint32_t)ids;
        builder->mask_count += channel->kind == VAT_CHANNEL_MASK;
        builder->part_count += !vat_is_transform(channel);
        ids += (size_t)channel->part.vertex_count;
    }
    builder->id_count = (uint32_t)ids;
    if (builder->part_count == builder->mask_count)
        return vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                                 "no clip shows anything, so there is nothing to bake");
    return true;
}

static bool add_png(vat_asset_builder *builder, const char *name, const uint8_t *pixels, int width,
                    int height) {
    int size;
    uint8_t *png = stbi_write_png_to_mem(pixels, 0, width, height, 4, &size);
    bool added =
        png ? vat_add_file(builder, name, png, (size_t)size) : vat_out_of_memory(builder->recorder);
    free(png);
    return added;
}

static bool add_images(vat_asset_builder *builder) {
    for (int i = 0; i < builder->sheet_count; i++) {
        const vat_page *page = &builder->sheets[i].page;
        char name[32];
        snprintf(name, sizeof name, VAT_PAGE_FILE, i);
        if (!add_png(builder, name, page->pixels, page->width, page->height))
            return false;
    }
    return add_png(builder, VAT_DATA_FILE, builder->pixels, builder->columns, builder->rows);
}

vat_result vat_bake(vat_recorder *recorder, const char *folder) {
    if (!recorder)
        return VAT_ERROR_ARGUMENT;
    vat_free_asset(recorder->baked);
    recorder->baked = NULL;
    // The recording is still whole after a write that failed, so it may be tried again.
    if (recorder->error.code == VAT_ERROR_FILE)
        recorder->error = (vat_error){0};
    if (vat_recorder_ok(recorder) && (!folder || !*folder || recorder->open))
        vat_fail_recorder(recorder, VAT_ERROR_ARGUMENT,
                          "vat_bake() needs a folder, and every clip to have ended");
    if (!vat_recorder_ok(recorder))
        return recorder->error.code;
    vat_asset_builder builder = {.recorder = recorder,
                                 .arena.allocator = recorder->arena.allocator};
    // The manifest goes last: a program that watches it then finds the other files ready.
    if (list_outputs(&builder) && vat_number_bones(&builder) && vat_arrange_submeshes(&builder) &&
        vat_lay_out_data(&builder) && vat_choose_anchors(&builder) &&
        vat_pair_triangles(&builder) && vat_build_atlas(&builder) && add_images(&builder) &&
        vat_write_mesh(&builder) && vat_write_manifest(&builder) && vat_verify_asset(&builder) &&
        vat_commit(&builder, folder))
        recorder->baked = builder.asset;
    else
        vat_free_asset(builder.asset);
    vat_release_arena(&builder.arena);
    return recorder->error.code;
}

const vat_asset *vat_get_baked_asset(const vat_recorder *recorder) {
    return recorder ? recorder->baked : NULL;
}
