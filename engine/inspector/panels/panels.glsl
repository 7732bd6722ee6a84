// imgui's triangles. Colours are sRGB, and leave premultiplied.
#include "glsl/varying.glsl"

VARYING vec2 uv;
VARYING vec4 tint;

#ifdef VERTEX
layout(location = 0) in vec2 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_tint;
uniform vec2 size;

void main() {
    uv = in_uv;
    tint = in_tint;
    gl_Position = vec4((in_position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
uniform sampler2D source_image;
out vec4 color;

void main() {
    color = tint * textureLod(source_image, uv, 0.0);
    color.rgb *= color.a;
}
#endif
