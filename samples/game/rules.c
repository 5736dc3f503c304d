// The game itself. Of libvat it uses only the public headers, and it never draws.
#include "game.h"

#include "dress.h"
#include "scene.h"

#include <math.h>
#include <string.h>

#define RUN_SPEED 185.0f // of the clips, over the ground
#define TOWER_RANGE 620.0f
#define BLAST_RADIUS 70.0f
#define PATROL_RATE 1.4f // radians a second
#define CHARACTER_HEIGHT 230.0f

static float roll(game *g, float low, float high) {
    return low + (high - low) * scene_random(g->rolls++, 0);
}

static kind make_kind(vat_model *model, const char *skin, int health, float scale) {
    return (kind){model, vat_find_skin(model, skin),  health,
                  scale, vat_find_clip(model, "die"), vat_find_event(model, "strike")};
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
    e->instance = vat_spawn(g->crowd, &(vat_spawn_desc){.model = k->model,
                                                        .skin = k->skin,
                                                        .position = {e->xy[0], e->xy[1]},
                                                        .scale = {k->scale, k->scale},
                                                        .user = (uint64_t)(e - g->enemies)});
    vat_set_graph(g->crowd, e->instance, g->enemy_graph);
    vat_set_parameter(g->crowd, e->instance, ENEMY_PACE, e->pace);
    vat_seek(g->crowd, e->instance, roll(g, 0, 1));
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
    *t = (tower){.middle = -200 - 560 * (float)(index % TOWERS_PER_ROAD) - 280 * (float)(road % 2),
                 .phase = roll(g, 0, 6.28f),
                 .xy = {0, (float)road * ROAD_GAP + ROAD_WIDTH + 70},
                 .quarry = -1,
                 .fired_at = -1};
    t->ready_at = roll(g, 0, 1.5f);
    t->instance = vat_spawn(g->crowd, &(vat_spawn_desc){.model = g->mage.model,
                                                        .scale = {-g->mage.scale, g->mage.scale},
                                                        .events = VAT_EVENT_KEY,
                                                        .user = (uint64_t)(ENEMIES + index)});
    vat_set_graph(g->crowd, t->instance, g->mage_graph);
    // The torso's bone runs up the spine, so the chest faces along its -y.
    vat_set_goal(g->crowd, t->instance, 0,
                 &(vat_goal_desc){VAT_GOAL_AIM, vat_find_bone(g->mage.model, "torso"),
                                  .axis = {0, -1}, .limit = 0.5f});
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
    if (!fox || !wisp || vat_enable_mixing(g->crowd) || vat_add_model(g->crowd, fox) ||
        vat_add_model(g->crowd, wisp) || !props_load(&g->props, vat, g->crowd))
        return false;
    g->kinds[0] = make_kind(wisp, "ember", 20, 0.5f);
    g->kinds[1] = make_kind(wisp, "frost", 30, 0.56f);
    g->kinds[2] = make_kind(fox, "default", 45, 0.66f);
    g->mage = make_kind(fox, "default", 0, 1);
    g->muzzle = vat_find_socket(fox, "muzzle");
    g->enemy_graph = add_enemy_graph(g->crowd, wisp);
    g->mage_graph = add_mage_graph(g->crowd, fox);
    if (!g->enemy_graph.id || !g->mage_graph.id)
        return false;
    for (int i = 0; i < ENEMIES; i++)
        spawn_enemy(g, &g->enemies[i], roll(g, ROAD_START, -100));
    for (int i = 0; i < TOWERS; i++)
        spawn_tower(g, i);
    for (int i = 0; i < ROADS * TREES_PER_ROAD; i++)
        plant_tree(g, i);
    return true;
}

// Marching enemies report nothing and wait for nothing, and so cost nothing.
static void follow_graph(game *g, enemy *e) {
    e->activity = (activity)vat_get_graph_info(g->crowd, e->instance)->states[0];
    vat_set_events(g->crowd, e->instance,
                   e->activity == MARCHING ? 0 : VAT_EVENT_KEY | VAT_EVENT_FINISH);
}

static void tell(game *g, enemy *e, int parameter) {
    vat_set_parameter(g->crowd, e->instance, parameter, 1);
    follow_graph(g, e);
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
    tell(g, e, e->health == 0 ? ENEMY_DEAD : ENEMY_HIT);
}

static void smite(game *g, float x, float y) {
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
    float muzzle[16];
    if (t->quarry < 0 || vat_get_socket(g->crowd, t->instance, g->muzzle, muzzle) != VAT_OK)
        return;
    t->fired_at = g->time;
    for (int i = 0; i < 2; i++) {
        t->muzzle[i] = muzzle[12 + i];
        t->target[i] = g->enemies[t->quarry].xy[i];
    }
    for (enemy *e = g->enemies; e < g->enemies + ENEMIES; e++)
        if (distance(e->xy, t->target) < BLAST_RADIUS)
            hurt(g, e, damage);
}

