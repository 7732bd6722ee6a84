// A cold flame that frays toward its tail, and is eaten away as `amount` goes from 0 to 1.
uniform float amount = 0.0;

void surface(inout Surface s) {
    vec3 place = 17.0 * s.local - vec3(0.0, 5.0 * time, 0.0);
    float grain = 0.5 + dot(sin(place + 1.7 * sin(place.zxy * 0.8)), vec3(1.0 / 6.0));
    float left = grain - 0.9 * max(s.local.y, 0.0) - 1.1 * amount + 0.1;
    if (left <= 0.0) discard;
    float edge = max(1.0 - smoothstep(0.0, 0.14, left), pow(1.0 - abs(dot(s.normal, s.to_eye)), 2.0));
    s.color = vec3(0.0);
    s.emissive = mix(vec3(1.2, 2.6, 3.2), vec3(0.25, 0.5, 3.5), edge);
}
