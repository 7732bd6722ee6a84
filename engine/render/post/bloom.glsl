// One step of the bloom pyramid: four smooth samples, one `spread` away along each diagonal.
// With BRIGHT it reads the scene, and keeps only the light above 1.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
#include "post/color.glsl"

const float MOST = 64.0;  // or a single glint would flash over the whole picture
uniform sampler2D source_image;
uniform vec2 spread;
uniform float gain;
out vec4 color;

vec3 tap(vec2 offset) {
    vec3 light = textureLod(source_image, screen_uv + offset * spread, 0.0).rgb * gain;
#ifdef BRIGHT
    light = clamp(light, 0.0, 65504.0);
    float peak = brightest(light);
    light *= clamp(peak - 1.0, 0.0, MOST) / max(peak, 1.0);
#endif
    return light;
}

void main() {
    color = vec4(0.25 * (tap(vec2(-1, -1)) + tap(vec2(1, -1)) + tap(vec2(-1, 1)) + tap(vec2(1, 1))), 1.0);
}
#endif
