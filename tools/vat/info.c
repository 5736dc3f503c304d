#include "commands.h"
#include "options.h"

#include <stdio.h>
#include <stdlib.h>

static void print_materials(const vat_asset_info *info, bool json) {
    const struct {
        bool has;
        const char *key, *text;
    } kinds[] = {
        {info->has_emissive, "emissive", "emissive colours"},
        {info->has_normal_maps, "normal_maps", "normal maps"},
        {info->has_metal_or_gloss, "metal_or_gloss", "metal or gloss (shown with highlights)"},
        {info->has_metallic_roughness_maps, "metallic_roughness_maps", "metallic-roughness maps"},
    };
    int count = 0;
    printf("%s", json ? ", \"materials\": [" : "");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (kinds[i].has && json)
            printf("%s\"%s\"", count++ ? ", " : "", kinds[i].key);
        else if (kinds[i].has)
            printf("%s%s", count++ ? ", " : "Its materials have ", kinds[i].text);
    printf("%s", json ? "]" : count > 0 ? ".\n" : "");
}

void print_totals(const vat_asset *asset, bool json) {
    static const char *const modes[] = {"2d", "vertex", "bone"};
    static const char *const kinds[] = {"2D", "3D in vertex mode", "3D in bone mode"};
    const vat_asset_info *info = vat_get_asset_info(asset);
    char data[16], atlas[16], files[16];
    if (json)
        printf("{\"mode\": \"%s\", \"vertices\": %d, \"triangles\": %d, \"pages\": %d, "
               "\"data_bytes\": %zu, \"atlas_bytes\": %zu, \"file_bytes\": %zu",
               modes[info->mode], info->vertex_count, info->triangle_count, info->page_count,
               info->data_bytes, info->atlas_bytes, info->file_bytes);
    else
        printf("%s: %d vertices, %d triangles, %d clip%s\n"
               "On the GPU: %s of animation, %s of atlas on %d page%s. In files: %s.\n",
               kinds[info->mode], info->vertex_count, info->triangle_count, info->clip_count,
               info->clip_count == 1 ? "" : "s", size_text(info->data_bytes, data),
               size_text(info->atlas_bytes, atlas), info->page_count,
               info->page_count == 1 ? "" : "s", size_text(info->file_bytes, files));
    if (info->mode != VAT_MODE_2D)
        print_materials(info, json);
}

void print_levels(const vat_asset *asset, bool json) {
    const vat_asset_info *info = vat_get_asset_info(asset);
    if (json ? info->mode == VAT_MODE_2D : info->level_count == 1)
        return;
    if (json)
        printf(",\n \"levels\": [");
    else
        printf("\n%-5s %10s %9s %6s %11s %10s\n", "level", "triangles", "vertices", "bones",
               "influences", "error");
    const vat_level_info *level;
    for (int i = 0; (level = vat_get_level_info(asset, i)); i++)
        if (json)
            printf("%s\n  {\"triangles\": %d, \"vertices\": %d, \"bones\": %d, \"influences\": %d, "
                   "\"error\": %g}",
                   i ? "," : "", level->triangle_count, level->vertex_count, level->bone_count,
                   level->influence_count, level->error);
        else
            printf("%-5d %10d %9d %6d %11d %10.3g\n", i, level->triangle_count, level->vertex_count,
                   level->bone_count, level->influence_count, level->error);
    if (json)
        printf("]");
}

static void print_names(const char *key, const char *const *names, int count, bool json) {
    if (!json && count == 0)
        return;
    printf(json ? ",\n \"%s\": [" : "%s: ", key);
    for (int i = 0; i < count; i++) {
        char name[128];
        printf("%s", i ? ", " : "");
        if (json)
            print_json_text(names[i]);
        else
            printf("%s", printable(names[i], name, sizeof name));
    }
    printf(json ? "]" : "\n");
}

static void print_clips(const vat_asset *asset, bool json) {
    if (json)
        printf(",\n \"clips\": [");
    else
        printf("\n%-28s %9s %6s %7s %9s %9s\n", "clip", "seconds", "fps", "frames", "width",
               "height");
    const vat_clip_info *clip;
    for (int i = 0; (clip = vat_get_clip_info(asset, i)); i++) {
        const float *min = clip->bounds.min, *max = clip->bounds.max;
        char name[128];
        if (!json) {
            printf("%-28s %9.3f %6g %7d %9.4g %9.4g\n", printable(clip->name, name, sizeof name),
                   clip->duration, clip->fps, clip->frame_count, max[0] - min[0], max[1] - min[1]);
            continue;
        }
        printf("%s\n  {\"name\": ", i ? "," : "");
        print_json_text(clip->name);
        printf(", \"duration\": %.10g, \"fps\": %.10g, \"frames\": %d, "
               "\"bounds\": {\"min\": [%g, %g, %g], \"max\": [%g, %g, %g]}}",
               clip->duration, clip->fps, clip->frame_count, min[0], min[1], min[2], max[0], max[1],
               max[2]);
    }
    if (json)
        printf("]}\n");
}

int run_info(int argc, char **argv) {
    const char *folder = NULL;
    bool json = false;
    const option options[] = {
        {.value = "DIR", .help = "a baked asset", .text = &folder},
        {"--json", .help = "print one JSON object", .flag = &json},
    };
    parse_options(&(command){"vat info", "Checks an asset, and tells what it holds.", options,
                             sizeof options / sizeof *options},
                  argc, argv);
    vat_error error;
    vat_asset *asset = vat_load_asset(&(vat_asset_desc){.folder = folder}, &error);
    if (!asset)
        return report_failure("%s", error.message);
    const vat_asset_info *info = vat_get_asset_info(asset);
    print_totals(asset, json);
    print_names("skins", info->skin_names, info->skin_count, json);
    print_names("pieces", info->piece_names, info->piece_count, json);
    print_names("groups", info->group_names, info->group_count, json);
    print_names("sockets", info->socket_names, info->socket_count, json);
    print_names("bones", info->bone_names, info->bone_count, json);
    print_names("slots", info->slot_names, info->slot_count, json);
    print_names(json ? "hit_boxes" : "hit boxes", info->hit_box_names, info->hit_box_count, json);
    print_names("events", info->event_names, info->event_count, json);
    print_levels(asset, json);
    print_clips(asset, json);
    vat_free_asset(asset);
    return EXIT_SUCCESS;
}
