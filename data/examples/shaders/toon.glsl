// Light in flat bands, with a hard highlight and an inked edge.
uniform int bands = 2;
uniform float highlight = 0.3;
uniform float ink = 0.25;

void surface(inout Surface s) {
    s.color *= mix(0.08, 1.0, smoothstep(ink - 0.03, ink, abs(dot(s.normal, s.to_eye))));
}

vec3 light(Surface s, vec3 to_light) {
    float facing = max(dot(s.normal, to_light), 0.0), steps = float(max(bands, 1));
    float band = ceil(facing * steps - 0.1) / steps;
    float glint = step(0.98, dot(s.normal, normalize(to_light + s.to_eye)));
    return band * (s.color + highlight * glint);
}
