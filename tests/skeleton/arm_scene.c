#include "arm_scene.h"

void open_scene(scene *s, int kind, int clip) {
    *s = (scene){0};
    s->vat = vat_create(&(vat_desc){.no_gl = true,
                                    .allocator = test_allocator(&s->heap),
                                    .log = test_catch_log,
                                    .log_user = &s->log},
                        NULL);
    s->model = vat_load_model(s->vat, test_arm_folder(kind), NULL);
    s->crowd = vat_create_crowd(s->vat, &(vat_crowd_desc){.fades = true});
    s->arm = vat_spawn(s->crowd, &(vat_spawn_desc){s->model, .play.clip = clip});
}

void close_scene(scene *s) {
    vat_destroy(s->vat);
    assert_int_equal(s->heap.live_blocks, 0);
}

void advance(scene *s, double seconds) {
    assert_int_equal(vat_set_time(s->crowd, s->now += seconds), VAT_OK);
}

void fade(scene *s, int clip, double weight) {
    assert_int_equal(vat_play(s->crowd, s->arm, &(vat_play_desc){.clip = clip, .fade = 1}), VAT_OK);
    advance(s, weight);
}

void socket_of(scene *s, const char *name, float matrix[16]) {
    assert_int_equal(vat_get_socket(s->crowd, s->arm, vat_find_socket(s->model, name), matrix),
                     VAT_OK);
}

void assert_on_bone(scene *s, const char *part, size_t vertex, const char *bone, float x, float y) {
    float m[16];
    socket_of(s, bone, m);
    vat_pose *pose = vat_sample_instance(s->crowd, s->arm);
    assert_non_null(test_find_part(pose, part));
    for (size_t i = 0; i < 3; i++)
        assert_near(test_find_part(pose, part)->positions[3 * vertex + i],
                    m[i] * x + m[4 + i] * y + m[12 + i], 2 * TOLERANCE);
    vat_free_pose(pose);
}

void assert_same_pose(vat_pose *a, vat_pose *b, double slack) {
    for (int i = 0; i < b->part_count; i++)
        assert_true(test_find_part(a, b->parts[i]->name) || b->parts[i]->color[3] < slack);
    for (int i = 0; i < a->part_count; i++) {
        const vat_part_info *one = a->parts[i], *other = test_find_part(b, one->name);
        assert_true(other || one->color[3] < slack);
        for (int k = 0; other && k < 3 * one->vertex_count; k++)
            assert_near(other->positions[k], one->positions[k], slack);
        for (int k = 0; other && k < 4; k++)
            assert_near(other->color[k], one->color[k], slack);
        assert_true(!other || other->mask_vertex_count == one->mask_vertex_count);
        for (int k = 0; other && k < 3 * one->mask_vertex_count; k++)
            assert_near(other->mask[k], one->mask[k], slack);
    }
    vat_free_pose(a);
    vat_free_pose(b);
}

void open_mixing_scene(scene *s, int kind, int clip) {
    open_scene(s, kind, clip);
    assert_ok(vat_enable_mixing(s->crowd));
}
