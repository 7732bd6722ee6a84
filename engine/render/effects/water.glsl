// Water as something that a ray passes through, so it needs no mesh, and whatever is drawn can be seen through it.
#include "noise.glsl"
#include "media.glsl"

const float TAU = 6.2831853;
const float WATER_INDEX = 1.333;
const float HEAD_ON_REFLECTANCE = 0.02;

struct Wet {
    float from;  // 0 if the eye is under water
    float to;
    Scattering medium;  // of the water between them, and of its surface
};

vec4 wave_turns(int index, int group, vec2 offset) {
    vec4 across = waters[index].across[group], along = waters[index].along[group];
    return waters[index].phases[group] + across * offset.x + along * offset.y;
}

// Waves too fine for the pixel to hold are left out, or distant water would sparkle.
vec3 wave_normal(int index, vec2 offset, float footprint) {
    vec4 across = waters[index].across[0], along = waters[index].along[0];
    vec4 swell = wave(wave_turns(index, 0, offset) + 0.25);
    vec4 shown = clamp(1.0 - 2.5 * footprint * sqrt(across * across + along * along), 0.0, 1.0);
    vec4 tilt = swell * shown * waters[index].heights * TAU;
    vec2 slope = vec2(dot(tilt, across), dot(tilt, along));

    across = waters[index].across[1], along = waters[index].along[1];
    vec4 fineness = sqrt(across * across + along * along);
    // The swells bend the ripples, which hides that they are only four.
    vec4 ripple = wave(wave_turns(index, 1, offset) + 0.35 * swell.yzwx + 0.25 * swell.wxyz);
    tilt = ripple * clamp(1.0 - 2.5 * footprint * fineness, 0.0, 1.0) * (0.07 * waters[index].look.x) / fineness;
    slope += vec2(dot(tilt, across), dot(tilt, along));
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

float schlick(float cosine) {
    float x = 1.0 - cosine;
    return mix(HEAD_ON_REFLECTANCE, 1.0, x * x * x * x * x);
}

// The sky's gradient and the sun's glitter, behind the global fog that lies between them and the water.
vec3 mirrored_sky(vec3 direction) {
    float rise = abs(direction.y);
    float off_sun = 1.0 - dot(direction, to_sun);
    float glitter = 1.0 / (1.0 + 900.0 * off_sun);
    vec3 sky = mix(sky_horizon, sky_zenith, sqrt(rise)) + sun_light * (30.0 * glitter * glitter);
    float through = exp(-air_depth(rise, 0.0, ENDLESS, air_end(rise, ENDLESS)));
    return mix(air_color + sun_glow(direction) * air_sun_scatter, sky, through);
}

// `depth` is how far below the surface the ray ends.
Scattering surface_from_above(int index, vec3 ray, vec3 normal, float froth, float depth, vec3 daylight) {
    vec4 look = waters[index].look;
    float shore = max(look.y, 1e-4);
    float reflected = schlick(max(-dot(ray, normal), 0.0)) * smoothstep(0.0, shore, depth);
    Scattering surface = Scattering(mirrored_sky(reflect(ray, normal)) * reflected, vec3(1.0 - reflected));
#ifdef FOG_FOAM
    if (look.z > 0.0 && depth < 2.0 * shore) {
        float band = depth / shore + 0.45 * froth;
        float foam = look.z * smoothstep(0.0, 0.15 * shore, depth) * (1.0 - smoothstep(0.25, 0.9, band));
        surface = over(Scattering(0.85 * daylight * foam, vec3(1.0 - foam)), surface);
    }
#endif
    return surface;
}

// Outside Snell's window the surface mirrors the deep, which is brighter where the mirrored ray runs near the surface.
Scattering surface_from_below(vec3 ray, vec3 normal, vec3 deep) {
    float cosine = max(dot(ray, normal), 0.0);
    float reflected = schlick(sqrt(max(1.0 - WATER_INDEX * WATER_INDEX * (1.0 - cosine * cosine), 0.0)));
    float shallow = 1.0 - min(abs(reflect(ray, normal).y), 1.0);
    return Scattering(deep * (1.0 + 2.5 * shallow * shallow * shallow) * reflected, vec3(1.0 - reflected));
}

// The net of light that ripples focus on the bed, as a change of brightness with a mean near 0.
float caustics(float pattern, float depth, float reach) {
    float line = (1.0 - abs(pattern)) * (1.0 - abs(pattern));
    float sunny = min(2.0 * sun_light.g * max(to_sun.y, 0.0), 1.0);
    return 1.3 * (line * line - 0.28) * sunny * clamp(2.0 * depth, 0.0, 1.0) * max(1.0 - 0.04 * reach, 0.0);
}

// Replaces `wet` if the ray meets this water sooner.
void meet_water(int index, vec3 ray, float reach, inout Wet wet) {
    vec4 place = waters[index].place, frame = waters[index].frame, color = waters[index].color;
    mat2 unturn = mat2(frame.y, frame.x, -frame.x, frame.y);
    vec3 origin = vec3(unturn * place.xz, place.y).xzy;
    vec3 inverse_direction = reciprocal(vec3(unturn * ray.xz, ray.y).xzy);
    float crest = dot(waters[index].heights, vec4(1.0));
    vec3 half_size = vec3(frame.z, 0.5 * (crest + color.w), frame.w);
    vec2 ends = box_span(origin + vec3(0.0, half_size.y - crest, 0.0), inverse_direction, half_size);
    ends = vec2(max(ends.x, 0.0), min(ends.y, reach));
    if (ends.x >= min(ends.y, wet.from)) return;

    // The waves are measured where the ray meets the still level, or ends: waterlines on objects are then exact.
    float still = clamp(-place.y * inverse_direction.y, ends.x, ends.y);
    vec2 offset = ray.xz * still;
    float level = dot(sin(TAU * fract(wave_turns(index, 0, offset))), waters[index].heights);
    level = place.y > place.w ? min(level, place.y - 1e-4) : max(level, place.y + 1e-4);
    float crossing = (level - place.y) * inverse_direction.y;
    bool crosses = crossing > ends.x - 1e-3 && crossing < ends.y + 1e-3 && crossing < reach;
    bool falling = inverse_direction.y < 0.0;
    ends = falling ? vec2(max(ends.x, crossing), ends.y) : vec2(ends.x, min(ends.y, crossing));
    if (ends.x >= min(ends.y, wet.from)) return;

    vec3 daylight = ambient_light(vec3(0.0, 1.0, 0.0)) + sun_light * max(to_sun.y, 0.0);
    vec3 deep = color.rgb * daylight;
    Scattering medium = absorbing(deep, waters[index].absorption.rgb * (ends.y - ends.x));
    // One pattern on the bed serves for the focused light and for the edge of the foam.
    vec3 bed = ray * ends.y;
    float pattern = patches(vec3(1.3 * (eye.xz + bed.xz), waters[index].look.w));
    if (ends.y == reach) medium.through *= 1.0 + waters[index].look.x * caustics(pattern, level - place.y - bed.y, reach);
    if (crosses) {
        float footprint = crossing * 2.0 * half_extents.y / viewport.y * inversesqrt(abs(ray.y) + 1e-3);
        vec3 normal = wave_normal(index, offset, footprint);
        float depth = (crossing - reach) * ray.y;
        if (falling) medium = over(surface_from_above(index, ray, normal, pattern, depth, daylight), medium);
        else medium = over(medium, surface_from_below(ray, normal, deep));
    }
    wet = Wet(ends.x, ends.y, medium);
}
