// Where a terrain stands, and the maps of its shape.
layout(std140) uniform Terrain {
    mat3x4 to_world;  // the rows of an affine matrix, from (column, height, row)
    mat3x4 normal_to_world;
    vec4 terrain_tint;
    vec2 last_sample;
    float terrain_glow;
    float terrain_material;  // its row
};
uniform sampler2D height_map;
uniform sampler2D terrain_normals;

// A terrain only turns about y, so this is the 2 x 2 matrix for x and z.
vec4 turn_of_normals() {
    return vec4(normal_to_world[0].xz, normal_to_world[2].xz) / normal_to_world[1].y;
}

// The unit normal, and noise with a deviation of 1.
vec4 decoded(vec4 texel, vec4 turn) {
    texel = texel * (255.0 / 127.0) - 128.0 / 127.0;
    return vec4(normalize(vec3(dot(texel.xz, turn.xy), texel.y, dot(texel.xz, turn.zw))), texel.a * 2.5);
}
