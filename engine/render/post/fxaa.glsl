// Anti-aliasing from the finished picture alone, by Lottes's FXAA method: find the edge through a pixel, walk along it
// to both ends of its stair step, and take from across the edge as much as a straight line over that step would cover.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
uniform sampler2D source_image;
uniform vec2 pixel;
out vec4 color;

const int STEPS = 6;
const float REACHES[STEPS] = float[](1.0, 2.0, 3.0, 4.5, 7.0, 12.0);

float luma(vec2 offset) {
    return dot(textureLod(source_image, screen_uv + offset * pixel, 0.0).rgb, vec3(0.3, 0.59, 0.11));
}

// How far the edge keeps its brightness, and which way it then changes.
vec2 walk(vec2 start, vec2 along, float level, float tolerance) {
    float change;
    int i = 0;
    do {
        change = luma(start + along * REACHES[i]) - level;
    } while (abs(change) < tolerance && ++i < STEPS);
    return vec2(REACHES[min(i, STEPS - 1)] - 0.5, change);
}

void main() {
    vec3 own = textureLod(source_image, screen_uv, 0.0).rgb;
    float middle = luma(vec2(0.0));
    vec4 around = vec4(luma(vec2(-1, 0)), luma(vec2(1, 0)), luma(vec2(0, -1)), luma(vec2(0, 1)));
    vec4 steps = abs(around - middle);
    float contrast = max(max(steps.x, steps.y), max(steps.z, steps.w));
    color = vec4(own, 1.0);
    if (contrast < max(0.04, 0.12 * middle)) return;

    // A corner of a stair differs both ways alike, so the diagonal neighbours decide which way the edge runs.
    vec4 corners = vec4(luma(vec2(-1, -1)), luma(vec2(1, -1)), luma(vec2(-1, 1)), luma(vec2(1, 1)));
    float rise = abs(corners.x + corners.z - 2.0 * around.x) + abs(corners.y + corners.w - 2.0 * around.y)
               + 2.0 * abs(around.z + around.w - 2.0 * middle);
    float run = abs(corners.x + corners.y - 2.0 * around.z) + abs(corners.z + corners.w - 2.0 * around.w)
              + 2.0 * abs(around.x + around.y - 2.0 * middle);
    vec2 along = rise >= run ? vec2(1, 0) : vec2(0, 1), sides = rise >= run ? around.zw : around.xy;
    bool forward = abs(sides.y - middle) > abs(sides.x - middle);
    vec2 across = forward ? along.yx : -along.yx;
    float other = forward ? sides.y : sides.x, level = 0.5 * (middle + other), tolerance = 0.25 * abs(other - middle);

    vec2 back = walk(0.5 * across, -along, level, tolerance), ahead = walk(0.5 * across, along, level, tolerance);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    float covered = (nearer.y < 0.0) != (middle < level) ? 0.5 - nearer.x / (back.x + ahead.x) : 0.0;
    float speck = smoothstep(0.5, 1.0, abs(dot(around, vec4(0.25)) - middle) / contrast);
    vec3 beyond = textureLod(source_image, screen_uv + across * pixel, 0.0).rgb;
    color.rgb = sqrt(mix(own * own, beyond * beyond, max(covered, 0.4 * speck)));  // near enough to linear light
}
#endif
