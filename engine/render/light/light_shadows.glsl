// The shadows of the first SHADOWED_LIGHTS lights. light_shadows.py lays out their maps.
#ifdef SHADOWED_LIGHTS
struct LightShadow {
    mat3x4 turn;  // the rows of a matrix from the world's axes to the cube's
    vec4 map;  // its row or -1, a and b of depth = a - b / distance, and a texel's width at one metre
};

layout(std140) uniform LightShadows {
    LightShadow light_shadows[SHADOWED_LIGHTS];
};
uniform sampler2DShadow light_shadow_map;

// The share of a light that reaches a point, which is `from_light` and `metres` away from it.
float light_share(int light, vec3 from_light, float metres, vec3 normal) {
    const float TEXEL = 1.0 / float(LIGHT_SHADOW_SIZE), INSET = 1.0 - 5.0 * TEXEL;
    const vec2 MAP = 1.0 / vec2(6.0, SHADOWED_LIGHTS);
    vec4 map = light_shadows[light].map;
    // Stepping off the surface by a texel or two keeps it from shading itself.
    vec3 p = vec4(from_light + normal * (1.8 * map.w * metres), 0.0) * light_shadows[light].turn, reach = abs(p);
    vec4 face = reach.x > max(reach.y, reach.z) ? vec4(p.yzx, 0.0) : reach.y > reach.z ? vec4(p.zxy, 2.0) : vec4(p, 4.0);
    float inverse = 1.0 / max(abs(face.z), 1e-6), side = face.z < 0.0 ? 1.0 : 0.0;
    vec2 across = vec2(face.x * (2.0 * side - 1.0), face.y) * (inverse * 0.5 * INSET) + 0.5;
    vec3 at = vec3((across + vec2(face.w + side, map.x)) * MAP, map.y - map.z * inverse);
#ifdef SOFT_SHADOWS
    vec3 x = vec3(0.5 * TEXEL * MAP.x, 0.0, 0.0), y = vec3(0.0, 0.5 * TEXEL * MAP.y, 0.0);
    float lit = 0.25 * (textureLod(light_shadow_map, at - x - y, 0.0) + textureLod(light_shadow_map, at + x - y, 0.0)
                      + textureLod(light_shadow_map, at - x + y, 0.0) + textureLod(light_shadow_map, at + x + y, 0.0));
#else
    float lit = textureLod(light_shadow_map, at, 0.0);
#endif
    return map.x < 0.0 ? 1.0 : lit;
}
#endif
