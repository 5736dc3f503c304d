// The methods that are libvat, through its public header alone.
#include "bench.h"

#include <stdlib.h>

typedef struct crowds {
    vat_crowd *each[SCENE_MAX_MODELS];
    int count;
    vat_instance *handles;
} crowds;

static void destroy(void *state) {
    crowds *c = state;
    for (int i = 0; i < c->count; i++)
        vat_destroy_crowd(c->each[i]);
    free(c->handles);
    free(c);
}

static void *create_with(scenario *s, const model_set *from, vat_crowd_desc desc) {
    crowds *c = bench_allocate(1, sizeof *c);
    if (s->kind == SCENARIO_BATTLE) {
        c->each[c->count++] = battle_create_crowd(&s->battle, from->vat, desc);
        return c;
    }
    c->handles = bench_allocate((size_t)s->count, sizeof *c->handles);
    desc.cull = s->kind == SCENARIO_OFFSCREEN;
    desc.order = s->kind == SCENARIO_MIXED ? VAT_ORDER_Y : VAT_ORDER_SPAWN;
    c->each[c->count++] = scene_create_crowd(&from->scene, from->vat, desc, c->handles);
    return c;
}

static void *create_plain(scenario *s) {
    return create_with(s, &s->instanced, (vat_crowd_desc){0});
}

static void *create_singly(scenario *s) {
    return create_with(s, &s->singly, (vat_crowd_desc){0});
}

static void *create_lod(scenario *s) {
    return create_with(s, &s->instanced, (vat_crowd_desc){.lod = true});
}

static void *create_discarding(scenario *s) {
    return create_with(s, &s->instanced, (vat_crowd_desc){.discard_clear = true});
}

// Every instance is a third of the way through the longest fade that there is, to another clip.
static void *create_fading(scenario *s) {
    const scene_model *model = s->instanced.scene.models;
    crowds *c = create_with(s, &s->instanced, (vat_crowd_desc){.fades = true, .time = -20});
    for (int i = 0; i < s->count; i++)
        vat_play(
            c->each[0], c->handles[i],
            &(vat_play_desc){.clip = model->clips[(s->characters[i].clip + 1) % model->clip_count],
                             .time = s->characters[i].phase,
                             .fade = 60});
    return c;
}

static void *create_dressed(scenario *s, bool lod) {
    crowds *c = create_with(s, &s->instanced, (vat_crowd_desc){.lod = lod, .outfits = true});
    if (c->each[0] && !wardrobe_dress(&s->wardrobe, c->each[0], 0))
        exit(EXIT_FAILURE);
    return c;
}

static void *create_outfits(scenario *s) {
    return create_dressed(s, false);
}

static void *create_outfits_lod(scenario *s) {
    return create_dressed(s, true);
}

// The sprite is a quarter of its bearer's height, and hangs from the first socket if there is one.
static void hand_sprite_to(vat_crowd *crowd, vat_model *sprite, vat_instance bearer) {
    const vat_asset *asset = vat_get_asset(vat_get_instance_info(crowd, bearer)->model);
    const vat_asset_info *info = vat_get_asset_info(asset);
    const vat_box *box = &vat_get_clip_info(asset, 0)->bounds;
    float height = (box->max[1] - box->min[1]) / 4;
    vat_attach(crowd, vat_spawn(crowd, &(vat_spawn_desc){sprite, .scale = {height / 4, height}}),
               &(vat_attach_desc){bearer, info->socket_count > 0 ? info->socket_names[0] : NULL});
}

static void *create_holding(scenario *s) {
    static const uint8_t grey[] = {200, 200, 210, 255};
    crowds *c = create_with(s, &s->instanced, (vat_crowd_desc){.lod = true, .attachments = true});
    vat_model *sprite =
        vat_create_model(s->instanced.vat, vat_create_sprite(&(vat_sprite_desc){grey, 1, 1}, NULL),
                         &(vat_model_desc){.mipmaps = true});
    for (int i = 0; c->each[0] && i < s->count; i++)
        hand_sprite_to(c->each[0], sprite,
                       c->handles ? c->handles[i] : s->battle.units[i].instance);
    vat_release_model(sprite);
    return c;
}

// A crowd for each model, which gives up the painter's order between them.
static void *create_apart(scenario *s) {
    const scene *grid = &s->instanced.scene;
    crowds *c = bench_allocate(1, sizeof *c);
    while (c->count < grid->model_count)
        c->each[c->count++] = vat_create_crowd(s->instanced.vat, NULL);
    for (int i = 0; i < s->count; i++) {
        vat_spawn_desc desc = scene_character(grid, i);
        vat_spawn(c->each[s->characters[i].model], &desc);
    }
    return c;
}

bool draw_crowd(vat_crowd *crowd, const scenario *s, usage *used) {
    const vat_draw_desc desc = {.viewport = {s->host->width, s->host->height}};
    if (vat_draw_with(crowd, s->view_projection, &desc) != VAT_OK)
        return false;
    const vat_crowd_info *info = vat_get_crowd_info(crowd);
    used->draw_calls += info->draw_calls;
    used->upload_bytes += info->upload_bytes;
    used->gpu_bytes += info->gpu_bytes;
    used->cpu_bytes += info->cpu_bytes;
    used->offscreen_draws += info->offscreen_draws;
    used->flipbooks += info->flipbooks;
    used->flipbook_bytes += info->flipbook_bytes;
    used->triangles += info->triangles;
    return true;
}

static bool draw(void *state, const scenario *s, usage *used) {
    const crowds *c = state;
    if (s->kind == SCENARIO_MOVING)
        vat_update(c->each[0],
                   &(vat_update_desc){.count = s->count,
                                      .instances = {c->handles},
                                      .xy = {s->characters->position, sizeof(character)}});
    for (int i = 0; i < c->count; i++) {
        vat_result updated = s->kind == SCENARIO_BATTLE
                                 ? battle_update_crowd(&s->battle, c->each[i], s->time)
                                 : vat_set_time(c->each[i], s->time);
        if (updated != VAT_OK || !draw_crowd(c->each[i], s, used))
            return false;
    }
    return true;
}

const method per_instance_method = {"per-instance", GRID_SCENARIOS, create_singly, draw, destroy};
const method vat_method = {"vat", ALL_SCENARIOS, create_plain, draw, destroy};
const method vat_lod_method = {"vat-lod", ALL_SCENARIOS, create_lod, draw, destroy};
const method vat_apart_method = {"vat-apart", 1 << SCENARIO_MIXED, create_apart, draw, destroy};
const method vat_discard_method = {"vat-discard", 1 << SCENARIO_LARGE, create_discarding, draw,
                                   destroy};
const method vat_fading_method = {"vat-fading", 1 << SCENARIO_MOVING, create_fading, draw, destroy};
const method vat_outfits_method = {"outfits", ALL_SCENARIOS, create_outfits,
                                   draw,      destroy,       .dresses = true};
const method vat_outfits_lod_method = {"outfits-lod", ALL_SCENARIOS, create_outfits_lod,
                                       draw,          destroy,       .dresses = true};
const method vat_holding_method = {"vat-holding",  1 << SCENARIO_STILL | 1 << SCENARIO_BATTLE,
                                   create_holding, draw,
                                   destroy,        .only_2d = true};
