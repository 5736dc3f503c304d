// Prints, as a line of JSON for each fade that it reads, the parts that a game is told of.
//     echo FROM_CLIP FROM_TIME TO_CLIP TO_TIME WEIGHT | vat-fade-probe DIR
// In place of a fade, a line may have a mix: a JSON array of layers, from the base up, each with
// `clip` or else `clips` and `at`, and `time`, `weight`, `mask`, `onlyKeyed` and `additive`.
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <vat/vat_mix.h>

static void print_pose(const vat_pose *pose) {
    cJSON *parts = cJSON_CreateArray();
    for (int i = 0; i < pose->part_count; i++) {
        const vat_part_info *info = pose->parts[i];
        cJSON *part = cJSON_CreateObject();
        cJSON_AddStringToObject(part, "name", info->name);
        cJSON_AddItemToObject(part, "positions",
                              cJSON_CreateFloatArray(info->positions, 3 * info->vertex_count));
        cJSON_AddItemToObject(part, "indices",
                              cJSON_CreateIntArray((const int *)info->indices, info->index_count));
        cJSON_AddItemToObject(part, "color", cJSON_CreateFloatArray(info->color, 4));
        cJSON_AddItemToArray(parts, part);
    }
    char *text = cJSON_PrintUnformatted(parts);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(parts);
}

static vat_play_desc read_still(char **text) {
    vat_play_desc desc = {.clip = (int)strtol(*text, text, 10), .once = true, .paused = true};
    desc.time = strtod(*text, text);
    return desc;
}

static vat_instance spawn_fade(vat_crowd *crowd, vat_model *model, char *line) {
    vat_instance instance = vat_spawn(crowd, &(vat_spawn_desc){model, .play = read_still(&line)});
    vat_play_desc to = read_still(&line);
    to.fade = 1;
    vat_play(crowd, instance, &to);
    vat_set_time(crowd, strtod(line, NULL));
    return instance;
}

static void read_point(const cJSON *object, float at[2]) {
    for (int i = 0; i < 2; i++)
        at[i] =
            (float)cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItem(object, "at"), i));
}

static vat_layer_desc read_layer(vat_crowd *crowd, const vat_model *model, const cJSON *layer) {
    vat_layer_desc desc = {
        .play = {vat_find_clip(model, cJSON_GetStringValue(cJSON_GetObjectItem(layer, "clip"))),
                 .once = true, .time = cJSON_GetNumberValue(cJSON_GetObjectItem(layer, "time"))},
        .mask = cJSON_GetStringValue(cJSON_GetObjectItem(layer, "mask")),
        .only_keyed = cJSON_IsTrue(cJSON_GetObjectItem(layer, "onlyKeyed")),
        .additive = cJSON_IsTrue(cJSON_GetObjectItem(layer, "additive"))};
    vat_blend_clip clips[VAT_MAX_BLEND_CLIPS];
    int count = 0;
    for (const cJSON *clip; count < VAT_MAX_BLEND_CLIPS &&
                            (clip = cJSON_GetArrayItem(cJSON_GetObjectItem(layer, "clips"), count));
         count++) {
        clips[count].name = cJSON_GetStringValue(cJSON_GetObjectItem(clip, "name"));
        read_point(clip, clips[count].at);
    }
    if (count > 0) {
        desc.space = vat_add_blend_space(crowd, &(vat_blend_space_desc){clips, count});
        read_point(layer, desc.at);
    }
    return desc;
}

static vat_instance spawn_mix(vat_crowd *crowd, vat_model *model, const char *line) {
    cJSON *layers = cJSON_Parse(line);
    vat_enable_mixing(crowd);
    vat_instance instance = vat_spawn(crowd, &(vat_spawn_desc){model});
    for (int i = 0; i < cJSON_GetArraySize(layers); i++) {
        const cJSON *layer = cJSON_GetArrayItem(layers, i);
        vat_layer_desc desc = read_layer(crowd, model, layer);
        vat_play_layer(crowd, instance, i, &desc);
        if (i > 0)
            vat_set_layer_weight(crowd, instance, i,
                                 (float)cJSON_GetNumberValue(cJSON_GetObjectItem(layer, "weight")));
    }
    cJSON_Delete(layers);
    return instance;
}

static bool probe(vat_context *context, vat_model *model, char *line) {
    vat_crowd *crowd = vat_create_crowd(context, &(vat_crowd_desc){.fades = true});
    vat_instance instance =
        *line == '[' ? spawn_mix(crowd, model, line) : spawn_fade(crowd, model, line);
    vat_pose *pose = vat_sample_instance(crowd, instance);
    bool is_posed = pose && vat_last_error(context)->code == VAT_OK;
    if (is_posed)
        print_pose(pose);
    vat_free_pose(pose);
    vat_destroy_crowd(crowd);
    return is_posed;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    vat_context *context = vat_create(&(vat_desc){.no_gl = true}, NULL);
    vat_model *model = vat_load_model(context, argv[1], NULL);
    bool ok = model != NULL;
    for (char line[4096]; ok && fgets(line, sizeof line, stdin);)
        ok = probe(context, model, line);
    vat_destroy(context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
