// Everything between the eye and a point: global fog, fog volumes and water. Opaque surfaces, transparent surfaces and
// particles all go through here. A surface that is blended needs only `apply_fog`, in its fragment stage.
#if defined(FRAGMENT) || defined(VERTEX_FOG)
#include "grid.glsl"
#include "volumes.glsl"
#include "water.glsl"

// Rayleigh scattering at 650, 550 and 450 nm, relative to green.
const vec3 AERIAL_SPECTRUM = vec3(0.513, 1.0, 2.232);
#ifndef AERIAL
#define AERIAL vec4(aerial_color, aerial_density)
#endif

Scattering air_between(vec3 ray, float from, float to) {
#ifdef FOG_GRID
    Scattering air = fog_from_grid(to > from ? to : 0.0);
#else
    Scattering air = fog_between(ray, from, to);
#endif
#ifdef FOG_AERIAL
    air = over(air, absorbing(AERIAL.rgb, AERIAL_SPECTRUM * (to < ENDLESS ? AERIAL.w * (to - from) : 0.0)));
#endif
    return air;
}

// `ray` is a unit vector, and `reach` the metres to a surface, or ENDLESS for the sky.
Scattering scattering_along(vec3 ray, float reach) {
#if FOG_WATERS == 0
    return air_between(ray, 0.0, reach);
#else
    Wet wet = Wet(reach, reach, CLEAR);
#if FOG_WATERS == 1
    meet_water(0, ray, reach, wet);
#else
    for (int index = 0; index < water_count; index++) meet_water(index, ray, reach, wet);
#endif
    // The ray is in the air until it meets water or, from under water, once it has left it.
    bool submerged = wet.from == 0.0;
    Scattering air = air_between(ray, submerged ? wet.to : 0.0, submerged ? reach : wet.from);
    if (submerged) return over(wet.medium, air);
    return over(air, wet.medium);
#endif
}

// `offset` goes from the eye to the fragment being drawn.
Scattering scattering_before(vec3 offset) {
    float reach = max(length(offset), 1e-6);
    return scattering_along(offset / reach, reach);
}

// How a colour in linear light, not premultiplied, looks from the eye when it is at `point` in the world.
vec3 apply_fog(vec3 color, vec3 point) {
    Scattering medium = scattering_before(point - eye);
    return medium.light + medium.through * color;
}
#endif
