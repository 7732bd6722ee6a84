// What every shader may know about the frame. Colours are linear light. frame_block.py fills this in.
layout(std140, row_major) uniform Frame {
    mat4 view_projection;  // with the jitter of the sample being drawn
    mat4 inverse_view_projection;
    mat4 view;
    vec3 eye;
    float time;  // seconds
    vec3 camera_right;
    float near;
    vec3 camera_up;
    float far;
    vec3 camera_forward;
    float frame_padding;
    vec2 viewport;  // pixels
    vec2 half_extents;  // of what is seen one metre ahead
    vec2 jitter;  // where in its pixel this sample lies, in pixels from the centre
    vec2 wind;  // metres a second along x and z
    vec3 to_sun;
    float cloud_cover;
    vec3 sun_light;  // what a white matte surface shows when it faces the sun
    float haze;  // the strength of the glow around the sun
    vec3 sky_zenith;
    float stars;
    vec3 sky_horizon;
    float sky_padding;
    vec3 sky_ground;
    float ambient_strength;
    vec4 ambient_terms[3];  // red, green and blue as linear functions of the normal
};

// What a white matte surface with this normal shows under the sky alone.
vec3 ambient_light(vec3 normal) {
    vec4 n = vec4(normal, 1.0);
    return max(vec3(dot(ambient_terms[0], n), dot(ambient_terms[1], n), dot(ambient_terms[2], n)), 0.0);
}

// From the eye through a pixel (gl_FragCoord.xy), as long as it takes to get one metre ahead.
vec3 view_ray(vec2 pixel) {
    vec2 at = ((pixel + jitter) / viewport * 2.0 - 1.0) * half_extents;
    return camera_forward + camera_right * at.x + camera_up * at.y;
}

// Metres ahead of the camera, from a value of the depth buffer.
float linear_depth(float depth) {
    return near * far / (near + (1.0 - depth) * (far - near));
}
