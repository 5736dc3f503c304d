#include "crowd_data.h"

void vat_reserve_crowd_data(vat_commands *commands, vat_crowd_data *data, bool in_texture,
                            const size_t wanted[VAT_REGION_COUNT]) {
    bool fits = data->array != 0;
    for (int region = 0; region < VAT_REGION_COUNT; region++)
        fits &= wanted[region] <= data->sizes[region];
    if (fits)
        return;
    vat_object_kind kind = in_texture ? VAT_TEXEL_TEXTURE : VAT_VERTEX_BUFFER;
    size_t step = in_texture ? VAT_ROW_BYTES : VAT_TEXEL_BYTES;
    vat_crowd_data larger = {.in_texture = in_texture};
    for (int region = 0; region < VAT_REGION_COUNT; region++) {
        size_t size = data->sizes[region];
        if (wanted[region] > size)
            size = wanted[region] > size + size / 2 ? wanted[region] : size + size / 2;
        larger.offsets[region] = larger.bytes;
        larger.sizes[region] = (size + step - 1) / step * step;
        larger.bytes += larger.sizes[region];
    }
    larger.bytes = vat_array_bytes(kind, larger.bytes);
    vat_create_array(commands, &larger.array, kind, larger.bytes);
    for (int region = 0; region < VAT_REGION_COUNT; region++)
        vat_copy_array(commands, larger.array, larger.offsets[region], data->array,
                       data->offsets[region], data->sizes[region]);
    vat_retire_id(commands, &data->array);
    *data = larger;
}

void vat_forget_crowd_data(vat_commands *commands, vat_crowd_data *data) {
    vat_retire_id(commands, &data->array);
    *data = (vat_crowd_data){0};
}

void vat_load_draw_list(vat_commands *commands, vat_crowd_data *data, uint64_t serial,
                        vat_gpu_id buffer, const uint32_t *slots, size_t count) {
    if (data->draw_list == serial)
        return;
    data->draw_list = serial;
    size_t offset = data->offsets[VAT_REGION_DRAW_LIST], bytes = count * sizeof *slots;
    if (buffer)
        vat_copy_array(commands, data->array, offset, buffer, 0,
                       vat_array_bytes(VAT_VERTEX_BUFFER, bytes));
    else
        vat_write_array(commands, data->array, offset, slots, bytes);
}

void vat_bind_crowd_data(const vat_crowd_data *data, vat_draw_call *draw) {
    vat_bind_unit(draw, VAT_UNIT_CROWD, data->array);
    for (int region = 0; region < VAT_REGION_COUNT; region++)
        draw->uniforms.regions[region] = (uint32_t)(data->offsets[region] / VAT_TEXEL_BYTES);
}
