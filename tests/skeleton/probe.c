// Prints, as a line of JSON for each fade that it reads, the parts that a game is told of.
//     echo FROM_CLIP FROM_TIME TO_CLIP TO_TIME WEIGHT | vat-fade-probe DIR
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <vat/vat.h>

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

static bool probe(vat_context *context, vat_model *model, char *line) {
    vat_crowd *crowd = vat_create_crowd(context, &(vat_crowd_desc){.fades = true});
    vat_instance instance = vat_spawn(crowd, &(vat_spawn_desc){model, .play = read_still(&line)});
    vat_play_desc to = read_still(&line);
    to.fade = 1;
    vat_play(crowd, instance, &to);
    vat_set_time(crowd, strtod(line, NULL));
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
    for (char line[256]; ok && fgets(line, sizeof line, stdin);)
        ok = probe(context, model, line);
    vat_destroy(context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
