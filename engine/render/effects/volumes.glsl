// Global fog and fog volumes along a ray from the eye.
//
// The ray is cut wherever it enters or leaves a volume. Within a piece, densities add and colours mix by density, which
// is exact for uniform fog in any arrangement. A soft or noisy volume takes part with its mean density along the ray.
#include "noise.glsl"
#include "media.glsl"

struct Span {
    float from;
    float to;
    float density;
    vec3 color;
};

// The mean along the chord of a density that rises as 1 - r * r does, and is full from `soft` inside the surface.
// `middle` is the ray's closest point to the centre, where r * r is `miss`; the ends are measured from there.
float soft_ball(float miss, vec2 ends, float soft) {
    float core = (1.0 - soft) * (1.0 - soft);
    float reach = sqrt(max(core - miss, 0.0));
    vec2 inner = clamp(ends, -reach, reach);
    float whole = (ends.y - ends.x) * (1.0 - miss - (dot(ends, ends) + ends.x * ends.y) / 3.0);
    float excess = (inner.y - inner.x) * (core - miss - (dot(inner, inner) + inner.x * inner.y) / 3.0);
    return clamp((whole - excess) / ((1.0 - core) * max(ends.y - ends.x, 1e-9)), 0.0, 1.0);
}

// The integral of a box's edge, a smoothstep for each axis, by four-point Gauss-Legendre.
float box_edge(vec3 origin, vec3 direction, float from, float to, float soft) {
    vec4 t = from + (to - from) * vec4(0.0694318, 0.3300095, 0.6699905, 0.9305682);
    vec4 x = clamp((1.0 - abs(origin.x + direction.x * t)) / soft, 0.0, 1.0);
    vec4 y = clamp((1.0 - abs(origin.y + direction.y * t)) / soft, 0.0, 1.0);
    vec4 z = clamp((1.0 - abs(origin.z + direction.z * t)) / soft, 0.0, 1.0);
    vec4 all_three = x * y * z;
    vec4 density = all_three * all_three * (3.0 - 2.0 * x) * (3.0 - 2.0 * y) * (3.0 - 2.0 * z);
    return (to - from) * dot(density, vec4(0.1739274, 0.3260726, 0.3260726, 0.1739274));
}

// The core is exact. A ray that misses it is split where it comes closest, so the result stays continuous.
float soft_box(vec3 origin, vec3 direction, vec3 inverse_direction, vec2 ends, float soft) {
    vec2 core = clamp(box_span(origin, inverse_direction, vec3(1.0 - soft)), ends.x, ends.y);
    core = core.x < core.y ? core : vec2(0.5 * (core.x + core.y));
    float edges = box_edge(origin, direction, ends.x, core.x, soft) + box_edge(origin, direction, core.y, ends.y, soft);
    return (edges + core.y - core.x) / (ends.y - ends.x);
}

// These two give where the ray enters and leaves, between the `limits`, and the mean share of full density there.
vec3 through_ball(vec3 origin, vec3 direction, vec2 limits, float soft) {
    float metres = inversesqrt(dot(direction, direction));
    float middle = -dot(origin, direction) * metres * metres;
    vec3 closest = origin + direction * middle;
    float miss = dot(closest, closest), reach = sqrt(max(1.0 - miss, 0.0)) * metres;
    vec2 ends = vec2(max(middle - reach, limits.x), min(middle + reach, limits.y));
#ifdef FOG_SOFT
    if (soft > 0.0) return vec3(ends, soft_ball(miss, (ends - middle) / metres, soft));
#endif
    return vec3(ends, 1.0);
}

vec3 through_box(vec3 origin, vec3 direction, vec2 limits, float soft) {
    vec3 inverse_direction = reciprocal(direction);
    vec2 ends = box_span(origin, inverse_direction, vec3(1.0));
    ends = vec2(max(ends.x, limits.x), min(ends.y, limits.y));
#ifdef FOG_SOFT
    if (soft > 0.0 && ends.x < ends.y) return vec3(ends, soft_box(origin, direction, inverse_direction, ends, soft));
#endif
    return vec3(ends, 1.0);
}

// The part of the ray between the `limits` that is in a volume. Its density is 0 if there is none.
Span volume_span(int index, vec3 ray, vec2 limits, vec3 glow) {
    vec4 x = volumes[index].axes[0], y = volumes[index].axes[1], z = volumes[index].axes[2];
    vec4 form = volumes[index].form, color = volumes[index].color;
    vec3 origin = vec3(x.w, y.w, z.w);
    vec3 direction = vec3(dot(x.xyz, ray), dot(y.xyz, ray), dot(z.xyz, ray));
#if defined(FOG_BALLS) && defined(FOG_BOXES)
    vec3 path = form.x > 0.5 ? through_ball(origin, direction, limits, form.y)
                             : through_box(origin, direction, limits, form.y);
#elif defined(FOG_BALLS)
    vec3 path = through_ball(origin, direction, limits, form.y);
#else
    vec3 path = through_box(origin, direction, limits, form.y);
#endif
    if (!(path.x < path.y && color.w > 0.0)) return Span(limits.y, limits.y, 0.0, vec3(0.0));
#ifdef FOG_NOISE
    vec4 grain = volumes[index].grain;
    vec2 at = mix(path.xx, path.yy, vec2(0.25, 0.75)) * grain.w;
    path.z *= 1.0 + form.z * 0.5 * (patches(grain.xyz + ray * at.x) + patches(grain.xyz + ray * at.y));
#endif
    return Span(path.x, path.y, color.w * path.z, color.rgb + glow * form.w);
}

