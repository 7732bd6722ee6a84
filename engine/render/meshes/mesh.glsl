// Instanced meshes: morphed, then skinned, then placed, then bent by the wind.
// With VERTEX_LIT a matte surface is lit at its vertices, which leaves a fragment only its texture and its shadow.
#include "glsl/project.glsl"
#include "glsl/varying.glsl"
#include "surface/material.glsl"

#ifdef HAS_MAPS
VARYING vec4 uvs;
#else
const vec4 uvs = vec4(0.0);
#endif
#if !defined(DEPTH_ONLY) || defined(MASK) || defined(SHADER)
#define HAS_COLOR
VARYING vec4 vertex_color;  // times the material's and the instance's; under VERTEX_LIT, times the sun's too
#endif
#if defined(VERTEX_LIT)
VARYING vec4 fill;  // all other light that leaves the surface, and the cosine to the sun
#elif !defined(DEPTH_ONLY) || defined(SHADER)
VARYING vec3 position;
VARYING vec4 normal;  // w is the glow
#endif

#ifdef VERTEX
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_uvs;
layout(location = 3) in vec4 in_color;
layout(location = 4) in mat3x4 in_matrix;  // its columns are the rows of an affine matrix
layout(location = 7) in vec4 in_tint;
layout(location = 8) in vec4 in_extra;  // see RECORD_ROWS in kernels.py
#ifdef TANGENTS
layout(location = 15) in vec4 in_tangent;
#endif
#if defined(BLEND) || defined(PREPASS) || defined(INTERIORS)
invariant gl_Position;  // the PREPASS must find the same depths
#endif
#include "meshes/deform.glsl"
#ifdef SCATTERED
#define MATERIAL_ROW in_extra.x
#else
#define MATERIAL_ROW in_extra.z
#endif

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
    vec3 world = scattered_position(point, matrix, in_extra.z * SWAYING, in_extra.w);
#else
    vec3 world = vec4(point, 1.0) * matrix;
#endif
    gl_Position = PROJECTION * vec4(world, 1.0);
#ifdef FLAME
    gl_ClipDistance[0] = gl_Position.w - 0.35;  // what glows does not shade a light that it surrounds
#endif
#ifdef HAS_MAPS
    uvs = with_base_uv(in_uvs);
#endif
#ifdef HAS_COLOR
    vertex_color = in_color * base_factor * mix(vec4(1.0), in_tint, tinted);
#endif
#if defined(PREPASS)
    vertex_color.a = 1.0;
#elif defined(FADE)
    vertex_color.a = mix(1.0, in_tint.a, tinted);
#endif
#ifdef TANGENTS
    file_tangent = vec4(vec4(in_tangent.xyz, 0.0) * matrix, in_tangent.w * sign(determinant(mat3(matrix))));
    file_tangent.xyz *= inversesqrt(dot(file_tangent.xyz, file_tangent.xyz) + 1e-36);
#endif
#ifdef SHADER
    prepare_shader(in_position * mesh_scale(in_matrix, int(in_extra.x)), in_uvs.xy, MATERIAL_ROW);
#endif
#if !defined(DEPTH_ONLY) || defined(SHADER)
    direction = turned_normal(direction, matrix);
#ifndef DEPTH_ONLY
    place_in_shadows(world, direction);
#endif
    float glow = mix(1.0, in_extra.y, tinted);
#ifdef VERTEX_LIT
    vec3 emitted = EMISSIVE(vertex_color.rgb) * glow;
    float of_sky = sky_share(world, direction);
    fill = vec4(vertex_color.rgb * matte_fill(world, direction, of_sky) + emitted, dot(direction, to_sun));
    vertex_color.rgb *= sun_light * sun_share(of_sky);
#else
    position = world;
    normal = vec4(direction, glow);
#endif
#endif
}

#elif defined(DEPTH_ONLY)
void main() {
#ifdef SHADER
    Surface surface = plain_surface(position, normalize(normal.xyz), base_texel(uvs) * vertex_color);
    shader_surface(surface);
#define ALPHA surface.alpha
#else
#define ALPHA base_texel(uvs).a * vertex_color.a
#endif
#ifdef MASK
    if (ALPHA < ALPHA_CUTOFF) discard;
#endif
}

#else
#ifdef BLEND
#include "effects/fog.glsl"
#endif
#ifdef TWO_SIDED
#define SIDE (gl_FrontFacing ? 1.0 : -1.0)
#else
#define SIDE 1.0
#endif
#ifdef TRANSMISSION
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 kept;  // of each channel of what has been drawn
#else
out vec4 color;
#endif

// Under MSAA a pixel's centre may lie outside its triangle, where interpolated colours can fall below 0.
vec4 leaving_light(vec4 texel) {
#if defined(VERTEX_LIT)
    vec3 light = fill.rgb + vertex_color.rgb * (clamp(fill.w * SIDE, 0.0, 1.0) * sunlit());
    return texel * vec4(max(light, 0.0), vertex_color.a);
#else
#ifdef FLAT
    vec3 across = cross(dFdx(position), dFdy(position));
#else
    vec3 across = normal.xyz * SIDE;
#endif
    across *= inversesqrt(dot(across, across) + 1e-30);
    return shade_material(texel * max(vertex_color, 0.0), position, across, uvs, normal.w);
#endif
}

void main() {
    vec4 texel = base_texel(uvs);
#ifdef FADE
#ifdef MASK
    if (texel.a * base_factor.a < ALPHA_CUTOFF) discard;
#endif
    texel.a = 1.0;
#endif
    vec4 shaded = leaving_light(texel);
    vec3 light = shaded.rgb;
    float alpha = shaded.a;
#if defined(PREPASS)
#ifdef BLEND
    if (alpha < 0.5) discard;
#endif
    color = vec4(0.0);
#elif defined(TRANSMISSION)
    Scattering medium = scattering_before(position - eye);  // what lies behind has been through this already
    alpha = clamp(alpha, 0.0, 1.0);
    color = vec4(medium.light * (1.0 - transmitted) + medium.through * light, 1.0) * alpha;
    kept = mix(vec4(1.0), vec4(transmitted, 0.0), alpha);
#elif defined(BLEND)
    color = vec4(apply_fog(light, position), 1.0) * clamp(alpha, 0.0, 1.0);
#elif defined(MASK) && defined(ALPHA_TO_COVERAGE)
    // Alpha crosses the cutoff within one pixel, so the edge is smooth but never wide and dithered.
    color = vec4(light, clamp((alpha - ALPHA_CUTOFF + 1e-5) / max(fwidth(alpha), 1e-5) + 0.5, 0.0, 1.0));
#else
#ifdef MASK
    if (alpha < ALPHA_CUTOFF) discard;
#endif
    color = opaque_color(light);
#endif
}
#endif
