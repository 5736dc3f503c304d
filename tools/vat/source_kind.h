// Tells the kinds of source apart by their content, whatever a file is called.
#ifndef VAT_TOOL_SOURCE_KIND_H
#define VAT_TOOL_SOURCE_KIND_H

#include <stddef.h>

typedef enum source_kind {
    SOURCE_UNKNOWN,
    SOURCE_SPINE_JSON,
    SOURCE_GLTF,
    SOURCE_GLB,
    SOURCE_FBX,
    SOURCE_IMAGE,
} source_kind;

source_kind identify_source(const void *bytes, size_t size);

// SOURCE_UNKNOWN too if the file cannot be read.
source_kind identify_source_file(const char *path);

#endif
