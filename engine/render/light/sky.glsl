// The sky behind everything: a gradient, the sun and its glow, a sheet of drifting clouds, and stars.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
#include "light/lighting.glsl"

const float SUN_COSINE = 0.99985;  // a disc two degrees across
uniform sampler2D cloud_noise;
out vec4 color;

vec3 star_light(vec3 direction) {
    vec3 place = direction * 160.0, cell = floor(place), random = fract(cell * vec3(0.1031, 0.1173, 0.0973));
    random += dot(random, random.yzx + 31.7);
    float rank = fract((random.x + random.y) * random.z);
    float spot = max(1.0 - 2.6 * length(place - cell - 0.5), 0.0);
    return vec3(0.8, 0.9, 1.0) * max(rank - 0.98, 0.0) * 90.0 * spot * spot * clamp(direction.y * 4.0, 0.0, 1.0);
}

void main() {
    vec3 direction = normalize(view_ray(gl_FragCoord.xy));
    float toward = max(dot(direction, to_sun), 0.0), above = clamp(direction.y * 30.0 + 1.0, 0.0, 1.0);
    float glow = 0.012 / (1.02 - toward) * toward * toward;
    vec3 light = sky_gradient(direction);
    light += sun_light * above * (glow * haze + 12.0 * smoothstep(SUN_COSINE, SUN_COSINE + 4e-5, toward));
#ifdef STARS
    light += star_light(direction) * stars;
#endif
#ifdef CLOUDS
    vec2 place = direction.xz / (abs(direction.y) + 0.22) * 0.21 - wind * time * 0.0004;
    vec3 noise = texture(cloud_noise, place).rgb;  // evenly spread thickness, and its slope along x and z
    float depth = (noise.r - 1.0 + cloud_cover * 1.25) * 2.2;
    float cover = smoothstep(0.0, 1.0, depth) * clamp(direction.y * 7.0 - 0.1, 0.0, 1.0);
    float lit = clamp(0.62 - dot(noise.gb - 0.5, to_sun.xz) * 1.3 - 0.2 * depth, 0.1, 1.0);
    vec3 cloud = mix(sky_zenith, sky_horizon, 0.55) + sun_light * (0.75 * lit + glow * 0.8);
    light = mix(light, cloud, cover * 0.9);
#endif
    color = vec4(min(light, MAX_LIGHT), 1.0);
}
#endif
