// MToon: each light shows the base colour where it strikes, and the shade colour where it does not.
#if defined(TOON) && defined(FRAGMENT)
#define TOON_LIT
layout(std140) uniform Toon {
    vec3 shade_factor;
    float shade_shift;
    vec3 rim_color;
    float rim_power;
    float rim_lift;
    float shade_softness;
};

vec3 toon_shade = vec3(0.0);
vec3 toon_total = vec3(0.0);  // of the light that has reached the point

float lit_share(vec3 normal, vec3 to_light) {
    return clamp(0.5 + 0.5 * (dot(normal, to_light) + shade_shift) / shade_softness, 0.0, 1.0);
}

vec3 rim_light(vec3 normal, vec3 to_eye) {
    return rim_color * pow(clamp(1.0 - dot(normal, to_eye) + rim_lift, 1e-6, 1.0), rim_power);
}
#endif
