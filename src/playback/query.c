// What an instance is doing, and where its sockets are.
#include "crowd.h"

#include "base/geometry.h"

// As auto_step() in shaders/time.glsl.
static int auto_step(const vat_crowd *crowd, const vat_record *record, const vat_clip *clip) {
    const float *m = crowd->camera.view_projection, *p = record->position, *s = record->scale;
    float w = m[3] * p[0] + m[7] * p[1] + m[11] * p[2] + m[15];
    float pixels = vat_longest_side(&clip->info.bounds) * vat_max(fabsf(s[0]), fabsf(s[1])) *
                   crowd->camera.pixels_per_unit;
    float threshold = crowd->desc.auto_step_pixels * w;
    if (!(pixels < threshold))
        return 1;
    double poses = 4 * pixels < threshold ? 7.5 : 2 * pixels < threshold ? 15 : 30;
    return (int)(clip->info.fps / poses + 0.01);
}

vat_moment vat_drawn_moment(const vat_crowd *crowd, uint32_t index, const vat_cursor *cursor) {
    const vat_clip *clip = vat_clip_of(crowd, index, cursor);
    int step = auto_step(crowd, &crowd->records[index], clip);
    step = step > crowd->lives[index].step ? step : crowd->lives[index].step;
    return vat_find_moment(vat_asset_of(crowd, index), cursor->clip, vat_skin_of(crowd, index),
                           vat_clip_time(cursor, clip->info.duration, crowd->now),
                           step == 1 && crowd->interpolate ? 0 : step);
}

const vat_instance_info *vat_get_instance_info(vat_crowd *crowd, vat_instance instance) {
    uint32_t index;
    if (vat_look_up(crowd, instance, &index))
        return NULL;
    const vat_record *record = &crowd->records[index];
    const vat_life *life = &crowd->lives[index];
    const vat_schedule *schedule = crowd->schedules ? &crowd->schedules[index] : NULL;
    double duration = vat_clip_of(crowd, index, &life->cursor)->info.duration;
    vat_instance_info *info = &crowd->instance_info;
    *info = (vat_instance_info){
        .model = crowd->members.items[life->member].model,
        .skin = vat_skin_of(crowd, index),
        .clip = life->cursor.clip,
        .queued_clip = schedule && schedule->has_queued ? schedule->queued.clip : -1,
        .time = vat_clip_time(&life->cursor, duration, crowd->now),
        .speed = life->cursor.speed,
        .fade = vat_fade_weight(crowd, index, crowd->now),
        .once = life->cursor.once,
        .paused = life->cursor.paused,
        .finished = vat_has_finished(&life->cursor, duration, crowd->now),
        .hidden = vat_is_hidden(crowd, index),
        .position = {record->position[0], record->position[1], record->position[2]},
        .scale = {record->scale[0], crowd->desc.y_down ? -record->scale[1] : record->scale[1],
                  record->scale[2]},
        .sort_key = life->sort_key,
        .user = life->user,
    };
    vat_decode_rotation(record->rotation, info->orientation);
    vat_decode_color(record->tint, info->tint);
    float affine[12];
    vat_box box = vat_model_box(crowd, index);
    vat_instance_affine(record, affine);
    info->bounds = vat_transform_box(affine, &box);
    return info;
}

// Mixed as the vertices around it are: along a line, or as a bone.
static void socket_in_model(const vat_crowd *crowd, uint32_t index, uint32_t channel,
                            float affine[12]) {
    vat_moment to = vat_drawn_moment(crowd, index, &crowd->lives[index].cursor);
    vat_affine_at(&to, channel, affine);
    if (!vat_is_fading(crowd, index))
        return;
    vat_moment from = vat_drawn_moment(crowd, index, &crowd->fades[index].cursor);
    float weight = vat_fade_weight(crowd, index, crowd->now), before[12];
    if (VAT_3D && vat_channel_is_bone(to.asset, channel)) {
        vat_bone a = vat_bone_at(&from, channel), b = vat_bone_at(&to, channel);
        vat_bone mixed = vat_mix_bones(&a, &b, weight);
        vat_bone_to_affine(&mixed, affine);
        return;
    }
    vat_affine_at(&from, channel, before);
    for (int i = 0; i < 12; i++)
        affine[i] = vat_mix(before[i], affine[i], weight);
}

vat_result vat_get_socket(vat_crowd *crowd, vat_instance instance, int socket, float *matrix) {
    uint32_t index;
    vat_result result = vat_look_up(crowd, instance, &index);
    if (result)
        return result;
    const vat_asset *asset = vat_asset_of(crowd, index);
    if (!matrix)
        return vat_report(crowd->context, VAT_ERROR_ARGUMENT, "the socket's matrix is NULL");
    if (socket < 0 || socket >= asset->info.socket_count)
        return vat_report(crowd->context, VAT_ERROR_NOT_FOUND,
                          "the model has no socket %d; bake it with --sockets", socket);
    float local[12], world[12];
    socket_in_model(crowd, index, vat_socket_channel(asset, socket), local);
    vat_instance_affine(&crowd->records[index], world);
    vat_transform_point(world, local + 9, matrix + 12);
    world[9] = world[10] = world[11] = 0;
    for (size_t column = 0; column < 3; column++) {
        vat_transform_point(world, local + 3 * column, matrix + 4 * column);
        matrix[4 * column + 3] = 0;
    }
    matrix[15] = 1;
    return VAT_OK;
}
