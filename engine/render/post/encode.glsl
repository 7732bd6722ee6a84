// The sum of a supersampled frame, to sRGB.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
#include "post/color.glsl"

uniform sampler2D source_image;
out vec4 color;

void main() {
    color = vec4(to_srgb(texelFetch(source_image, ivec2(gl_FragCoord.xy), 0).rgb), 1.0);
}
#endif
