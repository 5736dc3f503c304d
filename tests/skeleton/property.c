// Random calls of vat_mix.h, and what must hold after any of them.
#include "arm_scene.h"
#include "random_mix.h"

#include <math.h>
#include <string.h>

enum {
    ROUNDS = 1500,
    MOST_EVENTS = 256,
};

typedef struct player {
    scene scene;
    test_mixing mixing;
    double latest_fades[VAT_MAX_LAYERS];
    int fades_in_a_row[VAT_MAX_LAYERS];
    int event_count;
    vat_event_info events[MOST_EVENTS];
} player;

static void respawn(player *p) {
    scene *s = &p->scene;
    assert_ok(vat_remove(s->crowd, s->arm));
    s->arm = vat_spawn(s->crowd,
                       &(vat_spawn_desc){s->model, .events = VAT_EVENT_LOOP | VAT_EVENT_FINISH});
}

static void open_player(player *p, int kind) {
    *p = (player){0};
    open_scene(&p->scene, kind, ARM_REST);
    p->mixing = test_start_mixing(p->scene.crowd, p->scene.model, 17 + (uint64_t)kind);
    respawn(p);
}

static void go_to(player *p, double time, int frames) {
    const vat_event_info *event;
    p->event_count = 0;
    for (int left = frames - 1; left >= 0; left--) {
        assert_ok(vat_set_time(p->scene.crowd, time - (time - p->scene.now) * left / frames));
        for (int i = 0; (event = vat_get_event(p->scene.crowd, i)); i++) {
            assert_true(p->event_count < MOST_EVENTS);
            p->events[p->event_count++] = *event;
        }
    }
    p->scene.now = time;
}

static void assert_same_events(const player *a, const player *b) {
    assert_int_equal(a->event_count, b->event_count);
    for (int i = 0; i < a->event_count; i++) {
        const vat_event_info *one = &a->events[i], *other = &b->events[i];
        assert_true(one->time == other->time && one->kind == other->kind &&
                    one->clip == other->clip && one->layer == other->layer);
        assert_true(i == 0 || one[-1].time <= one->time);
    }
}

static vat_pose *pose_of(player *p) {
    return vat_sample_instance(p->scene.crowd, p->scene.arm);
}

TEST(poses_and_events_do_not_depend_on_the_frame_rate) {
    static player coarse, fine;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        int events = 0;
        open_player(&coarse, kind);
        open_player(&fine, kind);
        for (int round = 1; round < ROUNDS; round++) {
            test_mix_at_random(&coarse.mixing, coarse.scene.arm);
            test_mix_at_random(&fine.mixing, fine.scene.arm);
            double time = coarse.scene.now + (round % 11 ? round % 5 / 17.0 : 2.3);
            go_to(&coarse, time, 1);
            go_to(&fine, time, 7);
            assert_same_events(&coarse, &fine);
            assert_same_pose(pose_of(&coarse), pose_of(&fine), 0);
            events += fine.event_count;
        }
        assert_true(events > 300);
        close_scene(&coarse.scene);
        close_scene(&fine.scene);
    }
}

static void assert_within_bounds(player *p) {
    const vat_box box = vat_get_instance_info(p->scene.crowd, p->scene.arm)->bounds;
    vat_pose *pose = pose_of(p);
    for (int part = 0; part < pose->part_count; part++)
        for (int i = 0; i < 3 * pose->parts[part]->vertex_count; i++) {
            float at = pose->parts[part]->positions[i];
            assert_true(at >= box.min[i % 3] - 0.01f && at <= box.max[i % 3] + 0.01f);
        }
    vat_free_pose(pose);
}

// A layer above the base has room for two blends that fade out. The base has room for any number.
static bool fits_its_layer(player *p, int layer) {
    if (layer <= 0)
        return layer == 0;
    p->fades_in_a_row[layer] =
        p->scene.now < p->latest_fades[layer] + 1 ? p->fades_in_a_row[layer] + 1 : 1;
    p->latest_fades[layer] = p->scene.now;
    return p->fades_in_a_row[layer] <= 2;
}

TEST(a_fade_starts_from_the_pose_that_shows_and_bounds_hold_it) {
    static player p;
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        size_t settled = 0;
        open_player(&p, kind);
        for (int round = 1; round < ROUNDS; round++) {
            float before[16], after[16];
            socket_of(&p.scene, "hand", before);
            bool is_seamless = fits_its_layer(&p, test_mix_at_random(&p.mixing, p.scene.arm));
            socket_of(&p.scene, "hand", after);
            for (int i = 12; is_seamless && i < 15; i++)
                assert_near(after[i], before[i], TOLERANCE);
            assert_within_bounds(&p);
            go_to(&p, p.scene.now + round % 7 / 13.0, 1);
            if (round % 100 > 0)
                continue;
            respawn(&p);
            size_t bytes = vat_get_crowd_info(p.scene.crowd)->cpu_bytes;
            assert_true(round <= ROUNDS / 2 || bytes == settled);
            settled = bytes;
        }
        close_scene(&p.scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_and_events_do_not_depend_on_the_frame_rate),
        cmocka_unit_test(a_fade_starts_from_the_pose_that_shows_and_bounds_hold_it),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
