#include "arm.h"
#include "stage.h"

#include <string.h>

static void use_crowd(vat_crowd_desc desc) {
    desc.attachments = desc.fades = true;
    stage.crowd = vat_create_crowd(stage.vat, &desc);
}

static vat_instance hold(vat_instance parent, vat_attach_desc desc) {
    vat_instance child = stage_spawn((vat_spawn_desc){.play.paused = true});
    desc.parent = parent;
    assert_ok(vat_attach(stage.crowd, child, &desc));
    return child;
}

// A paused instance's socket is at its origin.
static void assert_at(vat_instance instance, double x, double y) {
    float matrix[16];
    assert_ok(vat_get_socket(stage.crowd, instance, 0, matrix));
    assert_near(matrix[12], x, 0.05);
    assert_near(matrix[13], y, 0.05);
}

static void assert_order(const vat_instance *expected, int count) {
    for (int place = 0; place < count; place++)
        assert_true(vat_get_instance_at(stage.crowd, place).id == expected[place].id);
    assert_int_equal(vat_get_crowd_info(stage.crowd)->instances, count);
}

static void assert_refused(vat_instance child, vat_attach_desc desc, vat_result code,
                           const char *piece) {
    vat_instance before = stage_info(child)->parent;
    assert_int_equal(vat_attach(stage.crowd, child, &desc), code);
    assert_error(vat_last_error(stage.vat), code, piece);
    assert_true(stage_info(child)->parent.id == before.id);
}

TEST(it_follows_the_socket_from_its_own_offset) {
    for (int y_down = 0; y_down < 2; y_down++) {
        use_crowd((vat_crowd_desc){.y_down = y_down});
        vat_instance parent = stage_spawn((vat_spawn_desc){.position = {5, 7}, .scale = {-2, 3}});
        vat_instance sword = hold(parent, (vat_attach_desc){.socket = "hand"});
        vat_instance gem = hold(sword, (vat_attach_desc){0});
        vat_instance bar = hold(parent, (vat_attach_desc){.socket = "hand", .position_only = true});
        assert_ok(vat_set_position(stage.crowd, gem, 1, 2, 0));
        assert_ok(vat_set_position(stage.crowd, bar, 1, 2, 0));
        assert_ok(vat_set_time(stage.crowd, 0.3));
        assert_at(sword, -55, 7);
        assert_at(gem, -57, 13);
        assert_at(bar, -54, 9);
        assert_near(stage_info(sword)->bounds.min[1], y_down ? -23 : 7, 0.05);
        assert_near(stage_info(bar)->bounds.min[1], y_down ? -1 : 9, 0.05);
        assert_true(stage_info(gem)->parent.id == sword.id);
        assert_near(stage_info(gem)->position[1], 2, 0);
    }
}

TEST(detaching_leaves_it_where_it_is) {
    for (int y_down = 0; y_down < 2; y_down++) {
        use_crowd((vat_crowd_desc){.y_down = y_down});
        vat_instance parent = stage_spawn((vat_spawn_desc){.scale = {-2, 2}, .angle = 0.7f});
        vat_instance sword = hold(parent, (vat_attach_desc){.socket = "hand"});
        vat_instance gem = hold(sword, (vat_attach_desc){0});
        float before[16], after[16];
        assert_ok(vat_set_position(stage.crowd, gem, 1, 2, 0));
        assert_ok(vat_set_time(stage.crowd, 0.3));
        assert_ok(vat_get_socket(stage.crowd, gem, 0, before));
        assert_ok(vat_detach(stage.crowd, sword));
        assert_ok(vat_detach(stage.crowd, sword));
        assert_ok(vat_remove(stage.crowd, parent));
        assert_ok(vat_get_socket(stage.crowd, gem, 0, after));
        for (int i = 0; i < 16; i++)
            assert_near(after[i], before[i], 0.01);
        assert_true(stage_info(sword)->parent.id == 0);
    }
}

TEST(a_family_is_sorted_as_its_root) {
    for (vat_order order = VAT_ORDER_SPAWN; order <= VAT_ORDER_KEY; order++) {
        use_crowd((vat_crowd_desc){.order = order});
        vat_instance far = stage_spawn((vat_spawn_desc){.position = {0, 9}, .sort_key = 1});
        vat_instance near = stage_spawn((vat_spawn_desc){.position = {0, 5}, .sort_key = 2});
        vat_instance sword = hold(far, (vat_attach_desc){0}), hat = hold(far, (vat_attach_desc){0});
        vat_instance shadow = hold(near, (vat_attach_desc){.behind = true});
        vat_instance glow = hold(sword, (vat_attach_desc){.behind = true});
        assert_order((vat_instance[]){far, glow, sword, hat, shadow, near}, 6);
        if (order != VAT_ORDER_SPAWN)
            assert_int_equal(vat_find_place(stage.crowd, order == VAT_ORDER_Y ? 7 : 1.5f), 4);
        assert_ok(vat_attach(stage.crowd, sword, &(vat_attach_desc){near}));
        assert_order((vat_instance[]){far, hat, shadow, near, glow, sword}, 6);
    }
}

