#include "rivals.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

#ifndef __clang_analyzer__ // which would report on stb's own code
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

static int json_blocks;

static void *allocate_json(size_t size) {
    json_blocks++;
    return malloc(size);
}

static void release_json(void *block) {
    json_blocks--;
    free(block);
}

// glad is linked and never loaded, so a call through one of its pointers would crash.
void set_up_rivals(void) {
    stbi_set_flip_vertically_on_load(true); // would turn the animation data upside down
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate_json, .free_fn = release_json});
}

bool rivals_are_intact(const char *png) {
    bool balanced = json_blocks == 0;
    cJSON *object = cJSON_CreateObject();
    bool hooked = json_blocks == 1;
    cJSON_Delete(object);
    int width, height;
    return balanced && hooked && stbi_info(png, &width, &height, NULL);
}
