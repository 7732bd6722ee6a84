"""The YAML of an emitter."""

import math
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import (
    Boolean,
    FilePath,
    Fraction,
    Name,
    NonNegative,
    Number,
    Positive,
    Vector3,
    read_integer,
    read_number,
    read_vector,
)
from engine.core.errors import DataError
from engine.particles.varying import (
    DrawnAmount,
    DrawnNumber,
    DrawnVector,
    VaryingColor,
    VaryingSize,
    VaryingSpin,
    constant,
)

MAX_PARTICLES = 4_000_000
"""Alive at once in a world."""
MAX_RATE = 10_000_000.0
MAX_FRAMES_ACROSS = 64
MAX_BRIGHTNESS = 1000.0

Count: TypeAlias = Annotated[int, Field(ge=0, le=MAX_PARTICLES), BeforeValidator(read_integer)]
FrameCount: TypeAlias = Annotated[int, Field(ge=1, le=MAX_FRAMES_ACROSS), BeforeValidator(read_integer)]


class ConeConfig(Config):
    """A cone that opens along the emitter's +Y."""

    shorthand = "angle"

    angle: Annotated[float, Field(ge=0, le=180), BeforeValidator(read_number)] = 25.0
    """Degrees from the axis to the side."""
    radius: NonNegative = 0.0
    """Metres: particles start anywhere on a disc this wide."""


class EmitterConfig(Config):
    """Emits particles from a point, or from one of `sphere`, `box` and `cone`.

    Where a key says so, `{between: [a, b]}` gives each particle a value of its own, and `{over_life: [a, b, ...]}`
    passes through evenly spaced values from birth to death. Given both, they are multiplied.
    """

    has_own_files = True

    rate: Annotated[float, Field(ge=0, le=MAX_RATE), BeforeValidator(read_number)] = 0.0
    """Particles a second."""
    burst: Count = 0
    """Particles emitted at once, at the start."""
    burst_every: Annotated[float, Field(ge=0.01), BeforeValidator(read_number)] | None = None
    """Seconds after which `burst` repeats."""
    burst_on: dict[Name, Count] = Field(default_factory=dict)
    """Event names, each with its number of particles. Events of this entity, its parents or no entity count."""
    emitting: Boolean = True
    """While false, `rate`, `burst` and `burst_on` emit nothing. Game code switches it."""
    prewarm: Annotated[float, Field(ge=0, le=3600), BeforeValidator(read_number)] = 0.0
    """Seconds for which it has already been running when it appears."""
    life: DrawnAmount = constant(1.0)
    """Seconds that a particle lasts; may be `between`."""

    sphere: NonNegative | None = None
    """Radius in metres of a ball to start in."""
    box: Annotated[tuple[NonNegative, NonNegative, NonNegative], BeforeValidator(read_vector(3))] | None = None
    """Full size in metres of a box to start in."""
    cone: ConeConfig | None = None
    """The directions that `speed` takes: an angle, or `{angle, radius}`."""
    joint: Name | None = None
    """A joint of this entity's model, or of a parent's, to emit from. The axes stay those of the entity."""
    offset: Vector3 = (0.0, 0.0, 0.0)
    """Metres from the entity or joint to the middle of the shape, along the entity's axes."""
    space: Literal["world", "local"] = "world"
    """In `world` space particles are left behind; in `local` space they move and turn with the emitter."""

    velocity: DrawnVector = constant((0.0, 0.0, 0.0))
    """Metres a second at birth, along the entity's axes; may be `between`, which draws each axis separately."""
    speed: DrawnNumber = constant(0.0)
    """Metres a second added at birth: within the cone, out of the sphere, or else any way; may be `between`."""
    gravity: Number = 0.0
    """Metres a second squared, downward: 9.8 falls, and a negative number rises."""
    mass: Annotated[DrawnAmount, Needs("drag")] = constant(1.0)
    """Kilograms: heavy particles feel less `drag` and `wind`; may be `between`."""
    drag: NonNegative = 0.0
    """Newtons for each metre a second of motion through the air."""
    wind: Vector3 = (0.0, 0.0, 0.0)
    """The air's velocity in the world, in metres a second. It acts through `drag`."""
    turbulence: NonNegative = 0.0
    """Metres a second squared of swirling push."""
    turbulence_size: Annotated[float, Field(ge=0.001), BeforeValidator(read_number), Needs("turbulence")] = 2.0
    """Metres across a swirl."""
    on_terrain: Literal["pass", "bounce", "die"] = "pass"
    """What a particle does when it meets the terrain."""
    bounce: Annotated[Fraction, Needs("on_terrain: bounce")] = 0.5
    """The share of its speed into the ground that a bouncing particle gets back."""
    friction: Annotated[Fraction, Needs("on_terrain: bounce")] = 0.2
    """The share of its speed along the ground that it loses at each touch."""

    size: VaryingSize = constant(0.2)
    """Width in metres; may be `between` and `over_life`."""
    color: VaryingColor = constant((1.0, 1.0, 1.0, 1.0))
    """Colour and opacity; may be `between` and `over_life`."""
    brightness: Annotated[float, Field(ge=0, le=MAX_BRIGHTNESS), BeforeValidator(read_number)] = 1.0
    """Multiplies the colour in linear light, for what glows."""
    angle: Annotated[DrawnNumber, Needs("no stretch")] = constant(0.0)
    """Degrees anticlockwise on the screen at birth; may be `between`."""
    spin: Annotated[VaryingSpin, Needs("no stretch")] = constant(0.0)
    """Degrees a second; may be `between` and `over_life`."""
    stretch: NonNegative = 0.0
    """Seconds of travel that are added to a particle's length. It then points along its velocity, and does not spin."""
    texture: FilePath | None = None
    """An image in place of the soft disc."""
    frames: Annotated[tuple[FrameCount, FrameCount], BeforeValidator(read_vector(2))] = (1, 1)
    """Columns and rows of a flip-book in `texture`, read like text."""
    frame_rate: Annotated[Positive | None, Needs("frames")] = None
    """Frames a second, looping. Without it, the flip-book plays once over a particle's life."""
    noise: Fraction = 0.0
    """How ragged each particle is, for smoke and flame with no texture."""
    blend: Literal["alpha", "additive"] = "alpha"
    """`alpha` covers what is behind; `additive` adds light to it."""
    lit: Boolean = False
    """Whether sun and sky shade each particle, like a ball of smoke."""
    soft: NonNegative = 0.2
    """Metres: a particle fades out as it gets this close to the scene behind it. 0 turns that off."""
    near_fade: NonNegative = 0.8
    """Metres: a particle fades out as it gets this close to the camera. 0 turns that off."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(shape is not None for shape in (self.sphere, self.box, self.cone)) > 1:
            raise ValueError("give only one of `sphere`, `box` and `cone`")
        if self.space == "local" and self.on_terrain != "pass":
            raise ValueError("particles in `local` space cannot meet the terrain")
        if self.frames != (1, 1) and self.texture is None:
            raise DataError("`frames` needs a `texture` to cut up")
        return self

    @property
    def peak(self) -> int:
        """The most particles that it keeps alive by itself."""
        life = max(self.life.ends())
        bursts = math.ceil(life / self.burst_every) if self.burst_every else 1
        return int(math.ceil(self.rate * life) + self.burst * bursts)
