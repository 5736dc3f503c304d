// What the recorder keeps of a clip: its rate, its ends and its jumps.
#include "support.h"

static void slide(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)(10 * at->time), 0, 4, NULL);
}

TEST(both_ends_are_stored) {
    vat_asset *asset = test_bake_asset(&(test_character){.pose = slide});
    for (int end = 0; end <= 1; end++) {
        vat_pose *pose = vat_sample_pose(asset, 0, 0, end, NULL);
        assert_near(pose->parts[0]->positions[0], 10 * end, 0.01);
        vat_free_pose(pose);
    }
    vat_free_asset(asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ends_are_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
