"""A world's particles, all in one array, and the rows of their emitters."""

from typing import Any

import numpy as np

from engine.assets.images import Image
from engine.core import vec
from engine.core.arrays import Floats, Records
from engine.core.errors import DataError
from engine.ecs.component import Resource
from engine.ecs.rows import NO_ROW, Rows, with_room_for
from engine.ecs.saving import Saved, restore_fields, saved_fields
from engine.ecs.transform import Transforms
from engine.ecs.world import Entity, World
from engine.particles.billboards import SPRITE, cull, describe
from engine.particles.collision import collide
from engine.particles.config import MAX_PARTICLES
from engine.particles.emission import emit, emit_burst, plan
from engine.particles.motion import advance
from engine.particles.records import EMITTER, LOOK, MAX_KEYS, PARTICLE
from engine.terrain.terrain import Terrains

MAX_IMAGES = 64

_EMITTER_FIELDS = tuple(name for name in EMITTER.names or () if name not in ("alive", "transform"))
_PARTICLE_FIELDS = tuple(name for name in PARTICLE.names or () if name != "emitter")
_LOOK_FIELDS = tuple(name for name in LOOK.names or () if name != "image")


class Particles(Rows, Resource):
    """The rows are emitters; `living` holds the particles of them all, in no order."""

    saved_as = "particles"

    def __init__(self, world: World) -> None:
        super().__init__(EMITTER)
        Resource.__init__(self, world)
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
        tables, moment = (self.living, self.data, self.looks), (float(blend), self._world.delta_time)
        seen, depths = np.empty(self._used, np.int64), np.empty(self._used, np.float32)
        count = cull(*tables, np.ascontiguousarray(planes, float), *moment, seen, depths)
        sprites = np.empty(count, SPRITE)
        describe(*tables, seen[np.argsort(-depths[:count])], *moment, sprites)
        return sprites

    def saved(self) -> Saved:
        """A particle names its emitter by a place in `emitters`: an entity, or all that is left of a deleted one.

        The order owes nothing to rows, which differ after a save has been opened.
        """
        if not self._used:
            return {}
        living, rows = self.living, np.unique(self.living["emitter"])
        rows = rows[np.lexsort([self.data[key][rows] for key in ("retired", "clock", "seed")])]
        places = np.zeros(len(self.data), np.int64)
        places[rows] = np.arange(len(rows))
        living = living[np.lexsort((living["age"], living["seed"], places[living["emitter"]]))]
        emitters = list(map(self._saved_emitter, rows.tolist()))
        return {"emitters": emitters, "emitter": places[living["emitter"]], **saved_fields(living, _PARTICLE_FIELDS)}

    def restore(self, saved: Saved) -> None:
        self._used, self.data["count"] = 0, 0
        self._free_retired()
        if not saved:
            return
        live = np.flatnonzero(self.data["alive"]).tolist()
        owners = {self._transforms.entities[self.data["transform"][row]]: row for row in live}
        rows = [owners.get(e, NO_ROW) if isinstance(e, Entity) else self._revive(e) for e in saved["emitters"]]
        particles = np.zeros(len(saved["emitter"]), PARTICLE)
        restore_fields(particles, saved, _PARTICLE_FIELDS)
        particles["emitter"] = np.array(rows, np.int32)[np.asarray(saved["emitter"], int)]
        particles = particles[(particles["emitter"] != NO_ROW) & (particles["life"] > 0) & (particles["age"] >= 0)]
        self._pool = particles[:MAX_PARTICLES]
        self._used, self.data["count"] = len(self._pool), np.bincount(self._pool["emitter"], minlength=len(self.data))

    def _saved_emitter(self, row: int) -> Any:
        emitter, look = self.data[row], self.looks[row]
        if not emitter.retired:
            return self._transforms.entities[emitter.transform]
        image = self.images[look.image].path.name if look.image >= 0 else None
        return {
            "emitter": saved_fields(emitter, _EMITTER_FIELDS),
            "look": saved_fields(look, _LOOK_FIELDS),
            "image": image,
        }

    def _revive(self, saved: Saved) -> int:
        row = self.add(transform=NO_ROW)
        self.remove(row)
        look = self.looks[row]
        restore_fields(self.data[row], saved["emitter"] | {"retired": True, "emitting": False}, _EMITTER_FIELDS)
        restore_fields(look, saved["look"], _LOOK_FIELDS)
        for keys in ("width_keys", "spin_keys", "color_keys"):
            look[keys] = min(max(look[keys], 1), MAX_KEYS)
        look.image = {image.path.name: index for index, image in enumerate(self.images)}.get(saved["image"], -1)
        return row

    def _emit(self, births: int, first: int, last: int, seconds: float) -> None:
        if births:
            self._make_room(births)
            self._used = emit(self._pool, self._used, self.data, first, last, seconds)

    def _collide(self, first: int) -> None:
        if self._terrains.live and np.count_nonzero(self.columns["on_terrain"]):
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
