#include "stage.h"

#include <stdio.h>

stage_state stage;

static void build(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, NULL);
    vat_add_socket(recorder, &(vat_socket_desc){"hand"});
}

static void pose(const test_moment *at) {
    float x = (float)(100 * at->time);
    test_record_square(at->recorder, 1, x, 0, 10, at->skin ? (float[]){1, 0, 0, 1} : NULL);
    vat_record_socket(at->recorder, 2, (float[16]){1, [5] = 1, [10] = 1, [12] = x, [15] = 1});
}

static const vat_event_desc steps[] = {{"step", 0}, {"step", 0.5}, {"step", 1}};
static const vat_event_desc strike = {"strike", 0.25, -12, 1.5f, 0.5f, -1, "fire \"\xE7\x81\xAB\"",
                                      "hit.ogg"};
static const vat_event_desc *const keys[] = {&steps[0], &steps[1], &steps[2], &strike};
static const char *const skins[] = {"plain", "red"};

const test_character stage_character = {
    .desc = {.skin_names = skins, .skin_count = 2},
    .build = build,
    .clips = {{"walk", 1, keys, 3}, {"hit", 0.5, keys + 3, 1}, {"rest", 2}, {"still", 0, keys, 1}},
    .pose = pose,
};

int stage_set_up(void **state) {
    (void)state;
    stage = (stage_state){0};
    stage.vat = vat_create(&(vat_desc){.no_gl = true,
                                       .allocator = test_allocator(&stage.heap),
                                       .log = test_catch_log,
                                       .log_user = &stage.log},
                           NULL);
    stage.model = vat_create_model(stage.vat, test_bake_asset(&stage_character), NULL);
    stage.crowd = vat_create_crowd(stage.vat, &(vat_crowd_desc){.fades = true});
    return stage.model && stage.crowd ? 0 : -1;
}

int stage_tear_down(void **state) {
    (void)state;
    vat_destroy(stage.vat);
    assert_int_equal(stage.heap.live_blocks, 0);
    return 0;
}

vat_instance stage_spawn(vat_spawn_desc desc) {
    desc.model = desc.model ? desc.model : stage.model;
    vat_instance instance = vat_spawn(stage.crowd, &desc);
    if (!instance.id)
        test_abort("%s", stage.log.last.message);
    return instance;
}

const vat_instance_info *stage_info(vat_instance instance) {
    const vat_instance_info *info = vat_get_instance_info(stage.crowd, instance);
    if (!info)
        test_abort("%s", stage.log.last.message);
    return info;
}

const char *stage_events_until(double time) {
    static char text[1024];
    size_t length = 0;
    const vat_event_info *event;
    assert_ok(vat_set_time(stage.crowd, time));
    text[0] = '\0';
    for (int i = 0; length < sizeof text && (event = vat_get_event(stage.crowd, i)); i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s@%g ",
                                   event->kind == VAT_EVENT_KEY    ? event->name
                                   : event->kind == VAT_EVENT_LOOP ? "loop"
                                                                   : "finish",
                                   event->time);
    return text;
}
