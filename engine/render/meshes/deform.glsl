// What moves a vertex. A mat3x4 holds the rows of an affine matrix, so a point goes on its left.
#include "glsl/frame.glsl"

#ifdef MORPHS
uniform samplerBuffer morph_weights;  // `morph_stride` of (target, weight) for each instance, those in use first
uniform samplerBuffer morph_offsets;  // position and normal, by target and then by vertex
uniform int morph_stride, first_morph, morph_count, vertex_count;

void apply_morphs(int row, inout vec3 point, inout vec3 direction) {
    int i = 0;
    vec2 listed;
    do {
        listed = texelFetch(morph_weights, row * morph_stride + i).xy;
        int target = int(listed.x) - first_morph;
        if (target >= 0 && target < morph_count) {
            int at = 2 * (target * vertex_count + gl_VertexID);
            point += listed.y * texelFetch(morph_offsets, at).xyz;
            direction += listed.y * texelFetch(morph_offsets, at + 1).xyz;
        }
    } while (++i < morph_stride && listed.y != 0.0);
}
#endif

#ifdef INFLUENCES
layout(location = 9) in mat2x4 in_skin0;  // four slots and their weights
layout(location = 11) in mat2x4 in_skin1;
layout(location = 13) in mat2x4 in_skin2;
uniform samplerBuffer joint_matrices;
uniform int slot_count;

mat3x4 influence_of(mat2x4 skin, int count, int row) {
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < min(count, 4); i++) {
        int at = 3 * (row * slot_count + int(skin[0][i]));
        sum += skin[1][i] * mat3x4(
            texelFetch(joint_matrices, at), texelFetch(joint_matrices, at + 1), texelFetch(joint_matrices, at + 2));
    }
    return sum;
}

mat3x4 skin_matrix(int row) {
    mat3x4 sum = influence_of(in_skin0, INFLUENCES, row);
#if INFLUENCES > 4
    sum += influence_of(in_skin1, INFLUENCES - 4, row);
#endif
#if INFLUENCES > 8
    sum += influence_of(in_skin2, INFLUENCES - 8, row);
#endif
    return sum;
}
#endif

// Metres to a unit of the mesh along each of its axes. Of a skin, by its heaviest joint: a blend of turns shrinks.
vec3 mesh_scale(mat3x4 m, int row) {
#ifdef INFLUENCES
    m = mat4(influence_of(mat2x4(in_skin0[0], vec4(1.0)), 1, row)) * m;
#endif
    return sqrt(m[0].xyz * m[0].xyz + m[1].xyz * m[1].xyz + m[2].xyz * m[2].xyz);
}

// The inverse transpose, but for its length: the cofactors, times the sign of the determinant.
vec3 turned_normal(vec3 direction, mat3x4 m) {
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    vec3 turned = direction * cofactors * sign(dot(cofactors[0], m[0].xyz));
    return turned * inversesqrt(dot(turned, turned) + 1e-36);
}

// Boughs draw in toward their trunk as the camera brushes past, so that they do not fill the view.
float parted_share(vec3 root_from_eye, vec3 offset) {
    const float CLEARANCE = 2.5, TRUNK = 0.6;
    float room = max(length(root_from_eye.xz) - CLEARANCE, TRUNK), reach = max(length(offset.xz), 1e-6);
    return mix(min(room / reach, 1.0), 1.0, smoothstep(CLEARANCE, 2.0 * CLEARANCE, length(root_from_eye + offset)));
}

// Leans with the square of its height, in gusts that travel downwind, and shrinks into its root in the far distance.
vec3 scattered_position(vec3 point, mat3x4 matrix, float sway, float vanish) {
    vec3 root = vec3(matrix[0].w, matrix[1].w, matrix[2].w), offset = vec4(point, 0.0) * matrix;
    float phase = time * 1.4 - dot(root.xz, wind) * 0.05 + (root.x + root.z) * 0.4;
    float gust = 1.0 + 0.6 * sin(phase) + 0.3 * sin(phase * 2.3 + point.x + point.z);
    offset.xz += wind * (0.1 * sway * gust * max(point.y, 0.0) * max(offset.y, 0.0));
#ifndef DEPTH_ONLY
    if (sway > 0.0) offset.xz *= parted_share(root - eye, offset);
#endif
#ifndef NEAR_LIGHT  // that shadow is kept as the camera travels
    offset *= clamp((1.0 - distance(root, eye) / vanish) * 7.0, 0.0, 1.0);
#endif
    return root + offset;
}
