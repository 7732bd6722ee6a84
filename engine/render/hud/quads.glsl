// Everything on the HUD is a quad: a rounded box, a line of text, or a picture. Colours are premultiplied sRGB.
#include "glsl/varying.glsl"

VARYING vec2 local;           // pixels from the centre, along the quad's own axes
flat VARYING vec4 box;        // half its size, its corner radius, the width of its rim
flat VARYING vec4 fill;
flat VARYING vec4 rim;
flat VARYING vec3 source;     // where it starts in the atlas, and its kind: 0 box, 1 text, 2 picture

#ifdef VERTEX
layout(location = 0) in vec4 in_place;   // centre, and the direction of its x axis
layout(location = 1) in vec4 in_box;
layout(location = 2) in vec4 in_fill;
layout(location = 3) in vec4 in_rim;
layout(location = 4) in vec3 in_source;
uniform vec2 size;

void main() {
    box = in_box;
    source = in_source;
    fill = vec4(in_fill.rgb, 1.0) * in_fill.a;
    rim = vec4(in_rim.rgb, 1.0) * in_rim.a;
    // A box gets a pixel more all round, for its smooth edge.
    local = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (box.xy + float(source.z == 0.0));
    vec2 pixel = in_place.xy + local.x * in_place.zw + local.y * vec2(-in_place.w, in_place.z);
    gl_Position = vec4((pixel / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
uniform sampler2D source_image;
out vec4 color;

void main() {
#ifdef PICTURE
    color = fill * texture(source_image, local / box.xy * 0.5 + 0.5);
#else
    if (source.z == 1.0) {
        color = fill * texelFetch(source_image, ivec2(source.xy + box.xy + local), 0).r;
    } else {
        vec2 past = abs(local) - box.xy + box.z;
        float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - box.z;
        vec4 edge = rim * clamp(outside + box.w + 0.5, 0.0, 1.0);
        color = (edge + fill * (1.0 - edge.a)) * clamp(0.5 - outside, 0.0, 1.0);
    }
#endif
}
#endif
