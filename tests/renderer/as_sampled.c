#include "as_sampled.h"

// Checks the corners of one part, and returns where the next part's start.
static const spy_corner *assert_part_drawn(const vat_part_info *part, bool is_3d,
                                           const spy_corner *corner, double slack) {
    assert_true(corner + part->index_count <= spy.corners + spy.corner_count);
    for (int i = 0; i < part->index_count; i++, corner++) {
        for (size_t axis = 0; axis < 3; axis++)
            assert_near(corner->position[axis], part->positions[3 * part->indices[i] + axis],
                        slack);
        if (!is_3d)
            assert_near(corner->color[1], part->color[1] * part->color[3], 0.01);
    }
    return corner;
}

void assert_drawn_as_sampled(vat_crowd *crowd, const vat_instance *instances, int count,
                             double slack) {
    rig_draw(crowd, rig_identity);
    const spy_corner *corner = spy.corners;
    for (int i = 0; i < count; i++) {
        const vat_instance_info *info = vat_get_instance_info(crowd, instances[i]);
        bool is_3d = vat_get_asset_info(vat_get_asset(info->model))->mode != VAT_MODE_2D;
        vat_pose *pose = info->hidden ? NULL : vat_sample_instance(crowd, instances[i]);
        for (int part = 0; pose && part < pose->part_count; part++)
            corner = assert_part_drawn(pose->parts[part], is_3d, corner, slack);
        vat_free_pose(pose);
    }
    assert_int_equal(corner - spy.corners, spy.corner_count);
}

void assert_pixels_are_picked(vat_crowd *crowd) {
    rig_picture picture = rig_draw(crowd, rig_pixels);
    int drawn = 0, wrong = 0;
    for (int y = 0; y < RIG_SIDE; y++)
        for (int x = 0; x < RIG_SIDE; x++) {
            bool is_picked = vat_pick(crowd, (float)x + 0.5f, (float)y + 0.5f).id != 0;
            drawn += picture.at[y][x] != BLACK;
            wrong += is_picked != (picture.at[y][x] != BLACK);
        }
    assert_true(drawn > 100);
    assert_in_range(wrong, 0, 2);
}
