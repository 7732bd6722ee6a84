"""Random houses made of boxes, and a plain search of one that shares nothing with the engine."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csgraph

SIDE, WALL, SLAB, YARD = 9.0, 0.2, 0.2, 2.0
GRAIN = 0.05
DOORS = [(0.0, 2.1), (0.5, 2.1), (1.0, 1.5), (0.75, 2.1), (0.8, 2.1), (0.9, 2.1), (0.9, 2.1), (1.0, 2.1), (1.4, 2.1)]
"""Widths and heights. The first three do not admit a default character."""


@dataclass
class House:
    boxes: np.ndarray
    """[count, 2, 3]: the least and the most corner, in the house's own space."""
    is_stair: np.ndarray
    floors: list[float]


def wall(axis, at, span, heights, door):
    """Across `axis`, with a doorway of (middle, width, height)."""
    (middle, width, height), (bottom, top) = door, heights
    parts = [(span[0], middle - width / 2, bottom), (middle + width / 2, span[1], bottom)]
    parts += [(middle - width / 2, middle + width / 2, bottom + height)] if width else []
    boxes = [[(at - WALL / 2, low, start), (at + WALL / 2, top, end)] for start, end, low in parts]
    return [np.array(box)[:, ::-1] if axis else np.array(box) for box in boxes]


def random_house(random):
    """Four rooms to a storey. Flights run along the west and east walls by turns, and some are too steep to climb."""
    boxes, stairs, floors = [[(0, -SLAB, 0), (SIDE, 0.1, SIDE)]], [], [0.1]

    def door(low, high, choices=DOORS):
        return (random.uniform(low, high), *choices[random.integers(len(choices))])

    storeys = random.integers(2, 4)
    for storey in range(storeys):
        bottom = floors[-1]
        top = bottom + random.uniform(2.7, 3.1)
        heights, x, z = (bottom, top - SLAB), random.uniform(3.8, 5.2), random.uniform(3.8, 5.2)
        front = door(2.5, 3, DOORS[3:]) if storey == 0 else (3, 0, 0)
        boxes += wall(2, 0, (0, SIDE), heights, front) + wall(2, SIDE, (0, SIDE), heights, (3, 0, 0))
        boxes += wall(0, 0, (0, SIDE), heights, (3, 0, 0)) + wall(0, SIDE, (0, SIDE), heights, (3, 0, 0))
        boxes += wall(0, x, (0, z), heights, door(1, z - 1)) + wall(0, x, (z, SIDE), heights, door(z + 1, SIDE - 1))
        boxes += wall(2, z, (x, SIDE - 1.5), heights, door(x + 0.9, SIDE - 2.3))
        for crate in random.uniform((2, 1), (SIDE - 3, SIDE - 2), (2, 2)):
            size = random.uniform(0.4, 1)
            boxes.append([(crate[0], bottom, crate[1]), (crate[0] + size, bottom + 0.9, crate[1] + size)])
        if storey == storeys - 1:
            boxes.append([(0, top - SLAB, 0), (SIDE, top, SIDE)])
            break
        count = 6 if random.random() < 0.15 else round((top - bottom) / random.uniform(0.15, 0.21))
        rise, tread, width = (top - bottom) / count, random.uniform(0.22, 0.3), random.uniform(0.85, 1.3)
        west, east = (SIDE - WALL / 2 - width, SIDE) if storey % 2 else (0, WALL / 2 + width)
        first, is_open = random.uniform(1.3, 1.7), random.random() < 0.5
        last = first + count * tread
        for step in range(count):
            under, over = bottom + step * rise if is_open else bottom, bottom + (step + 1) * rise
            stairs.append([(west, under, first + step * tread), (east, over, first + (step + 1) * tread)])
        beside = (0, west) if storey % 2 else (east, SIDE)
        for xs, zs in ((beside, (0, SIDE)), ((west, east), (0, first)), ((west, east), (last, SIDE))):
            boxes.append([(xs[0], top - SLAB, zs[0]), (xs[1], top, zs[1])])
        floors.append(top)
    return House(np.array(boxes + stairs, float), np.arange(len(boxes + stairs)) >= len(boxes), floors)


class Flood:
    """Where an upright cylinder can go, on a 5 cm grid along the house's own axes, with level ground at 0 all round."""

    def __init__(self, house, radius, height=1.8, step=0.36):
        self.line = np.arange(-YARD, SIDE + YARD, GRAIN)
        low, high = house.boxes[:, 0], house.boxes[:, 1]
        off_x, off_z = (np.maximum(np.maximum(low[:, [i]] - self.line, self.line - high[:, [i]]), 0) for i in (0, 2))
        self.heights = np.unique(np.append(high[:, 1], 0))
        self.free = np.zeros((len(self.heights), len(self.line), len(self.line)), bool)
        self.free[0] = True
        for box, top in enumerate(high[:, 1]):
            self.free[self.heights == top] |= np.outer(off_x[box] < 1e-9, off_z[box] < 1e-9)
        for box in range(len(low)):
            apart = np.hypot(off_x[box][:, None], off_z[box])
            for layer in np.flatnonzero((self.heights < high[box, 1]) & (self.heights + height > low[box, 1])):
                rise = high[box, 1] - self.heights[layer]  # the round foot clears a flight that rises away from it
                allowed = step + apart if house.is_stair[box] else step
                self.free[layer] &= (apart >= radius) | ((rise <= allowed) & (apart > 0))
        self.labels = self._label(step)

    def _label(self, step):
        numbers, pairs = np.where(self.free, np.cumsum(self.free).reshape(self.free.shape), 0), []
        for a, b in np.argwhere(abs(self.heights - self.heights[:, None]) <= step):
            for here, there in ((numbers[a, 1:], numbers[b, :-1]), (numbers[a, :, 1:], numbers[b, :, :-1])):
                both = (here > 0) & (there > 0)
                pairs.append(np.stack([here[both], there[both]]))
        rows, columns = np.hstack(pairs)
        graph = coo_array((np.ones(len(rows), bool), (rows, columns)), shape=(numbers.max() + 1,) * 2)
        return csgraph.connected_components(graph, directed=False)[1][numbers]

    def random_place(self, random, floors):
        """A point with room to stand, and the label that it shares with all that it can walk to."""
        layer = np.searchsorted(self.heights, floors[random.integers(len(floors))] - 1e-9)
        x, z = random.choice(np.argwhere(self.free[layer]))
        return np.array([self.line[x], self.heights[layer], self.line[z]]), self.labels[layer, x, z]
