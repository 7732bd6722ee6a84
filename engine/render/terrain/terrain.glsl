// One grid of PATCH cells a side, drawn once for each patch of the quadtree, and lifted by the height map.
// Sunlight follows a normal map at full detail, so it does not change as patches split, even under VERTEX_LIT.
#include "glsl/project.glsl"
#include "glsl/varying.glsl"
#include "terrain/placement.glsl"

#ifndef DEPTH_ONLY
#include "surface/material.glsl"
VARYING vec3 position;
VARYING vec4 places;  // in the normal map, and from 0 to 1 over the terrain
flat VARYING vec4 normal_turn;
flat VARYING vec3 terrain_color;  // under VERTEX_LIT, times the sun's
#ifdef HAS_MAPS
VARYING vec4 uvs;
#else
const vec4 uvs = vec4(0.0);
#endif
#ifdef VERTEX_LIT
VARYING vec3 fill;
flat VARYING vec3 sunward;
#endif
#endif

#ifdef VERTEX
layout(location = 0) in vec2 in_corner;
layout(location = 1) in vec4 in_patch;  // first column, first row, samples to a cell, edges that meet a coarser patch

void main() {
    // On such an edge, odd vertices move onto their even neighbours, which the coarser patch has too.
    bvec4 coarser = notEqual(ivec4(in_patch.w) & ivec4(1, 2, 4, 8), ivec4(0));
    vec4 on_edge = vec4(coarser) * vec4(equal(in_corner.xxyy, vec4(0, PATCH, 0, PATCH)));
    vec2 corner = in_corner + mod(in_corner, 2.0) * (on_edge.wy - on_edge.zx);
    vec2 place = min(in_patch.xy + corner * in_patch.z, last_sample);
    vec3 world = vec4(place.x, texelFetch(height_map, ivec2(place), 0).r, place.y, 1.0) * to_world;
    gl_Position = PROJECTION * vec4(world, 1.0);
#ifndef DEPTH_ONLY
    position = world;
    places = vec4((place + 0.5) / (last_sample + 1.0), place / last_sample);
    normal_turn = turn_of_normals();
    terrain_color = base_factor.rgb * terrain_tint.rgb;
    vec3 normal = decoded(texelFetch(terrain_normals, ivec2(place), 0), normal_turn).xyz;
    place_in_shadows(world, normal);
#ifdef SHADER
    prepare_shader(world, places.zw, terrain_material);
#endif
#ifdef HAS_MAPS
    uvs = with_base_uv(places.zwzw);
#endif
#ifdef VERTEX_LIT
    fill = terrain_color * matte_fill(world, normal, 1.0) + EMISSIVE(terrain_color) * terrain_glow;
    terrain_color *= sun_light;
    sunward = to_sun;
#endif
#endif
}

#elif defined(DEPTH_ONLY)
void main() {}

#else
#ifdef LAYERS
#include "terrain/layers.glsl"
#endif
uniform sampler2D composite_map;
out vec4 color;

void main() {
    vec4 normal = decoded(texture(terrain_normals, places.xy), normal_turn);
    vec3 base = base_texel(uvs).rgb;
#ifdef LAYERS
    base *= layered_color(position, normal.xyz, normal.w, places.zw);
#elif defined(COMPOSITE)
    vec3 root = texture(composite_map, places.zw).rgb;
    base *= root * root;
#endif
#ifdef VERTEX_LIT
    color = vec4(base * (fill + terrain_color * (max(dot(normal.xyz, sunward), 0.0) * sunlit())), 1.0);
#else
    color = opaque_color(shade_material(vec4(base * terrain_color, 1.0), position, normal.xyz, uvs, terrain_glow).rgb);
#endif
}
#endif
