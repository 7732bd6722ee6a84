// The sky behind everything: a gradient, the sun and its glow, a sheet of drifting clouds, and stars.
#include "glsl/frame.glsl"
#include "glsl/varying.glsl"
#include "light/gradient.glsl"

VARYING vec3 ray;
flat VARYING vec4 zenith, horizon, ground;  // with the cloud cover, the haze and the stars
flat VARYING vec4 sun, sunward;  // with how far the clouds have drifted along x and z

#ifdef VERTEX
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0, drift = wind * time * 0.0004;
    gl_Position = vec4(corner * 2.0 - 1.0, 1.0, 1.0);
    ray = view_ray(corner * viewport);
    zenith = vec4(sky_zenith, cloud_cover);
    horizon = vec4(sky_horizon, haze);
    ground = vec4(sky_ground, stars);
    sun = vec4(sun_light, drift.x);
    sunward = vec4(to_sun, drift.y);
}
#else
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
    vec3 direction = normalize(ray);
    float toward = max(dot(direction, sunward.xyz), 0.0), above = clamp(direction.y * 30.0 + 1.0, 0.0, 1.0);
    float glow = 0.012 / (1.02 - toward) * toward * toward;
    vec3 light = sky_gradient(direction.y, zenith.rgb, horizon.rgb, ground.rgb);
    light += sun.rgb * above * (glow * horizon.w + 12.0 * smoothstep(SUN_COSINE, SUN_COSINE + 4e-5, toward));
#ifdef STARS
    light += star_light(direction) * ground.w;
#endif
#ifdef CLOUDS
    vec2 place = direction.xz / (abs(direction.y) + 0.22) * 0.21 - vec2(sun.w, sunward.w);
    vec3 noise = texture(cloud_noise, place).rgb;  // evenly spread thickness, and its slope along x and z
    float depth = (noise.r - 1.0 + zenith.w * 1.25) * 2.2;
    float cover = smoothstep(0.0, 1.0, depth) * clamp(direction.y * 7.0 - 0.1, 0.0, 1.0);
    float lit = clamp(0.62 - dot(noise.gb - 0.5, sunward.xz) * 1.3 - 0.2 * depth, 0.1, 1.0);
    vec3 cloud = mix(zenith.rgb, horizon.rgb, 0.55) + sun.rgb * (0.75 * lit + glow * 0.8);
    light = mix(light, cloud, cover * 0.9);
#endif
    color = vec4(min(light, MAX_LIGHT), 1.0);
}
#endif
