"""The `sight` component: who sees whom, tested for all at once on every tick."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, Names, NonNegative, Number, Positive, Vector3
from engine.core.arrays import Floats, Ints, Records
from engine.core.errors import warn
from engine.ecs.copied import copied
from engine.ecs.fields import setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import NO_ROW, Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.navigation.sight_kernels import EYES, LINE, TARGET, Figures, cut_lines, lines_in_view, place_targets
from engine.physics.character import Characters
from engine.physics.layers import EVERY_LAYER, NOT_SOLID, VOXELS, CollisionLayers
from engine.physics.player import Player
from engine.physics.queries import Solids

Interest: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]
"""The `of` and `ignore` that a batch shares."""
_SHIFT = 40
"""A sighting is one number: the sight's row shifted by this, and the id of what it sees."""


class Sights(Rows):
    """Every sight of a world. What each knows is in its component; this only finds which have news."""

    def __init__(self, world: World) -> None:
        super().__init__(Sight.dtype)
        self._world = world
        self.owners: dict[int, Sight] = {}
        self.unsettled: set[int] = set()
        """Rows to be looked at though their sightings are the same: they are new, restored or forgetting."""
        self._batches: dict[Interest, Ints] | None = None
        self._targets: dict[tuple[str, ...], tuple[set[int], Records]] = {}
        self._revision = 0
        self._lines: Records = np.zeros(64, LINE)
        self._sightings: Ints = np.zeros(0, np.int64)

    def unsettle(self, row: int) -> None:
        self.unsettled.add(row)
        self._batches = None

    def update(self) -> None:
        now = self._look()
        if now.tobytes() != self._sightings.tobytes():
            self.unsettled.update((np.setxor1d(now, self._sightings, assume_unique=True) >> _SHIFT).tolist())
        sights = [self.owners[row] for row in self.unsettled if row in self.owners]
        self._sightings, self.unsettled = now, set()
        for sight in sorted(sights, key=lambda sight: sight.entity.id):
            first, last = now.searchsorted((sight.row << _SHIFT, sight.row + 1 << _SHIFT))
            if sight._notice([self._world.entities[each] for each in (now[first:last] % (1 << _SHIFT)).tolist()]):
                self.unsettled.add(sight.row)

    def figures(self) -> Figures:
        transforms, characters = self._world.resource(Transforms).data, self._world.resource(Characters).data
        heights, alive = np.zeros(len(transforms)), characters["alive"]
        heights[characters["transform"][alive]] = characters["height"][alive]
        return Figures(transforms, heights)

    def _look(self) -> Ints:
        if self._batches is None:
            rows: dict[Interest, list[int]] = {}
            for row, sight in self.owners.items():
                rows.setdefault((sight.of, sight.ignore), []).append(row)
            self._batches, self._targets = {interest: np.array(each) for interest, each in rows.items()}, {}
        if self._revision != self._world.revisions[Transform]:
            self._revision, self._targets = self._world.revisions[Transform], {}
        figures = self.figures()
        with self._world.resource(Solids).standing_still():
            found = [self._sightings_of(rows, figures, *interest) for interest, rows in self._batches.items()]
        return np.unique(np.concatenate(found))

    def _sightings_of(self, rows: Ints, figures: Figures, words: tuple[str, ...], ignore: tuple[str, ...]) -> Ints:
        targets, solids = self._targets_for(words), self._world.resource(Solids)
        place_targets(figures.transforms, targets)
        targets = targets[np.argsort(targets["position"][:, 0])]
        while (count := lines_in_view(self.data, rows, figures, targets, self._lines)) > len(self._lines):
            self._lines = np.zeros(2 * count, LINE)
        if not count:
            return self._sightings[:0]
        lines = self._lines[:count]
        chosen = EVERY_LAYER, NOT_SOLID | VOXELS | self._world.resource(CollisionLayers).mask(ignore), NO_ROW
        if view := solids.view(chosen):
            cut_lines(view, chosen, figures.transforms, lines)
        hits = solids.raycast(lines["eye"], lines["way"], lines["length"], layers=("terrain", "voxels"), ignore=ignore)
        is_seen = lines["is_clear"] & (~hits.hit | (hits.entity == lines["entity"]))
        return np.asarray((lines["sight"] << _SHIFT | lines["entity"])[is_seen])

    def _targets_for(self, words: tuple[str, ...]) -> Records:
        world = self._world
        ids = {world.names[word].id for word in words if word in world.names}
        ids.update(*(world.tags.get(word, ()) for word in words))
        if not words:
            ids = {entity.id for entity, _ in world.query(Player)}
        if words not in self._targets or self._targets[words][0] != ids:
            rows = [(0.0, world.entities[each][Transform].row, each) for each in ids]
            self._targets[words] = ids, np.array(rows, TARGET)
        return self._targets[words][1]


