// Burns a surface away, and its shadow with it, as `amount` goes from 0 to 1.
uniform float amount = 0.0;
uniform float grain = 0.15;  // metres
uniform float edge_width = 0.08;
uniform vec3 edge_color = vec3(5.0, 1.2, 0.2);

float random(vec3 cell) {
    cell = fract(cell * vec3(0.1031, 0.1173, 0.0973));
    cell += dot(cell, cell.yzx + 31.7);
    return fract((cell.x + cell.y) * cell.z);
}

float noise(vec3 place) {
    vec3 cell = floor(place), share = smoothstep(0.0, 1.0, place - cell);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2), weights = mix(1.0 - share, share, corner);
        sum += random(cell + corner) * weights.x * weights.y * weights.z;
    }
    return sum;
}

void surface(inout Surface s) {
    float left = noise(s.local / grain) - mix(-edge_width, 1.0, amount);
    if (left <= 0.0) discard;
    float burning = 1.0 - smoothstep(0.0, edge_width, left);
    s.color *= 1.0 - burning;
    s.emissive += edge_color * burning * burning;
}
