// The clips of vat.json, apart from their tracks.
#include "base/geometry.h"
#include "loader.h"

#include <limits.h>

static vat_box read_box(vat_loader *loader, const cJSON *clip, const char *key) {
    const cJSON *object = vat_json_object(loader, clip, key);
    size_t axes = !loader->asset->kind.is_3d ? 2 : 3;
    const cJSON *min = vat_json_items(loader, object, "min", axes);
    const cJSON *max = vat_json_items(loader, object, "max", axes);
    vat_box box = {0};
    for (size_t i = 0; min && max; i++, min = min->next, max = max->next) {
        double low = vat_json_value(loader, min, "min", -VAT_JSON_REACH, VAT_JSON_REACH);
        box.min[i] = (float)low;
        box.max[i] = (float)vat_json_value(loader, max, "max", low, VAT_JSON_REACH);
    }
    return box;
}

static void read_events(vat_loader *loader, const cJSON *object, vat_clip *clip) {
    if (!vat_json_find(object, "events"))
        return;
    const cJSON *events = vat_json_array(loader, object, "events", &clip->event_count), *item;
    vat_event_key *key = clip->events = vat_keep(loader, clip->event_count, sizeof *key);
    if (!key)
        return;
    double earliest = 0;
    cJSON_ArrayForEach(item, events) {
        key->time = earliest = vat_json_number(loader, item, "time", earliest, clip->info.duration);
        key->event = vat_json_int(loader, item, "event", 0, loader->asset->info.event_count - 1);
        key->integer = vat_json_int_or(loader, item, "int", INT_MIN, INT_MAX, 0);
        key->number = vat_json_float_or(loader, item, "float", 0);
        key->volume = vat_json_float_or(loader, item, "volume", 0);
        key->balance = vat_json_float_or(loader, item, "balance", 0);
        key->text = vat_json_text_or(loader, item, "string", "");
        key->audio = vat_json_text_or(loader, item, "audio", "");
        key++;
    }
}

static void read_clip(vat_loader *loader, const cJSON *object, vat_clip *clip) {
    vat_asset *asset = loader->asset;
    vat_clip_info *info = &clip->info;
    info->name = vat_json_text_or(loader, object, "name", "");
    info->fps = vat_json_number(loader, object, "fps", 1e-3, VAT_MAX_FPS);
    info->duration = vat_json_number(loader, object, "duration", 0, 1e9);
    info->frame_count = vat_json_int(loader, object, "frameCount", 1, VAT_MAX_KEYS);
    int expected = vat_frame_count(info->duration, info->fps);
    if (info->frame_count != expected)
        vat_refuse(loader, "clip \"%s\" has %d frames, but %g s at %g fps make %d", info->name,
                   info->frame_count, info->duration, info->fps, expected);
    clip->frame_start = (uint32_t)vat_json_int_or(loader, object, "frameStart", 0, INT_MAX, 0);
    if (clip->frame_start != asset->frame_count)
        vat_refuse(loader, "clip \"%s\" has \"frameStart\" %u, but the clips before it end at %u",
                   info->name, (unsigned)clip->frame_start, (unsigned)asset->frame_count);
    asset->frame_count += (uint32_t)info->frame_count;
    vat_within(loader, asset->frame_count, loader->limits.frames, "frames", "frames");

    info->bounds = read_box(loader, object, "bounds");
    clip->range = vat_json_find(object, "positionBounds")
                      ? read_box(loader, object, "positionBounds")
                      : info->bounds;
    vat_box_add_box(&asset->info.bounds, &info->bounds);
    read_events(loader, object, clip);
}

const cJSON *vat_first_clip(const cJSON *root) {
    const cJSON *clips = vat_json_find(root, "animations");
    return clips ? clips->child : root;
}

bool vat_read_clips(vat_loader *loader, const cJSON *root) {
    vat_asset *asset = loader->asset;
    int count = 1;
    if (vat_json_find(root, "animations") || !vat_json_find(root, "frameCount"))
        vat_json_array(loader, root, "animations", &count);
    if (count == 0)
        return vat_refuse(loader, "has no animations");
    if (count > UINT16_MAX)
        return vat_refuse(loader, "has %d clips, and may have %d", count, UINT16_MAX);
    vat_within(loader, count, loader->limits.clips, "clips", "clips");
    asset->clips = vat_keep(loader, count, sizeof *asset->clips);
    asset->info.clip_count = count;
    asset->info.bounds = vat_empty_box();
    const cJSON *object = vat_first_clip(root);
    for (int i = 0; i < count && vat_loading(loader); i++, object = object->next)
        read_clip(loader, object, &asset->clips[i]);
    return vat_loading(loader);
}
