// The game's window and picture: the host's ground, the crowd, and the host's banner in its midst.
#include "overlay.h"
#include "rollback.h"
#include "run.h"

#include <stdio.h>
#include <stdlib.h>

#define BOLT_SECONDS 0.3

enum {
    HEADLESS_FRAMES = 150,
};

static const float grass[4] = {0.2f, 0.33f, 0.25f, 1};
static const float banner[2] = {-950, 4 * ROAD_GAP + ROAD_WIDTH / 2};

static void draw_ground(overlay *o, const game *g) {
    for (int road = 0; road < ROADS; road++) {
        float y = (float)road * ROAD_GAP;
        overlay_rectangle(o, ROAD_START, y - 44, -ROAD_START, ROAD_WIDTH + 76, 0x3E4A38FF);
        overlay_rectangle(o, ROAD_START, y - 30, -ROAD_START, ROAD_WIDTH + 50, 0x6B5D4AFF);
    }
    overlay_rectangle(o, 0, -200, 150, ROADS * ROAD_GAP + 200, 0x343846FF);
    for (int stone = -2; stone < ROADS * 8; stone++)
        overlay_rectangle(o, stone % 2 ? 26 : 8, (float)stone * ROAD_GAP / 8, 116, ROAD_GAP / 8 - 8,
                          0x7A8094FF);
    for (const tower *t = g->towers; t < g->towers + TOWERS; t++) {
        overlay_oval(o, t->middle, t->xy[1] - 10, PATROL + 76, 38, 0x343846FF);
        overlay_oval(o, t->middle, t->xy[1] + 2, PATROL + 70, 32, 0x8A90A4FF);
    }
}

static void draw_banner(overlay *o) {
    overlay_oval(o, banner[0], banner[1], 40, 14, 0x343846FF);
    overlay_rectangle(o, banner[0] - 6, banner[1], 12, 330, 0x3A2A20FF);
    overlay_rectangle(o, banner[0] + 6, banner[1] + 220, 130, 100, 0x2FA89AFF);
    overlay_oval(o, banner[0] + 70, banner[1] + 270, 26, 26, 0xFFD050FF);
}

static void draw_bolts(overlay *o, const game *g) {
    for (const tower *t = g->towers; t < g->towers + TOWERS; t++) {
        float left = 1 - (float)((g->time - t->fired_at) / BOLT_SECONDS);
        if (left <= 0)
            continue;
        const float chest[] = {t->target[0], t->target[1] + 50};
        overlay_line(o, t->muzzle, chest, 22 * left, 0x50C8FF90);
        overlay_line(o, t->muzzle, chest, 8 * left, 0xFFFFFFFF);
        overlay_oval(o, chest[0], chest[1], 90 - 50 * left, 90 - 50 * left,
                     0x80DCFF00 | (uint32_t)(140 * left));
    }
}

// Outlines the hit boxes of the character under the pointer.
static void draw_aim(overlay *o, const game *g, const float pointer[2]) {
    vat_instance aimed = vat_pick_hit_box(g->crowd, pointer[0], pointer[1], NULL);
    const vat_hit_box_info *box;
    for (int i = 0; aimed.id && (box = vat_get_hit_box(g->crowd, aimed, i)); i++)
        for (size_t v = 0, count = (size_t)box->vertex_count; v < count; v++)
            overlay_line(o, box->points + 2 * v, box->points + 2 * ((v + 1) % count), 4,
                         0xFFFFFFFF);
}

static bool draw(const host *h, game *g, const float *view_projection, const float pointer[2]) {
    static overlay o;
    int place = vat_find_place(g->crowd, banner[1]), drawn = 0, draw_calls = 0;
    overlay_begin(&o, h, view_projection);
    draw_ground(&o, g);
    for (int in_front = 0; in_front < 2; in_front++) {
        overlay_end(&o);
        const vat_draw_desc range = {
            .ranged = true, .first = in_front ? place : 0, .count = in_front ? INT32_MAX : place};
        if (vat_draw_with(g->crowd, view_projection, &range) != VAT_OK)
            return false;
        drawn += vat_get_crowd_info(g->crowd)->drawn;
        draw_calls += vat_get_crowd_info(g->crowd)->draw_calls;
        if (!in_front)
            draw_banner(&o);
    }
    draw_bolts(&o, g);
    if (h->window)
        draw_aim(&o, g, pointer);
    overlay_end(&o);

    char status[160];
    snprintf(status, sizeof status,
             "%d characters and sprites, %d in view, in %d draws\nDrag to move, scroll to zoom, "
             "click to smite",
             vat_get_crowd_info(g->crowd)->instances, drawn, draw_calls);
    overlay_begin(&o, h, NULL);
    overlay_panel(&o, h, 8, -8, status);
    overlay_end(&o);
    return true;
}

int main(int argc, char **argv) {
    static game g;
    run r = {.name = "vat-game"};
    rollback past = {0};
    const option options[] = {RUN_OPTIONS(&r),
                              {"--rollback", .value = "FRAMES",
                               .help = "in every frame, go back so many and play them again",
                               .integer = &past.depth, .min = 0, .max = 600}};
    parse_options(&(command){r.name, "A tower defence with 5,000 enemies.", options,
                             sizeof options / sizeof *options},
                  argc, argv);
    if (!run_open(&r, HEADLESS_FRAMES))
        return EXIT_FAILURE;
    vat_context *vat = vat_create(&(vat_desc){.get_proc_address = r.host.get_proc_address}, NULL);
    r.failed = !vat || !game_start(&g, vat);
    camera view = {.target = {banner[0], banner[1] + 80}, .height = 1300};
    while (run_next_frame(&r, grass)) {
        float view_projection[16], point[2];
        host_steer(&r.host, &view, view_projection);
        host_mouse_point(&r.host, point);
        camera_to_world(&view, point, point);
        const game_input input = {r.host.time, r.host.input.clicked, {point[0], point[1]}};
        r.failed = !rollback_step(&past, &g, input) || !draw(&r.host, &g, view_projection, point) ||
                   vat_last_error(vat)->code != VAT_OK;
    }
    if (!r.failed)
        printf("In %.1f s: %d hits, %d deaths, %d blows on the wall\n", g.time, g.hits, g.deaths,
               g.blows);
    rollback_free(&past);
    vat_destroy(vat);
    return run_close(&r);
}
