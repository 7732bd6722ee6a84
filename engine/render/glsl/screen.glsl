// The vertex stage for `Gpu.draw_screen`: one triangle over the viewport, on the far plane.
#ifdef VERTEX
out vec2 screen_uv;

void main() {
    screen_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(screen_uv * 2.0 - 1.0, 1.0, 1.0);
}
#else
in vec2 screen_uv;
#endif
