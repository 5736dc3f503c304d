// Skeletons that are illegal or damaged.
#include "arm.h"
#include "bundle.h"
#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_refused(bundle *b, const char *file, const char *cause) {
    vat_error error;
    if (bundle_load(b, (vat_asset_desc){0}, &error))
        test_abort("it loads, in spite of: %s", cause);
    assert_error(&error, VAT_ERROR_FORMAT, cause);
    assert_contains(error.message, file);
    bundle_close(b);
}

TEST(joints_and_bindings_that_lead_nowhere) {
    static const char *const cases[][3] = {
        {"{\"name\": \"root\"", "{\"name\": \"root\", \"parent\": 3", "\"root\" comes no later"},
        {"\"elbow\", \"parent\": 1", "\"elbow\", \"parent\": 2", "form a cycle"},
        {"\"parent\": 1", "\"parent\": 4", "\"parent\" has 4"},
        {"\"joints\":", "\"joints\": [], \"x\":", "has 0 joints"},
        {"{\"joint\": 1", "{\"joint\": 4", "\"joint\" has 4"},
        {"{\"joint\": 1", "{\"x\": 1", "\"joint\" is missing"},
        {"\"sockets\": [\n", "\"sockets\": [{},", "must have 1"},
        {"\"reach\":", "\"reach\": -1, \"x\":", "\"reach\""},
        {"\"reach\":", "\"keyedJoints\": [0, 0, 0], \"reach\":", "\"keyedJoints\" has 3"},
        {"\"reach\":", "\"keyedJoints\": [0, 0, 0, 8], \"reach\":", "\"keyedJoints\" has 8"},
        {"\"reach\":", "\"keyedJoints\": [0, 0, 0, 7], \"keyedParts\": [99], \"reach\":",
         "\"keyedParts\" has 99"},
        {"\"keyStart\":", "\"keyStart\": 9999999, \"x\":", "\"keyStart\""},
        {"\"jointFps\":", "\"jointFps\": 0, \"x\":", "\"jointFps\""},
        {"\"jointTracks\":", "\"jointTracks\": [[0, 0, 0]], \"x\":", "three numbers a joint"},
        {"\"jointTracks\": [[\n        0,", "\"jointTracks\": [[999996,", "outside the data"},
        {"\"jointTracks\": [[\n        0,", "\"jointTracks\": [[2,", "multiple of 4"},
    };
    for (int kind = 0; kind < ARM_KINDS; kind++)
        for (int i = 0; i < TEST_COUNT(cases); i++) {
            bundle b = bundle_open_folder(test_arm_folder(kind));
            bundle_edit(&b, MANIFEST, cases[i][0], cases[i][1]);
            assert_refused(&b, "vat.json", cases[i][2]);
        }
}

TEST(a_chain_that_a_shader_could_not_walk) {
    bundle b = bundle_open_folder(test_arm_folder(ARM_2D));
    cJSON *json = bundle_json(&b, MANIFEST);
    cJSON *joints = cJSON_GetObjectItem(cJSON_GetObjectItem(json, "skeleton"), "joints");
    for (int parent = 3; parent < 1100; parent++) {
        cJSON *joint = cJSON_CreateObject();
        cJSON_AddNumberToObject(joint, "parent", parent);
        cJSON_AddItemToArray(joints, joint);
    }
    bundle_set_json(&b, MANIFEST, json);
    assert_refused(&b, "vat.json", "over 1024 joints deep");
}

static bundle with_mesh_number(int kind, const char *key, int index, double value) {
    bundle b = bundle_open_folder(test_arm_folder(kind));
    cJSON *json = bundle_json(&b, MESH);
    cJSON_SetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItem(json, key), index), value);
    bundle_set_json(&b, MESH, json);
    return b;
}

TEST(weights_that_name_no_bone) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        bundle b = with_mesh_number(kind, kind < ARM_VERTEX_3D ? "influences" : "bones", 0, 3);
        assert_refused(&b, "vat.mesh.json", "a weight of part \"upper\" names no bone");
    }
    bundle b = with_mesh_number(ARM_2D, "influenceCounts", 3, 0);
    assert_refused(&b, "vat.mesh.json", "\"influenceCounts\" has 0");
    b = with_mesh_number(ARM_2D, "influenceCounts", 3, 9);
    assert_refused(&b, "vat.mesh.json", "\"influences\" has");
    b = bundle_open_folder(test_arm_folder(ARM_2D));
    bundle_edit(&b, MESH, "\"bone\": 1", "\"bone\": 3");
    assert_refused(&b, "vat.mesh.json", "\"bone\" has 3");
}

TEST(keys_that_are_not_finite) {
    for (int kind = 0; kind < ARM_KINDS; kind++) {
        bundle b = bundle_open_folder(test_arm_folder(kind));
        cJSON *json = bundle_json(&b, MANIFEST);
        size_t start =
            (size_t)cJSON_GetObjectItem(cJSON_GetObjectItem(json, "skeleton"), "keyStart")
                ->valueint;
        cJSON_Delete(json);
        png_image data = bundle_image(&b, DATA);
        memset(data.pixels + 4 * start, 0xFF, 16);
        bundle_set_image(&b, DATA, data, (png_style){0});
        bundle_drop_checksum(&b);
        assert_refused(&b, "vat.json",
                       "joint \"root\" in clip \"rest\" is illegal: it is not finite");
    }
}

TEST(each_allocation_fails_in_turn) {
    for (int kind = 0; kind < ARM_KINDS; kind++)
        assert_load_survives_any_allocation(test_arm_folder(kind));
}

TEST(scrambled_keys_are_refused_or_harmless) {
    test_random random = {14};
    int played = 0;
    for (int round = 0; round < 200; round++)
        played += bundle_scramble_and_play(bundle_open_folder(test_arm_folder(round % ARM_KINDS)),
                                           &random, 12);
    assert_in_range(played, 10, 190);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_and_bindings_that_lead_nowhere),
        cmocka_unit_test(a_chain_that_a_shader_could_not_walk),
        cmocka_unit_test(weights_that_name_no_bone),
        cmocka_unit_test(keys_that_are_not_finite),
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(scrambled_keys_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, test_bake_arms, NULL);
}
