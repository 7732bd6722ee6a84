"""The broad phase: one tree over a world's colliders, characters, triggers, voxel chunks and scatters."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.ecs.rows import Rows, preferring_row
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.physics.body_kernels import BODY, NO_LEAF, POSTS, BodyView, follow_entities
from engine.physics.geometry import PieceStore
from engine.physics.layers import Filter, passes
from engine.physics.tree import FAR, NO_ITEM, NODE, build_tree, leaves_for

METRES_OF_WEAR = 32.0
"""Moving a body this far loosens the tree as much as adding one does."""


class Bodies(Rows):
    """A new body takes a spare leaf, and a moved one stretches its branch. When enough have, the tree is rebuilt."""

    def __init__(self, world: World) -> None:
        super().__init__(BODY)
        self._transforms = world.resource(Transforms)
        self._geometry = PieceStore()
        self._keys: dict[int, Hashable] = {}
        self._census: Counter[int] = Counter()
        """How many bodies have each set of layers."""
        self._inhabited: dict[tuple[int, int], bool] = {}
        """The answers of `has_any`."""
        self._tree = np.zeros(0, NODE)
        self._next_leaf = 0
        self._wear_left = -1.0
        self.edited: set[int] = set()
        """Rows that have come, gone, or changed their pieces or layers, since dynamics last emptied it."""
        self.soft: set[int] = set()
        """Rows that are the skins of soft bodies, which dynamics has already."""

    def add_body(self, entity: Entity, kind: int, layers: int, **fields: Any) -> int:
        with preferring_row(-1):
            row = self.add(kind=kind, transform=entity[Transform].row, entity=entity.id, layers=layers, **fields)
        self._count(layers, 1)
        self.edited.add(row)
        self._wear_left -= 1
        if self._next_leaf < len(self._tree):
            self.data[row]["leaf"], self._tree[self._next_leaf]["item"] = self._next_leaf, row
            self._next_leaf += 1
        else:
            self._wear_left = -1.0
        return row

    def add_pieces(self, entity: Entity, kind: int, layers: int, key: Hashable, make: Callable[[], Floats]) -> int:
        """A body of many pieces. `make` is called only if no other body has that `key`."""
        row = self.add_body(entity, kind, layers, **self._geometry.acquire(key, make, kind == POSTS))
        self._keys[row] = key
        return row

    def replace_pieces(self, row: int, key: Hashable, make: Callable[[], Floats]) -> None:
        body = self.data[row]
        for name, value in self._geometry.acquire(key, make, body["kind"] == POSTS).items():
            body[name] = value
        self._geometry.release(self._keys[row])
        self._keys[row] = key
        body["placed"] = False
        self.edited.add(row)

    def move_pieces(self, row: int, corners: Floats) -> None:
        """Of a `soft` body, which has a key of its own."""
        body, fields = self.data[row], self._geometry.move(self._keys[row], corners)
        body["offset"], body["half"], body["placed"] = fields["offset"], fields["half"], False

    def key_of(self, row: int) -> Hashable:
        """Bodies with the same key have the same pieces."""
        return self._keys[row]

    def pieces(self, row: int) -> Floats:
        """[count, 3, 3], as `BodyView.corners` has them."""
        first, leaves = int(self.data["first"][row]), int(self.data["leaves"][row])
        count = np.count_nonzero(self._geometry.nodes["item"][first + leaves : first + 2 * leaves] != NO_ITEM)
        return self._geometry.corners[first // 2 : first // 2 + count]

    def remove(self, row: int) -> None:
        body = self.data[row]
        if body["leaf"] != NO_LEAF:
            self._tree[body["leaf"]] = (FAR, -FAR, NO_ITEM)
        if row in self._keys:
            self._geometry.release(self._keys.pop(row))
        self._count(int(body["layers"]), -1)
        self.edited.add(row)
        super().remove(row)

    def set_layers(self, row: int, layers: int) -> None:
        self._count(int(self.data[row]["layers"]), -1)
        self._count(layers, 1)
        self.data[row]["layers"] = layers
        self.edited.add(row)

    def has_any(self, chosen: Filter) -> bool:
        if (answer := self._inhabited.get(chosen[:2])) is None:
            answer = any(count and passes(layers, chosen) for layers, count in self._census.items())
            self._inhabited[chosen[:2]] = answer
        return answer

    def view(self) -> BodyView:
        """With everything where it is now. Ask afresh after anything has moved."""
        self._wear_left -= follow_entities(self.data, self._tree, self._transforms.data) / METRES_OF_WEAR
        if self._wear_left < 0:
            self._rebuild()
        return BodyView(self.data, self._tree, self._geometry.nodes, self._geometry.corners)

    def _count(self, layers: int, change: int) -> None:
        self._census[layers] += change
        self._inhabited.clear()

    def _rebuild(self) -> None:
        rows, spare = np.flatnonzero(self.data["alive"]), 32 + self.live // 32
        leaves = leaves_for(len(rows) + spare)
        self._tree = np.zeros(2 * leaves, NODE)
        rows = rows[build_tree(self._tree, self.data["low"][rows], self.data["high"][rows])]
        self._next_leaf, self._wear_left = leaves + len(rows), spare
        self._tree["item"][leaves : self._next_leaf] = rows
        self.data["leaf"][rows] = np.arange(leaves, self._next_leaf)
