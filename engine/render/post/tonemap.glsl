// Tone maps each sample and only then averages them, so that an edge against a very bright surface is as smooth as any.
// REACH is 1 if neighbouring pixels contribute. With ENCODE the result is sRGB; without, it is linear, to be summed.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
#include "post/color.glsl"

#if SAMPLES > 1
uniform sampler2DMS light_samples;
#define LIGHT(at, i) texelFetch(light_samples, at, i).rgb
#else
uniform sampler2D light_image;
#define LIGHT(at, i) texelFetch(light_image, at, 0).rgb
#endif
uniform sampler2D bloom_image;
uniform float exposure, bloom;
uniform vec2 last_pixel;
uniform float weights[SAMPLES * (1 + 8 * REACH)];
out vec4 color;

void main() {
#ifdef BLOOM
    vec3 spill = texture(bloom_image, screen_uv).rgb * bloom;
#else
    vec3 spill = vec3(0.0);
#endif
    vec3 sum = vec3(0.0);
    int next = 0;
    for (int i = 0; i < SAMPLES; i++) {
        for (int y = -REACH; y <= REACH; y++) {
            for (int x = -REACH; x <= REACH; x++) {
                ivec2 at = ivec2(REACH == 0 ? gl_FragCoord.xy : clamp(gl_FragCoord.xy + vec2(x, y), vec2(0), last_pixel));
                sum += weights[next++] * tonemap(clamp(LIGHT(at, i), 0.0, 65504.0) * exposure + spill);
            }
        }
    }
#ifdef ENCODE
    sum = to_srgb(sum);
#endif
    color = vec4(sum, 1.0);
}
#endif
