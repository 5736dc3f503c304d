// What goes to the GPU before a draw: only what changed, and in a steady frame nothing.
#include "renderer.h"

enum {
    // Past this many changed records, each upload's overhead outweighs sending a few clean ones.
    FEW_RECORDS = 32,
    SHORT_GAP = 64,
};

bool vat_reserve_instances(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    size_t capacity = crowd->capacity;
    bool has_list = gpu->route == VAT_ROUTE_LISTED || gpu->route == VAT_ROUTE_CHUNKS;
    if (gpu->records.bytes < capacity * sizeof(vat_record) ||
        (crowd->fades && gpu->fades.bytes < capacity * sizeof(vat_play_record)))
        vat_touch_all(crowd);
    crowd->list_changed |= has_list && gpu->list.bytes < capacity * sizeof *crowd->list;
    return vat_reserve_store(job, &gpu->records, capacity * sizeof(vat_record)) &&
           (!crowd->fades ||
            vat_reserve_store(job, &gpu->fades, capacity * sizeof(vat_play_record))) &&
           (!has_list || vat_reserve_store(job, &gpu->list, capacity * sizeof *crowd->list));
}

// A fade's record is read only while it lasts, and one that starts makes its instance dirty.
static void write_records(vat_job *job, const vat_crowd *crowd, size_t first, size_t end) {
    vat_write_store(job, &crowd->gpu->records, first * sizeof(vat_record), crowd->records + first,
                    (end - first) * sizeof(vat_record));
    if (crowd->fading)
        vat_write_store(job, &crowd->gpu->fades, first * sizeof(vat_play_record),
                        crowd->fade_records + first, (end - first) * sizeof(vat_play_record));
}

static void write_dirty_runs(vat_job *job, const vat_crowd *crowd) {
    size_t gap = crowd->dirty_count > FEW_RECORDS ? SHORT_GAP : 0, first = 0, end = 0;
    for (size_t word = 0; word <= crowd->count / 64; word++) {
        uint64_t bits = crowd->dirty[word];
        for (size_t index = 64 * word; bits; bits >>= 1, index++) {
            if (!(bits & 1))
                continue;
            if (first == end || index > end + gap) {
                write_records(job, crowd, first, end);
                first = index;
            }
            end = index + 1;
        }
    }
    write_records(job, crowd, first, end);
}

static void upload_records(vat_job *job, vat_crowd *crowd) {
    if (crowd->dirty_count > crowd->count / 2) {
        vat_orphan_store(job, &crowd->gpu->records);
        if (crowd->fading)
            vat_orphan_store(job, &crowd->gpu->fades);
        write_records(job, crowd, 0, crowd->count);
    } else {
        write_dirty_runs(job, crowd);
    }
    memset(crowd->dirty, 0, (crowd->count / 64 + 1) * sizeof *crowd->dirty);
    crowd->dirty_count = 0;
}

// A mesh becomes an entry for each of its chunks, and a flipbook one entry.
static bool expand_list(vat_crowd *crowd) {
    const vat_allocator *allocator = vat_allocator_of(crowd->context);
    vat_crowd_gpu *gpu = crowd->gpu;
    const vat_shape quad = {.chunk_count = 1};
    size_t count = 0;
    if (!VAT_RESERVE(allocator, &gpu->entry_starts, (size_t)crowd->list_count + 1))
        return false;
    for (uint32_t i = 0; i < crowd->list_count; i++) {
        uint32_t index = crowd->list[i];
        const vat_shape *shape = crowd->drawn_as[index] == VAT_AS_MESH
                                     ? &gpu->shapes[crowd->lives[index].member]
                                     : &quad;
        size_t end = count + shape->chunk_count;
        if (end > gpu->entries.capacity && !VAT_RESERVE(allocator, &gpu->entries, end))
            return false;
        gpu->entry_starts.items[i] = (uint32_t)count;
        for (uint32_t chunk = shape->first_chunk; count < end; chunk++)
            gpu->entries.items[count++] = (vat_entry){index, chunk};
    }
    gpu->entry_starts.items[crowd->list_count] = (uint32_t)count;
    gpu->entries.count = count;
    return true;
}

static bool upload_list(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    bool chunks = gpu->route == VAT_ROUTE_CHUNKS;
    if (!vat_build_list(crowd) || (chunks && !expand_list(crowd)))
        return !vat_report_memory(job->context);
    if (chunks && !vat_reserve_store(job, &gpu->list, gpu->entries.capacity * sizeof(vat_entry)))
        return false;
    if (gpu->route != VAT_ROUTE_SINGLY) {
        vat_orphan_store(job, &gpu->list);
        if (chunks)
            vat_write_store(job, &gpu->list, 0, gpu->entries.items,
                            gpu->entries.count * sizeof(vat_entry));
        else
            vat_write_store(job, &gpu->list, 0, crowd->list,
                            crowd->list_count * sizeof *crowd->list);
    }
    crowd->list_changed = false;
    return true;
}

bool vat_upload_changes(vat_job *job, vat_crowd *crowd) {
    vat_crowd_gpu *gpu = crowd->gpu;
    if (!vat_reserve_instances(job, crowd))
        return false;
    if (crowd->takes_changed) {
        vat_update_shapes(job, crowd);
        if (gpu->flipbooks.sheet.count)
            vat_update_flipbooks(job, crowd);
        crowd->takes_changed = false;
    }
    if (gpu->route != VAT_ROUTE_DIRECT && crowd->list_changed && !upload_list(job, crowd))
        return false;
    if (crowd->dirty_count)
        upload_records(job, crowd);
    crowd->info.gpu_bytes = gpu->records.bytes + gpu->fades.bytes + gpu->list.bytes;
    crowd->renderer_bytes =
        gpu->entries.capacity * sizeof(vat_entry) + gpu->entry_starts.capacity * sizeof(uint32_t);
    return true;
}
