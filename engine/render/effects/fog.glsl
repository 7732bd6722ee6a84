// Everything between the eye and a point: global fog, fog volumes and water. Opaque surfaces, transparent surfaces and
// particles all go through here. A surface that is blended needs only `apply_fog`.
#include "volumes.glsl"
#include "water.glsl"

// Rayleigh scattering at 650, 550 and 450 nm, relative to green.
const vec3 AERIAL_SPECTRUM = vec3(0.513, 1.0, 2.232);

// `ray` is a unit vector, and `reach` the metres to a surface, or ENDLESS for the sky.
Veil veil_along(vec3 ray, float reach) {
    Wet wet = Wet(reach, reach, CLEAR);
    for (int index = 0; index < water_count; index++) meet_water(index, ray, reach, wet);

    // The ray is in the air until it meets water or, from under water, once it has left it.
    bool submerged = wet.from == 0.0;
    float from = submerged ? wet.to : 0.0, to = submerged ? reach : wet.from;
    bool to_sky = to >= ENDLESS;
    Veil air = fog_between(ray, from, to, to_sky ? sky_distance(ray.y) : ENDLESS);
    if (aerial_density > 0.0 && !to_sky) {
        air = over(air, absorbing(aerial_color, AERIAL_SPECTRUM * (aerial_density * (to - from))));
    }
    if (submerged) return over(wet.veil, air);
    return over(air, wet.veil);
}

Veil veil_before(vec3 point) {
    float reach = max(distance(point, eye), 1e-6);
    return veil_along((point - eye) / reach, reach);
}

// How a colour in linear light, not premultiplied, looks from the eye when it is at `point` in the world.
vec3 apply_fog(vec3 color, vec3 point) {
    Veil veil = veil_before(point);
    return veil.light + veil.through * color;
}
