#include "outfit_data.h"

_Static_assert(sizeof((vat_gpu_outfit *)0)->colors == sizeof((vat_outfit *)0)->colors,
               "the GPU has a colour for each group");

static vat_outfit_version version_of(const vat_outfit_upload *upload, uint32_t number) {
    return (vat_outfit_version){
        vat_serial_of(upload->crowd, &upload->crowd->outfits.outfits, number),
        vat_row_of_outfit(&upload->flipbooks->rows, number)};
}

static vat_gpu_outfit encode(const vat_outfit_upload *upload, uint32_t number, uint32_t row) {
    vat_outfit outfit = vat_outfit_at(upload->crowd, number);
    vat_gpu_outfit encoded = {.worn_parts = outfit.piece_set * upload->worn->stride,
                              .flipbooks = vat_directory_index(
                                  upload->flipbooks, (vat_flipbook_key){outfit.model, 0, row})};
    memcpy(encoded.colors, outfit.colors, sizeof encoded.colors);
    return encoded;
}

static void upload_run(vat_outfit_data *outfits, const vat_outfit_upload *upload, uint32_t first,
                       uint32_t end) {
    vat_gpu_outfit *out = vat_write_region(upload->commands, upload->data, VAT_REGION_OUTFITS,
                                           first * sizeof *out, (end - first) * sizeof *out);
    for (uint32_t number = first; out && number < end; number++) {
        vat_outfit_version version = version_of(upload, number);
        outfits->uploaded.items[number] = version;
        *out++ = version.serial ? encode(upload, number, version.row) : (vat_gpu_outfit){0};
    }
}

void vat_plan_outfits(vat_outfit_data *outfits, const vat_outfit_upload *upload) {
    const vat_crowd *crowd = upload->crowd;
    const vat_dirty_set *changed =
        upload->all || upload->flipbooks->rows.changed ? NULL : &crowd->changes.outfits;
    uint32_t end = vat_end_of_numbers(&crowd->outfits.outfits);
    if (!VAT_RESERVE(&crowd->environment->allocator, &outfits->uploaded, end)) {
        upload->commands->failed = true;
        return;
    }
    const size_t wanted[VAT_REGION_COUNT] = {[VAT_REGION_OUTFITS] = end * sizeof(vat_gpu_outfit)};
    vat_reserve_crowd_data(upload->commands, upload->data, true, wanted);
    vat_runs runs = {0};
    VAT_FOR_DIRTY(number, changed, 0, end) {
        vat_outfit_version now = version_of(upload, number), then = outfits->uploaded.items[number];
        if (now.serial && (upload->all || now.serial != then.serial || now.row != then.row))
            vat_add_to_runs(&runs, number);
    }
    for (uint32_t i = 0; i < runs.count; i++)
        upload_run(outfits, upload, runs.firsts[i], runs.ends[i]);
}
