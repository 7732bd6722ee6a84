"""The `water` component: a level, rectangular body of water with waves."""

import math
from typing import Annotated, overload

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, Field

from engine.atmosphere.fog_volume import MIN_SIZE, NOISE_PERIOD, Length
from engine.atmosphere.motion import roll
from engine.config.schema import Config
from engine.config.values import Fraction, NonNegative, Number, OpaqueColor, read_number, read_vector
from engine.core.arrays import Bools, Floats, Record
from engine.core.errors import DataError
from engine.ecs.fields import setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.world import Entity, World
from engine.visuals.fog import Density

MAX_WATERS = 256
MAX_WAVE_HEIGHT = 10.0
GRAVITY = 9.81
STIR_RATE = 0.5

# Eight trains of sine waves, at lengths and headings that share no pattern. The first four shape the surface;
# the others are ripples, which only tilt the light.
WAVE_LENGTHS = np.array([1.0, 0.63, 0.41, 0.27, 0.171, 0.113, 0.071, 0.047])
WAVE_HEADINGS = np.radians([0.0, 38.0, -47.0, 79.0, -21.0, 118.0, 24.0, -83.0])
SWELL_SHARES = np.array([0.42, 0.28, 0.19, 0.11])


class Water(RowComponent):
    """Water whose surface is level with the entity and centred on it. Yaw turns it and scale stretches it."""

    edits_in_place = True

    size: Annotated[tuple[Length, Length], BeforeValidator(read_vector(2))] = setting((100.0, 100.0), unit="m")
    """Metres along x and z."""
    depth: Length = setting(30.0, unit="m")
    """Metres that the water reaches below its surface, where no ground comes first."""
    color: OpaqueColor = setting((0.09, 0.3, 0.36, 1.0))
    """What deep water looks like in full light."""
    absorption: Annotated[tuple[Density, Density, Density], BeforeValidator(read_vector(3))] = setting(
        (0.6, 0.22, 0.16), unit="1/m"
    )
    """Per metre under water, for red, green and blue."""
    wave_height: Annotated[float, Field(ge=0, le=MAX_WAVE_HEIGHT), BeforeValidator(read_number)] = setting(
        0.12, unit="m"
    )
    """Metres from the lowest trough to the highest crest."""
    wave_length: Length = setting(5.0, unit="m")
    """Metres between the crests of the longest waves."""
    wave_direction: Number = setting(0.0, unit="°")
    """The yaw in degrees toward which the longest waves run, in the world: 0 is +Z and 90 is +X."""
    wave_speed: NonNegative = setting(0.6)
    """1 is the speed of real waves in deep water; 0 holds them still."""
    ripples: Fraction = setting(0.3)
    """How much fine ripples break up reflections, and focus sunlight on the bed."""
    shore: NonNegative = setting(0.3, unit="m")
    """Metres of depth over which the surface fades in from the waterline; 0 for a hard line."""
    foam: Fraction = setting(0.0)
    """How white the water is along the shore and around what stands in it."""
    _phases: Floats = state(dtype="8f8")
    """Of each train, in turns."""
    _stirred: float = state()
    """How far the pattern of foam and focused light has moved through its noise."""

    def __init__(self, entity: Entity, config: Config) -> None:
        if entity.world.resource(self.table).live >= MAX_WATERS:
            raise DataError(f"this water is past the limit of {MAX_WATERS} in a scene")
        super().__init__(entity, config, phases=entity.world.random("waves").random(len(WAVE_LENGTHS)))

    @overload
    def height_at(self, x: float, z: float) -> float: ...
    @overload
    def height_at(self, x: Floats, z: ArrayLike) -> Floats: ...
    def height_at(self, x: ArrayLike, z: ArrayLike) -> float | Floats:
        """The y of the surface, waves included. It carries on past the edges: see `depth_at`."""
        water, (center_x, level, center_z) = self.record, self.transform.position
        across, along = wave_vectors(water)[:, :4]
        turns = np.subtract(x, center_x)[..., None] * across + np.subtract(z, center_z)[..., None] * along
        height = level + np.sin(math.tau * (turns - water.phases[:4])) @ SWELL_SHARES * water.wave_height / 2
        return height if np.ndim(height) else float(height)

    def depth_at(self, point: ArrayLike) -> float | Floats:
        """Metres of water over a point, or over each of [..., 3]: 0 for what is not in the water."""
        x, y, z = np.moveaxis(np.asarray(point, float), -1, 0)
        depth = np.where(self._holds(x, y, z), np.maximum(self.height_at(x, z) - y, 0), 0)
        return depth if depth.ndim else float(depth)

    def _holds(self, x: Floats, y: Floats, z: Floats) -> Bools:
        center, (sine, cosine), half = footprint(self.record, self.transform.matrix)
        x, z = x - center[0], z - center[2]
        within = (abs(x * cosine - z * sine) <= half[0]) & (abs(x * sine + z * cosine) <= half[1])
        return np.asarray(within & (y >= center[1] - self.depth))


Waters = Water.table


def footprint(water: Record, matrix: Floats) -> tuple[Floats, tuple[float, float], Floats]:
    """The centre of the surface, the sine and cosine of its yaw, and half its size, under a world matrix."""
    yaw = math.atan2(matrix[0, 2], matrix[2, 2])
    stretch = np.linalg.norm(matrix[:3, [0, 2]], axis=0)
    return matrix[:3, 3], (math.sin(yaw), math.cos(yaw)), water["size"] * stretch / 2


def wave_vectors(water: Record) -> Floats:
    """[2, 8]: the turns of each train in a metre of the world's x, and of its z."""
    headings = WAVE_HEADINGS + math.radians(water.wave_direction)
    return np.array([np.sin(headings), np.cos(headings)] / (WAVE_LENGTHS * water.wave_length))


def wave_frequencies(wave_length: ArrayLike, wave_speed: ArrayLike) -> Floats:
    """[..., 8] turns a second. In deep water, long waves outrun short ones."""
    lengths = np.maximum(wave_length, MIN_SIZE)[..., None] * WAVE_LENGTHS
    return np.asarray(np.asarray(wave_speed)[..., None] * np.sqrt(GRAVITY / (math.tau * lengths)))


_UNIT_FREQUENCIES = wave_frequencies(1.0, 1.0)


def move_waves(world: World) -> None:
    waters = world.resource(Waters)
    if waters.live:
        roll(waters.data, world.delta_time, _UNIT_FREQUENCIES, STIR_RATE, MIN_SIZE, float(NOISE_PERIOD))
