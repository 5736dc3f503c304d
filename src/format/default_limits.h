// The defaults of vat_limits, which the loader applies and the baker checks against.
#ifndef VAT_DEFAULT_LIMITS_H
#define VAT_DEFAULT_LIMITS_H

#include <vat/vat.h>

static inline vat_limits vat_limits_with_defaults(vat_limits given) {
    return (vat_limits){
        .file_bytes = given.file_bytes ? given.file_bytes : (size_t)256 << 20,
        .memory_bytes = given.memory_bytes ? given.memory_bytes : (size_t)1 << 30,
        .json_depth = given.json_depth > 0 ? given.json_depth : 32,
        .vertices = given.vertices > 0 ? given.vertices : 1 << 20,
        .frames = given.frames > 0 ? given.frames : 1 << 20,
        .clips = given.clips > 0 ? given.clips : 4096,
        .image_side = given.image_side > 0 ? given.image_side : 16384,
    };
}

#endif
