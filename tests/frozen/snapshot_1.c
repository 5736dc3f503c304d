// snapshot_1 FOLDER: restores a snapshot of version 1, and checks it against a crowd that is
// brought to the same state by calls. With a second argument it writes the snapshot to that path
// instead.
#include <vat/vat_graph.h>
#include <vat/vat_snapshot.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

enum {
    ARMS = 5,
    DOLL = ARMS,
    INSTANCES,
    REST = 0,
    BENT,
    WAVE,
    ODD,
};

static void check(bool holds, const char *text, int line) {
    if (holds)
        return;
    fprintf(stderr, "snapshot_1.c:%d: %s\n", line, text);
    exit(EXIT_FAILURE);
}

static vat_model *load(vat_context *vat, const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return vat_load_model(vat, path, NULL);
}

static vat_crowd *set_up(vat_context *vat, vat_model *arm, vat_model *doll) {
    vat_crowd *crowd = vat_create_crowd(
        vat, &(vat_crowd_desc){
                 .order = VAT_ORDER_Y, .fades = true, .attachments = true, .outfits = true});
    CHECK(!vat_enable_mixing(crowd) && !vat_add_model(crowd, arm) && !vat_add_model(crowd, doll));
    const vat_blend_clip clips[] = {{"rest", {0}}, {"wave", {1}}};
    vat_blend_space space = vat_add_blend_space(crowd, &(vat_blend_space_desc){clips, 2});
    const vat_parameter_desc parameters[] = {{"x"}, {"go", .trigger = true}};
    const vat_state_desc states[] = {{"move", .space = space, .at = {"x"}},
                                     {"calm", .layer = 1},
                                     {"act", "flip", .layer = 1, .once = true, .mask = "elbow"}};
    const vat_transition_desc transitions[] = {{"calm", "act", {{"go"}}, .fade = 0.75f},
                                               {"act", "calm", .exit_time = 1, .fade = 0.5f}};
    CHECK(
        vat_add_graph(crowd, &(vat_graph_desc){arm, parameters, 2, states, 3, transitions, 2}).id);
    return crowd;
}

static void play(vat_crowd *crowd, vat_model *arm, vat_model *doll) {
    vat_instance all[INSTANCES + 1];
    for (int i = 0; i <= INSTANCES; i++)
        all[i] = vat_spawn(crowd, &(vat_spawn_desc){i == DOLL ? doll : arm,
                                                    .position = {(float)i, (float)(i % 3)},
                                                    .events = VAT_EVENT_LOOP | VAT_EVENT_FINISH,
                                                    .user = (uint64_t)i});
    vat_remove(crowd, all[INSTANCES]);
    vat_set_graph(crowd, all[0], (vat_graph){1});
    vat_set_parameter(crowd, all[0], 0, 0.75f);
    vat_set_parameter(crowd, all[0], 1, 1);
    vat_queue(crowd, all[1], &(vat_play_desc){WAVE, .once = true, .speed = -2, .fade = 0.25f});
    vat_set_goal(crowd, all[1], 0,
                 &(vat_goal_desc){VAT_GOAL_REACH, 3, .target = {20, 20}, .bend = {0, 1}});
    vat_set_bones(crowd, all[2],
                  &(vat_bones_desc){1, (int[]){2},
                                    (float[16]){0, 1, 0, 0, -1, [10] = 1, [12] = 20, [15] = 1}});
    vat_play_layer(crowd, all[2], 2,
                   &(vat_layer_desc){{WAVE}, .additive = true, .reference = "rest"});
    vat_attach(crowd, all[DOLL], &(vat_attach_desc){all[0], "tip", "hand"});
    vat_set_outfit(crowd, all[DOLL], (const char *[]){"helmet", "cape"}, 2);
    vat_set_group_color(crowd, all[DOLL], "team", 1, 0, 0.5f);
    // So many interruptions leave one instance with a held pose of steps, and one with a whole
    // pose.
    for (int i = 1; i <= 8; i++) {
        vat_play(crowd, all[3], &(vat_play_desc){i % 2 ? WAVE : BENT, .fade = 1});
        if (i > 5)
            vat_play(crowd, all[4], &(vat_play_desc){i % 2 ? WAVE : ODD, .fade = 1});
        vat_set_time(crowd, i / 16.0);
    }
}

static void compare_poses(vat_pose *a, vat_pose *b) {
    CHECK(a && b && a->part_count == b->part_count);
    for (int part = 0; part < a->part_count; part++) {
        for (int i = 0; i < 3 * a->parts[part]->vertex_count; i++)
            CHECK(fabsf(a->parts[part]->positions[i] - b->parts[part]->positions[i]) < 0.02f);
        for (int i = 0; i < 4; i++)
            CHECK(fabsf(a->parts[part]->color[i] - b->parts[part]->color[i]) < 0.002f);
    }
    vat_free_pose(a);
    vat_free_pose(b);
}

static void compare(vat_crowd *restored, vat_crowd *played) {
    CHECK(vat_get_crowd_info(restored)->instances == INSTANCES);
    for (int place = 0; place < INSTANCES; place++) {
        vat_instance a = vat_get_instance_at(restored, place),
                     b = vat_get_instance_at(played, place);
        const vat_instance_info info = *vat_get_instance_info(restored, a),
                                *other = vat_get_instance_info(played, b);
        CHECK(info.user == other->user && (uint32_t)a.id == info.user &&
              !info.parent.id == !other->parent.id);
        CHECK(vat_get_graph_info(restored, a)->states[1] ==
              vat_get_graph_info(played, b)->states[1]);
        compare_poses(vat_sample_instance(restored, a), vat_sample_instance(played, b));
    }
    for (int i = 0; vat_get_event(restored, i) || vat_get_event(played, i); i++) {
        const vat_event_info *a = vat_get_event(restored, i), *b = vat_get_event(played, i);
        CHECK(a && b && a->kind == b->kind && a->user == b->user && a->layer == b->layer &&
              fabs(a->time - b->time) < 1e-6);
    }
}

int main(int argc, char **argv) {
    static char bytes[65536], path[4096];
    CHECK(argc >= 2);
    vat_context *vat = vat_create(&(vat_desc){.no_gl = true}, NULL);
    vat_model *arm = load(vat, argv[1], "arm"), *doll = load(vat, argv[1], "doll");
    vat_crowd *played = set_up(vat, arm, doll), *restored = set_up(vat, arm, doll);
    play(played, arm, doll);
    snprintf(path, sizeof path, "%s/crowd.snapshot", argv[1]);
    FILE *file = argc > 2 ? fopen(argv[2], "wb") : fopen(path, "rb");
    CHECK(file);
    if (argc > 2) {
        fwrite(bytes, 1, vat_save_crowd(played, bytes, sizeof bytes), file);
    } else {
        CHECK(vat_restore_crowd(restored, bytes, fread(bytes, 1, sizeof bytes, file)) == VAT_OK);
        for (int step = 1; step <= 12; step++) {
            compare(restored, played);
            vat_set_time(restored, 0.5 + step * 0.17);
            vat_set_time(played, 0.5 + step * 0.17);
        }
    }
    CHECK(fclose(file) == 0 && vat_last_error(vat)->code == VAT_OK);
    vat_destroy(vat);
    return 0;
}