// The first volume from `index` on whose bounds hold a point of the screen, or `volume_count`.
int next_volume(int index, vec2 at) {
    for (; index < volume_count; index++) {
        vec4 bounds = volumes[index].bounds;
        if (all(greaterThanEqual(vec4(at, bounds.zw), vec4(bounds.xy, at)))) break;
    }
    return index;
}

// Height fog thins along a piece, which changes the mix of colours, so a piece is then taken in several steps.
#if defined(FOG_HEIGHT) && !defined(FOG_COARSE)
const int STEPS = 4;
#else
const int STEPS = 1;
#endif

// A piece of a ray. `filling` is the sum, over the volumes that it is in, of density times (colour, 1).
Scattering piece_between(float rise, float from, float to, float end, vec3 air, vec4 filling) {
    Scattering medium = CLEAR;
    float stride = (to - from) / float(STEPS);
    for (int index = 0; index < STEPS; index++) {
        float start = from + stride * float(index);
        vec4 sum = filling * stride + vec4(air, 1.0) * air_depth(rise, start, start + stride, end);
        float through = exp(-sum.w);
        medium = over(medium, Scattering(sum.rgb * ((1.0 - through) / max(sum.w, 1e-12)), vec3(through)));
    }
    return medium;
}

// `ray` is a unit vector ahead of the camera.
Scattering fog_between(vec3 ray, float from, float to) {
    vec3 glow = sun_glow(ray);
    vec3 air = air_color + glow * air_sun_scatter;
    float end = air_end(ray.y, to);
#if FOG_VOLUMES == 0
    return absorbing(air, vec3(air_depth(ray.y, from, to, end)));
#elif FOG_VOLUMES == 1
    Span span = volume_span(0, ray, vec2(from, to), glow);
    Scattering medium = absorbing(air, vec3(air_depth(ray.y, from, span.from, end)));
    medium = over(medium, piece_between(ray.y, span.from, span.to, end, air, vec4(span.color, 1.0) * span.density));
    return over(medium, absorbing(air, vec3(air_depth(ray.y, span.to, to, end))));
#else
    // Four spans fit in registers, which serves nearly every ray.
    vec4 starts = vec4(to), stops = vec4(to), densities = vec4(0.0);
    mat4x3 colors = mat4x3(0.0);
    int met = 0;
    vec2 at = on_screen(ray);
    for (int index = next_volume(0, at); index < volume_count;) {
        Span span = volume_span(index, ray, vec2(from, to), glow);
        if (span.density > 0.0) {
            starts = vec4(span.from, starts.xyz);
            stops = vec4(span.to, stops.xyz);
            densities = vec4(span.density, densities.xyz);
            colors = mat4x3(span.color, colors[0], colors[1], colors[2]);
            met++;
        }
        index = next_volume(index + 1, at);
        if (index >= volume_count) break;
    }

    Scattering medium = CLEAR;
    float here = from;
    for (int piece = 0; piece <= 2 * met; piece++) {
        vec4 ahead = mix(mix(vec4(to), stops, greaterThan(stops, vec4(here))), starts, greaterThan(starts, vec4(here)));
        vec4 inside = densities * vec4(lessThanEqual(starts, vec4(here))) * vec4(greaterThan(stops, vec4(here)));
        float next = min(min(ahead.x, ahead.y), min(ahead.z, ahead.w));
        vec4 sum = vec4(colors * inside, dot(inside, vec4(1.0)));
#if FOG_VOLUMES > 4
        // The registers hold the last four that were met. Any earlier ones are worked out again for each piece.
        for (int index = -1, left = met - 4; left > 0;) {
            index = next_volume(index + 1, at);
            if (index >= volume_count) break;
            Span span = volume_span(index, ray, vec2(from, to), glow);
            if (span.density > 0.0) {
                left--;
                if (span.to > here) next = min(next, span.from > here ? span.from : span.to);
                if (span.to > here && span.from <= here) sum += vec4(span.color, 1.0) * span.density;
            }
        }
#endif
        medium = over(medium, piece_between(ray.y, here, next, end, air, sum));
        here = next;
        if (here >= to || medium.through.g < 1e-4) break;
    }
    return medium;
#endif
}
