#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHARE_IN_VIEW 0.1f // of SCENARIO_OFFSCREEN
#define LARGE_SIZE 0.25f   // of the screen's height
#define BATTLE_REACH 2.0f  // across a unit, with its weapon and its stride

const char *const scenario_names[SCENARIO_KINDS] = {"still", "moving", "offscreen",
                                                    "mixed", "large",  "battle"};

void *bench_allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        exit(report_failure("out of memory"));
    return block;
}

static float aspect_of(const scenario *s) {
    return (float)s->host->width / (float)s->host->height;
}

static void lay_out(const scenario *s, scene *grid) {
    grid->model_count = s->kind == SCENARIO_MIXED ? grid->model_count : 1;
    scene_lay_out(grid, s->count, aspect_of(s));
    if (s->kind == SCENARIO_LARGE)
        grid->size = fmaxf(grid->size, LARGE_SIZE * (float)grid->rows);
}

static character character_at(const scenario *s, int index) {
    const scene *grid = &s->instanced.scene;
    const battle_unit *units = s->battle.units;
    vat_spawn_desc desc =
        units ? battle_character(&s->battle, index) : scene_character(grid, index);
    character a = {.scale = desc.scale[0],
                   .phase = (float)desc.play.time,
                   .speed = desc.play.speed,
                   .model = (uint8_t)(units ? units[index].model : scene_model_of(grid, index)),
                   .skin = (uint16_t)desc.skin};
    const scene_model *model = &grid->models[a.model];
    while (model->clips[a.clip] != desc.play.clip)
        a.clip++;
    for (int i = 0; i < 3; i++) {
        a.position[i] = desc.position[i];
        a.centre[i] = a.scale * (model->box.min[i] + model->box.max[i]) / 2;
    }
    for (int i = 0; i < 4; i++)
        a.tint[i] = (uint8_t)(255 * desc.tint[i] + 0.5f);
    return a;
}

static void open_battle(scenario *s) {
    scene *models = &s->instanced.scene;
    float pixels = fmaxf(s->pixels, 1);
    if (!battle_open(&s->battle, models, s->count, (float)s->host->width / pixels,
                     (float)s->host->height / pixels))
        exit(report_failure("out of memory"));
    battle_view_projection(&s->battle, aspect_of(s), s->view_projection);
    models->rows = (int)ceilf(s->battle.depth); // for those who look for a unit on the screen
    models->size = BATTLE_REACH;
}

void open_scenario(scenario *s) {
    s->time = 0;
    if (s->kind == SCENARIO_BATTLE) {
        open_battle(s);
    } else {
        lay_out(s, &s->instanced.scene);
        lay_out(s, &s->singly.scene);
    }
    s->characters = bench_allocate((size_t)s->count, sizeof *s->characters);
    for (int i = 0; i < s->count; i++)
        s->characters[i] = character_at(s, i);
    advance_scenario(s);
}

void close_scenario(scenario *s) {
    battle_close(&s->battle);
    free(s->characters);
}

character get_character(const scenario *s, int index) {
    character a = s->characters[index];
    if (s->battle.units)
        memcpy(a.position, s->battle.units[index].position, sizeof a.position);
    return a;
}

void advance_scenario(scenario *s) {
    float sway = 0.2f * (float)(sin(s->time + 1.0 / 60) - sin(s->time));
    s->time += 1.0 / 60;
    if (s->kind == SCENARIO_BATTLE) {
        battle_march(&s->battle);
        return;
    }
    for (int i = 0; s->kind == SCENARIO_MOVING && i < s->count; i++)
        s->characters[i].position[i % 2] += sway;
    camera view = scene_camera(&s->instanced.scene, aspect_of(s));
    if (s->kind == SCENARIO_OFFSCREEN) { // it moves, so that every frame pays for culling
        view.height *= sqrtf(SHARE_IN_VIEW);
        view.target[0] = 0.1f * (float)sin(s->time);
    }
    camera_matrix(&view, aspect_of(s), s->view_projection);
}

bool find_on_screen(const scenario *s, const character *a, float at[2]) {
    const float *m = s->view_projection;
    float x = a->position[0] + a->centre[0], y = a->position[1] + a->centre[1],
          z = a->position[2] + a->centre[2];
    float w = m[3] * x + m[7] * y + m[11] * z + m[15], reach = s->instanced.scene.size / 2;
    bool shows = w > 0;
    for (int i = 0; shows && i < 2; i++) {
        at[i] = (m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]) / w;
        shows = fabsf(at[i]) <= 1 + reach * (fabsf(m[i]) + fabsf(m[4 + i]) + fabsf(m[8 + i])) / w;
    }
    return shows;
}
