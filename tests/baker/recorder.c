// What the recorder keeps of a clip, and what it refuses.
#include "support.h"

#include <math.h>
#include <string.h>

static void slide(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)(10 * at->time), 0, 4, NULL);
}

static float x_at(const vat_asset *asset, int clip, double time) {
    vat_pose *pose = vat_sample_pose(asset, clip, 0, time, NULL);
    float x = pose->parts[0]->positions[0];
    vat_free_pose(pose);
    return x;
}

TEST(both_ends_are_stored) {
    vat_asset *asset = test_bake_asset(&(test_character){.pose = slide});
    assert_near(x_at(asset, 0, 0), 0, 0.01);
    assert_near(x_at(asset, 0, 1), 10, 0.01);
    vat_free_asset(asset);
}

static const double hertz[] = {0, 0.25, 1, 40};

static void sway(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)(20 * sin(2 * M_PI * hertz[at->clip] * at->time)), 0,
                       100, NULL);
}

TEST(each_clip_gets_the_rate_that_its_motion_needs) {
    const test_character swayer = {.clips = {{"still", 1}, {"slow", 1}, {"fast", 1}, {"blur", 1}},
                                   .pose = sway};
    vat_recorder *recorder = test_record(&swayer);
    vat_asset *asset = test_bake_asset(&swayer);
    for (int clip = 0; clip < 4; clip++) {
        const vat_clip_report *report = vat_get_clip_report(recorder, clip);
        assert_int_equal(report->capped, clip == 3);
        assert_true(clip == 3 ? report->fps == 120 : report->error_share <= 0.0025f);
        assert_true(clip == 0 || report->fps > vat_get_clip_report(recorder, clip - 1)->fps);
        for (int i = 0; i < 997; i++)
            assert_near(x_at(asset, clip, i / 997.0), 20 * sin(2 * M_PI * hertz[clip] * i / 997),
                        report->error + 1e-4);
    }
    vat_free_asset(asset);
    vat_destroy_recorder(recorder);
}

static size_t bytes_of(double duration, int clip) {
    vat_recorder *recorder = test_record(&(test_character){
        .desc.fps = 30, .clips = {{"still", duration}, {"slow", duration}}, .pose = sway});
    size_t bytes = vat_get_clip_report(recorder, clip)->data_bytes;
    vat_destroy_recorder(recorder);
    return bytes;
}

TEST(what_never_changes_is_not_stored_per_frame) {
    assert_int_equal(bytes_of(3, 0), bytes_of(1, 0));
    assert_int_equal(bytes_of(3, 1) - bytes_of(1, 1), 60 * 4 * 4); // only its four positions
}

// Two squares with their triangles interleaved. When folded, the second comes to lie over the
// first.
static void add_fan(vat_recorder *recorder, void *user) {
    (void)user;
    vat_add_part(recorder,
                 &(vat_part_desc){"fan", 8, 12, (uint32_t[]){0, 1, 2, 4, 5, 6, 2, 3, 0, 6, 7, 4},
                                  (float[16]){0}});
}

static void pose_fan(const test_moment *at) {
    float corners[16];
    test_square_corners(0, 0, 10, corners);
    test_square_corners(*(bool *)at->user && at->time > 0.5 ? -2.0f : 20.0f, 3, 10, corners + 8);
    vat_record_part(at->recorder, &(vat_part_pose){1, corners});
}

TEST(triangles_are_paired_but_never_past_one_that_they_overlap) {
    for (int i = 0; i < 2; i++) {
        bool folded = i;
        vat_asset *asset =
            test_bake_asset(&(test_character){.build = add_fan, .pose = pose_fan, .user = &folded});
        vat_pose *pose = vat_sample_pose(asset, 0, 0, 0, NULL);
        const uint32_t *indices = pose->parts[0]->indices;
        assert_int_equal(indices[3] >= 4, folded);
        assert_int_equal(indices[3] == indices[2] && indices[4] == indices[1], !folded);
        vat_free_pose(pose);
        vat_free_asset(asset);
    }
}

static void pose_wrongly(const test_moment *at) {
    int fault = *(int *)at->user;
    test_record_square(at->recorder, fault == 0 ? 7 : 1, fault == 1 ? NAN : 0, 0, 4, NULL);
    if (fault == 2)
        test_record_square(at->recorder, 1, 0, 0, 4, NULL);
}

TEST(a_wrong_recording_fails_for_good_and_writes_nothing) {
    static const char *const causes[] = {"7", "\"square\"", "twice"};
    test_path folder = test_folder();
    for (int fault = 0; fault < TEST_COUNT(causes); fault++) {
        vat_recorder *recorder =
            test_record(&(test_character){.pose = pose_wrongly, .user = &fault});
        assert_int_equal(vat_bake(recorder, folder.text), VAT_ERROR_ARGUMENT);
        assert_contains(vat_get_recorder_error(recorder)->message, causes[fault]);
        vat_destroy_recorder(recorder);
    }
    assert_int_equal(test_count_entries(folder.text), 0);
}

TEST(the_split_encoding_refuses_by_name_what_it_cannot_hold) {
    vat_recorder *recorder =
        vat_create_recorder(&(vat_recorder_desc){.encoding = VAT_ENCODING_SPLIT}, NULL);
    vat_add_socket(recorder, &(vat_socket_desc){"hand"});
    assert_error(vat_get_recorder_error(recorder), VAT_ERROR_UNSUPPORTED, "socket");
    vat_destroy_recorder(recorder);
}

TEST(a_jpeg_with_too_many_huffman_codes_is_refused) {
    static uint8_t jpeg[4200] = {0xFF, 0xD8, 0xFF, 0xC4, 0x10, 0x03};
    memset(jpeg + 7, 0xFF, 16);
    vat_recorder *recorder = vat_create_recorder(NULL, NULL);
    vat_add_page(recorder, &(vat_page_desc){"bad", .image = jpeg, .image_size = sizeof jpeg});
    assert_error(vat_get_recorder_error(recorder), VAT_ERROR_FORMAT, "not a whole PNG or JPEG");
    vat_destroy_recorder(recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_are_stored),
        cmocka_unit_test(each_clip_gets_the_rate_that_its_motion_needs),
        cmocka_unit_test(what_never_changes_is_not_stored_per_frame),
        cmocka_unit_test(triangles_are_paired_but_never_past_one_that_they_overlap),
        cmocka_unit_test(a_wrong_recording_fails_for_good_and_writes_nothing),
        cmocka_unit_test(the_split_encoding_refuses_by_name_what_it_cannot_hold),
        cmocka_unit_test(a_jpeg_with_too_many_huffman_codes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
