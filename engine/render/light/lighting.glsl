// Sun, sky and point lights on a metallic-roughness surface. Lights are scaled so that the 1/pi of Lambert's law
// cancels: a light of 1 shows a white matte surface that faces it as 1.
#include "glsl/frame.glsl"
#include "light/shadows.glsl"

const float MAX_LIGHT = 30000.0;  // well inside a half float

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 smooth_normal;  // before any normal map
    vec3 color;
    float metallic;
    float roughness;
    float occlusion;
};

#ifdef POINT_LIGHTS
struct PointLight {
    vec4 place;  // w is 1 / range squared
    vec4 light;
};

layout(std140) uniform Lights {
    PointLight point_lights[POINT_LIGHTS];
};
#endif

float fifth_power(float x) {
    float squared = x * x;
    return squared * squared * x;
}

// pi x the BRDF x the cosine: Lambert plus GGX, with Smith's height-correlated visibility in its linear approximation
// and Schlick's Fresnel term.
vec3 direct_response(Surface s, vec3 to_eye, vec3 to_light) {
    float nl = max(dot(s.normal, to_light), 0.0);
    vec3 diffuse = s.color * (1.0 - s.metallic);
#ifdef MATTE
    return diffuse * nl;
#else
    vec3 sum = to_eye + to_light, halfway = sum * inversesqrt(dot(sum, sum) + 1e-12);
    float nv = max(dot(s.normal, to_eye), 1e-3), nh = max(dot(s.normal, halfway), 0.0);
    float alpha = max(s.roughness * s.roughness, 0.004);
    float lobe = alpha / (nh * nh * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    vec3 fresnel = mix(mix(vec3(0.04), s.color, s.metallic), vec3(1.0), fifth_power(1.0 - dot(to_eye, halfway)));
    return mix(diffuse, vec3(lobe * lobe * visibility), fresnel) * nl;
#endif
}

// The sky's gradient alone, which is all that a reflection shows.
vec3 sky_gradient(vec3 direction) {
    float level = 1.0 - abs(direction.y), squared = level * level;
    return direction.y > 0.0 ? mix(sky_zenith, sky_horizon, squared * squared)
                             : mix(sky_ground, sky_horizon, fifth_power(squared));
}

vec3 sky_response(Surface s, vec3 to_eye) {
    vec3 ambient = ambient_light(s.normal);
#ifdef MATTE
    return s.color * ambient;
#else
    vec3 mirrored = mix(sky_gradient(reflect(-to_eye, s.normal)) * ambient_strength, ambient, s.roughness);
    vec3 facing = mix(vec3(0.04), s.color, s.metallic);
    vec3 fresnel = mix(facing, max(vec3(1.0 - s.roughness), facing), fifth_power(1.0 - abs(dot(s.normal, to_eye))));
    return mix(s.color * (1.0 - s.metallic) * ambient, mirrored, fresnel);
#endif
}

vec3 reflected_light(Surface s) {
    vec3 to_eye = normalize(eye - s.position);
    vec3 light = sky_response(s, to_eye) * s.occlusion;
    light += direct_response(s, to_eye, to_sun) * sun_light * sunlit(s.position, s.smooth_normal);
#ifdef POINT_LIGHTS
    for (int i = 0; i < POINT_LIGHTS; i++) {
        vec3 offset = point_lights[i].place.xyz - s.position;
        float squared = max(dot(offset, offset), 0.01), reach = squared * point_lights[i].place.w;
        float falloff = max(1.0 - reach * reach, 0.0) / squared;
        light += direct_response(s, to_eye, offset * inversesqrt(squared)) * point_lights[i].light.rgb * falloff;
    }
#endif
    return light;
}
