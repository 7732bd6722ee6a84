// Sun, sky, point and spot lights on a metallic-roughness surface. Lights are scaled so that the 1/pi of Lambert's law
// cancels: a light of 1 shows a white matte surface that faces it as 1.
#include "glsl/frame.glsl"
#include "light/gradient.glsl"
#include "light/interiors.glsl"
#include "light/light_shadows.glsl"
#include "light/shadows.glsl"
#include "light/toon.glsl"
#include "surface/surface.glsl"

#ifdef TRANSMISSION
#define DIFFUSE(s) (s.color * ((1.0 - s.metallic) * (1.0 - TRANSMISSION)))
#else
#define DIFFUSE(s) (s.color * (1.0 - s.metallic))
#endif

#ifdef POINT_LIGHTS
struct PointLight {
    vec4 place;  // w is 1 / range squared
    vec4 light;
    vec4 cone;  // its dot product with (the way to the light, 1) rises from 0 at the edge to 1
};

layout(std140) uniform Lights {
    PointLight point_lights[POINT_LIGHTS];
};
#endif

// Schlick's approximation, but rising only to 1 - roughness: grass seen against the sun should not look wet.
vec3 fresnel(Surface s, float cosine) {
    vec3 facing = mix(vec3(0.04), s.color, s.metallic);
    return mix(facing, max(vec3(1.0 - s.roughness), facing), fifth_power(1.0 - cosine));
}

// pi x the BRDF x the cosine: Lambert plus GGX, with Smith's height-correlated visibility in its linear approximation.
vec3 direct_response(Surface s, vec3 to_light) {
    float nl = max(dot(s.normal, to_light), 0.0);
    vec3 diffuse = DIFFUSE(s);
#if defined(SHADER_LIGHT) && defined(FRAGMENT)
    return max(shader_light(s, to_light), 0.0);
#elif defined(TOON_LIT)
    return mix(toon_shade, s.color, lit_share(s.normal, to_light));
#elif defined(MATTE)
    return diffuse * nl;
#else
    vec3 sum = s.to_eye + to_light, halfway = sum * inversesqrt(dot(sum, sum) + 1e-12);
    float nv = max(dot(s.normal, s.to_eye), 1e-3), nh = max(dot(s.normal, halfway), 0.0);
    float alpha = max(s.roughness * s.roughness, 0.004);
    float lobe = alpha / (nh * nh * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    return mix(diffuse, vec3(lobe * lobe * visibility), fresnel(s, dot(s.to_eye, halfway))) * nl;
#endif
}

vec3 sky_response(Surface s) {
    vec3 ambient = ambient_light(s.normal);
#ifdef MATTE
    return s.color * ambient;
#else
    vec3 sky = sky_gradient(reflect(-s.to_eye, s.normal).y, sky_zenith, sky_horizon, sky_ground);
    vec3 mirrored = mix(sky * ambient_strength, ambient, s.roughness);
    return mix(DIFFUSE(s) * ambient, mirrored, fresnel(s, abs(dot(s.normal, s.to_eye))));
#endif
}

// `normal` is the mesh's own, without bumps.
vec3 point_response(Surface s, vec3 normal) {
    vec3 light = vec3(0.0);
#ifdef POINT_LIGHTS
    for (int i = 0; i < POINT_LIGHTS; i++) {
        vec3 offset = point_lights[i].place.xyz - s.position;
        float squared = max(dot(offset, offset), 0.01), reach = squared * point_lights[i].place.w;
        float falloff = max(1.0 - reach * reach, 0.0) / squared, inverse = inversesqrt(squared);
#ifdef SPOT_LIGHTS
        float inside = clamp(dot(point_lights[i].cone, vec4(offset * inverse, 1.0)), 0.0, 1.0);
        falloff *= inside * inside;
#endif
#ifdef SHADOWED_LIGHTS
        if (i < SHADOWED_LIGHTS && falloff > 0.0) falloff *= light_share(i, -offset, squared * inverse, normal);
#endif
        light += direct_response(s, offset * inverse) * point_lights[i].light.rgb * falloff;
#ifdef TOON_LIT
        toon_total += point_lights[i].light.rgb * falloff;
#endif
    }
#endif
    return light;
}

// With no shadows of its own, the sun is kept out of a room as the sky is.
float sun_share(float of_sky) {
#ifdef CASCADES
    return 1.0;
#else
    return of_sky;
#endif
}

#ifdef VERTEX
// What a white MATTE surface shows under every light but the sun.
vec3 matte_fill(vec3 position, vec3 normal, float of_sky) {
    Surface white = plain_surface(position, normal, vec4(1.0));
    return sky_response(white) * of_sky + point_response(white, normal);
}
#else
vec3 from_sky = vec3(0.0);  // of the light that `reflected_light` last gave

#ifdef TRANSMISSION
vec3 transmitted;  // the share of what lies behind that surface
#endif

#ifdef TOON_LIT
// The light is capped at 1, so that by day a figure has the colours that it was painted with.
vec3 reflected_light(Surface s, vec3 normal) {
    float of_sky = sky_share(s.position, normal), lit = lit_share(s.normal, to_sun) * sunlit() * sun_share(of_sky);
    vec3 even = 0.5 * (ambient_light(vec3(0.0, 1.0, 0.0)) + ambient_light(vec3(0.0, -1.0, 0.0)));
    vec3 on_base = mix(ambient_light(s.normal), even, 0.9) * (s.occlusion * of_sky) + sun_light * lit;
    vec3 on_shade = sun_light * ((1.0 - lit) * of_sky);
    toon_total = on_base + on_shade;
    vec3 light = s.color * on_base + toon_shade * on_shade + point_response(s, normal);
    return (light + rim_light(s.normal, s.to_eye) * toon_total) / max(toon_total, 1.0);
}
#else
vec3 reflected_light(Surface s, vec3 normal) {
#ifdef TRANSMISSION
    transmitted = s.color * ((1.0 - s.metallic) * TRANSMISSION) * (1.0 - fresnel(s, abs(dot(s.normal, s.to_eye))));
#endif
    float of_sky = sky_share(s.position, normal);
    from_sky = sky_response(s) * (s.occlusion * of_sky);
    vec3 sun = direct_response(s, to_sun) * sun_light * (sunlit() * sun_share(of_sky));
    return sun + from_sky + point_response(s, normal);
}
#endif

// An opaque surface leaves in its alpha the share of its light that ambient occlusion must spare.
vec4 opaque_color(vec3 light) {
#ifdef AMBIENT_OCCLUSION
    return vec4(light, 1.0 - dot(from_sky, vec3(1.0)) / max(dot(light, vec3(1.0)), 1e-6));
#else
    return vec4(light, 1.0);
#endif
}
#endif
