// The sky's gradient, which is also all that a reflection shows.

const float MAX_LIGHT = 30000.0;  // well inside a half float

float fifth_power(float x) {
    float squared = x * x;
    return squared * squared * x;
}

// `rise` is the y of a unit direction.
vec3 sky_gradient(float rise, vec3 zenith, vec3 horizon, vec3 ground) {
    float level = 1.0 - abs(rise), squared = level * level;
    return rise > 0.0 ? mix(zenith, horizon, squared * squared) : mix(ground, horizon, fifth_power(squared));
}
