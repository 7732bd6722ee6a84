// The finished picture, from the render size to the canvas's.
//
// llvmpipe has an integer path that takes a third of a blit's time. It needs all of: a rectangle, a BGRA image, and a
// fragment stage that does nothing but sample.
#include "glsl/varying.glsl"

VARYING vec2 uv;

#ifdef VERTEX
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D source_image;
out vec4 color;

void main() {
    color = texture(source_image, uv);
}
#endif
