// What fog and water do to a ray, and the settings of the air. media.py fills the block in.
#include "glsl/frame.glsl"

// variants.py leaves out the parts that a world does not use. A shader that was given no choice has them all.
#ifndef FOG_VARIANT
#define FOG_AIR
#define FOG_HEIGHT
#define FOG_GLOW
#define FOG_AERIAL
#define FOG_VOLUMES 128  // these two are the most that there may be
#define FOG_WATERS 4
#define FOG_BOXES
#define FOG_BALLS
#define FOG_SOFT
#define FOG_NOISE
#define FOG_FOAM
#endif

const int MAX_VOLUMES = 128;
const int MAX_WATERS = 4;
const float ENDLESS = 1e6;

struct Volume {
    vec4 bounds;  // on the plane one metre ahead: left, bottom, right, top
    vec4 axes[3];  // xyz takes a direction to the space where the shape spans -1 to 1; w is the eye there
    vec4 color;  // w is the density
    vec4 form;  // 1 if round, soft edge, noise, sun scatter
    vec4 grain;  // the eye in the noise, and noise units to a metre
};

struct Water {
    vec4 place;  // the eye from the middle of the surface, and the height of the waves at the eye
    vec4 frame;  // sine and cosine of the yaw, half the size
    vec4 color;  // w is the depth
    vec4 absorption;
    vec4 look;  // ripples, shore, foam, and how far the pattern on the bed has moved
    vec4 heights;  // of the four swells
    vec4 across[2];  // turns to a metre of x, for the swells and then the ripples
    vec4 along[2];  // the same for z
    vec4 phases[2];  // turns at the eye
};

layout(std140) uniform Media {
    vec3 air_color;
    float air_density;
    vec3 aerial_color;
    float aerial_density;
    float height_density;
    float height_of_eye;  // above the height fog's base, in falloffs
    float height_rate;  // falloffs to a metre
    float sky_depth;
    float air_sun_scatter;
    int volume_count;
    int water_count;
    Water waters[MAX_WATERS];
    Volume volumes[MAX_VOLUMES];  // nearest first
};

// What is seen is `light + through * colour`.
struct Scattering {
    vec3 light;
    vec3 through;
};

const Scattering CLEAR = Scattering(vec3(0.0), vec3(1.0));

Scattering over(Scattering front, Scattering back) {
    return Scattering(front.light + front.through * back.light, front.through * back.through);
}

Scattering absorbing(vec3 color, vec3 optical_depth) {
    vec3 through = exp(-optical_depth);
    return Scattering(color * (1.0 - through), through);
}

// Where a ray enters and leaves a box around the origin. It misses if it leaves first.
vec2 box_span(vec3 origin, vec3 inverse_direction, vec3 half_size) {
    vec3 middle = -origin * inverse_direction;
    vec3 reach = abs(inverse_direction) * half_size;
    vec3 enter = middle - reach, leave = middle + reach;
    return vec2(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
}

// 1 / direction, kept finite for rays along an axis.
vec3 reciprocal(vec3 direction) {
    return 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
}

// Henyey-Greenstein forward scattering with g = 0.6, scaled to 1 straight at the sun.
vec3 sun_glow(vec3 direction) {
#ifdef FOG_GLOW
    float x = 0.4 * inversesqrt(1.36 - 1.2 * dot(direction, to_sun));
    return sun_light * (x * x * x);
#else
    return vec3(0.0);
#endif
}

// Where a ray ahead of the camera meets the plane one metre ahead.
vec2 on_screen(vec3 ray) {
    return vec2(dot(ray, camera_right), dot(ray, camera_up)) / dot(ray, camera_forward);
}

// How far uniform fog goes along a ray that ends at `reach`: the sky has only `sky_depth` of it overhead.
float air_end(float rise, float reach) {
    return reach < ENDLESS ? reach : sky_depth / max(rise, 1e-5);
}

// The optical depth of global fog between two distances along a ray. Uniform fog stops at `end`.
float air_depth(float rise, float from, float to, float end) {
    float depth = 0.0;
#ifdef FOG_AIR
    depth += air_density * max(min(to, end) - from, 0.0);
#endif
#ifdef FOG_HEIGHT
    // The integral of exp(-height), taken from the lower end so that nothing overflows.
    float climb = rise * height_rate;
    float lowest = height_of_eye + climb * (climb > 0.0 ? from : to);
    float x = abs(climb) * (to - from);
    float mean = x > 0.01 ? (1.0 - exp(-x)) / x : 1.0 - 0.5 * x;
    depth += height_density * exp(min(-lowest, 40.0)) * mean * (to - from);
#endif
    return depth;
}