static void on_enemy_event(game *g, enemy *e, const vat_event_info *event) {
    if (event->instance.id != e->instance.id)
        return; // an earlier event of this frame replaced it
    g->blows += event->event == e->kind->strike;
    if (event->kind != VAT_EVENT_FINISH || event->clip != e->kind->die)
        return;
    g->deaths++;
    if (e->weapon.id)
        vat_remove(g->crowd, e->weapon); // it may have been dropped
    vat_remove(g->crowd, e->instance);
    spawn_enemy(g, e, ROAD_START);
}

static void move_enemies(game *g, float seconds) {
    for (enemy *e = g->enemies; e < g->enemies + ENEMIES; e++) {
        if (e->activity == MARCHING)
            e->xy[0] += RUN_SPEED * e->kind->scale * e->pace * seconds;
        if (e->activity == MARCHING && e->xy[0] > -70 * e->pace)
            tell(g, e, ENEMY_AT_WALL);
        if (e->flash > 0) {
            e->flash -= 5 * seconds;
            vat_set_flash(g->crowd, e->instance, e->flash, e->flash, e->flash);
        }
    }
    vat_update(g->crowd, &(vat_update_desc){.count = ENEMIES,
                                            .instances = {&g->enemies->instance, sizeof(enemy)},
                                            .xy = {g->enemies->xy, sizeof(enemy)}});
}

static void choose_quarry(game *g, tower *t) {
    const enemy *target = find_target(g, t);
    t->ready_at = g->time + roll(g, 1, 1.6f);
    t->quarry = target ? (int)(target - g->enemies) : -1;
    if (target)
        vat_set_parameter(g->crowd, t->instance, MAGE_CAST, 1);
}

// A mage always faces the enemy, so it walks back towards the wall backwards.
static void steer_mage(game *g, tower *t, float seconds) {
    float angle = (float)fmod(PATROL_RATE * g->time + t->phase, 6.283185307);
    float speed = PATROL * PATROL_RATE * cosf(angle);
    t->xy[0] = t->middle + PATROL * sinf(angle);
    t->gait[MAGE_STRIDE] = fabsf(speed) / RUN_SPEED;
    t->gait[MAGE_WAY] = speed < 0 ? 1 : -1;
    if (t->quarry >= 0 && distance(g->enemies[t->quarry].xy, t->xy) > 2 * TOWER_RANGE)
        t->quarry = -1; // it died, and another has taken its place at the start of a road
    if (g->time >= t->ready_at)
        choose_quarry(g, t);
    float ease = fminf(8 * seconds, 1), ease_aim = t->aim_weight < 0.01f ? 1 : ease;
    for (int i = 0; t->quarry >= 0 && i < 2; i++)
        t->aim[i] += (g->enemies[t->quarry].xy[i] + (i ? 50.0f : 0) - t->aim[i]) * ease_aim;
    t->aim_weight += ((float)(t->quarry >= 0) - t->aim_weight) * ease;
}

static void move_mages(game *g, float seconds) {
    const vat_array mages = {&g->towers->instance, sizeof(tower)};
    for (tower *t = g->towers; t < g->towers + TOWERS; t++)
        steer_mage(g, t, seconds);
    vat_update(g->crowd, &(vat_update_desc){TOWERS, mages, .xy = {g->towers->xy, sizeof(tower)}});
    vat_update_parameters(g->crowd,
                          &(vat_parameter_update_desc){
                              MAGE_STRIDE, 2, TOWERS, mages, {g->towers->gait, sizeof(tower)}});
    vat_update_goals(g->crowd, &(vat_goal_update_desc){0,
                                                       TOWERS,
                                                       mages,
                                                       {g->towers->aim, sizeof(tower)},
                                                       {&g->towers->aim_weight, sizeof(tower)}});
}

void game_step(game *g, game_input input) {
    float seconds = (float)(input.time - g->time);
    vat_set_time(g->crowd, g->time = input.time);
    for (enemy *e = g->enemies; e < g->enemies + ENEMIES; e++)
        if (e->activity != MARCHING)
            follow_graph(g, e);
    const vat_event_info *event;
    for (int i = 0; (event = vat_get_event(g->crowd, i)); i++) {
        if (event->user < ENEMIES)
            on_enemy_event(g, &g->enemies[event->user], event);
        else if (event->event == g->mage.strike)
            fire(g, &g->towers[event->user - ENEMIES], event->integer);
    }
    move_enemies(g, seconds);
    move_mages(g, seconds);
    if (input.smites)
        smite(g, input.point[0], input.point[1]);
}
