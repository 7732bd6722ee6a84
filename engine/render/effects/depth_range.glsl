// Under MSAA: the farthest and the nearest depth among each pixel's samples.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
uniform sampler2DMS depth_samples;
out vec4 range;

void main() {
    range = vec4(0.0, 1.0, 0.0, 0.0);
    for (int index = 0; index < SAMPLES; index++) {
        float depth = texelFetch(depth_samples, ivec2(gl_FragCoord.xy), index).r;
        range.xy = vec2(max(range.x, depth), min(range.y, depth));
    }
}
#endif
