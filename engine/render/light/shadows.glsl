// The sun's shadows: CASCADES maps of SHADOW_SIZE texels, side by side in one texture, each over a cube.
#include "glsl/frame.glsl"
#include "glsl/varying.glsl"

#ifdef CASCADES
const float SHADOW_TEXEL = 1.0 / float(SHADOW_SIZE);
VARYING vec4 shadow_places[CASCADES];  // from -1 to 1 within each cube; w passes 1 where shadows have faded out
#endif

#if defined(VERTEX) && defined(CASCADES)
layout(std140, row_major) uniform Shadows {
    mat4 to_sun_space;
    vec4 cascades[4];  // the centre of a cube, and 1 / half its side
    float shadow_distance;
};

// Stepping off the surface by a texel or two, on the sun's side, keeps it from shading itself however it slopes.
void place_in_shadows(vec3 position, vec3 normal) {
    vec3 point = mat3(to_sun_space) * position, lift = mat3(to_sun_space) * normal * (3.5 * SHADOW_TEXEL);
#ifdef TWO_SIDED
    lift *= -sign(lift.z);
#endif
    float faded = dot(position - eye, camera_forward) / shadow_distance * 5.0 - 4.0;
    for (int i = 0; i < CASCADES; i++) shadow_places[i] = vec4((point - cascades[i].xyz) * cascades[i].w + lift, faded);
}

#elif defined(VERTEX)
void place_in_shadows(vec3 position, vec3 normal) {}

#elif defined(CASCADES)
uniform sampler2DShadow shadow_map;

// The place in the finest cascade that holds this fragment, and that cascade's number: CASCADES if none does.
vec4 shadow_place() {
    vec4 found = vec4(0.0, 0.0, 0.0, CASCADES);
    for (int i = CASCADES - 1; i >= 0; i--) {
        vec3 reach = abs(shadow_places[i].xyz);
        found = max(reach.x, max(reach.y, reach.z)) < 1.0 - 4.0 * SHADOW_TEXEL ? vec4(shadow_places[i].xyz, i) : found;
    }
    return found;
}

float sunlit() {
    vec4 found = shadow_place();
    vec3 at = found.xyz * 0.5 + 0.5;
    at.x = (at.x + found.w) / float(CASCADES);
#ifdef SOFT_SHADOWS
    vec3 x = vec3(0.5 * SHADOW_TEXEL / float(CASCADES), 0.0, 0.0), y = vec3(0.0, 0.5 * SHADOW_TEXEL, 0.0);
    float lit = 0.25 * (texture(shadow_map, at - x - y) + texture(shadow_map, at + x - y)
                      + texture(shadow_map, at - x + y) + texture(shadow_map, at + x + y));
#else
    float lit = texture(shadow_map, at);
#endif
    return mix(lit, 1.0, found.w < float(CASCADES) ? clamp(shadow_places[0].w, 0.0, 1.0) : 1.0);
}

#else
float sunlit() {
    return 1.0;
}
#endif
