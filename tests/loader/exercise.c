#include "exercise.h"

#include "support.h"

#include <string.h>

enum {
    MOST_TAKES = 6,
};

static void add(uint64_t *hash, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)data)[i]) * 0x100000001B3u;
}

static void add_pose(uint64_t *hash, vat_pose *pose) {
    for (int i = 0; pose && i < pose->part_count; i++) {
        const vat_part_info *part = pose->parts[i];
        add(hash, part->name, strlen(part->name));
        add(hash, part->positions, 3 * sizeof(float) * (size_t)part->vertex_count);
        add(hash, part->uvs, 2 * sizeof(float) * (size_t)part->vertex_count);
        add(hash, part->indices, sizeof(uint32_t) * (size_t)part->index_count);
        add(hash, part->mask, 3 * sizeof(float) * (size_t)part->mask_vertex_count);
        add(hash, part->color, sizeof part->color);
        add(hash, part->dark, sizeof part->dark);
    }
    vat_free_pose(pose);
}

// Often enough that the held pose is folded into a base.
static void interrupt(uint64_t *hash, vat_crowd *crowd, vat_instance it,
                      const vat_asset_info *info) {
    for (int i = 0; info->bone_count > 0 && i < 7; i++) {
        float matrix[16] = {0};
        vat_play(crowd, it, &(vat_play_desc){.clip = i % info->clip_count, .fade = 1});
        vat_set_time(crowd, vat_get_crowd_info(crowd)->time + 0.4);
        if (i % 3 != 0)
            continue;
        add_pose(hash, vat_sample_instance(crowd, it));
        vat_get_socket(crowd, it, info->socket_count + info->bone_count - 1, matrix);
        add(hash, matrix, sizeof matrix);
        add(hash, &vat_get_instance_info(crowd, it)->bounds, sizeof(vat_box));
    }
}

static void play(uint64_t *hash, vat_context *vat, vat_model *model, int clip, int skin) {
    const vat_asset *asset = vat_get_asset(model);
    vat_crowd *crowd = vat_create_crowd(
        vat, &(vat_crowd_desc){.capacity = 1, .fades = true, .cull = true, .max_events = 32});
    vat_instance it =
        vat_spawn(crowd, &(vat_spawn_desc){model, skin, .events = VAT_EVENT_KEY | VAT_EVENT_LOOP});
    vat_play(crowd, it, &(vat_play_desc){.clip = clip, .fade = 0.1f});
    for (int step = 0; step <= 3; step++) {
        double time = vat_get_clip_info(asset, clip)->duration * step / 3;
        float values[16] = {0};
        add_pose(hash, vat_sample_pose(asset, clip, skin, time, NULL));
        const vat_asset_info *info = vat_get_asset_info(asset);
        if (info->piece_count > 0)
            add_pose(hash, vat_sample_outfit(asset, clip, skin, time, info->piece_names,
                                             info->piece_count * step / 3, NULL));
        vat_set_time(crowd, time);
        for (int i = 0; vat_get_event(crowd, i); i++)
            add(hash, vat_get_event(crowd, i)->name, strlen(vat_get_event(crowd, i)->name));
        vat_get_socket(crowd, it, vat_get_asset_info(asset)->socket_count - 1, values);
        vat_get_root_motion(model, clip, -1, time, values);
        values[3] = vat_pick(crowd, 5, 5).id ? 1 : 0;
        values[7] = vat_pick_hit_box(crowd, 5, 5, NULL).id ? 1 : 0;
        const vat_hit_box_info *box;
        for (int i = 0; (box = vat_get_hit_box(crowd, it, i)); i++)
            add(hash, box->points, 2 * sizeof(float) * (size_t)box->vertex_count);
        add(hash, values, sizeof values);
    }
    if (it.id && clip == 0)
        interrupt(hash, crowd, it, vat_get_asset_info(asset));
    vat_destroy_crowd(crowd);
}

uint64_t exercise_asset(vat_asset *asset) {
    static test_log log;
    uint64_t hash = 0;
    const vat_page_info *page;
    for (int i = 0; (page = vat_get_page_info(asset, i)) && page->pixels; i++)
        add(&hash, page->pixels, 4 * (size_t)page->width * (size_t)page->height);
    const vat_asset_info *info = vat_get_asset_info(asset);
    vat_context *vat =
        vat_create(&(vat_desc){.no_gl = true, .log = test_catch_log, .log_user = &log}, NULL);
    vat_model *model = vat_create_model(vat, asset, NULL);
    for (int take = 0; model && take < info->clip_count * info->skin_count && take < MOST_TAKES;
         take++)
        play(&hash, vat, model, take % info->clip_count, take / info->clip_count);
    vat_destroy(vat);
    return hash;
}
