// A restored crowd draws as it did, whatever the GPU had of it meanwhile.
#include "rig.h"

#include <vat/vat_snapshot.h>

#include <stdlib.h>

enum {
    COUNT = 30,
};

// Takes out every third instance, fades the rest to another clip, and adds some.
static void stir(rig_scene *s, int clip, int spawns) {
    for (int place = COUNT - 1; place >= 0; place--) {
        vat_instance instance = vat_get_instance_at(s->crowd, place);
        if (instance.id && place % 3 == 0)
            assert_ok(vat_remove(s->crowd, instance));
        else if (instance.id)
            assert_ok(vat_play(s->crowd, instance, &(vat_play_desc){clip, .fade = 1}));
    }
    for (int i = 0; i < spawns; i++)
        rig_spawn(s->crowd, scene_character(&s->scene, i % COUNT));
    assert_ok(vat_set_time(s->crowd, vat_get_crowd_info(s->crowd)->time + 0.25));
    rig_draw(s->crowd, s->view_projection);
}

static void check_restoring(const char *first, const char *second, vat_crowd_desc desc) {
    static rig_scene s;
    rig_fill_scene(&s, first, second, COUNT, desc);
    stir(&s, 1, 0);
    stir(&s, 2, 2);
    rig_picture before = rig_draw(s.crowd, s.view_projection);
    size_t size = vat_save_crowd(s.crowd, NULL, 0);
    void *bytes = test_memory(size);
    assert_int_equal(vat_save_crowd(s.crowd, bytes, size), size);
    for (int spawns = 0; spawns <= 100; spawns += 100) {
        stir(&s, 0, spawns);
        assert_ok(vat_restore_crowd(s.crowd, bytes, size));
        rig_picture after = rig_draw(s.crowd, s.view_projection);
        assert_same_pictures(&before, &after);
    }
    free(bytes);
}

TEST(a_plain_crowd_draws_as_it_did) {
    check_restoring("fox", NULL, (vat_crowd_desc){.fades = true});
}

TEST(a_listed_crowd_draws_as_it_did) {
    check_restoring(TEST_3D ? "golem" : "fox", NULL,
                    (vat_crowd_desc){.order = VAT_ORDER_Y, .fades = true, .cull = true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_plain_crowd_draws_as_it_did),
        RIG_TEST(a_listed_crowd_draws_as_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
