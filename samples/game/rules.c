// The game itself. Of libvat it uses only the public header, and it never draws.
#include "game.h"

#include "dress.h"
#include "scene.h"

#include <math.h>
#include <string.h>

#define RUN_SPEED 185.0f // of the clips, over the ground
#define TOWER_RANGE 620.0f
#define BLAST_RADIUS 70.0f
#define FADE 0.12f
#define CHARACTER_HEIGHT 230.0f

static float roll(game *g, float low, float high) {
    return low + (high - low) * scene_random(g->rolls++, 0);
}

static kind make_kind(vat_model *model, const char *skin, int health, float scale) {
    return (kind){model,
                  vat_find_skin(model, skin),
                  health,
                  scale,
                  vat_find_clip(model, "idle"),
                  vat_find_clip(model, "run"),
                  vat_find_clip(model, "attack"),
                  vat_find_clip(model, "hit"),
                  vat_find_clip(model, "die"),
                  vat_find_event(model, "strike")};
}

static bool is_fox(const game *g, const enemy *e) {
    return e->kind->model == g->mage.model;
}

// An instance's `user` is its index among the enemies, or past them among the towers.
static void spawn_enemy(game *g, enemy *e, float x) {
    static const char *const weapons[] = {"sword", "shield", "torch"};
    const kind *k = &g->kinds[(int)roll(g, 0, 2.3f)];
    int road = (int)roll(g, 0, ROADS);
    *e = (enemy){.xy = {x, (float)road * ROAD_GAP + roll(g, 0, ROAD_WIDTH)},
                 .pace = roll(g, 0.8f, 1.3f),
                 .kind = k,
                 .health = k->health};
    e->instance = vat_spawn(
        g->crowd,
        &(vat_spawn_desc){.model = k->model,
                          .skin = k->skin,
                          .play = {.clip = k->run, .speed = e->pace, .time = roll(g, 0, 1)},
                          .position = {e->xy[0], e->xy[1]},
                          .scale = {k->scale, k->scale},
                          .user = (uint64_t)(e - g->enemies)});
    props_add_shadow(&g->props, e->instance);
    dress_in_colors(g->crowd, e->instance, road % CLANS);
    if (is_fox(g, e))
        dress_raider(g->crowd, e->instance, roll(g, 0, 1));
    else
        e->weapon = props_hand_over(&g->props, e->instance, weapons[(int)roll(g, 0, 3)]);
}

static void spawn_tower(game *g, int index) {
    int road = index / TOWERS_PER_ROAD;
    tower *t = &g->towers[index];
    *t = (tower){.xy = {-200 - 560 * (float)(index % TOWERS_PER_ROAD) - 280 * (float)(road % 2),
                        (float)road * ROAD_GAP + ROAD_WIDTH + 70},
                 .fired_at = -1,
                 .ready_at = roll(g, 0, 1.5f)};
    t->instance =
        vat_spawn(g->crowd, &(vat_spawn_desc){.model = g->mage.model,
                                              .play = {.clip = g->mage.idle, .time = roll(g, 0, 2)},
                                              .position = {t->xy[0], t->xy[1]},
                                              .scale = {-g->mage.scale, g->mage.scale},
                                              .events = VAT_EVENT_KEY,
                                              .user = (uint64_t)(ENEMIES + index)});
    dress_mage(g->crowd, t->instance, roll(g, 0, 1));
}

// Two stand between each pair of towers.
static void plant_tree(game *g, int index) {
    int road = index / TREES_PER_ROAD, along = index % TREES_PER_ROAD, gap = along / 2;
    float x = -410 - 560 * (float)gap - 140 * (float)(along % 2) - 280 * (float)(road % 2);
    float y = (float)road * ROAD_GAP + ROAD_WIDTH + roll(g, 50, 130);
    props_plant(&g->props, roll(g, 0, 1) < 0.5f ? "oak" : "pine", x + roll(g, -30, 30), y,
                roll(g, 1.3f, 2) * (along % 2 ? -1.0f : 1.0f));
}

