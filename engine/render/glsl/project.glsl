// From the world to clip space: the camera's, or a shadow cascade's when only depth is drawn.
#include "glsl/frame.glsl"

#ifdef DEPTH_ONLY
layout(std140, row_major) uniform Caster {
    mat4 caster_matrix;
    float caster_sway;  // 0 for shadows that are kept from frame to frame
};
#define SWAYING caster_sway
#define PROJECTION caster_matrix
#else
#define SWAYING 1.0
#define PROJECTION view_projection
#endif
