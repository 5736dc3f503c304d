// Prints, as JSON, what a game is told of one clip: its events, and at each given time the parts,
// the sockets, the hit boxes and the root's travel.
//     vat-spine-probe DIR CLIP SKIN [TIME]...
// For a wardrobe, SKIN is an outfit such as A+B, or else "default".
#include "outfit.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vat/vat.h>

static outfit_names outfit;
static bool has_outfit;

static void add_floats(cJSON *object, const char *key, const float *values, int count) {
    cJSON_AddItemToObject(object, key, cJSON_CreateFloatArray(values, count));
}

static cJSON *append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_events(cJSON *list, vat_crowd *crowd) {
    const vat_event_info *event;
    for (int i = 0; (event = vat_get_event(crowd, i)); i++) {
        cJSON *item = append_object(list);
        cJSON_AddStringToObject(item, "name", event->name);
        cJSON_AddStringToObject(item, "text", event->text);
        cJSON_AddStringToObject(item, "audio", event->audio);
        cJSON_AddNumberToObject(item, "time", event->time);
        cJSON_AddNumberToObject(item, "integer", event->integer);
        cJSON_AddNumberToObject(item, "number", event->number);
        cJSON_AddNumberToObject(item, "volume", event->volume);
        cJSON_AddNumberToObject(item, "balance", event->balance);
    }
}

static void add_sample(cJSON *sample, vat_crowd *crowd, vat_instance instance, double time) {
    vat_seek(crowd, instance, time);
    vat_instance_info info = *vat_get_instance_info(crowd, instance);
    const vat_asset *asset = vat_get_asset(info.model);

    cJSON *parts = cJSON_AddArrayToObject(sample, "parts");
    vat_pose *pose = has_outfit ? vat_sample_outfit(asset, info.clip, info.skin, time,
                                                    outfit.pieces.items, outfit.pieces.count, NULL)
                                : vat_sample_pose(asset, info.clip, info.skin, time, NULL);
    for (int i = 0; pose && i < pose->part_count; i++) {
        cJSON *part = append_object(parts);
        cJSON_AddStringToObject(part, "name", pose->parts[i]->name);
        add_floats(part, "positions", pose->parts[i]->positions, 3 * pose->parts[i]->vertex_count);
        add_floats(part, "color", pose->parts[i]->color, 4);
        add_floats(part, "dark", pose->parts[i]->dark, 3);
        add_floats(part, "mask", pose->parts[i]->mask ? pose->parts[i]->mask : pose->parts[i]->dark,
                   3 * pose->parts[i]->mask_vertex_count);
    }
    vat_free_pose(pose);

    cJSON *sockets = cJSON_AddObjectToObject(sample, "sockets");
    const vat_asset_info *about = vat_get_asset_info(asset);
    for (int i = 0; i < about->socket_count; i++) {
        float m[16];
        if (vat_get_socket(crowd, instance, i, m) == VAT_OK)
            add_floats(sockets, about->socket_names[i],
                       (float[]){m[0], m[1], m[4], m[5], m[12], m[13]}, 6);
    }

    cJSON *boxes = cJSON_AddObjectToObject(sample, "hitBoxes");
    const vat_hit_box_info *box;
    for (int i = 0; (box = vat_get_hit_box(crowd, instance, i)); i++)
        add_floats(boxes, box->name, box->points, 2 * box->vertex_count);

    float travel[3];
    if (about->has_root_motion &&
        vat_get_root_motion(info.model, info.clip, 0, time, travel) == VAT_OK)
        add_floats(sample, "travel", travel, 3);
}

static void report(vat_crowd *crowd, vat_instance instance, char **times) {
    cJSON *root = cJSON_CreateObject();
    vat_set_time(crowd, 1000);
    add_events(cJSON_AddArrayToObject(root, "events"), crowd);
    cJSON *samples = cJSON_AddArrayToObject(root, "samples");
    vat_set_paused(crowd, instance, true);
    for (; *times; times++)
        add_sample(append_object(samples), crowd, instance, strtod(*times, NULL));

    char *text = cJSON_PrintUnformatted(root);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(root);
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    vat_context *context = vat_create(&(vat_desc){.no_gl = true}, NULL);
    vat_model *model = vat_load_model(context, argv[1], NULL);
    vat_crowd *crowd = vat_create_crowd(context, NULL);
    vat_instance instance = {0};
    if (model && crowd) {
        const vat_asset_info *info = vat_get_asset_info(vat_get_asset(model));
        has_outfit = info->piece_count > 0 && strcmp(argv[3], "default") != 0 &&
                     split_outfit(argv[3], info->piece_names, info->piece_count, &outfit);
        vat_spawn_desc spawn = {
            .model = model,
            .skin = has_outfit ? 0 : vat_find_skin(model, argv[3]),
            .play = {.clip = vat_find_clip(model, argv[2]), .once = true},
            .events = VAT_EVENT_KEY,
        };
        instance = vat_spawn(crowd, &spawn);
    }
    if (instance.id)
        report(crowd, instance, argv + 4);
    vat_destroy(context);
    return instance.id ? EXIT_SUCCESS : EXIT_FAILURE;
}
