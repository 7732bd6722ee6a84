"""The `material` key: how a shape, mesh or terrain looks, or what changes in a model's own materials."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from engine.assets.material import AlphaMode
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import (
    Boolean,
    Color,
    Fraction,
    Name,
    Names,
    NonNegative,
    Number,
    OpaqueColor,
    Positive,
    Vector2,
    is_number,
)
from engine.core.errors import DataError
from engine.visuals.shader import ShaderFile, UniformTable, UniformValues
from engine.visuals.textures import FilterName, LodBias, PictureFile, TextureConfig, WrapName, any_case

MAX_LAYERS = 8
MAX_BRIGHTNESS = 10_000
WHITE = (1.0, 1.0, 1.0, 1.0)


def _ascending(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("a range is [lowest, highest]")
    return ends


Range: TypeAlias = Annotated[Vector2, AfterValidator(_ascending)]
Brightness: TypeAlias = Annotated[NonNegative, Field(le=MAX_BRIGHTNESS)]
Channel: TypeAlias = Literal["red", "green", "blue", "alpha"]
_OneOrTwo = BeforeValidator(lambda v: [v, v] if is_number(v) else v, json_schema_input_type=float | tuple[float, float])


class LayerConfig(Config):
    """One covering of a terrain. It lies over the layers before it, wherever all of its conditions hold."""

    name: Name | None = None
    """What `Terrain.layer_at` calls it: by default its texture's name, or else its number from 0."""
    color: OpaqueColor = WHITE
    """Multiplies the texture."""
    texture: PictureFile | None = None
    """A path or `checker`, projected from above on level ground and from the side on cliffs."""
    tile: Annotated[Positive, Field(ge=0.001), Needs("texture")] = 4.0
    """Metres that one repeat of the texture covers."""
    height: Range | None = None
    """The lowest and highest y in the world."""
    slope: Range | None = None
    """The least and greatest slope, in degrees."""
    splat: Annotated[Channel, any_case(Channel)] | None = None
    """The channel of the material's `splat` map that holds this layer's share."""
    height_blend: Annotated[Positive, Needs("height")] = 2.0
    """Metres over which it fades at each end of `height`."""
    slope_blend: Annotated[Positive, Needs("slope")] = 6.0
    """Degrees over which it fades at each end of `slope`."""
    ragged: Annotated[NonNegative, Needs("height", "slope")] = 0.0
    """How far noise moves the ends of `height` and `slope`, in widths of their blends."""


class MaterialConfig(Config):
    """On a model, what is left out stays as its file has it. On anything else, the start is matte white."""

    has_own_files = True

    color: Color = WHITE
    """Multiplies the texture, the vertex colours and a model's own colours. An alpha under 1 blends."""
    texture: TextureConfig | None = None
    """The base colour map, in sRGB."""
    metallic: Fraction | None = None
    """1 for bare metal, 0 for anything else."""
    roughness: Fraction | None = None
    """From 0, a mirror, to 1, matte."""
    metallic_roughness_map: TextureConfig | None = None
    """Multiplies `roughness` by its green and `metallic` by its blue."""
    normal_map: TextureConfig | None = None
    """In tangent space, with green pointing up the picture, as in glTF."""
    normal_strength: Annotated[NonNegative, Field(le=100)] | None = None
    """Scales the tilt in the normal map."""
    occlusion_map: TextureConfig | None = None
    """Its red multiplies the ambient light."""
    emissive: OpaqueColor | None = None
    """Light that the surface gives off. It lights nothing else."""
    emissive_map: TextureConfig | None = None
    """Multiplies `emissive`, which then defaults to white."""
    glow: Brightness | None = None
    """Multiplies the emitted light; above 1 it blooms. With nothing emissive, the surface glows in its own colour."""
    tiling: Annotated[Vector2, _OneOrTwo] = (1.0, 1.0)
    """Repeats of the maps across the surface: one number, or one for each of u and v."""
    offset: Vector2 = (0.0, 0.0)
    """Shifts the maps, in repeats."""
    rotation: Number = 0.0
    """Turns the maps, in degrees."""
    filter: FilterName | None = None
    """How the maps are sampled, in place of `render.filter`."""
    wrap: WrapName | None = None
    """What lies past a map's edge: `repeat`, `clamp` or `mirror`."""
    lod_bias: LodBias = 0.0
    """Mip levels to add: above 0 blurs, and below 0 sharpens."""
    alpha: Annotated[AlphaMode, any_case(AlphaMode)] | None = None
    """`opaque` ignores alpha, `mask` cuts out what is under `alpha_cutoff`, and `blend` shows what is behind."""
    alpha_cutoff: Fraction | None = None
    """0.5 unless a model says otherwise."""
    two_sided: Boolean | None = None
    """Draws the backs of triangles too."""
    unlit: Boolean | None = None
    """Shows the colour as it is, whatever the light."""
    casts_shadows: Boolean = True
    """Blended surfaces never do."""
    shader: ShaderFile | None = None
    """A GLSL file with a `surface` or a `light` function of the game's own."""
    uniforms: UniformValues = Field(default=UniformTable(), validate_default=True)
    """Values for the uniforms that `shader` declares: numbers, switches, lists, colours and textures."""
    only: Names = ()
    """On a model: the names of the materials to change. By default, all."""
    layers: Annotated[tuple[LayerConfig, ...], Field(max_length=MAX_LAYERS)] = ()
    """On a terrain, in place of `texture`: the first covers everything, and the others lie over it."""
    splat: PictureFile | None = None
    """A picture over the whole terrain, with its top row at -z, whose channels hold the shares of `layers`."""

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        if self.layers and self.texture:
            raise DataError("give `texture` or `layers`, not both", self.where("texture"), "each layer has a `texture`")
        for layer in self.layers:
            if layer.splat and self.splat is None:
                raise DataError("this layer reads a splat map", layer.where("splat"), "name one: `splat: map.png`")
        return self
