// The sun's shadows: CASCADES maps side by side in one texture, each over a cube in the sun's space.
#include "glsl/frame.glsl"

#ifdef CASCADES
layout(std140, row_major) uniform Shadows {
    mat4 to_sun_space;
    vec4 cascades[4];  // the centre of a cube, and 1 / half its side
    float shadow_texel;  // 1 / texels along one cascade
    float shadow_distance;
};
uniform sampler2DShadow shadow_map;

// From -1 to 1 within the finest cascade that holds the point, and that cascade's number: CASCADES if none does.
vec4 shadow_coordinates(vec3 position, vec3 normal) {
    vec3 point = (to_sun_space * vec4(position, 1.0)).xyz;
    vec4 found = vec4(0.0, 0.0, 0.0, CASCADES);
    for (int i = CASCADES - 1; i >= 0; i--) {
        vec3 inside = (point - cascades[i].xyz) * cascades[i].w, reach = abs(inside);
        found = max(reach.x, max(reach.y, reach.z)) < 1.0 - 8.0 * shadow_texel ? vec4(inside, i) : found;
    }
    // Stepping off the surface by a texel or two keeps it from shading itself, however it slopes.
#ifdef SOFT_SHADOWS
    float lift = 4.0 * shadow_texel;
#else
    float lift = 3.0 * shadow_texel;
#endif
    return found + vec4(mat3(to_sun_space) * normal * lift, 0.0);
}

float sunlit(vec3 position, vec3 normal) {
    vec4 found = shadow_coordinates(position, normal);
    vec3 at = found.xyz * 0.5 + 0.5;
    at.x = (at.x + found.w) / float(CASCADES);
#ifdef SOFT_SHADOWS
    vec3 x = vec3(0.5 * shadow_texel / float(CASCADES), 0.0, 0.0), y = vec3(0.0, 0.5 * shadow_texel, 0.0);
    float lit = 0.25 * (texture(shadow_map, at - x - y) + texture(shadow_map, at + x - y)
                      + texture(shadow_map, at - x + y) + texture(shadow_map, at + x + y));
#else
    float lit = texture(shadow_map, at);
#endif
    float faded = clamp(dot(position - eye, camera_forward) / shadow_distance * 5.0 - 4.0, 0.0, 1.0);
    return mix(lit, 1.0, found.w < float(CASCADES) ? faded : 1.0);
}
#else
float sunlit(vec3 position, vec3 normal) {
    return 1.0;
}
#endif
