// A sun with a shadow map, fog and a ground, all of which are the host's own. A crowd joins in
// through its `shading`, and a depth-only draw between the two halves of the shadow pass.
#ifndef HOST_SUNLIGHT_H
#define HOST_SUNLIGHT_H

#include "gl.h"

#include <vat/vat.h>

enum {
    SUNLIGHT_MAP_SIDE = 2048,
};

typedef struct sunlight {
    float view_projection[16]; // of the sun
    bool colors_levels;        // paint each level of detail in a colour of its own
    GLuint shadow_map, no_map, shadow_target, ground, array;
} sunlight;

static const float sunlight_sky[4] = {0.72f, 0.8f, 0.9f, 1};

// Its objects go with the GL context. Prints why it fails.
bool sunlight_open(sunlight *s);

// The shading of a crowd that stands in this light, which must outlast the crowd.
vat_crowd_desc sunlight_crowd_desc(sunlight *s);

// Binds the shadow map as the target, and clears it.
void sunlight_begin_shadows(const sunlight *s);
// Goes back to a target of this size.
void sunlight_end_shadows(const sunlight *s, GLuint framebuffer, int width, int height);

void sunlight_draw_ground(sunlight *s, const float *view_projection);

#endif
