// Lists the animations of the model and of the --animations files, and gives each a name of its
// own.
#include "model.h"
#include "platform.h"
#include "text.h"

#include <string.h>

enum {
    MAX_ANIMATIONS = 4096,
};

typedef struct animation_list {
    gltf_context *context;
    model_animation *items;
    size_t count;
} animation_list;

static bool is_taken(const animation_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].name && strcmp(list->items[i].name, name) == 0)
            return true;
    return false;
}

// What exporters call an animation that the artist has not named.
static bool is_placeholder(const char *name) {
    static const char *const words[] = {"mixamo.com",     "Take 001", "Unreal Take",
                                        "ArmatureAction", "Layer0",   "BaseLayer"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strstr(name, words[i]))
            return true;
    return !name[0] || reads_alike(name, "animation") || reads_alike(name, "scene");
}

// "Walk" for clips/Walk.fbx, and for Unity's clips/knight@Walk.fbx.
static const char *name_of_file(gltf_context *context, const char *path) {
    const char *name = platform_file_name(path);
    const char *end = strrchr(name + 1, '.') ? strrchr(name + 1, '.') : name + strlen(name);
    const char *at = strchr(name, '@');
    name = at && at + 1 < end ? at + 1 : name;
    return gltf_print(context, "%.*s", (int)(end - name), name);
}

// Adds `_N` until the name is free, N being the animation's index in its file.
static bool make_up_name(animation_list *list, model_animation *animation, const char *wanted) {
    size_t index = (size_t)(animation->source - animation->file->document->animations.items);
    const char *name = wanted[0] ? wanted : "animation";
    do
        name = gltf_print(list->context, "%s_%zu", name, index);
    while (name && is_taken(list, name));
    if (name && wanted[0])
        gltf_warn(list->context, "another clip is also named \"%s\", so one becomes \"%s\"", wanted,
                  name);
    animation->name = name;
    return name != NULL;
}

// The first animation of each name keeps it, before any name is made up.
static bool add_file(animation_list *list, gltf_model *file) {
    const gltf_animation *sources = file->document->animations.items;
    size_t count = file->document->animations.count;
    bool is_extra = !file->request;
    list->context->path = file->path;
    if (count > MAX_ANIMATIONS - list->count)
        return gltf_fail(list->context, VAT_ERROR_LIMIT, "there are more than %d clips",
                         MAX_ANIMATIONS);
    if (is_extra && count == 0)
        return gltf_fail(list->context, VAT_ERROR_NOT_FOUND,
                         "it was given with --animations, but has no animation");
    model_animation *added = list->items + list->count;
    const char **wanted = gltf_allocate(list->context, count, sizeof *wanted);
    if (!wanted)
        return false;
    for (size_t i = 0; i < count; i++) {
        wanted[i] = sources[i].name;
        if (is_extra && (is_placeholder(wanted[i]) || (count == 1 && is_taken(list, wanted[i]))) &&
            !(wanted[i] = name_of_file(list->context, file->path)))
            return false;
        added[i] = (model_animation){.file = file, .source = &sources[i]};
        added[i].name = wanted[i][0] && !is_taken(list, wanted[i]) ? wanted[i] : NULL;
        list->count++;
    }
    for (size_t i = 0; i < count; i++)
        if (!added[i].name && !make_up_name(list, &added[i], wanted[i]))
            return false;
    return true;
}

model_animation *gltf_list_animations(gltf_model *model, gltf_model *files, size_t file_count,
                                      size_t *count) {
    animation_list list = {model->context};
    list.items = gltf_allocate(model->context, MAX_ANIMATIONS, sizeof *list.items);
    if (!list.items || !add_file(&list, model))
        return NULL;
    for (size_t i = 0; i < file_count; i++)
        if (!add_file(&list, &files[i]))
            return NULL;
    model->context->path = model->path;
    *count = list.count;
    return list.items;
}
