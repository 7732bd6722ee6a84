// Bare rock: flat facets, with the grain of the fells around it laid on from the side that each one faces.
uniform sampler2D grain;  // srgb
uniform float tile = 5.0;

const vec3 MEAN = vec3(0.2);  // of the grain

void surface(inout Surface s) {
    s.normal = normalize(cross(dFdx(s.position), dFdy(s.position)));
    vec3 facing = abs(cross(dFdx(s.local), dFdy(s.local))), at = s.local / tile;
    vec2 uv = facing.y > max(facing.x, facing.z) ? at.xz : facing.x > facing.z ? at.zy : at.xy;
    s.color *= texture(grain, uv).rgb / MEAN;
}
