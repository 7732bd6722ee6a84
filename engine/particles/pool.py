"""A world's particles, all in one array, and the rows of their emitters."""

from typing import Any

import numpy as np

from engine.assets.images import Image
from engine.core import vec
from engine.core.arrays import Floats, Records
from engine.core.errors import DataError
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import Rows, with_room_for
from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.particles.billboards import SPRITE, cull, describe
from engine.particles.collision import collide
from engine.particles.config import MAX_PARTICLES
from engine.particles.emission import emit, emit_burst, plan
from engine.particles.motion import advance
from engine.particles.records import EMITTER, LOOK, PARTICLE
from engine.terrain.terrain import Terrains

MAX_IMAGES = 64


class Particles(Rows):
    """The rows are emitters; `living` holds the particles of them all, in no order."""

    def __init__(self, world: World) -> None:
        super().__init__(EMITTER)
        self.looks: Records = np.zeros(0, LOOK)
        """By emitter row."""
        self.images: list[Image] = []
        self.reserved = 0
        """The sum of the emitters' peaks, which is held to the limit as each is built."""
        self._transforms = world.resource(Transforms)
        self._terrains = world.resource(Terrains)
        self._pool: Records = np.zeros(0, PARTICLE)
        self._used = 0
        self._retired: list[int] = []

    @property
    def living(self) -> Records:
        return self._pool[: self._used]

    def add(self, **fields: Any) -> int:
        row = super().add(**fields)
        self.looks = with_room_for(self.looks, row)
        return row

    def remove(self, row: int) -> None:
        """The emitter stops, and its row is freed once its last particle has died."""
        emitter = self.data[row]
        emitter.retired, emitter.emitting = True, False
        self._retired.append(row)

    def image_index(self, image: Image) -> int:
        if image not in self.images:
            if len(self.images) >= MAX_IMAGES:
                raise DataError(f"this is past the limit of {MAX_IMAGES} different particle textures in a scene")
            self.images.append(image)
        return self.images.index(image)

    def step(self, seconds: float) -> None:
        births = plan(self.data, self._transforms.data, seconds)
        self._used = advance(self.living, self.data, seconds)
        self._emit(births, 0, len(self.data), seconds)
        self._collide(0)
        self._free_retired()

    def start(self, row: int, seconds: float) -> None:
        """Run a new emitter by itself for `seconds`, which may be 0."""
        before = self._used
        self._emit(plan(self.data[row : row + 1], self._transforms.data, seconds), row, row + 1, seconds)
        self._collide(before)

    def burst(self, row: int, count: int, at: vec.Vec | None) -> None:
        self._make_room(count)
        born = self._pool[self._used : self._used + count]
        emit_burst(born, self.data, self._transforms.data, row, at is not None, at or vec.ZERO)
        self._used += len(born)

    def sprites(self, planes: Floats, blend: float) -> Records:
        """What may show within `planes`, farthest first, `blend` of the way from the previous tick to the latest.

        `planes` is [6, 4], as `View.planes` gives them: unit normals that point in, and the near plane third.
        """
        tables, moment = (self.living, self.data, self.looks), (float(blend), TICK_SECONDS)
        seen, depths = np.empty(self._used, np.int64), np.empty(self._used, np.float32)
        count = cull(*tables, np.ascontiguousarray(planes, float), *moment, seen, depths)
        sprites = np.empty(count, SPRITE)
        describe(*tables, seen[np.argsort(-depths[:count])], *moment, sprites)
        return sprites

    def state(self) -> dict[str, Any]:
        return {"emitters": self.data, "particles": self.living}

    def _emit(self, births: int, first: int, last: int, seconds: float) -> None:
        if births:
            self._make_room(births)
            self._used = emit(self._pool, self._used, self.data, first, last, seconds)

    def _collide(self, first: int) -> None:
        if self._terrains.live and self.data["on_terrain"].any():
            collide(self.living[first:], self.data, self._terrains.view())

    def _make_room(self, births: int) -> None:
        needed = min(self._used + births, MAX_PARTICLES)
        if needed > len(self._pool):
            longer = np.zeros(min(needed + needed // 4, MAX_PARTICLES), PARTICLE)
            longer[: self._used] = self.living
            self._pool = longer

    def _free_retired(self) -> None:
        if self._retired:
            rows = np.array(self._retired)
            is_spent = self.data["count"][rows] == 0
            self._retired = rows[~is_spent].tolist()
            for row in rows[is_spent].tolist():
                super().remove(row)
