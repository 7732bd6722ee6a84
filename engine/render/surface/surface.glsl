// A point of a surface, as light sees it and as a game's own shader may change it. Colours are linear light.
#include "glsl/varying.glsl"

struct Surface {
    vec3 position;  // in the world
    vec3 normal;  // unit, of the side that is seen
    vec3 to_eye;  // unit
    vec3 local;  // metres in the mesh's own space, before it is posed: patterns made from it stick to the surface
    vec2 uv;  // the mesh's first set
    vec3 color;
    float alpha;
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion;
};

Surface plain_surface(vec3 position, vec3 normal, vec4 color) {
    return Surface(position, normal, normal, vec3(0.0), vec2(0.0), color.rgb, color.a, vec3(0.0), 0.0, 1.0, 1.0);
}

#ifdef SHADER
// surface_shaders.py appends the game's file, and these two functions that call it.
VARYING vec3 shader_local;
VARYING vec2 shader_uv;
flat VARYING int shader_first_value;
uniform samplerBuffer shader_values;  // for each material, where its values begin; then those, one to a texel
uniform sampler2D shader_map0;
uniform sampler2D shader_map1;
uniform sampler2D shader_map2;
uniform sampler2D shader_map3;

#ifdef VERTEX
void prepare_shader(vec3 local, vec2 uv, float material_row) {
    shader_local = local;
    shader_uv = uv;
    shader_first_value = int(texelFetch(shader_values, int(material_row)).x);
}
#else
void shader_surface(inout Surface s);
vec3 shader_light(Surface s, vec3 to_light);
#endif
#endif
