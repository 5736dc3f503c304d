// The crowd that the stress sample, the web page, the benchmark and the tests all show: a grid of
// mixed clips, phases, speeds and tints. It needs no GL.
#ifndef HOST_SCENE_H
#define HOST_SCENE_H

#include "camera.h"
#include "options.h"

#include <vat/vat.h>

enum {
    SCENE_MAX_MODELS = 16,
    SCENE_MAX_CLIPS = 256,
};

typedef struct scene_model {
    vat_model *model;
    int clips[SCENE_MAX_CLIPS], clip_count;
    vat_box box; // of its clip of median size
} scene_model;

// A cell of the grid is one unit of the world across. In 2D the grid stands in XY, and in 3D it
// lies in XZ.
typedef struct scene {
    scene_model models[SCENE_MAX_MODELS];
    int model_count;
    bool is_3d;
    int count, columns, rows;
    float size; // of a character, in cells
} scene;

static const float scene_background[4] = {0.12f, 0.14f, 0.19f, 1};

// The model plays those of the named clips that it has, or all if it has none of them.
void scene_add_model(scene *s, vat_model *model, const char *const *clips, int clip_count);

// Loads and adds a model from each folder, with mipmaps. Prints why it fails, which it does if no
// model has one of the clips.
bool scene_load(scene *s, vat_context *vat, const string_list *folders, const string_list *clips);

// Shapes the grid to fill a view whose width is `aspect` times its height.
void scene_lay_out(scene *s, int count, float aspect);
camera scene_camera(const scene *s, float aspect);

// The same index always gives the same character. Back rows come first.
vat_spawn_desc scene_character(const scene *s, int index);

// Which of the scene's models that character has.
int scene_model_of(const scene *s, int index);

// Makes a crowd of all the characters; NULL on failure. `handles` may be NULL.
vat_crowd *scene_create_crowd(const scene *s, vat_context *vat, vat_crowd_desc desc,
                              vat_instance *handles);

// A number from 0 to 1 that depends only on its arguments.
float scene_random(int index, int salt);

#endif
