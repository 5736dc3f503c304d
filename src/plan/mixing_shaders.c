#include "mixing_shaders.h"

#include "shaders.h"

const vat_mixing_shaders *vat_get_mixing_shaders(void) {
    static const vat_mixing_shaders shaders = {mixes_glsl, mix_joints_glsl, mix_vertex_glsl};
    return &shaders;
}
