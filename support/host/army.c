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
    vat_crowd *crowd;
    vat_model *model;
    const vat_asset_info *info;
    int clip, companies_abreast;
    float scale;
} recruiter;

static int find_march(const vat_model *model) {
    static const char *const names[] = {"walk", "Walk", "Walking_A", "run", "Run"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (vat_find_clip(model, names[i]) >= 0)
            return vat_find_clip(model, names[i]);
    return 0;
}

static bool give_company_color(const recruiter *r, vat_instance soldier, int index) {
    const float *c = company_colors[(int)(4 * scene_random(index / COMPANY, 6))];
    for (int i = 0; i < r->info->group_count; i++)
        if (strcmp(r->info->group_names[i], "team") == 0)
            return vat_set_group_color(r->crowd, soldier, "team", c[0], c[1], c[2]) == VAT_OK;
    return true;
}

// The first soldier of each company carries a mascot, if the model has a bone for it to stand on.
static bool give_mascot(const recruiter *r, vat_instance soldier, int index) {
    if (index % COMPANY != 0 || vat_find_socket(r->model, "head") < 0)
        return true;
    vat_instance mascot =
        vat_spawn(r->crowd, &(vat_spawn_desc){.model = r->model,
                                              .position = {0, 0.25f * HEIGHT / r->scale, 0},
                                              .scale = {0.45f, 0.45f, 0.45f}});
    return mascot.id && give_company_color(r, mascot, index) &&
           vat_attach(r->crowd, mascot, &(vat_attach_desc){soldier, "head"}) == VAT_OK;
}

static bool recruit(const recruiter *r, int index, army_soldier *soldier) {
    int company = index / COMPANY, row = company / r->companies_abreast,
        rank = index % COMPANY / FILES;
    float across = (float)(company % r->companies_abreast) - (float)r->companies_abreast / 2;
    float x = across * COMPANY_WIDTH + ((float)(index % FILES) + 1.5f) * SPACING;
    float size = r->scale * (0.9f + 0.2f * scene_random(index, 0));
    soldier->start =
        (float)row * COMPANY_DEPTH + ((float)rank + 0.3f * scene_random(index, 1)) * SPACING;
    // A company keeps step, nearly.
    double phase = scene_random(company, 2) + 0.12 * scene_random(index, 3);
    soldier->instance = vat_spawn(
        r->crowd, &(vat_spawn_desc){.model = r->model,
                                    .play = {.clip = r->clip, .time = phase, .speed = 0.8f},
                                    .position = {x + 0.3f * scene_random(index, 4)},
                                    .scale = {size, size, size}});
    return soldier->instance.id && give_company_color(r, soldier->instance, index) &&
           give_mascot(r, soldier->instance, index);
}

bool army_open(army *a, vat_context *vat, vat_model *model, int count, vat_crowd_desc desc) {
    const vat_asset *asset = vat_get_asset(model);
    recruiter r = {.model = model, .info = vat_get_asset_info(asset), .clip = find_march(model)};
    *a = (army){0};
    if (r.info->mode == VAT_MODE_2D)
        return !report_failure("an army needs a 3D asset");
    vat_box box = vat_get_clip_info(asset, r.clip)->bounds;
    int companies = (count + COMPANY - 1) / COMPANY;
    r.scale = HEIGHT / fmaxf(box.max[1] - box.min[1], 1e-6f);
    r.companies_abreast = 2 * (int)ceilf(sqrtf((float)companies) / 3);
    int rows = (companies + r.companies_abreast - 1) / r.companies_abreast;
    desc.capacity = count + companies;
    desc.cull = desc.attachments = true;
    desc.outfits = r.info->piece_count > 0 || r.info->group_count > 0;
    r.crowd = vat_create_crowd(vat, &desc);
    *a = (army){r.crowd, calloc((size_t)count, sizeof *a->soldiers), count,
                fmaxf((float)rows * COMPANY_DEPTH, 2 * HEAD)};
    bool whole = a->crowd && a->soldiers;
    for (int i = 0; whole && i < count; i++)
        whole = recruit(&r, i, &a->soldiers[i]);
    return whole &&
           (!desc.outfits || wardrobe_dress(&(wardrobe_plan){.outfits = count}, a->crowd, 0));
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
