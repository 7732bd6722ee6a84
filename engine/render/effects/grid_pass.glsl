// Fills the image that grid.glsl reads.
#include "glsl/screen.glsl"

#ifdef FRAGMENT
#define FOG_COARSE
#include "grid.glsl"
#include "volumes.glsl"

out vec4 fog;

void main() {
    vec2 node = floor(gl_FragCoord.xy);
    float slice = floor(gl_FragCoord.x / GRID.x);
    vec2 at = ((node - vec2(slice * GRID.x, 0.0)) / (GRID.xy - 1.0) * 2.0 - 1.0) * half_extents;
    vec3 ray = normalize(camera_forward + camera_right * at.x + camera_up * at.y);
    Scattering medium = fog_between(ray, 0.0, slice_distance(slice));
    fog = vec4(medium.light, 1.0 - medium.through.g);
}
#endif
