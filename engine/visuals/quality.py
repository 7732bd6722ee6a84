"""The scene's `render` section, and the presets that fill in what it leaves out."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, get_args

from pydantic import Field

from engine.config.needs import Needs
from engine.config.schema import Config, read_document
from engine.config.values import Boolean, Fraction, Integer, NonNegative, Number, Positive
from engine.visuals.antialias import Antialias, AntialiasMode, Resolve
from engine.visuals.textures import Filter, FilterName, LodBias, any_case

Preset: TypeAlias = Literal["low", "medium", "high", "ultra"]
Tonemap: TypeAlias = Literal["neutral", "aces", "reinhard", "none"]
DebugView: TypeAlias = Literal["none", "mip", "anisotropy", "normals", "cascades"]

PRESETS: tuple[Preset, ...] = get_args(Preset)
STILL_PRESET: Preset = "high"
"""What `auto` means for a picture, which has no frame rate to hold and should not depend on the machine."""
MAX_POINT_LIGHTS = 32
MAX_SHADOWED_LIGHTS = 16


class QualityConfig(Config):
    """What costs time. Each key defaults to the preset's value."""

    antialias: AntialiasMode | None = None
    """A mode, or a list of [x, y] points within half a pixel of its centre to supersample at."""
    scale: Annotated[Number, Field(ge=0.1, le=2)] | None = None
    """The scene is drawn at this share of the window's width and height. The HUD is not."""
    filter: FilterName | None = None
    """For textures whose material names none."""
    max_anisotropy: Annotated[Integer, Field(ge=1, le=16)] | None = None
    """Caps the anisotropic filters that materials ask for."""
    shadow_size: Annotated[Annotated[Integer, Field(ge=64, le=8192)] | None, Needs("no shadow_cascades: 0")] = None
    """Texels along one side of each cascade."""
    shadow_cascades: Annotated[Integer, Field(ge=0, le=4)] | None = None
    """0 turns the sun's shadows off."""
    shadow_distance: Annotated[Annotated[Number, Field(ge=1, le=100_000)] | None, Needs("no shadow_cascades: 0")] = None
    """Metres from the camera at which shadows have faded out."""
    soft_shadows: Boolean | None = None
    """Smooths the edges of all shadows with four lookups in place of one."""
    cached_shadows: Annotated[Boolean | None, Needs("no shadow_cascades: 0")] = None
    """Redraws the shadows of what stands still only as the camera travels. Those of plants then do not sway."""
    highlights: Boolean | None = None
    """Without them, rough surfaces that are not metal are drawn matte, and mostly lit at their vertices."""
    point_lights: Annotated[Integer, Field(ge=0, le=MAX_POINT_LIGHTS)] | None = None
    """How many shine at once: those that matter most to the camera."""
    shadowed_lights: Annotated[Integer, Field(ge=0, le=MAX_SHADOWED_LIGHTS)] | None = None
    """How many of those with `shadows` show figures' too; the rest show all others. With 0, none casts any."""
    light_shadow_size: Annotated[Integer, Field(ge=64, le=2048)] | None = None
    """Texels along one side of each of such a light's six maps."""
    ambient_occlusion: Annotated[NonNegative, Field(le=4)] | None = None
    """How strongly creases and contacts shut out the sky's light. 0 leaves the pass out."""
    bloom: Fraction | None = None
    """The share of the light above 1 that spills around its source."""
    lod_error: Annotated[NonNegative, Field(le=100)] | None = None
    """Pixels by which distant terrain and meshes may stray to save triangles. 0 keeps them all."""
    scatter_distance: Annotated[Positive, Field(le=100)] | None = None
    """Multiplies the distances of everything scattered."""
    scatter_density: Fraction | None = None
    """The share that is drawn of each scatter that has a `distance` and no trunk, such as grass."""


class RenderSettings(QualityConfig):
    """How the scene is drawn."""

    quality: Literal["auto", "low", "medium", "high", "ultra"] = "auto"
    """The preset. In a window `auto` picks one for the machine and scales to hold the frame rate; else it is `high`."""
    presets: dict[Annotated[Preset, any_case(Preset)], QualityConfig] = Field(default_factory=dict)
    """This scene's changes to each preset."""
    resolve: Resolve = "box"
    """How samples become pixels. `tent` and `quincunx` also take from neighbours: softer, and steadier in motion."""
    tonemap: Tonemap = "neutral"
    """How light above 1 is fitted to the screen. `none` leaves colours as computed, and drops a preset's bloom."""
    exposure: Annotated[Number, Field(ge=-16, le=16)] = 0.0
    """Stops: each doubles the light."""
    lod_bias: LodBias = 0.0
    """Mip levels to add to every texture."""
    debug: DebugView = "none"
    """Tints surfaces by mip level, anisotropy or shadow cascade, or shows their normals."""


@dataclass(frozen=True)
class Quality:
    """`RenderSettings` with a preset chosen and every value known."""

    preset: Preset
    antialias: Antialias
    scale: float
    filter: Filter
    max_anisotropy: int
    shadow_size: int
    shadow_cascades: int
    shadow_distance: float
    soft_shadows: bool
    cached_shadows: bool
    highlights: bool
    point_lights: int
    shadowed_lights: int
    light_shadow_size: int
    ambient_occlusion: float
    bloom: float
    lod_error: float
    scatter_distance: float
    scatter_density: float
    resolve: Resolve
    tonemap: Tonemap
    exposure: float
    lod_bias: float
    debug: DebugView


def resolve_quality(settings: RenderSettings, auto: Preset = STILL_PRESET) -> Quality:
    """The built-in preset, then the scene's changes to it, then the scene's own keys."""
    preset = auto if settings.quality == "auto" else settings.quality
    values = _given(_built_in(preset))
    if settings.tonemap == "none":
        values["bloom"] = 0.0
    values |= _given(settings.presets[preset]) if preset in settings.presets else {}
    values |= _given(settings)
    del values["quality"], values["presets"]
    return Quality(preset=preset, antialias=Antialias.of(values.pop("antialias")), **values)


def _given(config: QualityConfig) -> dict[str, Any]:
    return {key: value for key, value in config if value is not None}


@cache
def _built_in(preset: Preset) -> QualityConfig:
    return QualityConfig.parse(read_document(Path(__file__).with_suffix(".yaml"))[preset])