TEST(hiding_and_removing_take_the_attachments_along) {
    use_crowd((vat_crowd_desc){0});
    vat_instance parent = stage_spawn((vat_spawn_desc){.play.paused = true});
    vat_instance sword = hold(parent, (vat_attach_desc){0}),
                 gem = hold(sword, (vat_attach_desc){0});
    vat_instance other = stage_spawn((vat_spawn_desc){.position = {0, 90}});
    assert_ok(vat_set_position(stage.crowd, parent, 100, 0, 0));
    assert_ok(vat_set_position(stage.crowd, gem, 0, 50, 0));
    assert_true(vat_pick(stage.crowd, 105, 55).id == gem.id);
    assert_true(vat_pick(stage.crowd, 5, 55).id == 0);
    assert_ok(vat_set_hidden(stage.crowd, sword, true));
    assert_ok(vat_set_hidden(stage.crowd, parent, true));
    assert_ok(vat_set_hidden(stage.crowd, parent, false));
    assert_true(vat_pick(stage.crowd, 105, 55).id == 0);
    assert_true(stage_info(sword)->hidden && !stage_info(gem)->hidden);
    assert_ok(vat_set_hidden(stage.crowd, sword, false));
    assert_true(vat_pick(stage.crowd, 105, 55).id == gem.id);
    assert_ok(vat_remove(stage.crowd, parent));
    assert_false(vat_is_alive(stage.crowd, sword) || vat_is_alive(stage.crowd, gem));
    assert_order(&other, 1);
    assert_true(stage_info(stage_spawn((vat_spawn_desc){0}))->parent.id == 0);
}

TEST(a_refusal_names_its_cause_and_changes_nothing) {
    vat_instance plain = stage_spawn((vat_spawn_desc){0});
    assert_refused(plain, (vat_attach_desc){plain}, VAT_ERROR_ARGUMENT, "`attachments`");
    use_crowd((vat_crowd_desc){0});
    vat_instance arm =
        stage_spawn((vat_spawn_desc){vat_create_model(stage.vat, test_arm_asset(ARM_2D), NULL)});
    vat_instance child = hold(arm, (vat_attach_desc){0}), last = child;
    assert_refused(child, (vat_attach_desc){0}, VAT_ERROR_ARGUMENT, "needs a parent");
    assert_refused(child, (vat_attach_desc){plain}, VAT_ERROR_STALE, "the parent");
    assert_refused(child, (vat_attach_desc){child}, VAT_ERROR_ARGUMENT, "cycle");
    assert_refused(
        child, (vat_attach_desc){arm, "foot"}, VAT_ERROR_NOT_FOUND,
        "no socket \"foot\"; it has tip; its bones will do too: root, shoulder, elbow, hand");
    assert_refused(child, (vat_attach_desc){arm, .slot = "hat"}, VAT_ERROR_NOT_FOUND,
                   "no slot \"hat\"; it has hand, held");
    for (int depth = 2; depth <= 16; depth++)
        last = hold(last, (vat_attach_desc){0});
    vat_instance loose = stage_spawn((vat_spawn_desc){0});
    assert_refused(arm, (vat_attach_desc){last}, VAT_ERROR_ARGUMENT, "cycle");
    assert_refused(loose, (vat_attach_desc){last}, VAT_ERROR_LIMIT, "16 deep");
    assert_refused(arm, (vat_attach_desc){loose}, VAT_ERROR_LIMIT, "16 deep");
    assert_int_equal(vat_attach(stage.crowd, child, NULL), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_attach(NULL, child, NULL), VAT_ERROR_ARGUMENT);
    assert_int_equal(vat_detach(stage.crowd, plain), VAT_ERROR_STALE);
}

TEST(sockets_are_kept_by_name_when_the_model_changes) {
    use_crowd((vat_crowd_desc){0});
    vat_model *arm = vat_create_model(stage.vat, test_arm_asset(ARM_2D), NULL);
    vat_instance parent = stage_spawn((vat_spawn_desc){.position = {0, 3}});
    vat_instance sword = hold(parent, (vat_attach_desc){.socket = "hand"});
    assert_ok(vat_set_model(stage.crowd, parent, arm));
    assert_at(sword, 40, 3);
    vat_instance ring = hold(parent, (vat_attach_desc){.socket = "tip", .slot = "hand"});
    assert_int_equal(vat_set_model(stage.crowd, parent, stage.model), VAT_ERROR_NOT_FOUND);
    assert_ptr_equal(stage_info(parent)->model, arm);
    assert_at(ring, 45, 3);

    assert_ok(vat_replace_model(arm, test_bake_asset(&stage_character), NULL));
    assert_contains(stage.log.text, "socket \"tip\" now follows its parent's origin");
    assert_contains(stage.log.text, "slot \"hand\" now paints beside its parent");
    assert_ok(vat_set_time(stage.crowd, 0.3));
    assert_at(sword, 30, 3);
    assert_at(ring, 0, 3);
}

TEST(attaching_survives_a_want_of_memory) {
    use_crowd((vat_crowd_desc){0});
    vat_instance parent = stage_spawn((vat_spawn_desc){0}),
                 child = stage_spawn((vat_spawn_desc){0});
    stage.heap.fail_at = stage.heap.requests + 1;
    assert_refused(child, (vat_attach_desc){parent}, VAT_ERROR_MEMORY, "memory");
    for (int i = 0; i < 300; i++)
        hold(parent, (vat_attach_desc){.socket = "hand"});
    assert_ok(vat_remove(stage.crowd, parent));
    assert_order(&child, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(it_follows_the_socket_from_its_own_offset),
        STAGE_TEST(detaching_leaves_it_where_it_is),
        STAGE_TEST(a_family_is_sorted_as_its_root),
        STAGE_TEST(hiding_and_removing_take_the_attachments_along),
        STAGE_TEST(a_refusal_names_its_cause_and_changes_nothing),
        STAGE_TEST(sockets_are_kept_by_name_when_the_model_changes),
        STAGE_TEST(attaching_survives_a_want_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
