// glTF's metallic-roughness material. Each X_MAP is defined as 1 to use the sampler alone, or 2 for shader taps.
#include "surface/surface.glsl"
#ifndef DEPTH_ONLY
#include "light/lighting.glsl"
#endif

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
    Map maps[6];
};
#define ALPHA_CUTOFF maps[0].v.w
#ifdef SELF_LIT
#define EMISSIVE(own_color) (own_color)
#else
#define EMISSIVE(own_color) emissive_factor
#endif

uniform sampler2D base_map;
uniform sampler2D metallic_roughness_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;
#ifdef SHADE_MAP
uniform sampler2D shade_map;
#endif
#ifdef TANGENTS
VARYING vec4 file_tangent;  // w is the handedness
#endif

vec2 map_uv(Map map, vec4 uvs) {
    vec3 uv = vec3(map.u.w > 0.5 ? uvs.zw : uvs.xy, 1.0);
    return vec2(dot(map.u.xyz, uv), dot(map.v.xyz, uv));
}

// HAS_MAPS is 1 for a base map alone, whose uv the vertex stage then works out, and 2 for more.
#if defined(VERTEX) && defined(HAS_MAPS)
vec4 with_base_uv(vec4 uvs) {
    return HAS_MAPS == 1 ? vec4(map_uv(maps[0], uvs), 0.0, 0.0) : uvs;
}
#endif

#ifdef FRAGMENT
#include "surface/sampling.glsl"

vec4 read_map(sampler2D picture, vec2 uv, vec4 options, int method) {
    return method == 2 ? sample_with_taps(picture, uv, options) : texture(picture, uv, options.x);
}
#define READ_MAP(picture, number, method) read_map(picture, map_uv(maps[number], uvs), maps[number].options, method)
#define BASE_UV (HAS_MAPS == 1 ? uvs.xy : map_uv(maps[0], uvs))

vec4 base_texel(vec4 uvs) {
#ifdef BASE_MAP
    return read_map(base_map, BASE_UV, maps[0].options, BASE_MAP);
#else
    return vec4(1.0);
#endif
}
#endif

#if defined(FRAGMENT) && !defined(DEPTH_ONLY)
#ifdef NORMAL_MAP
vec3 bumped(vec3 normal, vec3 position, vec4 uvs) {
#ifdef TANGENTS
    vec3 along_u = file_tangent.xyz, up_picture = cross(normal, along_u) * file_tangent.w;
#ifdef TWO_SIDED
    if (!gl_FrontFacing) along_u = -along_u;  // as the other two have been
#endif
#else
    // The frame comes from how position and uv change across the screen, so it suits any uv set and transform.
    vec2 uv = map_uv(maps[2], uvs), dx = dFdx(uv), dy = dFdy(uv);
    vec3 px = dFdx(position), py = dFdy(position);
    float mirror = sign(dx.x * dy.y - dy.x * dx.y);
    vec3 along_u = (px * dy.y - py * dx.y) * mirror, up_picture = (px * dy.x - py * dx.x) * mirror;
#endif
    along_u -= normal * dot(normal, along_u);
    vec3 tangent = along_u * inversesqrt(dot(along_u, along_u) + 1e-30), bitangent = cross(normal, tangent);
    bitangent *= sign(dot(bitangent, up_picture));
    vec3 bump = READ_MAP(normal_map, 2, NORMAL_MAP).xyz * 2.0 - 1.0;
    return normalize((tangent * bump.x + bitangent * bump.y) * normal_strength + normal * max(bump.z, 1e-3));
}
#endif

// The light that leaves a surface, and its alpha. `normal` is the unit normal of the side that is seen.
vec4 shade_material(vec4 color, vec3 position, vec3 normal, vec4 uvs, float glow) {
    Surface surface = plain_surface(position, normal, color);
    surface.to_eye = normalize(eye - position);
    surface.metallic = metallic_factor;
    surface.roughness = roughness_factor;
    surface.emissive = EMISSIVE(color.rgb) * glow;
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 factors = READ_MAP(metallic_roughness_map, 1, METALLIC_ROUGHNESS_MAP);
    surface.metallic *= factors.b;
    surface.roughness *= factors.g;
#endif
#ifdef NORMAL_MAP
    surface.normal = bumped(normal, position, uvs);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion *= mix(1.0, READ_MAP(occlusion_map, 3, OCCLUSION_MAP).r, occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    surface.emissive *= READ_MAP(emissive_map, 4, EMISSIVE_MAP).rgb;
#endif
#ifdef SHADER
    shader_surface(surface);
    surface.normal *= inversesqrt(dot(surface.normal, surface.normal) + 1e-30);
#endif
#ifdef TOON
    // As a share of the file's own colour, so that it follows a tint or a shader.
    toon_shade = surface.color * shade_factor / max(base_texel(uvs).rgb * base_factor.rgb, 1e-6);
#ifdef SHADE_MAP
    toon_shade *= READ_MAP(shade_map, 5, SHADE_MAP).rgb;
#endif
#endif
#ifdef UNLIT
    vec3 light = surface.color + surface.emissive;
#else
    vec3 light = reflected_light(surface, normal) + surface.emissive;
#endif

#if defined(DEBUG_NORMALS)
    light = surface.normal * 0.5 + 0.5;
#elif defined(DEBUG_CASCADES) && defined(CASCADES)
    light = (0.5 + 0.5 * min(light.g, 1.0)) * step_color(shadow_place().w);
#elif (defined(DEBUG_MIP) || defined(DEBUG_ANISOTROPY)) && defined(BASE_MAP)
    vec2 uv = BASE_UV, size = vec2(textureSize(base_map, 0));
    light = debug_tint(light, footprint(dFdx(uv), dFdy(uv), size, maps[0].options), maps[0].options);
#endif
    return vec4(clamp(light, 0.0, MAX_LIGHT), surface.alpha);
}
#endif