bool game_start(game *g, vat_context *vat) {
    const vat_model_desc smooth = {.mipmaps = true};
    vat_model *fox = vat_load_model(vat, ASSETS "/fox", &smooth),
              *wisp = vat_load_model(vat, ASSETS "/wisp", &smooth);
    g->crowd = vat_create_crowd(vat, &(vat_crowd_desc){.order = VAT_ORDER_Y,
                                                       .fades = true,
                                                       .flash = true,
                                                       .cull = true,
                                                       .lod = true,
                                                       .lod_pixels = 28,
                                                       .attachments = true,
                                                       .outfits = true});
    if (!fox || !wisp || vat_add_model(g->crowd, fox) || vat_add_model(g->crowd, wisp) ||
        !props_load(&g->props, vat, g->crowd))
        return false;
    g->kinds[0] = make_kind(wisp, "ember", 20, 0.5f);
    g->kinds[1] = make_kind(wisp, "frost", 30, 0.56f);
    g->kinds[2] = make_kind(fox, "default", 45, 0.66f);
    g->mage = make_kind(fox, "default", 0, 1);
    g->muzzle = vat_find_socket(fox, "muzzle");
    for (int i = 0; i < ENEMIES; i++)
        spawn_enemy(g, &g->enemies[i], roll(g, ROAD_START, -100));
    for (int i = 0; i < TOWERS; i++)
        spawn_tower(g, i);
    for (int i = 0; i < ROADS * TREES_PER_ROAD; i++)
        plant_tree(g, i);
    return true;
}

// Marching enemies report nothing, and so cost nothing. The rest play one clip, then another.
static void act(game *g, enemy *e, activity what, int clip, const vat_play_desc *next) {
    e->activity = what;
    vat_set_events(g->crowd, e->instance, VAT_EVENT_KEY | VAT_EVENT_FINISH);
    vat_play(g->crowd, e->instance, &(vat_play_desc){.clip = clip, .once = true, .fade = FADE});
    vat_queue(g->crowd, e->instance, next);
}

// The instance stays the same, with its clan's colour, its shadow and its health bar.
static void rise_as_wisp(game *g, enemy *e) {
    e->kind = &g->kinds[0];
    e->health = e->kind->health;
    vat_set_model(g->crowd, e->instance, e->kind->model);
    vat_set_scale(g->crowd, e->instance, e->kind->scale, e->kind->scale, 1);
}

static void hurt(game *g, enemy *e, int damage) {
    if (e->activity == DYING)
        return;
    g->hits++;
    e->flash = 1;
    e->health = damage < e->health ? e->health - damage : 0;
    if (!e->health_bar.id)
        e->health_bar =
            props_add_health_bar(&g->props, e->instance, CHARACTER_HEIGHT * e->kind->scale);
    if (e->health == 0 && is_fox(g, e))
        rise_as_wisp(g, e);
    props_show_health(&g->props, e->health_bar, (float)e->health / (float)e->kind->health);
    if (e->health == 0 && e->weapon.id)
        props_drop(&g->props, e->weapon, e->xy[0] + 30, e->xy[1]);
    if (e->health == 0)
        act(g, e, DYING, e->kind->die, NULL);
    else
        act(g, e, REELING, e->kind->hit,
            &(vat_play_desc){.clip = e->kind->run, .speed = e->pace, .fade = FADE});
}

void game_smite(game *g, float x, float y) {
    const char *where;
    vat_instance picked = vat_pick_hit_box(g->crowd, x, y, &where);
    uint64_t index = picked.id ? vat_get_instance_info(g->crowd, picked)->user : ENEMIES;
    if (index < ENEMIES)
        hurt(g, &g->enemies[index], strcmp(where, "head") == 0 ? g->enemies[index].health : 10);
}

