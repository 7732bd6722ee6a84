// Instanced meshes: morphed, then skinned, then placed, then bent by the wind.
#include "glsl/project.glsl"

#if !defined(DEPTH_ONLY) || defined(MASK)
#define HAS_COLOR
#endif

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
#ifdef HAS_COLOR
VARYING vec4 uvs;
centroid VARYING vec4 vertex_color;  // under MSAA, a pixel's centre may lie outside the triangle
flat VARYING vec4 tint;
#endif
#ifndef DEPTH_ONLY
VARYING vec3 position;
VARYING vec3 normal;
flat VARYING float glow;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_uvs;
layout(location = 3) in vec4 in_color;
layout(location = 4) in mat3x4 in_matrix;  // its columns are the rows of an affine matrix
layout(location = 7) in vec4 in_tint;
layout(location = 8) in vec4 in_extra;  // pose row, glow, sway, distance to vanish at
#include "meshes/deform.glsl"

void main() {
    vec3 point = in_position, direction = in_normal;
    mat3x4 matrix = in_matrix;
#ifdef MORPHS
    apply_morphs(int(in_extra.x), point, direction);
#endif
#ifdef INFLUENCES
    matrix = mat4(skin_matrix(int(in_extra.x))) * matrix;
#endif
#ifdef SCATTERED
    vec3 world = scattered_position(point, matrix, in_extra.z, in_extra.w);
#else
    vec3 world = vec4(point, 1.0) * matrix;
#endif
    gl_Position = PROJECTION * vec4(world, 1.0);
#ifdef HAS_COLOR
    uvs = in_uvs;
    vertex_color = in_color;
    tint = in_tint;
#endif
#ifndef DEPTH_ONLY
    position = world;
    normal = turned_normal(direction, matrix);
    glow = in_extra.y;
#endif
}

#else
#ifdef HAS_COLOR
#include "surface/material.glsl"

vec4 surface_color() {
    return base_color(uvs) * vertex_color * mix(vec4(1.0), tint, tinted);
}
#endif

#ifdef DEPTH_ONLY
void main() {
#ifdef MASK
    if (surface_color().a < ALPHA_CUTOFF) discard;
#endif
}
#else
#ifdef BLEND
#include "effects/fog.glsl"
#endif
out vec4 color;

vec3 facing_normal() {
#if defined(FLAT)
    vec3 across = cross(dFdx(position), dFdy(position));
#elif defined(TWO_SIDED)
    vec3 across = gl_FrontFacing ? normal : -normal;
#else
    vec3 across = normal;
#endif
    return across * inversesqrt(dot(across, across) + 1e-30);
}

void main() {
    vec4 base = surface_color();
    vec3 light = shade_material(base.rgb, position, facing_normal(), uvs, mix(1.0, glow, tinted), 1.0);
#if defined(BLEND)
    color = vec4(apply_fog(light, position) * base.a, base.a);
#elif defined(MASK) && defined(ALPHA_TO_COVERAGE)
    // Alpha crosses the cutoff within one pixel, so the edge is smooth but never wide and dithered.
    color = vec4(light, clamp((base.a - ALPHA_CUTOFF + 1e-5) / max(fwidth(base.a), 1e-5) + 0.5, 0.0, 1.0));
#else
#ifdef MASK
    if (base.a < ALPHA_CUTOFF) discard;
#endif
    color = vec4(light, 1.0);
#endif
}
#endif
#endif
