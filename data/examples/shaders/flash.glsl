// A hit flash: tween `amount` from 1 to 0.
uniform float amount = 0.0;
uniform vec3 flash_color = vec3(1.0);

void surface(inout Surface s) {
    s.color *= 1.0 - amount;
    s.emissive = mix(s.emissive, flash_color, amount);
}
