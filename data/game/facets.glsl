// Flat shading, so that a smooth volume breaks into facets as the crags around it do.
void surface(inout Surface s) {
    s.normal = normalize(cross(dFdx(s.position), dFdy(s.position)));
}
