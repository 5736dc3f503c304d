#include "troupe.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_INSTANCES = 10,
};

// What each model's graph plays, and the bone that its upper layer moves.
static const struct {
    const char *clips[3], *bone;
} roles[] = {{{"rest", "wave", "odd"}, "elbow"},
             {{"rest", "walk", "hit"}},
             {{"idle", "run", "attack"}, "torso"}};

void troupe_open(troupe *t, test_arm_kind kind) {
    *t = (troupe){.model_count = kind < ARM_VERTEX_3D ? 3 : 1};
    t->vat = vat_create(&(vat_desc){.no_gl = true,
                                    .allocator = test_allocator(&t->heap),
                                    .log = test_catch_log,
                                    .log_user = &t->log},
                        NULL);
    t->models[0] = vat_create_model(t->vat, test_arm_asset(kind), NULL);
    if (t->model_count == 1)
        return;
    t->models[1] = vat_create_model(t->vat, test_bake_asset(&stage_character), NULL);
    t->models[2] = vat_create_model(t->vat, test_load(TEST_ASSETS "/fox"), NULL);
}

void troupe_close(troupe *t) {
    vat_destroy(t->vat);
    assert_int_equal(t->heap.live_blocks, 0);
}

static void add_graph(const troupe *t, vat_crowd *crowd, int model) {
    const char *const *clips = roles[model].clips, *bone = roles[model].bone;
    const vat_blend_clip points[] = {{clips[0], {0, 0}}, {clips[1], {1, 0}}, {clips[2], {0, 1}}};
    vat_blend_space space = bone ? vat_add_blend_space(crowd, &(vat_blend_space_desc){points, 3})
                                 : (vat_blend_space){0};
    const vat_parameter_desc parameters[] = {{"x"}, {"pace", 1}, {"go", .trigger = true}};
    const vat_state_desc states[] = {
        {"stand", clips[0]},
        {"move", bone ? NULL : clips[1], space, {bone ? "x" : NULL}, .speed_parameter = "pace"},
        {"act", clips[2], .once = true},
        {"calm", .layer = 1},
        {"wave", clips[2], .layer = 1, .once = true, .speed_parameter = "pace", .mask = bone}};
    const vat_transition_desc transitions[] = {
        {NULL, "act", {{"go"}, {"x", VAT_IS_BELOW, 0.5f}}, .fade = 0.1f, .restarts = true},
        {"stand", "move", {{"x", VAT_IS_ABOVE, 0.1f}}, .fade = 0.3f},
        {"move", "stand", {{"x", VAT_IS_AT_MOST, 0.1f}}, 0.5f, 0.2f},
        {"act", "stand", .exit_time = 0.8f, .fade = 0.25f},
        {"calm", "wave", {{"go"}}, .fade = 0.1f},
        {"wave", "calm", .exit_time = 1, .fade = 0.2f}};
    if (!vat_add_graph(crowd, &(vat_graph_desc){t->models[model], parameters, 3, states,
                                                bone ? 5 : 3, transitions, bone ? 6 : 4})
             .id)
        test_abort("%s", t->log.last.message);
}

vat_crowd *troupe_crowd(troupe *t, vat_order order, bool reversed) {
    vat_crowd *crowd = vat_create_crowd(t->vat, &(vat_crowd_desc){.order = order,
                                                                  .fades = true,
                                                                  .flash = true,
                                                                  .max_events = 200,
                                                                  .attachments = true,
                                                                  .outfits = true});
    assert_ok(vat_enable_mixing(crowd));
    for (int i = 0; i < t->model_count; i++) {
        assert_ok(vat_add_model(crowd, t->models[reversed ? t->model_count - 1 - i : i]));
        add_graph(t, crowd, i);
    }
    return crowd;
}

saved troupe_save(vat_crowd *crowd) {
    size_t size = vat_save_crowd(crowd, NULL, 0);
    saved s = {test_memory(size), size};
    assert_int_equal(vat_save_crowd(crowd, s.bytes, size), size);
    return s;
}

// ---- Hashes -------------------------------------------------------------------------------------

static void add_bytes(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3 + 1;
}

