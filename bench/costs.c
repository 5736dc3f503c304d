// What the library costs the CPU. Most of it is timed with an empty range of the order: the library
// does all of a frame's work and uploads, and GL draws nothing.
#include "bench.h"
#include "platform.h"

#include <math.h>
#include <stdlib.h>

enum {
    FRAMES = 41,
    RANGED_FRAMES = 5,
    WARM_FRAMES = 60, // in which the flipbooks are painted
    LOADS = 9,
    SPAWNS_BEFORE_DRAW = 50000,
};

typedef enum task {
    TASK_MOVE, // every instance, and upload it
    TASK_CULL, // against a camera that moves and sees a tenth, and upload the list
    TASK_SORT, // after every instance has moved, in no order at all
} task;

typedef struct workshop {
    model_set model_set;
    long allocations;
    vat_instance handles[COST_INSTANCES];
    float xy[COST_INSTANCES][2];
} workshop;

static void *allocate_counted(size_t size, void *user) {
    ((workshop *)user)->allocations++;
    return malloc(size);
}

static void release(void *block, void *user) {
    (void)user;
    free(block);
}

static double time_frame(workshop *w, vat_crowd *crowd, task what, int frame) {
    const vat_update_desc move = {
        .count = COST_INSTANCES, .instances = {w->handles}, .xy = {w->xy}};
    camera view = scene_camera(&w->model_set.scene, 1);
    float view_projection[16];
    view.height /= 3.16f;
    view.target[0] = (float)frame;
    camera_matrix(&view, 1, view_projection);
    for (int i = 0; i < COST_INSTANCES; i++)
        w->xy[i][1] = 1000 * scene_random(i, frame);
    if (what == TASK_SORT)
        vat_update(crowd, &move);
    glFinish();

    double start = platform_clock_ms();
    vat_set_time(crowd, frame / 60.0);
    if (what == TASK_MOVE)
        vat_update(crowd, &move);
    if (what == TASK_SORT)
        vat_find_place(crowd, 0);
    else
        vat_draw_with(crowd, view_projection, &(vat_draw_desc){.ranged = true});
    return platform_clock_ms() - start;
}

static double time_task(workshop *w, task what, costs *out) {
    vat_crowd_desc desc = {.cull = what == TASK_CULL,
                           .order = what == TASK_SORT ? VAT_ORDER_Y : VAT_ORDER_SPAWN};
    vat_crowd *crowd = scene_create_crowd(&w->model_set.scene, w->model_set.vat, desc, w->handles);
    series ms = {0};
    time_frame(w, crowd, what, 0);
    w->allocations = 0;
    for (int frame = 1; frame <= FRAMES; frame++)
        series_add(&ms, time_frame(w, crowd, what, frame));
    out->allocations += w->allocations;
    vat_destroy_crowd(crowd);
    return series_quantile(&ms, 0.5) * 1e6 / COST_INSTANCES;
}

static void see_scene(const scene *grid, float share, float *view_projection) {
    camera view = scene_camera(grid, 1);
    view.height *= share;
    camera_matrix(&view, 1, view_projection);
}

static double time_two_views(workshop *w, costs *out) {
    const vat_crowd_desc desc = {.order = VAT_ORDER_Y, .cull = true, .lod = true};
    vat_crowd *crowd = scene_create_crowd(&w->model_set.scene, w->model_set.vat, desc, NULL);
    vat_view *minimap = vat_create_view(crowd, NULL);
    float part[16], whole[16];
    see_scene(&w->model_set.scene, 0.3f, part);
    see_scene(&w->model_set.scene, 1, whole);
    series ms = {0};
    for (int frame = -WARM_FRAMES; frame < FRAMES; frame++) {
        w->allocations = 0;
        glFinish();
        double start = platform_clock_ms();
        vat_set_time(crowd, frame / 60.0);
        vat_draw_with(crowd, part, &(vat_draw_desc){.ranged = true});
        vat_draw_with(crowd, whole, &(vat_draw_desc){.ranged = true, .view = minimap});
        if (frame < 0)
            continue;
        series_add(&ms, platform_clock_ms() - start);
        out->allocations += w->allocations;
    }
    vat_destroy_crowd(crowd);
    return series_quantile(&ms, 0.5);
}

