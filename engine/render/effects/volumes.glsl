// Global fog and fog volumes along a ray from the eye.
//
// The ray is cut wherever it enters or leaves a volume. Within a piece, densities add and colours mix by density, which
// is exact for uniform fog in any arrangement. A soft or noisy volume takes part with its mean density along the ray.
#include "noise.glsl"
#include "veil.glsl"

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

// The part of the ray between `from` and `to` that is in a volume. Its density is 0 if there is none.
Span volume_span(int index, vec3 ray, float from, float to, vec3 glow) {
    vec4 x = volumes[index].axes[0], y = volumes[index].axes[1], z = volumes[index].axes[2];
    vec4 form = volumes[index].form;
    vec3 origin = vec3(x.w, y.w, z.w);
    vec3 direction = vec3(dot(x.xyz, ray), dot(y.xyz, ray), dot(z.xyz, ray));
    vec2 ends;
    float share = 1.0;
    if (form.x > 0.5) {
        float metres = inversesqrt(dot(direction, direction));
        float middle = -dot(origin, direction) * metres * metres;
        vec3 closest = origin + direction * middle;
        float miss = dot(closest, closest), reach = sqrt(max(1.0 - miss, 0.0)) * metres;
        ends = vec2(max(middle - reach, from), min(middle + reach, to));
        if (form.y > 0.0) share = soft_ball(miss, (ends - middle) / metres, form.y);
    } else {
        vec3 inverse_direction = reciprocal(direction);
        ends = box_span(origin, inverse_direction, vec3(1.0));
        ends = vec2(max(ends.x, from), min(ends.y, to));
        if (form.y > 0.0 && ends.x < ends.y) share = soft_box(origin, direction, inverse_direction, ends, form.y);
    }
    Span span = Span(ends.x, ends.y, 0.0, vec3(0.0));
    if (ends.x < ends.y) {
        if (form.z > 0.0) {
            vec4 grain = volumes[index].grain;
            vec2 at = mix(ends.xx, ends.yy, vec2(0.25, 0.75)) * grain.w;
            share *= 1.0 + form.z * 0.5 * (patches(grain.xyz + ray * at.x) + patches(grain.xyz + ray * at.y));
        }
        vec4 color = volumes[index].color;
        span.density = color.w * share;
        span.color = color.rgb + glow * form.w;
    }
    return span;
}

bool may_meet(int index, vec2 on_screen) {
    vec4 bounds = volumes[index].bounds;
    return all(greaterThanEqual(vec4(on_screen, bounds.zw), vec4(bounds.xy, on_screen)));
}

// `ray` is a unit vector ahead of the camera.
Veil fog_between(vec3 ray, float from, float to, float air_end) {
    vec3 glow = sun_glow(ray);
    vec3 air = air_color + glow * air_sun_scatter;
    vec2 on_screen = vec2(dot(ray, camera_right), dot(ray, camera_up)) / dot(ray, camera_forward);

    // Four spans fit in registers, which serves nearly every ray.
    vec4 starts = vec4(to), stops = vec4(to), densities = vec4(0.0);
    mat4x3 colors = mat4x3(0.0);
    int met = 0;
    for (int index = 0; index < volume_count; index++) {
        if (!may_meet(index, on_screen)) continue;
        Span span = volume_span(index, ray, from, to, glow);
        if (span.density > 0.0) {
            starts = vec4(span.from, starts.xyz);
            stops = vec4(span.to, stops.xyz);
            densities = vec4(span.density, densities.xyz);
            colors = mat4x3(span.color, colors[0], colors[1], colors[2]);
            met++;
        }
    }

    vec3 light = vec3(0.0);
    float through = 1.0, here = from;
    for (int piece = 0; piece <= 2 * met && here < to && through > 1e-4; piece++) {
        vec4 ahead = mix(mix(vec4(to), stops, greaterThan(stops, vec4(here))), starts, greaterThan(starts, vec4(here)));
        vec4 inside = densities * vec4(lessThanEqual(starts, vec4(here))) * vec4(greaterThan(stops, vec4(here)));
        float next = min(min(ahead.x, ahead.y), min(ahead.z, ahead.w));
        vec4 sum = vec4(colors * inside, dot(inside, vec4(1.0)));
        // The registers hold the last four that were met. Any earlier ones are worked out again for each piece.
        for (int index = 0, left = met - 4; left > 0 && index < volume_count; index++) {
            if (!may_meet(index, on_screen)) continue;
            Span span = volume_span(index, ray, from, to, glow);
            if (span.density > 0.0) {
                left--;
                if (span.to > here) next = min(next, span.from > here ? span.from : span.to);
                if (span.to > here && span.from <= here) sum += vec4(span.color, 1.0) * span.density;
            }
        }
        sum = sum * (next - here) + vec4(air, 1.0) * air_depth(ray.y, here, next, air_end);
        float passed = exp(-sum.w);
        light += sum.rgb * (through * (1.0 - passed) / max(sum.w, 1e-12));
        through *= passed;
        here = next;
    }
    return Veil(light, vec3(through));
}
