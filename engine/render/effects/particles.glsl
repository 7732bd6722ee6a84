// Billboards, one instance each. The output is premultiplied, so alpha and additive sprites share one sorted draw.
#include "glsl/frame.glsl"

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
VARYING vec2 corner;  // -1 to 1 over the sprite, before it is turned
#if defined(FOG_GRID) && FOG_WATERS == 0
#define VERTEX_FOG  // it is smooth, so a sprite's corners catch it
VARYING vec3 fog_light, fog_through;
#else
VARYING vec3 from_eye;
#endif
VARYING vec2 screen;  // from 0 to 1 over the picture
flat VARYING float ahead;
flat VARYING vec2 inverse_depths;  // 1 / metres at the far plane, and how much more that is at the near one
flat VARYING vec4 tint;
flat VARYING vec4 style;  // 1 / soft or 0, additive, noise, pattern
flat VARYING vec4 book;  // columns, rows, frame, image
flat VARYING vec3 sun_side;  // toward the sun along the sprite's own axes
flat VARYING vec3 sun_share;

#if defined(VERTEX) && defined(VERTEX_FOG)
#define SCREEN_PLACE clamp(screen, 0.0, 1.0)
#endif
#include "fog.glsl"

#ifdef VERTEX
layout(location = 0) in vec4 center;  // w is the width
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 streak;  // w is the angle
layout(location = 3) in vec4 blending;  // soft, near fade, additive, lit
layout(location = 4) in vec4 flip_book;
layout(location = 5) in vec2 grain;
#ifdef VERTEX_FOG
vec3 from_eye;
#endif

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 offset = center.xyz - eye;
    ahead = dot(offset, camera_forward);
    // The streak as it appears: what moves straight away from the eye shows none.
    vec3 across = streak.xyz - offset * (dot(streak.xyz, camera_forward) / max(ahead, near));
    vec2 trail = vec2(dot(across, camera_right), dot(across, camera_up));
    float extra = length(trail);
    vec2 top = extra > 1e-6 ? trail / extra : vec2(-sin(streak.w), cos(streak.w));
    vec3 up = camera_right * top.x + camera_up * top.y, right = camera_right * top.y - camera_up * top.x;

    // A sprite under two pixels wide would twinkle, so it is drawn that wide and fainter.
    vec2 size = vec2(center.w, center.w + extra);
    vec2 drawn = max(size, 4.0 * max(ahead, near) * half_extents.y / viewport.y);
    from_eye = offset + 0.5 * (right * corner.x * drawn.x + up * corner.y * drawn.y);
    float close = blending.y > 0.0 ? smoothstep(0.0, blending.y, ahead - near) : 1.0;
    tint = vec4(color.rgb, color.a * close * size.x * size.y / (drawn.x * drawn.y));
    gl_Position = tint.a > 0.0 ? view_projection * vec4(eye + from_eye, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
    screen = gl_Position.xy / max(gl_Position.w, near) * 0.5 + 0.5;
    inverse_depths = vec2(1.0 / far, 1.0 / near - 1.0 / far);

    style = vec4(blending.x > 0.0 ? 1.0 / blending.x : 0.0, blending.z, grain);
    book = flip_book;
    sun_side = vec3(dot(to_sun, right), dot(to_sun, up), -dot(to_sun, camera_forward));
    sun_share = blending.w * color.rgb * sun_light;
    if (blending.w > 0.0) tint.rgb *= ambient_light(vec3(0.0, 0.6, 0.0));
#ifdef VERTEX_FOG
    Scattering medium = scattering_before(from_eye);
    fog_light = medium.light;
    fog_through = medium.through;
#endif
}
#else
uniform sampler2D depth_range;
out vec4 fragment;

#ifdef TEXTURED
uniform sampler2DArray particle_images;  // premultiplied

vec4 flip_book_frame(float frame, vec2 dx, vec2 dy) {
    float row = floor((frame + 0.5) / book.x);
    vec2 cell = vec2(frame - row * book.x, row);
    // Half a texel in from the border, so that the next frame does not bleed in.
    vec2 inset = 0.5 * book.xy / vec2(textureSize(particle_images, 0).xy);
    vec2 within = clamp(0.5 + corner * vec2(0.5, -0.5), inset, 1.0 - inset);
    return textureGrad(particle_images, vec3((cell + within) / book.xy, book.w), dx, dy);
}

vec4 picture(vec2 dx, vec2 dy) {
    float frame = floor(book.z), blend = book.z - frame;
    vec4 texel = flip_book_frame(frame, dx, dy);
    float next = frame + 1.5 > book.x * book.y ? 0.0 : frame + 1.0;
    if (blend > 0.0) texel = mix(texel, flip_book_frame(next, dx, dy), blend);
    return vec4(texel.rgb / max(texel.a, 1e-4), texel.a);
}
#endif

void main() {
    float radius = length(corner);
    vec4 sprite = vec4(1.0, 1.0, 1.0, 1.0 - smoothstep(0.1, 1.0, radius));
#ifdef TEXTURED
    vec2 dx = 0.5 * dFdx(corner) / book.xy, dy = 0.5 * dFdy(corner) / book.xy;
    if (book.w >= 0.0) sprite = picture(dx, dy);
#endif
#ifdef RAGGED
    if (style.z > 0.0) {
        // Noise eats in from the thin parts, which leaves a ragged outline around a mottled body.
        float bite = style.z * (0.4 + 0.4 * patches(vec3(corner * 0.8, 0.0) + style.w));
        sprite.a = clamp((sprite.a - bite) / (1.0 - 0.3 * style.z), 0.0, 1.0);
    }
#endif
    float alpha = sprite.a * tint.a;
    if (style.x > 0.0) {
        // The farthest sample: those nearer than the sprite are hidden by the depth test, so silhouettes get no halo.
        float behind = textureLod(depth_range, screen, 0.0).r;
        float gap = 1.0 / (inverse_depths.x + (1.0 - behind) * inverse_depths.y) - ahead;
        if (behind < 1.0) alpha *= clamp(gap * style.x, 0.0, 1.0);
    }
    if (alpha < 1e-4) discard;

    vec3 color = sprite.rgb * tint.rgb;
#ifdef LIT
    // Light wraps around a ball of smoke.
    float sunlit = 0.5 + 0.4 * dot(vec3(corner, 1.0 - min(radius * radius, 1.0)), sun_side);
    color += sprite.rgb * sun_share * max(sunlit, 0.0);
#endif
#ifdef VERTEX_FOG
    Scattering medium = Scattering(fog_light, fog_through);
#else
    Scattering medium = scattering_before(from_eye);
#endif
    // What is behind already holds the fog's own light, so a sprite that hides none of it must add none.
    float covers = 1.0 - style.y;
    fragment = vec4(medium.through * color + medium.light * covers, covers) * alpha;
}
#endif
