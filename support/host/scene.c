#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define SIZE_2D 1.35f // neighbours overlap a little
#define SIZE_3D 1.1f

float scene_random(int index, int salt) {
    uint32_t bits = (uint32_t)index * 0x9E3779B1u + (uint32_t)salt * 0x85EBCA77u;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    return (float)(bits >> 8) / (1 << 24);
}

static int choose(int index, int salt, int count) {
    return (int)((double)scene_random(index, salt) * count);
}

static float longest_side(const vat_box *box) {
    return fmaxf(box->max[0] - box->min[0],
                 fmaxf(box->max[1] - box->min[1], box->max[2] - box->min[2]));
}

static int by_size(const void *a, const void *b) {
    return (longest_side(a) > longest_side(b)) - (longest_side(a) < longest_side(b));
}

void scene_add_model(scene *s, vat_model *model, const char *const *clips, int clip_count) {
    const vat_asset *asset = vat_get_asset(model);
    const vat_asset_info *info = vat_get_asset_info(asset);
    scene_model *m = &s->models[s->model_count++];
    *m = (scene_model){.model = model};
    s->is_3d = info->mode != VAT_MODE_2D;
    for (int i = 0; i < clip_count && m->clip_count < SCENE_MAX_CLIPS; i++)
        m->clip_count += (m->clips[m->clip_count] = vat_find_clip(model, clips[i])) >= 0;
    if (m->clip_count == 0)
        for (; m->clip_count < info->clip_count && m->clip_count < SCENE_MAX_CLIPS; m->clip_count++)
            m->clips[m->clip_count] = m->clip_count;
    vat_box boxes[SCENE_MAX_CLIPS];
    for (int i = 0; i < m->clip_count; i++)
        boxes[i] = vat_get_clip_info(asset, m->clips[i])->bounds;
    qsort(boxes, (size_t)m->clip_count, sizeof *boxes, by_size);
    m->box = boxes[m->clip_count / 2];
}

bool scene_load(scene *s, vat_context *vat, const string_list *folders, const string_list *clips) {
    for (int i = 0; i < folders->count; i++) {
        vat_model *model =
            vat_load_model(vat, folders->items[i], &(vat_model_desc){.mipmaps = true});
        if (!model)
            return false;
        scene_add_model(s, model, clips->items, clips->count);
    }
    for (int i = 0; i < clips->count; i++) {
        bool known = false;
        for (int m = 0; m < s->model_count; m++)
            known |= vat_find_clip(s->models[m].model, clips->items[i]) >= 0;
        if (!known)
            return !report_failure("%s has no clip \"%s\"; vat info lists its clips",
                                   folders->items[0], clips->items[i]);
    }
    return true;
}

void scene_lay_out(scene *s, int count, float aspect) {
    s->count = count;
    s->columns = (int)fmaxf(1, fminf(ceilf(sqrtf((float)count * aspect)), (float)count));
    s->rows = count > 0 ? (count - 1) / s->columns + 1 : 1;
    s->size = s->is_3d ? SIZE_3D : SIZE_2D;
}

camera scene_camera(const scene *s, float aspect) {
    float height = fmaxf((float)s->rows + 0.6f, ((float)s->columns + 0.6f) / aspect);
    return (camera){.orbits = s->is_3d, .height = s->is_3d ? 1.2f * height : height, .pitch = 0.7f};
}

int scene_model_of(const scene *s, int index) {
    return choose(index, 1, s->model_count);
}

vat_spawn_desc scene_character(const scene *s, int index) {
    const scene_model *m = &s->models[scene_model_of(s, index)];
    const vat_asset *asset = vat_get_asset(m->model);
    int clip = m->clips[choose(index, 2, m->clip_count)], row = index / s->columns;
    float scale = s->size / fmaxf(longest_side(&m->box), 1e-6f);
    float across = (float)(index % s->columns) - (float)(s->columns - 1) / 2 +
                   (scene_random(index, 3) - 0.5f) / 4;
    float down = (float)row - (float)(s->rows - 1) / 2 + (scene_random(index, 4) - 0.5f) / 4;
    vat_spawn_desc desc = {
        .model = m->model,
        .skin = choose(index, 5, vat_get_asset_info(asset)->skin_count),
        .play = {.clip = clip,
                 .speed = 0.7f + 0.6f * scene_random(index, 6),
                 .time = vat_get_clip_info(asset, clip)->duration * scene_random(index, 7)},
        .position = {across, s->is_3d ? 0 : -down, s->is_3d ? down : 0},
        .scale = {scale, scale, scale},
        .tint[3] = 1,
    };
    for (int i = 0; i < 3; i++) {
        desc.position[i] -= scale * (m->box.min[i] + m->box.max[i]) / 2;
        desc.tint[i] = 1 - 0.35f * powf(scene_random(index, 8 + i), 2);
    }
    return desc;
}

vat_crowd *scene_create_crowd(const scene *s, vat_context *vat, vat_crowd_desc desc,
                              vat_instance *handles) {
    desc.capacity = s->count;
    vat_crowd *crowd = vat_create_crowd(vat, &desc);
    bool whole = crowd != NULL;
    for (int i = 0; whole && i < s->model_count; i++)
        whole = vat_add_model(crowd, s->models[i].model) == VAT_OK;
    for (int i = 0; whole && i < s->count; i++) {
        vat_spawn_desc character = scene_character(s, i);
        vat_instance instance = vat_spawn(crowd, &character);
        whole = instance.id != 0;
        if (handles)
            handles[i] = instance;
    }
    if (whole)
        return crowd;
    vat_destroy_crowd(crowd);
    return NULL;
}
