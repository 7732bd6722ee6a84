// The scene drawn so far, one sample a pixel in every anti-aliasing mode, for a pass that lists it in `reads`.
#include "glsl/frame.glsl"

uniform sampler2D scene_depth;  // 1 where nothing was drawn
uniform sampler2D scene_color;

// Metres ahead of the camera. `eye + view_ray(pixel) * scene_distance(pixel)` is the point seen there.
float scene_distance(vec2 pixel) {
    return linear_depth(texelFetch(scene_depth, ivec2(pixel), 0).r);
}
