#include "army.h"

#include "output.h"
#include "scene.h"
#include "wardrobe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FILES = 8,
    RANKS = 10,
    COMPANY = FILES * RANKS,
};

#define HEIGHT 2.0f
#define SPACING 2.1f
#define COMPANY_WIDTH ((FILES + 2) * SPACING)
#define COMPANY_DEPTH ((RANKS + 3) * SPACING)
#define HEAD 40.0f // the z at which the column ends, behind the camera
#define PACE 2.5f  // units a second

static const float company_colors[][3] = {
    {0.95f, 0.25f, 0.2f}, {0.25f, 0.5f, 1}, {1, 0.8f, 0.2f}, {0.95f, 0.95f, 0.95f}};

typedef struct recruiter {
    const army *army;
    int clip, companies_abreast;
} recruiter;

static int find_march(const vat_model *model) {
    static const char *const names[] = {"walk", "Walk", "Walking_A", "run", "Run"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (vat_find_clip(model, names[i]) >= 0)
            return vat_find_clip(model, names[i]);
    return 0;
}

static bool give_company_color(const army *a, vat_instance soldier, int index) {
    const vat_asset_info *info = vat_get_asset_info(vat_get_asset(a->model));
    const float *c = company_colors[(int)(4 * scene_random(index / COMPANY, 6))];
    for (int i = 0; i < info->group_count; i++)
        if (strcmp(info->group_names[i], "team") == 0)
            return vat_set_group_color(a->crowd, soldier, "team", c[0], c[1], c[2]) == VAT_OK;
    return true;
}

static bool recruit(const recruiter *r, int index, army_soldier *soldier) {
    int company = index / COMPANY, row = company / r->companies_abreast,
        rank = index % COMPANY / FILES;
    float across = (float)(company % r->companies_abreast) - (float)r->companies_abreast / 2;
    float x = across * COMPANY_WIDTH + ((float)(index % FILES) + 1.5f) * SPACING;
    float size = r->army->scale * (0.9f + 0.2f * scene_random(index, 0));
    soldier->start =
        (float)row * COMPANY_DEPTH + ((float)rank + 0.3f * scene_random(index, 1)) * SPACING;
    // A company keeps step, nearly.
    double phase = scene_random(company, 2) + 0.12 * scene_random(index, 3);
    soldier->instance = vat_spawn(
        r->army->crowd, &(vat_spawn_desc){.model = r->army->model,
                                          .play = {.clip = r->clip, .time = phase, .speed = 0.8f},
                                          .position = {x + 0.3f * scene_random(index, 4)},
                                          .scale = {size, size, size}});
    return soldier->instance.id && give_company_color(r->army, soldier->instance, index);
}

bool army_open(army *a, vat_context *vat, vat_model *model, int count, vat_crowd_desc desc) {
    const vat_asset *asset = vat_get_asset(model);
    const vat_asset_info *info = vat_get_asset_info(asset);
    *a = (army){0};
    if (info->mode == VAT_MODE_2D)
        return !report_failure("an army needs a 3D asset");
    int companies = (count + COMPANY - 1) / COMPANY;
    recruiter r = {a, find_march(model), 2 * (int)ceilf(sqrtf((float)companies) / 3)};
    vat_box box = vat_get_clip_info(asset, r.clip)->bounds;
    int rows = (companies + r.companies_abreast - 1) / r.companies_abreast;
    desc.capacity = count + companies;
    desc.cull = true;
    desc.outfits = info->piece_count > 0 || info->group_count > 0;
    *a = (army){.crowd = vat_create_crowd(vat, &desc),
                .model = model,
                .soldiers = calloc((size_t)count, sizeof *a->soldiers),
                .count = count,
                .scale = HEIGHT / fmaxf(box.max[1] - box.min[1], 1e-6f),
                .length = fmaxf((float)rows * COMPANY_DEPTH, 2 * HEAD)};
    bool whole = a->crowd && a->soldiers;
    for (int i = 0; whole && i < count; i++)
        whole = recruit(&r, i, &a->soldiers[i]);
    return whole;
}

static bool give_mascot(const army *a, int index) {
    vat_instance mascot =
        vat_spawn(a->crowd, &(vat_spawn_desc){.model = a->model,
                                              .position = {0, 0.25f * HEIGHT / a->scale, 0},
                                              .scale = {0.45f, 0.45f, 0.45f}});
    const vat_attach_desc on_head = {a->soldiers[index].instance, "head"};
    return mascot.id && give_company_color(a, mascot, index) &&
           vat_attach(a->crowd, mascot, &on_head) == VAT_OK;
}

bool army_equip(army *a) {
    const vat_asset_info *info = vat_get_asset_info(vat_get_asset(a->model));
    bool whole = true, has_head = vat_find_socket(a->model, "head") >= 0;
    for (int i = 0; whole && has_head && i < a->count; i += COMPANY)
        whole = give_mascot(a, i);
    return whole && (info->piece_count == 0 ||
                     wardrobe_dress(&(wardrobe_plan){.outfits = a->count}, a->crowd, 0));
}

void army_close(army *a) {
    vat_destroy_crowd(a->crowd);
    free(a->soldiers);
    *a = (army){0};
}

vat_result army_march(army *a, double time) {
    // It starts with its first rank where the camera looks.
    float marched = (float)fmod(PACE * time + a->length - HEAD, a->length);
    for (army_soldier *s = a->soldiers; s < a->soldiers + a->count; s++)
        s->z = HEAD - (s->start - marched + (s->start < marched ? a->length : 0));
    vat_result result = vat_set_time(a->crowd, time);
    return result ? result
                  : vat_update(a->crowd,
                               &(vat_update_desc){
                                   .count = a->count,
                                   .instances = {&a->soldiers->instance, sizeof *a->soldiers},
                                   .z = {&a->soldiers->z, sizeof *a->soldiers}});
}

camera army_camera(void) {
    return (camera){
        .orbits = true, .target = {0, 3, -12}, .height = 20, .yaw = 0.3f, .pitch = 0.2f};
}
