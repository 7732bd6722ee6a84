// Fog worked out at the nodes of a coarse grid through the view, and blended between them. Its slices lie side by side
// in one image, each at one distance from the eye; the last holds the fog before the sky. fog_pass.py makes the image.
#include "media.glsl"

const vec3 GRID = vec3(24.0, 28.0, 20.0);
const float GRID_SCALE = 120.0;  // metres: slices crowd toward the eye, and 70% of them are nearer than this

float slice_distance(float slice) {
    float share = slice / (GRID.z - 2.0);
    return slice > GRID.z - 1.5 ? ENDLESS : GRID_SCALE * share * share / max(1.0 - share * share, 1e-3);
}

uniform sampler2D fog_grid;
#ifndef SCREEN_PLACE
#define SCREEN_PLACE (gl_FragCoord.xy / viewport)
#endif

// Along the ray of the fragment being drawn.
Scattering fog_from_grid(float reach) {
    float slice = reach < ENDLESS ? (GRID.z - 2.0) * sqrt(reach / (reach + GRID_SCALE)) : GRID.z - 1.0;
    float before = min(floor(slice), GRID.z - 2.0);
    vec2 node = (0.5 + SCREEN_PLACE * (GRID.xy - 1.0)) / GRID.xy;
    vec2 at = vec2((node.x + before) / GRID.z, node.y);
    vec4 nearer = textureLod(fog_grid, at, 0.0), farther = textureLod(fog_grid, at + vec2(1.0 / GRID.z, 0.0), 0.0);
    vec4 fog = mix(nearer, farther, slice - before);
    return Scattering(fog.rgb, vec3(1.0 - fog.a));
}
