// Smooth lines of any width, as quads: a core context has no wide lines.
#include "glsl/varying.glsl"

VARYING float across;  // pixels from the middle of the line
flat VARYING vec4 style;  // its colour, and half its width

#ifdef VERTEX
layout(location = 0) in vec4 in_ends;
layout(location = 1) in vec3 in_color;
uniform vec2 size;
uniform float width;

void main() {
    vec2 along = in_ends.zw - in_ends.xy;
    along /= max(length(along), 1e-6);
    style = vec4(in_color, width / 2.0);
    across = (float(gl_VertexID & 1) * 2.0 - 1.0) * (width / 2.0 + 0.5);
    vec2 pixel = (gl_VertexID < 2 ? in_ends.xy : in_ends.zw) + across * vec2(-along.y, along.x);
    gl_Position = vec4((pixel / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
out vec4 color;

void main() {
    color = vec4(style.rgb, 1.0) * clamp(style.a + 0.5 - abs(across), 0.0, 1.0);
}
#endif