class Sight(RowComponent):
    """Sees what is in a cone about the entity's +Z, the way that a character faces, with nothing solid between.

    It emits `spotted` and `lost_sight`, each with the `other` entity.
    """

    shorthand = "of"
    edits_in_place = True
    rows: Sights

    of: Names = setting(())
    """The names or tags of what it looks for; by default, whatever has `player`."""
    range: Annotated[Positive, Field(le=1e6)] = setting(15.0, unit="m")
    """Metres."""
    angle: Annotated[Number, Field(gt=0, le=360)] = setting(120.0, unit="°")
    """The cone's full angle, in degrees: 360 sees all round."""
    offset: Vector3 = setting((0.0, 0.0, 0.0), unit="m")
    """Moves the eye, in the entity's space, from its origin or from 90% of its character's height."""
    memory: NonNegative = setting(0.5, unit="s")
    """Seconds for which something must be out of view before it is lost."""
    ignore: Names = setting(())
    """Collision layers that it sees through."""
    enabled: Boolean = setting(True)
    """While false, nothing is in view."""
    _known: list[tuple[Entity | None, float]] = state([])
    """Each with the seconds for which it has been out of view."""

    def __init__(self, entity: Entity, config: Config) -> None:
        super().__init__(entity, config, entity.world.resource(Sights))
        self.rows.owners[self.row] = self
        self.rows.unsettle(self.row)

    @property
    def seen(self) -> list[Entity]:
        """What it has spotted and not yet lost, the earliest first."""
        return [other for other, _ in self._known if other and other.alive]

    @property
    def eye(self) -> Floats:
        """Where it looks from, in the world."""
        matrix, height = self.transform.matrix, self.rows.figures().heights[self.transform.row]
        return copied(matrix[:3] @ (*self.offset, 1) + (0, EYES * height, 0), "eye")

    def changed(self, keys: Collection[str]) -> None:
        self.rows.unsettle(self.row)

    def detach(self) -> None:
        del self.rows.owners[self.row]
        self.rows.unsettle(self.row)
        super().detach()

    def _notice(self, in_view: list[Entity]) -> bool:
        """Returns whether it is still to forget something."""
        emit, known, new = self._world.events.emit, [], dict.fromkeys(in_view)
        for other, hidden in self._known:
            hidden = 0.0 if other in new else hidden + self._world.delta_time
            if other and other.alive and (other in new or hidden < self.memory - 1e-9):
                known.append((other, hidden))
                new.pop(other, None)
            else:
                emit("lost_sight", self.entity, other=other)
        for other in new:
            emit("spotted", self.entity, other=other)
        self._known = [*known, *((other, 0.0) for other in new)]
        return len(self._known) > len(in_view)


def check_sight(entity: Entity, config: Config) -> None:
    """What it looks for may yet be spawned, so a word is suspicious only if it is nearly another."""
    world = entity.world
    world.resource(CollisionLayers).check_spelling(config, "ignore")
    for word in entity[Sight].of:
        if word in world.names or word in world.tags:
            continue
        if close := get_close_matches(word, [*world.names, *world.tags], 1, 0.8):
            warn(f"nothing has the name or tag `{word}`", config.where("of"), f"did you mean `{close[0]}`?")


def watch(world: World) -> None:
    if (sights := world.resource(Sights)).live:
        sights.update()
