// One grid of PATCH cells a side, drawn once for each patch of the quadtree, and lifted by the height map.
#include "glsl/project.glsl"

layout(std140) uniform Land {
    mat3x4 to_world;  // the rows of an affine matrix, from (column, height, row)
    mat3x4 normal_to_world;
    vec4 land_tint;
    vec2 last_sample;
    float land_glow;
};

#ifdef VERTEX
layout(location = 0) in vec2 in_corner;
layout(location = 1) in vec4 in_patch;  // first column, first row, samples to a cell, edges that meet a coarser patch
uniform sampler2D height_map;
out vec3 position;
out vec2 place;

void main() {
    // On such an edge, odd vertices move onto their even neighbours, which the coarser patch has too.
    bvec4 coarser = notEqual(ivec4(in_patch.w) & ivec4(1, 2, 4, 8), ivec4(0));
    vec4 on_edge = vec4(coarser) * vec4(equal(in_corner.xxyy, vec4(0, PATCH, 0, PATCH)));
    vec2 corner = in_corner + mod(in_corner, 2.0) * (on_edge.wy - on_edge.zx);
    place = min(in_patch.xy + corner * in_patch.z, last_sample);
    position = vec4(place.x, texelFetch(height_map, ivec2(place), 0).r, place.y, 1.0) * to_world;
    gl_Position = PROJECTION * vec4(position, 1.0);
}

#elif defined(DEPTH_ONLY)
void main() {}

#else
#include "surface/material.glsl"
#ifdef LAYERS
#include "land/layers.glsl"
#endif
uniform sampler2D land_normals;  // light comes from these, so it does not change with the level of detail
in vec3 position;
in vec2 place;
out vec4 color;

void main() {
    vec4 texel = (texture(land_normals, (place + 0.5) / (last_sample + 1.0)) * 255.0 - 128.0) / 127.0;
    vec3 normal = normalize(vec4(texel.xyz, 0.0) * normal_to_world);
    vec4 uvs = place.xyxy / last_sample.xyxy;
    vec3 base = base_color(uvs).rgb * land_tint.rgb;
#ifdef LAYERS
    base *= layered_color(position, normal, texel.a * 2.5, uvs.xy);
#endif
    color = vec4(shade_material(base, position, normal, uvs, land_glow, 1.0), 1.0);
}
#endif
