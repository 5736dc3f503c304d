#include "doll.h"

#include "support.h"

enum {
    CAP = 1,
    HELMET,
    CAPE,
    WIND,
    BOOTS,
};

static const int columns[DOLL_COLUMNS] = {0, 1, 2, 3, 4, 5, 7, 6}; // by part; the boots come last

static void build(vat_recorder *recorder, void *user) {
    static const int cap = CAP, helmet = HELMET, wind = WIND;
    static const vat_piece_rule under_helmet = {VAT_PIECES_UNDER, &helmet, 1},
                                under_cap = {VAT_PIECES_UNDER, &cap, 1},
                                calm = {VAT_PIECES_WITHOUT, &wind, 1},
                                windy = {VAT_PIECES_WITH, &wind, 1};
    static const vat_part_desc parts[DOLL_COLUMNS] = {
        {"body", .group = "skin"},
        {"cap", .piece = CAP, .group = "team", .rules = &under_helmet, .rule_count = 1},
        {"helmet", .piece = HELMET, .rules = &under_cap, .rule_count = 1},
        {"cape", .piece = CAPE, .group = "team", .rules = &calm, .rule_count = 1},
        {"blown", .piece = CAPE, .group = "team", .rules = &windy, .rule_count = 1},
        {"hair", .group = "hair", .rules = &under_helmet, .rule_count = 1},
        {"dust", .piece = BOOTS},
        {"boot", .piece = BOOTS, .group = "trim"}};
    for (int i = 0; i < DOLL_COLUMNS - 1 + DOLL_BOOTS; i++) {
        vat_part_desc part = parts[i < DOLL_COLUMNS ? i : DOLL_COLUMNS - 1];
        part.unlit = user != NULL;
        test_add_square(recorder, &part);
    }
}

static void pose(const test_moment *at) {
    static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    for (int i = 0; i < DOLL_COLUMNS - 1 + DOLL_BOOTS; i++) {
        float x = (float)columns[i < DOLL_COLUMNS ? i : DOLL_COLUMNS - 1];
        const float corners[] = {x, 0, 0, x + 1, 0, 0, x + 1, 1, 0, x, 1, 0};
        if (x == 7 && at->clip == 0)
            continue;
        if (at->user)
            vat_record_part(at->recorder, &(vat_part_pose){i + 1, corners, normals});
        else
            test_record_square(at->recorder, i + 1, x, 0, 1, NULL);
    }
}

test_character test_doll(vat_mode mode) {
    static const char *const pieces[] = {"cap", "helmet", "cape", "wind", "boots"};
    static const int worn = CAP;
    static bool is_3d = true;
    return (test_character){.desc = {.mode = mode,
                                     .piece_names = pieces,
                                     .piece_count = TEST_COUNT(pieces),
                                     .default_pieces = &worn,
                                     .default_piece_count = 1},
                            .build = build,
                            .clips = {{"idle", 0.1}, {"run", 0.1}},
                            .pose = pose,
                            .user = mode == VAT_MODE_2D ? NULL : &is_3d};
}
