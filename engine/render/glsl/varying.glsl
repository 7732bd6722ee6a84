// Lets both stages share one declaration.
//
// Shaders here hand the fragment stage all that they can as varyings or constants. On llvmpipe each number read from a
// uniform costs several times as much as a flat varying, and a small triangle is shaded as 16 pixels or more.
#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
