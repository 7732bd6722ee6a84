// Noise from a few warped waves: no texture and no hash, which are what cost most on a software rasteriser.

// Two parabolas in the shape of sin(2 pi turns).
vec3 wave(vec3 turns) {
    vec3 x = 2.0 * fract(turns) - 1.0;
    return 4.0 * x * (abs(x) - 1.0);
}

vec4 wave(vec4 turns) {
    vec4 x = 2.0 * fract(turns) - 1.0;
    return 4.0 * x * (abs(x) - 1.0);
}

// From -1 to 1 with a mean of 0, and patches about one unit apart. It repeats every 10 units.
float patches(vec3 p) {
    vec3 warp = wave(p.yzx * vec3(1.7, 1.3, 1.9) + p.zxy * vec3(0.6, -0.9, 1.1));
    vec3 waves = wave(p * vec3(0.8, 0.9, 0.7) + p.zxy * vec3(0.3, -0.2, -0.4) + 0.13 * warp);
    return clamp(0.4 * (waves.x + waves.y + waves.z), -1.0, 1.0);
}
