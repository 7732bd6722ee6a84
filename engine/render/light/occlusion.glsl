// Ambient occlusion in three steps. GATHER, at half size, looks along a spiral for what rises over each point's horizon,
// turning the spiral from pixel to pixel in a 3 x 3 pattern. BLUR averages the pattern away. The last darkens the scene.
#include "glsl/scene.glsl"
#include "glsl/screen.glsl"

#ifdef FRAGMENT
out vec4 color;

#ifdef GATHER
const int TAPS = 8;
const float RADIUS = 0.7, WIDEST = 0.12;  // metres, and the share of the picture's height that this may cover
const float FLAT = 0.15;  // the sine of the angle under which a neighbour hides nothing
uniform float strength;

// In the camera's space, with z ahead.
vec3 point_at(vec2 pixel) {
    pixel = floor(clamp(pixel, vec2(0.0), viewport - 1.0)) + 0.5;
    return vec3((pixel / viewport * 2.0 - 1.0) * half_extents, 1.0) * scene_distance(pixel);
}

// To the neighbour that is likelier to be on the same surface, and is in the picture.
vec3 tangent(vec3 point, vec2 pixel, vec2 step) {
    vec3 after = point_at(pixel + step) - point, before = point - point_at(pixel - step);
    bool has_after = dot(step, viewport - pixel) > 1.0, has_before = dot(step, pixel) > 1.0;
    return has_after && (!has_before || abs(after.z) < abs(before.z)) ? after : before;
}

void main() {
    ivec2 cell = ivec2(gl_FragCoord.xy);
    vec2 pixel = vec2(cell) * 2.0 + 0.5;
    vec3 point = point_at(pixel);
    vec3 normal = cross(tangent(point, pixel, vec2(0.0, 1.0)), tangent(point, pixel, vec2(1.0, 0.0)));
    normal *= inversesqrt(dot(normal, normal) + 1e-30);
    float reach = min(RADIUS / (2.0 * point.z * half_extents.y), WIDEST) * viewport.y, sum = 0.0;
    float turn = float((cell.x % 3 + 3 * (cell.y % 3)) * 4 % 9) / 9.0;
    vec2 way = vec2(cos(turn * 25.133), sin(turn * 25.133));
    for (int i = 0; i < TAPS; i++) {
        way = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * way;  // the golden angle
        vec3 offset = point_at(pixel + way * (reach * (float(i) + turn + 0.4) / float(TAPS))) - point;
        float squared = dot(offset, offset), rise = (dot(offset, normal) - 0.001 * point.z) * inversesqrt(squared + 1e-8);
        sum += max(rise - FLAT, 0.0) * clamp(2.0 - squared / (RADIUS * RADIUS), 0.0, 1.0);
    }
    color = vec4(strength * sum * (3.0 / float(TAPS)) * clamp(reach * 0.5 - 1.0, 0.0, 1.0), min(point.z, 6e4), 0.0, 1.0);
}

#else
uniform sampler2D source_image;

// The occlusion at a texel, and 1, both weighted by how like `ahead` its distance is.
vec2 weighted(ivec2 texel, float ahead) {
    vec2 found = texelFetch(source_image, clamp(texel, ivec2(0), textureSize(source_image, 0) - 1), 0).xy;
    return vec2(found.x, 1.0) * max(1.0 - abs(found.y - ahead) / (0.1 * ahead), 0.0);
}

#ifdef BLUR
void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float ahead = texelFetch(source_image, texel, 0).y;
    vec2 sum = vec2(0.0, 1e-4);
    for (int i = 0; i < 9; i++) sum += weighted(texel + ivec2(i % 3, i / 3) - 1, ahead);
    color = vec4(sum.x / sum.y, ahead, 0.0, 1.0);
}
#else
void main() {
    vec2 place = (gl_FragCoord.xy - 0.5) * 0.5, sum = vec2(0.0, 1e-4);
    float ahead = scene_distance(gl_FragCoord.xy);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1), near = 1.01 - abs(corner - fract(place));
        sum += weighted(ivec2(place + corner), ahead) * (near.x * near.y);
    }
    float from_sky = clamp(1.0 - texelFetch(scene_color, ivec2(gl_FragCoord.xy), 0).a, 0.0, 1.0);
    color = vec4(vec3(1.0 - from_sky * min(sum.x / sum.y, 0.85)), 1.0);
}
#endif
#endif
#endif
