// Fills the composite map. It holds square roots, since llvmpipe filters plain bytes much faster than sRGB ones.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
#include "terrain/layers.glsl"
#include "terrain/placement.glsl"

out vec4 color;

void main() {
    vec2 place = screen_uv * last_sample, uv = (place + 0.5) / (last_sample + 1.0);
    vec3 position = vec4(place.x, texture(height_map, uv).r, place.y, 1.0) * to_world;
    vec4 normal = decoded(texture(terrain_normals, uv), turn_of_normals());
    color = vec4(sqrt(layered_color(position, normal.xyz, normal.w, screen_uv)), 1.0);
}
#endif
