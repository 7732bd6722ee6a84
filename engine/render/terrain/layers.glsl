// A terrain's layers, blended by height, slope and a splat map. Their settings are compiled in as constants.
#include "surface/sampling.glsl"

struct Layer {
    vec4 color;  // w is repeats a metre
    vec4 height;  // lowest, highest, 1 / blend, raggedness
    vec4 slope;  // the same in degrees; w is 1 if it reads the splat map
    vec4 channel;
};

const vec4 layer_options = LAYER_OPTIONS;
const vec4 LAYER_ROWS[4 * LAYERS] = vec4[](LAYER_VALUES);

Layer layer(int i) {
    return Layer(LAYER_ROWS[4 * i], LAYER_ROWS[4 * i + 1], LAYER_ROWS[4 * i + 2], LAYER_ROWS[4 * i + 3]);
}

uniform sampler2D splat_map;
uniform sampler2DArray layer_maps;

float within(float value, vec3 band, float shift) {
    if (band.x < -1e8 && band.y > 1e8) return 1.0;
    return smoothstep(-0.5, 0.5, min((value - band.x) * band.z + shift, (band.y - value) * band.z - shift));
}

// `engine/terrain/layers.py` answers queries with the same sums. From the top down:
// each layer takes its share of what those above have left. Splat channels are shares of the same
// whole, so channels that sum to 1 leave nothing for the layers below.
void layer_shares(float height, float slope, float noise, vec2 uv, out float shares[LAYERS]) {
#ifdef SPLAT
    vec4 splat = texture(splat_map, uv);
#endif
    float left = 1.0, whole = 1.0;
    for (int i = LAYERS - 1; i > 0; i--) {
        float shift = noise * layer(i).height.w;
        float cover = within(height, layer(i).height.xyz, shift) * within(slope, layer(i).slope.xyz, shift);
#ifdef SPLAT
        bool painted = layer(i).slope.w > 0.0;
        shares[i] = painted ? min(cover * dot(splat, layer(i).channel) * whole, left) : cover * left;
        whole *= painted ? 1.0 : 1.0 - cover;
#else
        shares[i] = cover * left;
#endif
        left -= shares[i];
    }
    shares[0] = left;
}

#ifdef LAYER_MAPS
struct Pick {
    vec4 color;
    float index;
    float share;
};

Pick either(bool first, Pick a, Pick b) {
    return Pick(first ? a.color : b.color, first ? a.index : b.index, first ? a.share : b.share);
}

// `axis` is one of the three unit axes: the direction to project along.
vec2 projected(vec3 p, vec3 axis) {
    return vec2(mix(p.x, p.z, axis.x), mix(-p.y, p.z, axis.y));
}

vec3 sample_layer(vec2 uv, vec2 dx, vec2 dy, float index) {
    vec2 size = vec2(textureSize(layer_maps, 0).xy);
#if LAYER_MAPS == 2
    Footprint f = footprint(dx, dy, size, layer_options);
    vec3 sum = vec3(0.0);
    float tap = 0.5;
    do {
        sum += textureLod(layer_maps, vec3(uv + f.span * (tap / f.taps - 0.5), index), f.lod).rgb;
        tap += 1.0;
    } while (tap < f.taps);
    vec3 color = sum / f.taps;
#else
    float zoom = exp2(layer_options.x);
    vec3 color = textureGrad(layer_maps, vec3(uv, index), dx * zoom, dy * zoom).rgb;
#endif
#if defined(DEBUG_MIP) || defined(DEBUG_ANISOTROPY)
    color = debug_tint(color, footprint(dx, dy, size, layer_options), layer_options);
#endif
    return color;
}

// Only the two strongest layers are sampled, each along the axes that the surface faces, so most pixels take one
// sample. Taking the third strongest's share off both keeps the picture continuous where they change places.
vec3 textured_layers(vec3 position, vec3 normal, float shares[LAYERS]) {
    Pick first = Pick(layer(0).color, 0.0, shares[0]), second = Pick(vec4(0.0), 0.0, 0.0);
    float third = 0.0;
    for (int i = 1; i < LAYERS; i++) {
        Pick next = Pick(layer(i).color, float(i), shares[i]), loser = either(next.share > first.share, first, next);
        first = either(next.share > first.share, next, first);
        third = max(third, min(loser.share, second.share));
        second = either(loser.share > second.share, loser, second);
    }
    second.share = max((second.share - third) / (first.share + second.share - 2.0 * third + 1e-6) - 0.01, 0.0) / 0.98;
    first.share = 1.0 - second.share;

    vec3 facing = abs(normal), dx = dFdx(position), dy = dFdy(position);
    facing = max(facing - 0.75 * max(facing.x, max(facing.y, facing.z)), 0.0);
    facing /= facing.x + facing.y + facing.z;
    vec3 color = vec3(0.0), left = facing;
    do {
        vec3 axis = left.y > 0.0 ? vec3(0, 1, 0) : left.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 1);
        float repeats = first.color.w;
        vec3 texel = sample_layer(
            projected(position, axis) * repeats, projected(dx, axis) * repeats, projected(dy, axis) * repeats, first.index);
        color += texel * first.color.rgb * (first.share * dot(left, axis));
        left *= 1.0 - axis;
        if (left.x + left.y + left.z == 0.0 && second.share > 0.0) {
            first = second;
            second.share = 0.0;
            left = facing;
        }
    } while (left.x + left.y + left.z > 0.0);
    return color;
}
#endif

vec3 layered_color(vec3 position, vec3 normal, float noise, vec2 uv) {
    float shares[LAYERS];
    layer_shares(position.y, degrees(acos(clamp(normal.y, 0.0, 1.0))), noise, uv, shares);
#ifdef LAYER_MAPS
    return textured_layers(position, normal, shares);
#else
    vec3 color = vec3(0.0);
    for (int i = 0; i < LAYERS; i++) color += layer(i).color.rgb * shares[i];
    return color;
#endif
}