// Here GL does draw. 3D models have no flipbooks, so for them the camera sees only a few.
static double time_ranges(workshop *w) {
    scene grid = w->model_set.scene;
    scene_lay_out(&grid, COST_RANGED_INSTANCES, 1);
    const vat_crowd_desc desc = {.order = VAT_ORDER_Y, .cull = grid.is_3d, .lod = true};
    vat_crowd *crowd = scene_create_crowd(&grid, w->model_set.vat, desc, NULL);
    const int length = COST_RANGED_INSTANCES / COST_RANGES;
    float view_projection[16];
    see_scene(&grid, grid.is_3d ? 0.02f : 1, view_projection);
    for (int frame = 0; frame < WARM_FRAMES; frame++)
        vat_draw_with(crowd, view_projection, &(vat_draw_desc){.ranged = true});
    series ms = {0};
    for (int frame = 0; frame < RANGED_FRAMES; frame++) {
        glFinish();
        double start = platform_clock_ms();
        vat_set_time(crowd, frame / 60.0);
        for (int first = 0; first < COST_RANGED_INSTANCES; first += length)
            vat_draw_with(crowd, view_projection,
                          &(vat_draw_desc){.ranged = true, .first = first, .count = length});
        series_add(&ms, platform_clock_ms() - start);
    }
    vat_destroy_crowd(crowd);
    return series_quantile(&ms, 0.5);
}

static double time_growth(workshop *w) {
    const vat_crowd_desc desc = {.order = VAT_ORDER_Y, .fades = true, .cull = true, .lod = true};
    vat_crowd *crowd = vat_create_crowd(w->model_set.vat, &desc);
    vat_spawn_desc character_desc = scene_character(&w->model_set.scene, 0);
    float view_projection[16];
    see_scene(&w->model_set.scene, 1, view_projection);
    double worst_ms = 0;
    bool sound = vat_add_model(crowd, character_desc.model) == VAT_OK;
    for (int i = 0; sound && i < COST_GROWN_INSTANCES; i++) {
        double start = platform_clock_ms();
        sound = vat_spawn(crowd, &character_desc).id != 0;
        worst_ms = fmax(worst_ms, platform_clock_ms() - start);
        if (i == SPAWNS_BEFORE_DRAW) { // so that the crowd is on the GPU too
            vat_draw_with(crowd, view_projection, &(vat_draw_desc){.ranged = true});
            glFinish();
        }
    }
    vat_destroy_crowd(crowd);
    return worst_ms;
}

// From the files to the GPU, with mipmaps. Shaders are compiled later, when a crowd needs them.
static vat_model *time_loading(vat_context *vat, const char *folder, costs *out) {
    vat_model *model = NULL;
    series ms = {0};
    for (int i = 0; i < LOADS && (model || i == 0); i++) {
        vat_release_model(model);
        double start = platform_clock_ms();
        model = vat_load_model(vat, folder, &(vat_model_desc){.mipmaps = true});
        glFinish();
        series_add(&ms, platform_clock_ms() - start);
    }
    out->load_ms = series_quantile(&ms, 0.5);
    return model;
}

bool measure_costs(const host *h, thread_pool *pool, const char *folder, costs *out) {
    workshop *w = bench_allocate(1, sizeof *w);
    vat_context *vat = w->model_set.vat =
        vat_create(&(vat_desc){.get_proc_address = h->get_proc_address,
                               .allocator = {allocate_counted, release, w},
                               .parallel_for = pool ? pool_run : NULL,
                               .parallel_user = pool},
                   NULL);
    vat_model *model = time_loading(vat, folder, out);
    if (model) {
        out->data_bytes = vat_get_asset_info(vat_get_asset(model))->data_bytes;
        scene_add_model(&w->model_set.scene, model, NULL, 0);
        scene_lay_out(&w->model_set.scene, COST_INSTANCES, 1);
        out->move_ns = time_task(w, TASK_MOVE, out);
        out->cull_ns = time_task(w, TASK_CULL, out);
        out->sort_ns = time_task(w, TASK_SORT, out);
        out->two_views_ms = time_two_views(w, out);
        out->ranges_ms = time_ranges(w);
        measure_graph_costs(vat, &w->model_set.scene, out);
        out->worst_spawn_ms = time_growth(w);
    }
    bool sound = vat_last_error(vat)->code == VAT_OK;
    vat_destroy(vat);
    free(w);
    return sound;
}