#define ADD_NUMBERS(hash, ...) \
    add_bytes(hash, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

static void add_events(uint64_t *hash, const vat_crowd *crowd) {
    const vat_event_info *e;
    for (int i = 0; (e = vat_get_event(crowd, i)); i++) {
        ADD_NUMBERS(hash, e->kind, (double)e->user, e->clip, e->time, e->event, e->integer,
                    e->layer);
        add_bytes(hash, &e->instance, sizeof e->instance);
        add_bytes(hash, e->text, strlen(e->text));
    }
}

static void add_info(uint64_t *hash, const vat_instance_info *i) {
    ADD_NUMBERS(hash, i->skin, i->clip, i->queued_clip, i->time, i->speed, i->fade, i->once,
                i->paused, i->finished, i->hidden, i->sort_key, (double)i->user, i->tint[0],
                i->tint[3]);
    add_bytes(hash, &i->bounds, sizeof i->bounds);
    add_bytes(hash, &i->parent, sizeof i->parent);
    add_bytes(hash, i->pieces, (size_t)i->piece_count * sizeof *i->pieces);
}

static void add_instance(uint64_t *hash, vat_crowd *crowd, vat_instance instance) {
    add_bytes(hash, &instance, sizeof instance);
    add_info(hash, vat_get_instance_info(crowd, instance));
    vat_pose *pose = vat_sample_instance(crowd, instance);
    for (int i = 0; i < pose->part_count; i++) {
        const vat_part_info *part = pose->parts[i];
        add_bytes(hash, part->positions, 3 * sizeof(float) * (size_t)part->vertex_count);
        add_bytes(hash, part->mask, 3 * sizeof(float) * (size_t)part->mask_vertex_count);
        add_bytes(hash, part->color, sizeof part->color);
    }
    vat_free_pose(pose);
    float socket[16] = {0};
    vat_get_socket(crowd, instance, 0, socket);
    add_bytes(hash, socket, sizeof socket);
    const vat_graph_info *graph = vat_get_graph_info(crowd, instance);
    add_bytes(hash, graph->states, sizeof graph->states);
    add_bytes(hash, graph->parameters, (size_t)graph->parameter_count * sizeof(float));
    const vat_layer_info *l;
    for (int i = 0; i < VAT_MAX_LAYERS && (l = vat_get_layer_info(crowd, instance, i)); i++)
        ADD_NUMBERS(hash, l->clip, l->phase, l->duration, l->speed, l->weight, l->fade, l->at[0]);
}

uint64_t troupe_digest(vat_crowd *crowd) {
    uint64_t hash = 0;
    double time = vat_get_crowd_info(crowd)->time;
    add_bytes(&hash, &time, sizeof time);
    add_events(&hash, crowd);
    for (int place = 0; vat_get_instance_at(crowd, place).id; place++)
        add_instance(&hash, crowd, vat_get_instance_at(crowd, place));
    return hash;
}

// ---- Random calls -------------------------------------------------------------------------------

// The arguments of one call, rolled beforehand.
typedef struct call {
    vat_crowd *crowd;
    vat_instance one, other;
    const vat_asset_info *asset; // that of `one`
    int model, layer, small;     // `small` is from 0 to 3
    bool coin;
    float x, y; // from 0 to 1
    vat_play_desc play;
} call;

static vat_result change_playing(const call *c, int choice) {
    vat_result result = VAT_OK;
    switch (choice) {
    case 0:
        return vat_play(c->crowd, c->one, &c->play);
    case 1: // so many interruptions fold into a base pose
        for (int i = 0; i < 7; i++) {
            result = vat_play(c->crowd, c->one, &(vat_play_desc){(c->small + i) % 4, .fade = 0.7f});
            vat_set_time(c->crowd, vat_get_crowd_info(c->crowd)->time + 0.01);
        }
        return result;
    case 2:
        return vat_queue(c->crowd, c->one, &c->play);
    case 3:
        return c->coin ? vat_seek(c->crowd, c->one, c->x)
                       : vat_set_paused(c->crowd, c->one, !c->small);
    case 4:
        return vat_set_layer_speed(c->crowd, c->one, c->layer, c->play.speed);
    case 5:
        return vat_set_events(c->crowd, c->one, c->coin ? ALL_EVENTS : (unsigned)c->small);
    case 6:
        return vat_set_graph(c->crowd, c->one, (vat_graph){c->small ? (uint32_t)c->model + 1 : 0});
    case 7:
        return vat_set_parameter(c->crowd, c->one, 1, c->play.speed);
    default:
        return vat_set_parameter(c->crowd, c->one, c->coin ? 0 : 2, c->small ? c->x : 0);
    }
}

static vat_result change_mixing(const call *c, int choice) {
    vat_layer_desc layer = {c->play, {c->coin ? 1 + (c->model == 2) : 0}, {c->x, c->y}};
    const float matrix[16] = {1, c->x, [5] = 1, [10] = 1, [12] = 20 * c->y, [15] = 1};
    switch (choice) {
    case 0:
        return vat_stop_layer(c->crowd, c->one, c->layer, c->play.fade);
    case 1:
        return c->coin ? vat_set_layer_weight(c->crowd, c->one, c->layer, c->x)
                       : vat_set_blend_point(c->crowd, c->one, c->layer, c->x, c->y);
    case 2:
        return vat_set_goal(
            c->crowd, c->one, c->small % 2,
            c->layer ? &(vat_goal_desc){(vat_goal_kind)c->coin, 3, .target = {30 * c->x, 30 * c->y}}
                     : NULL);
    case 3:
        vat_set_bones(c->crowd, c->one, c->layer ? &(vat_bones_desc){1, &c->small, matrix} : NULL);
        return vat_set_bones_weight(c->crowd, c->one, c->x);
    default:
        layer.mask = c->layer && c->small % 2 ? roles[c->model].bone : NULL;
        layer.additive = c->layer == 2;
        layer.reference = layer.additive && c->small > 1 ? roles[c->model].clips[0] : NULL;
        layer.stops = c->layer && c->play.once;
        layer.stop_fade = c->y;
        return vat_play_layer(c->crowd, c->one, c->layer, &layer);
    }
}

static vat_result change_the_rest(const troupe *t, const call *c, int choice) {
    const vat_asset_info *asset = c->asset;
    switch (choice) {
    case 0:
        return vat_remove(c->crowd, c->one);
    case 1:
        return vat_attach(c->crowd, c->one,
                          &(vat_attach_desc){c->other, c->small % 2 ? "hand" : NULL,
                                             c->small == 3 ? "hand" : NULL, c->coin, !c->layer});
    case 2:
        return c->coin ? vat_detach(c->crowd, c->one) : vat_set_hidden(c->crowd, c->one, !c->small);
    case 3:
        return vat_set_model(c->crowd, c->one, t->models[c->small % t->model_count]);
    case 4:
        vat_set_group_color(c->crowd, c->one, asset->group_count ? asset->group_names[0] : "", c->x,
                            0, 1);
        return vat_set_outfit(c->crowd, c->one, asset->piece_names,
                              c->small % (asset->piece_count + 1));
    case 5:
        vat_set_skin(c->crowd, c->one, c->coin);
        vat_set_interpolation(c->crowd, c->small > 0);
        return vat_set_frame_step(c->crowd, c->one, 1 + c->layer);
    default:
        vat_set_tint(c->crowd, c->one, c->x, 1, 1, c->y);
        vat_set_sort_key(c->crowd, c->one, (float)c->layer);
        vat_set_scale(c->crowd, c->one, c->coin ? -1 : 1, 1 + c->x, 1);
        vat_set_angle(c->crowd, c->one, c->y);
        return vat_set_position(c->crowd, c->one, c->x, (float)c->small, c->y);
    }
}

static call roll_call(const troupe *t, vat_crowd *crowd, test_random *random) {
    static const float speeds[] = {1, 1, 0.7f, 2, -1.3f, 0};
    int count = vat_get_crowd_info(crowd)->instances, r[12];
    for (int i = 0; i < TEST_COUNT(r); i++)
        r[i] = test_random_below(random, 5040);
    call c = {crowd,
              .model = r[0] % t->model_count,
              r[1] % 4,
              r[2] % 4,
              r[3] % 2,
              (float)r[4] / 5040,
              (float)r[5] / 5040,
              {r[6] % 4, r[7] % 2, r[7] % 9 == 0, speeds[r[8] % 6], r[8] % 5 * 0.1,
               (float)(r[9] % 4) * 0.3f}};
    c.one = vat_get_instance_at(crowd, count ? r[10] % count : 0);
    c.other = vat_get_instance_at(crowd, count ? r[11] % count : 0);
    return c;
}

static uint64_t make_call(const troupe *t, call c, int choice) {
    const vat_crowd_info now = *vat_get_crowd_info(c.crowd);
    if (choice < 8)
        return vat_set_time(c.crowd, now.time + (choice ? choice / 60.0 : 1.5 * c.x - 0.3));
    if (now.instances == 0 || (choice < 10 && now.instances < MOST_INSTANCES)) {
        vat_instance added =
            vat_spawn(c.crowd, &(vat_spawn_desc){t->models[c.model], .play = c.play,
                                                 .events = c.small ? ALL_EVENTS : 0,
                                                 .user = (uint64_t)(c.x * 1e12)});
        vat_set_graph(c.crowd, added, (vat_graph){c.coin ? (uint32_t)c.model + 1 : 0});
        return added.id;
    }
    choice = choice < 10 ? 10 : choice;
    const vat_model *model = vat_get_instance_info(c.crowd, c.one)->model;
    c.asset = vat_get_asset_info(vat_get_asset(model));
    c.model = model == t->models[0] ? 0 : model == t->models[1] ? 1 : 2;
    return choice < 23   ? change_playing(&c, choice - 10)
           : choice < 31 ? change_mixing(&c, choice - 23)
                         : change_the_rest(t, &c, choice - 31);
}

uint64_t troupe_play(troupe *t, vat_crowd *crowd, uint64_t seed, int calls) {
    test_random random = {seed};
    uint64_t hash = 0;
    for (int i = 0; i < calls; i++) {
        call c = roll_call(t, crowd, &random);
        uint64_t result = make_call(t, c, test_random_below(&random, 38));
        add_bytes(&hash, &result, sizeof result);
        add_events(&hash, crowd);
    }
    return hash;
}
