// Anisotropic filtering by hand, for drivers whose sampler has none worth using, and the views that show what it does.
// `options` is (LOD bias, greatest anisotropy, 1 if there are mip levels).

struct Footprint {
    vec2 span;  // the long axis of what a pixel covers, in uv
    float taps;
    float lod;
};

// A pixel covers an ellipse of the texture. Its axes are the singular values of the Jacobian J = (dx dy), so their
// squares are the eigenvalues of J J' = (a b; b c).
Footprint footprint(vec2 dx, vec2 dy, vec2 size, vec4 options) {
    dx *= size;
    dy *= size;
    float a = dx.x * dx.x + dy.x * dy.x, b = dx.x * dx.y + dy.x * dy.y, c = dx.y * dx.y + dy.y * dy.y;
    float major_squared = 0.5 * (a + c + sqrt((a - c) * (a - c) + 4.0 * b * b)) + 1e-20;
    float major = sqrt(major_squared), minor = abs(dx.x * dy.y - dx.y * dy.x) / major;
    vec2 axis = a > c ? vec2(major_squared - c, b) : vec2(b, major_squared - a);
    float zoom = exp2(options.x);
    float taps = clamp(ceil(major / max(minor, 1.0 / zoom) - 0.05), 1.0, options.y);
    vec2 span = axis * inversesqrt(dot(axis, axis) + 1e-30) * major * min(zoom, 1.0) / size;
    return Footprint(span, taps, log2(max(major / taps, minor) * zoom));
}

// The loop tests last: a software rasteriser runs a body once more after a test at the top has stopped every lane.
vec4 sample_with_taps(sampler2D map, vec2 uv, vec4 options) {
    Footprint f = footprint(dFdx(uv), dFdy(uv), vec2(textureSize(map, 0)), options);
    vec4 sum = vec4(0.0);
    float tap = 0.5;
    do {
        sum += textureLod(map, uv + f.span * (tap / f.taps - 0.5), f.lod);
        tap += 1.0;
    } while (tap < f.taps);
    return sum / f.taps;
}

// Red, orange, yellow, green, cyan, blue, violet for steps 0 to 6, and round again.
vec3 step_color(float step) {
    const vec3 COLORS[7] = vec3[](
        vec3(1, 0, 0), vec3(1, 0.3, 0), vec3(1, 1, 0), vec3(0, 1, 0), vec3(0, 1, 1), vec3(0, 0, 1), vec3(0.5, 0, 1));
    return COLORS[int(max(step, 0.0) + 0.5) % 7];
}

vec3 debug_tint(vec3 color, Footprint f, vec4 options) {
#ifdef DEBUG_MIP
    return (0.5 + 0.5 * min(color.g, 1.0)) * step_color(f.lod * options.z);
#else
    return (0.5 + 0.5 * min(color.g, 1.0)) * step_color(ceil(log2(f.taps) - 0.01));
#endif
}