static float distance(const float a[2], const float b[2]) {
    return sqrtf((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

// The nearest enemy in front of the tower.
static const enemy *find_target(const game *g, const tower *t) {
    const float ahead[] = {t->xy[0] - TOWER_RANGE / 2, t->xy[1]};
    const enemy *nearest = NULL;
    float least = TOWER_RANGE / 2;
    for (const enemy *e = g->enemies; e < g->enemies + ENEMIES; e++)
        if (e->activity != DYING && distance(e->xy, ahead) < least) {
            least = distance(e->xy, ahead);
            nearest = e;
        }
    return nearest;
}

static void fire(game *g, tower *t, int damage) {
    const enemy *target = find_target(g, t);
    float muzzle[16];
    if (!target || vat_get_socket(g->crowd, t->instance, g->muzzle, muzzle) != VAT_OK)
        return;
    t->fired_at = g->time;
    for (int i = 0; i < 2; i++) {
        t->muzzle[i] = muzzle[12 + i];
        t->target[i] = target->xy[i];
    }
    for (enemy *e = g->enemies; e < g->enemies + ENEMIES; e++)
        if (distance(e->xy, t->target) < BLAST_RADIUS)
            hurt(g, e, damage);
}

static void on_enemy_event(game *g, enemy *e, const vat_event_info *event) {
    if (event->instance.id != e->instance.id)
        return; // an earlier event of this frame replaced it
    g->blows += event->event == e->kind->strike;
    if (event->kind != VAT_EVENT_FINISH)
        return;
    if (event->clip == e->kind->die) {
        g->deaths++;
        if (e->weapon.id)
            vat_remove(g->crowd, e->weapon); // it may have been dropped
        vat_remove(g->crowd, e->instance);
        spawn_enemy(g, e, ROAD_START);
    } else if (event->clip == e->kind->attack && e->activity == ATTACKING) {
        e->activity = DYING; // its queued clip has already begun
    } else if (e->activity == REELING) {
        e->activity = MARCHING;
        vat_set_events(g->crowd, e->instance, 0);
    }
}

static void move_enemies(game *g, float seconds) {
    for (enemy *e = g->enemies; e < g->enemies + ENEMIES; e++) {
        if (e->activity == MARCHING)
            e->xy[0] += RUN_SPEED * e->kind->scale * e->pace * seconds;
        if (e->activity == MARCHING && e->xy[0] > -70 * e->pace)
            act(g, e, ATTACKING, e->kind->attack,
                &(vat_play_desc){.clip = e->kind->die, .once = true, .fade = FADE});
        if (e->flash > 0) {
            e->flash -= 5 * seconds;
            vat_set_flash(g->crowd, e->instance, e->flash, e->flash, e->flash);
        }
    }
    vat_update(g->crowd, &(vat_update_desc){.count = ENEMIES,
                                            .instances = {&g->enemies->instance, sizeof(enemy)},
                                            .xy = {g->enemies->xy, sizeof(enemy)}});
}

void game_advance(game *g, double time) {
    float seconds = (float)(time - g->time);
    vat_set_time(g->crowd, g->time = time);
    const vat_event_info *event;
    for (int i = 0; (event = vat_get_event(g->crowd, i)); i++) {
        if (event->user < ENEMIES)
            on_enemy_event(g, &g->enemies[event->user], event);
        else if (event->event == g->mage.strike)
            fire(g, &g->towers[event->user - ENEMIES], event->integer);
    }
    move_enemies(g, seconds);
    for (tower *t = g->towers; t < g->towers + TOWERS; t++) {
        if (time < t->ready_at)
            continue;
        t->ready_at = time + roll(g, 1, 1.6f);
        if (!find_target(g, t))
            continue;
        vat_play(g->crowd, t->instance,
                 &(vat_play_desc){.clip = g->mage.attack, .once = true, .fade = FADE});
        vat_queue(g->crowd, t->instance, &(vat_play_desc){.clip = g->mage.idle, .fade = FADE});
    }
}
