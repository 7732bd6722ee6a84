// The share of the sky's light that reaches a point under a roof. sky_probes.py works it out on a lattice.
#include "glsl/frame.glsl"

#ifdef INTERIORS
struct Interior {
    vec4 origin;  // w is cells to a metre
    vec4 cells;  // w is its first texel
    vec4 strength;
};

layout(std140) uniform Interiors {
    Interior interiors[INTERIORS];
};
uniform samplerBuffer sky_probes;

// A blend of the eight probes around the point, in which one that cannot see it counts for next to nothing.
float sky_share(vec3 position, vec3 normal) {
    vec4 place = vec4(0.0), cells = vec4(1.0, 1.0, 1.0, 0.0);  // w is how far inside, and the first texel
    float strength = 0.0;
    vec3 lift = 0.35 * normal + 0.3 * normalize(eye - position);  // into the air that is seen
    for (int i = 0; i < INTERIORS; i++) {
        vec3 at = (position - interiors[i].origin.xyz) * interiors[i].origin.w + lift;
        vec3 inset = min(at, interiors[i].cells.xyz - at);
        float inside = min(inset.x, min(inset.y, inset.z));
        if (inside > place.w) {
            place = vec4(at, inside);
            cells = interiors[i].cells;
            strength = interiors[i].strength.x;
        }
    }
    if (place.w <= 0.0) return 1.0;

    ivec3 strides = ivec3((cells.y + 1.0) * (cells.z + 1.0), cells.z + 1.0, 1), cell = ivec3(place.xyz);
    int first = int(cells.w) + cell.x * strides.x + cell.y * strides.y + cell.z;
    vec3 share = fract(place.xyz);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 8; i++) {
        ivec3 corner = ivec3(i & 1, (i >> 1) & 1, i >> 2);
        vec4 probe = texelFetch(sky_probes, first + corner.x * strides.x + corner.y * strides.y + corner.z);
        vec3 offset = vec3(corner) - share, near = 1.001 - abs(offset);
        // Along each axis, the share of the way to the probe's nearest wall. For a slanting wall they add up.
        vec3 way = abs(offset) * mix(floor(probe.xyz) / 64.0, fract(probe.xyz) * 64.0, bvec3(corner));
        float doubt = clamp((way.x + way.z - 1.0) * 60.0, 0.0, 10.0) + (probe.w < 0.0 ? 16.0 : 0.0);
        doubt += max(way.x, max(way.y, way.z)) > 1.0 ? 24.0 : 0.0;
        doubt += clamp(0.1 - dot(offset + lift, normal), 0.0, 0.1) * 200.0;  // behind the surface itself
        doubt *= 1.0 + 0.5 * max(probe.w, 0.0);  // where all are in doubt, as deep in a corner, the dark ones win
        sum += vec2(max(probe.w, 0.0), 1.0) * (near.x * near.y * near.z * exp2(-doubt));
    }
    return 1.0 - (1.0 - sum.x / sum.y) * strength * min(place.w, 1.0);
}
#else
float sky_share(vec3 position, vec3 normal) {
    return 1.0;
}
#endif
