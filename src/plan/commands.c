#include "commands.h"

enum {
    // Staging memory that a first upload made large is given back after this many small lists.
    ROOMY_LISTS = 60,
    SMALL_STAGING_BYTES = 1 << 20,
};

static const vat_allocator *allocator_of(const vat_commands *commands) {
    return &commands->arena.allocator;
}

void vat_init_commands(vat_commands *commands, const vat_allocator *allocator) {
    *commands = (vat_commands){.arena.allocator = *allocator, .id_count = VAT_STAGING_BUFFER + 1};
}

void vat_release_commands(vat_commands *commands) {
    VAT_RELEASE_LIST(allocator_of(commands), &commands->list);
    VAT_RELEASE_LIST(allocator_of(commands), &commands->draws);
    VAT_RELEASE_LIST(allocator_of(commands), &commands->staging);
    VAT_RELEASE_LIST(allocator_of(commands), &commands->free_ids);
    vat_release_arena(&commands->arena);
}

void vat_cancel_commands(vat_commands *commands) {
    vat_release_arena(&commands->arena);
    commands->list.count = commands->draws.count = commands->staging.count = 0;
    commands->upload_bytes = 0;
    commands->triangles = 0;
    commands->draw_calls = commands->offscreen_draws = 0;
    commands->failed = commands->offscreen = false;
    commands->crowd_desc = NULL;
}

void vat_finish_commands(vat_commands *commands) {
    size_t room = commands->staging.capacity, used = commands->staging.count;
    if (used >= room / 8)
        commands->roomy_lists = 0;
    else if (room > SMALL_STAGING_BYTES && ++commands->roomy_lists >= ROOMY_LISTS)
        VAT_RELEASE_LIST(allocator_of(commands), &commands->staging);
    vat_cancel_commands(commands);
    commands->retired_count = 0;
}

vat_gpu_id vat_need_id(vat_commands *commands, vat_gpu_id *id) {
    vat_gpu_id *free_ids = commands->free_ids.items;
    size_t reusable = commands->free_ids.count - commands->retired_count;
    if (*id)
        return *id;
    if (reusable > 0) {
        *id = free_ids[reusable - 1];
        free_ids[reusable - 1] = free_ids[--commands->free_ids.count];
    } else if (VAT_RESERVE(allocator_of(commands), &commands->free_ids, commands->id_count)) {
        *id = commands->id_count++;
    }
    commands->failed |= !*id;
    return *id;
}

void vat_retire_id(vat_commands *commands, vat_gpu_id *id) {
    if (!*id)
        return;
    commands->free_ids.items[commands->free_ids.count++] = *id;
    commands->retired_count++;
    *id = 0;
}

void vat_add_command(vat_commands *commands, vat_command command) {
    vat_command *added = VAT_APPEND(allocator_of(commands), &commands->list, 1);
    if (added)
        *added = command;
    commands->failed |= !added;
}

void vat_add_draw(vat_commands *commands, const vat_draw_call *draw) {
    vat_add_command(commands, (vat_command){VAT_DRAW, .as.draw = commands->draws.count});
    vat_draw_call *added = VAT_APPEND(allocator_of(commands), &commands->draws, 1);
    if (added) {
        *added = *draw;
        added->offscreen = commands->offscreen;
    }
    commands->failed |= !added;
    if (commands->offscreen) {
        commands->offscreen_draws++;
        return;
    }
    commands->draw_calls += draw->slots ? (int)draw->instances : 1;
    commands->triangles += (uint64_t)draw->instances *
                           (draw->primitive == VAT_STRIP ? draw->count - 2 : draw->count / 3);
}

void *vat_command_data(vat_commands *commands, size_t count, size_t size) {
    void *data = vat_arena_allocate(&commands->arena, count, size);
    commands->failed |= !data;
    return data;
}

void *vat_stage(vat_commands *commands, size_t bytes, size_t *offset) {
    size_t padded = (bytes + VAT_TEXEL_BYTES - 1) / VAT_TEXEL_BYTES * VAT_TEXEL_BYTES;
    *offset = commands->staging.count;
    char *room = VAT_APPEND(allocator_of(commands), &commands->staging, padded);
    commands->failed |= !room;
    commands->upload_bytes += padded;
    return room;
}

void *vat_stage_into(vat_commands *commands, vat_gpu_id array, size_t offset, size_t bytes) {
    size_t staged;
    void *room = vat_stage(commands, bytes, &staged);
    vat_copy_array(commands, array, offset, VAT_STAGING_BUFFER, staged, bytes);
    return room;
}

size_t vat_array_bytes(vat_object_kind kind, size_t bytes) {
    size_t step =
        kind <= VAT_INDEX_BUFFER ? VAT_TEXEL_BYTES : VAT_TEXTURE_WIDTH * vat_texel_bytes_of(kind);
    if (kind > VAT_INDEX_BUFFER && bytes > step * VAT_LAYER_ROWS)
        step *= VAT_LAYER_ROWS;
    return bytes ? ((bytes - 1) / step + 1) * step : step;
}

uint64_t vat_array_limit(vat_object_kind kind) {
    uint64_t most = kind <= VAT_INDEX_BUFFER ? INT32_MAX - VAT_TEXEL_BYTES
                                             : (uint64_t)VAT_TEXTURE_WIDTH * VAT_LAYER_ROWS *
                                                   VAT_MAX_ATLAS_LAYERS * vat_texel_bytes_of(kind);
    return most < SIZE_MAX / 2 ? most : SIZE_MAX / 2;
}

void vat_create_array(vat_commands *commands, vat_gpu_id *id, vat_object_kind kind, size_t bytes) {
    vat_add_command(commands, (vat_command){VAT_CREATE_ARRAY, vat_need_id(commands, id),
                                            .as.array = {kind, 0, vat_array_bytes(kind, bytes)}});
}

void vat_write_array(vat_commands *commands, vat_gpu_id id, size_t offset, const void *data,
                     size_t bytes) {
    commands->upload_bytes += bytes;
    if (bytes > 0)
        vat_add_command(commands,
                        (vat_command){VAT_WRITE_ARRAY, id,
                                      .as.array = {.offset = offset, .bytes = bytes, data}});
}

void vat_copy_array(vat_commands *commands, vat_gpu_id to, size_t offset, vat_gpu_id from,
                    size_t from_offset, size_t bytes) {
    if (bytes > 0)
        vat_add_command(commands, (vat_command){VAT_COPY, to,
                                                .as.array = {.offset = offset,
                                                             .bytes = bytes,
                                                             .source = from,
                                                             .source_offset = from_offset}});
}

void vat_refill_buffer(vat_commands *commands, vat_gpu_id *id, vat_object_kind kind,
                       const void *data, size_t bytes) {
    commands->upload_bytes += bytes;
    vat_add_command(commands, (vat_command){VAT_REFILL, vat_need_id(commands, id),
                                            .as.array = {kind, 0, bytes, data}});
}

void vat_set_target(vat_commands *commands, vat_gpu_id texture, int layer, int width, int height) {
    commands->offscreen = texture != 0;
    vat_add_command(commands,
                    (vat_command){VAT_SET_TARGET, texture,
                                  .as.image = {.area = {0, 0, width, height}, .layer = layer}});
}
