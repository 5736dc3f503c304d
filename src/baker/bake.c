// vat_bake(), step by step.
#include "bakery.h"

#include <stdio.h>
#include <stdlib.h>

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

static int compare_entries(const void *a, const void *b) {
    const vat_channel *first = ((const vat_entry *)a)->channel,
                      *second = ((const vat_entry *)b)->channel;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    if (first->part.translucent != second->part.translucent)
        return first->part.translucent ? 1 : -1;
    if (first->part.layer != second->part.layer)
        return first->part.layer < second->part.layer ? -1 : 1;
    return (first > second) - (first < second);
}

static bool list_entries(vat_bakery *bakery) {
    vat_recorder *recorder = bakery->recorder;
    size_t channels = recorder->channels.count, ids = 0, sockets = 0;
    bakery->entries = vat_bakery_memory(bakery, channels, sizeof *bakery->entries);
    bakery->entry_of = vat_bakery_memory(bakery, channels, sizeof *bakery->entry_of);
    if (!bakery->entries || !bakery->entry_of)
        return false;
    for (size_t i = 0; i < channels; i++)
        if (recorder->channels.items[i].shown)
            bakery->entries[bakery->entry_count++].channel = &recorder->channels.items[i];
    qsort(bakery->entries, bakery->entry_count, sizeof *bakery->entries, compare_entries);
    for (uint32_t i = 0; i < bakery->entry_count; i++) {
        const vat_channel *channel = bakery->entries[i].channel;
        bakery->entry_of[channel - recorder->channels.items] = i;
        bakery->entries[i].first_id = (uint32_t)ids;
        bakery->mask_count += channel->kind == VAT_CHANNEL_MASK;
        bakery->part_count += channel->kind <= VAT_CHANNEL_PART;
        sockets += channel->kind == VAT_CHANNEL_SOCKET;
        ids += (size_t)channel->part.vertex_count;
    }
    bakery->id_count = (uint32_t)ids;
    if (bakery->part_count == bakery->mask_count)
        return vat_abort(recorder, VAT_ERROR_ARGUMENT,
                         "no clip shows anything, so there is nothing to bake");
    if (bakery->mask_count > VAT_MAX_MASKS || bakery->part_count > VAT_MAX_PARTS ||
        ids > VAT_MAX_VERTICES || sockets > VAT_MAX_SOCKETS)
        return vat_abort(
            recorder, VAT_ERROR_LIMIT,
            "an asset holds up to %d masks, %d parts, %d vertices and %d sockets; bake "
            "fewer clips or skins at once",
            VAT_MAX_MASKS, VAT_MAX_PARTS, VAT_MAX_VERTICES, VAT_MAX_SOCKETS);
    return true;
}

bool vat_add_file(vat_bakery *bakery, const char *name, const void *data, size_t size) {
    vat_bytes file = {vat_arena_text(&bakery->arena, name),
                      vat_arena_copy(&bakery->arena, data, size, 1), size};
    bakery->files[bakery->file_count++] = file;
    return (file.name && file.data) || vat_out_of_memory(bakery->recorder);
}

static bool add_png(vat_bakery *bakery, const char *name, const uint8_t *pixels, int width,
                    int height) {
    int size;
    uint8_t *png = stbi_write_png_to_mem(pixels, 0, width, height, 4, &size);
    bool added =
        png ? vat_add_file(bakery, name, png, (size_t)size) : vat_out_of_memory(bakery->recorder);
    free(png);
    return added;
}

static bool add_images(vat_bakery *bakery) {
    for (int i = 0; i < bakery->sheet_count; i++) {
        const vat_page *page = &bakery->sheets[i].page;
        char name[32];
        snprintf(name, sizeof name, VAT_PAGE_FILE, i);
        if (!add_png(bakery, name, page->pixels, page->width, page->height))
            return false;
    }
    return add_png(bakery, VAT_DATA_FILE, bakery->pixels, bakery->columns, bakery->rows);
}

vat_result vat_bake(vat_recorder *recorder, const char *folder) {
    // The recording is still sound after a write that failed, so it may be tried again.
    if (recorder && recorder->error.code == VAT_ERROR_FILE)
        recorder->error = (vat_error){0};
    if (vat_recording(recorder) && (!folder || !*folder || recorder->open))
        vat_abort(recorder, VAT_ERROR_ARGUMENT,
                  "vat_bake() needs a folder, and every clip to have ended");
    if (!vat_recording(recorder))
        return vat_recorder_result(recorder);
    vat_bakery bakery = {.recorder = recorder, .arena.allocator = recorder->arena.allocator};
    // The manifest goes last: a program that watches it then finds the other files ready.
    if (list_entries(&bakery) && vat_arrange_places(&bakery) && vat_lay_out_data(&bakery) &&
        vat_choose_anchors(&bakery) && vat_pair_triangles(&bakery) && vat_build_atlas(&bakery) &&
        add_images(&bakery) && vat_write_mesh(&bakery) && vat_write_manifest(&bakery))
        vat_commit(&bakery, folder);
    vat_release_arena(&bakery.arena);
    return recorder->error.code;
}
