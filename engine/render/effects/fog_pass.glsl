// Lays fog and water over the opaque scene. The second output scales what is there, channel by channel.
//
// Under MSAA a pixel on a silhouette holds two depths. It is drawn twice, with the depth test choosing the samples:
// those behind its middle get the fog of the farthest, and then, with NEAR_SAMPLES, the rest get that of the nearest.
#include "glsl/varying.glsl"
#include "media.glsl"

// What every pixel reads of the uniform blocks comes as varyings: see varying.glsl.
VARYING vec4 screen;  // from 0 to 1 over the picture, and on the plane one metre ahead
flat VARYING vec4 aerial;
flat VARYING vec2 inverse_depths;  // 1 / metres at the far plane, and how much more that is at the near one

#ifdef VERTEX
uniform vec4 region;  // left, bottom, right and top, from -1 to 1
uniform float region_depth;

void main() {
    gl_Position = vec4(mix(region.xy, region.zw, bvec2(gl_VertexID & 1, gl_VertexID >> 1)), region_depth, 1.0);
    screen = vec4(gl_Position.xy * 0.5 + 0.5, (gl_Position.xy + 2.0 * jitter / viewport) * half_extents);
    aerial = vec4(aerial_color, aerial_density);
    inverse_depths = vec2(1.0 / far, 1.0 / near - 1.0 / far);
}
#else
#define AERIAL aerial
#define SCREEN_PLACE screen.xy
#include "fog.glsl"

uniform sampler2D depth_range;
layout(location = 0, index = 0) out vec4 light;
layout(location = 0, index = 1) out vec4 through;

void main() {
    vec2 range = texture(depth_range, screen.xy).xy;  // on llvmpipe, quicker than a fetch at gl_FragCoord
    float depth = range.x;
#ifdef MULTISAMPLED
    float middle = 0.5 * (range.x + range.y);
    bool is_edge = range.y < range.x && (range.x == 1.0 || linear_depth(range.x) > 1.05 * linear_depth(range.y));
    gl_FragDepth = is_edge ? min(middle, 0.9999999) : 0.0;
#ifdef NEAR_SAMPLES
    if (!is_edge) discard;
    depth = range.y;
#else
    if (!is_edge) depth = middle;
#endif
#endif
    // The ray's length, found without the ray so that variants which need no direction can drop it.
    float stretch = length(vec3(screen.zw, 1.0)), ahead = 1.0 / (inverse_depths.x + (1.0 - depth) * inverse_depths.y);
    vec3 ray = (camera_forward + camera_right * screen.z + camera_up * screen.w) / stretch;
    Scattering medium = scattering_along(ray, depth < 1.0 ? ahead * stretch : ENDLESS);
    light = vec4(medium.light, 0.0);
    through = vec4(medium.through, 1.0);
}
#endif
