// From linear light to what the screen shows. TONEMAP_X names the curve.

float brightest(vec3 c) {
    return max(c.r, max(c.g, c.b));
}

#if defined(TONEMAP_NEUTRAL)
// Colours are left alone up to a knee. Above it the brightest channel eases toward 1 along a hyperbola that leaves the
// knee with slope 1, hue is kept, and the light that is lost whitens the colour, as on film.
vec3 tonemap(vec3 c) {
    const float KNEE = 0.7, ROOM = 1.0 - KNEE;
    float peak = max(brightest(c), KNEE), fitted = 1.0 - ROOM * ROOM / (peak - KNEE + ROOM);
    return mix(vec3(fitted), c * (fitted / peak), 1.0 / (1.0 + 0.05 * (peak - fitted)));
}
#elif defined(TONEMAP_ACES)
// Narkowicz's rational fit to the ACES film curve: more contrast, and bright colours drift toward white.
vec3 tonemap(vec3 c) {
    c *= 0.6;
    return min(c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14), 1.0);
}
#elif defined(TONEMAP_REINHARD)
vec3 tonemap(vec3 c) {
    return c / (1.0 + c);
}
#else
vec3 tonemap(vec3 c) {
    return min(c, 1.0);
}
#endif

// A fit that is within a tenth of an 8-bit level. Square roots are single instructions on a CPU, where `pow` is dozens.
vec3 to_srgb(vec3 c) {
    vec3 root = sqrt(c), curve = 0.83367 * root + 0.298169 * sqrt(root) - 0.05528 * c - 0.076915;
    return mix(curve, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}
