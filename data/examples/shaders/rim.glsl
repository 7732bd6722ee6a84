// A glow along the silhouette, to mark what is chosen or enchanted.
uniform float amount = 1.0;
uniform vec3 rim_color = vec3(0.3, 0.9, 2.0);
uniform float sharpness = 3.0;
uniform float pulses = 0.0;  // a second

void surface(inout Surface s) {
    float grazing = 1.0 - clamp(dot(s.normal, s.to_eye), 0.0, 1.0);
    float pulse = 0.75 + 0.25 * cos(6.2832 * pulses * time);
    s.emissive += rim_color * (amount * pulse * pow(grazing, sharpness));
}
