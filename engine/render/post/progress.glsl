// The screen that is shown while the engine starts: a caption over a bar.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
uniform sampler2D source_image;  // the caption's coverage
uniform vec2 size;
uniform float done;
out vec4 color;

void main() {
    vec2 at = gl_FragCoord.xy - floor(size / 2.0), text = vec2(textureSize(source_image, 0));
    vec2 in_text = (vec2(at.x, 1.5 * text.y - at.y) + vec2(floor(text.x / 2.0), 0.0)) / text;
    vec3 shown = mix(vec3(0.13, 0.15, 0.22), vec3(0.05, 0.06, 0.10), screen_uv.y);
    if (in_text == clamp(in_text, 0.0, 1.0)) shown = mix(shown, vec3(0.86, 0.88, 0.92), textureLod(source_image, in_text, 0.0).r);
    float along = at.x / size.y / 0.7 + 0.5;
    if (abs(at.y) < max(size.y / 240.0, 1.0) && along == clamp(along, 0.0, 1.0)) {
        shown = along < done ? vec3(1.0, 0.74, 0.38) : vec3(0.22, 0.25, 0.34);
    }
    color = vec4(shown, 1.0);
}
#endif
