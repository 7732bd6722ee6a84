// glTF's metallic-roughness material. Each X_MAP is defined as 1 to use the sampler alone, or 2 for shader taps.
#include "surface/sampling.glsl"

struct Map {
    vec4 u;  // a row of the uv matrix, then which uv set to read
    vec4 v;
    vec4 options;
};

layout(std140) uniform Material {
    vec4 base_factor;
    vec3 emissive_factor;
    float tinted;
    float metallic_factor;
    float roughness_factor;
    float normal_strength;
    float occlusion_strength;
    Map maps[5];
};
#define ALPHA_CUTOFF maps[0].v.w

uniform sampler2D base_map;
uniform sampler2D metallic_roughness_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;

vec2 map_uv(Map map, vec4 uvs) {
    vec3 uv = vec3(map.u.w > 0.5 ? uvs.zw : uvs.xy, 1.0);
    return vec2(dot(map.u.xyz, uv), dot(map.v.xyz, uv));
}

vec4 read_map(sampler2D picture, Map map, vec4 uvs, int method) {
    vec2 uv = map_uv(map, uvs);
    return method == 2 ? sample_with_taps(picture, uv, map.options) : texture(picture, uv, map.options.x);
}

vec4 base_color(vec4 uvs) {
#ifdef BASE_MAP
    return base_factor * read_map(base_map, maps[0], uvs, BASE_MAP);
#else
    return base_factor;
#endif
}

#ifndef DEPTH_ONLY
#include "light/lighting.glsl"

#ifdef NORMAL_MAP
// The tangent frame comes from how position and uv change across the screen, so it suits any uv set and transform.
vec3 bumped(vec3 normal, vec3 position, vec4 uvs) {
    vec2 uv = map_uv(maps[2], uvs), dx = dFdx(uv), dy = dFdy(uv);
    vec3 px = dFdx(position), py = dFdy(position);
    float mirror = sign(dx.x * dy.y - dy.x * dx.y);
    vec3 along_u = (px * dy.y - py * dx.y) * mirror, up_picture = (px * dy.x - py * dx.x) * mirror;
    along_u -= normal * dot(normal, along_u);
    vec3 tangent = along_u * inversesqrt(dot(along_u, along_u) + 1e-30), bitangent = cross(normal, tangent);
    bitangent *= sign(dot(bitangent, up_picture));
    vec3 bump = read_map(normal_map, maps[2], uvs, NORMAL_MAP).xyz * 2.0 - 1.0;
    return normalize((tangent * bump.x + bitangent * bump.y) * normal_strength + normal * max(bump.z, 1e-3));
}
#endif

// The light that leaves a surface. `normal` is the unit normal of the side that is seen.
vec3 shade_material(vec3 color, vec3 position, vec3 normal, vec4 uvs, float glow, float occlusion) {
    Surface surface = Surface(position, normal, normal, color, metallic_factor, roughness_factor, occlusion);
    vec3 emitted = emissive_factor * glow;
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 factors = read_map(metallic_roughness_map, maps[1], uvs, METALLIC_ROUGHNESS_MAP);
    surface.metallic *= factors.b;
    surface.roughness *= factors.g;
#endif
#ifdef NORMAL_MAP
    surface.normal = bumped(normal, position, uvs);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion *= mix(1.0, read_map(occlusion_map, maps[3], uvs, OCCLUSION_MAP).r, occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    emitted *= read_map(emissive_map, maps[4], uvs, EMISSIVE_MAP).rgb;
#endif
#ifdef UNLIT
    vec3 light = color + emitted;
#else
    vec3 light = reflected_light(surface) + emitted;
#endif

#if defined(DEBUG_NORMALS)
    light = surface.normal * 0.5 + 0.5;
#elif defined(DEBUG_CASCADES) && defined(CASCADES)
    light = (0.5 + 0.5 * min(light.g, 1.0)) * step_color(shadow_coordinates(position, normal).w);
#elif (defined(DEBUG_MIP) || defined(DEBUG_ANISOTROPY)) && defined(BASE_MAP)
    vec2 uv = map_uv(maps[0], uvs), size = vec2(textureSize(base_map, 0));
    light = debug_tint(light, footprint(dFdx(uv), dFdy(uv), size, maps[0].options), maps[0].options);
#endif
    return min(light, MAX_LIGHT);
}
#endif
