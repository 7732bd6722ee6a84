"""Arithmetic on packed poses, a vector of joints at a time. `Sections` has their layout."""

import numpy as np

from engine.animation.evaluator.tables import Sections
from engine.core import simd
from engine.core.arrays import Floats
from engine.core.kernel import inline, kernel
from engine.core.simd import WIDTH, Lanes, Quad, load, splat, store

TINY = 1e-20


@inline
def load_quad(pose: Floats, at: int, step: int) -> Quad:
    """Four vectors, `step` apart."""
    return load(pose, at), load(pose, at + step), load(pose, at + 2 * step), load(pose, at + 3 * step)


@inline
def store_quad(pose: Floats, at: int, step: int, q: Quad) -> None:
    store(pose, at, q[0])
    store(pose, at + step, q[1])
    store(pose, at + 2 * step, q[2])
    store(pose, at + 3 * step, q[3])


@inline
def dot(a: Quad, b: Quad) -> Lanes:
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])


@inline
def unit(q: Quad) -> Quad:
    return _scaled(q, splat(1.0) / simd.sqrt(dot(q, q) + splat(TINY)))


@inline
def _scaled(q: Quad, factor: Lanes) -> Quad:
    return q[0] * factor, q[1] * factor, q[2] * factor, q[3] * factor


@inline
def _sum(a: Quad, p: Lanes, b: Quad, q: Lanes) -> Quad:
    return a[0] * p + b[0] * q, a[1] * p + b[1] * q, a[2] * p + b[2] * q, a[3] * p + b[3] * q


@inline
def _product(a: Quad, b: Quad) -> Quad:
    x = a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1]
    y = a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0]
    z = a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3]
    return unit((x, y, z, a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]))


@inline
def combine(pose: Floats, a: Floats, of_a: float, b: Floats, of_b: float) -> None:
    """A plain weighted sum, for poses whose rotations are already on the same side."""
    p, q = splat(of_a), splat(of_b)
    for block in range(len(pose) // WIDTH):
        i = block * WIDTH
        store(pose, i, load(a, i) * p + load(b, i) * q)


@inline
def copy(pose: Floats, source: Floats) -> None:
    for block in range(len(pose) // WIDTH):
        store(pose, block * WIDTH, load(source, block * WIDTH))


@inline
def shift(older: Floats, old: Floats, new: Floats) -> None:
    """Each takes the values of the next, in one pass over memory."""
    for block in range(len(new) // WIDTH):
        store(older, block * WIDTH, load(old, block * WIDTH))
        store(old, block * WIDTH, load(new, block * WIDTH))


@inline
def mix_between(pose: Floats, a: Floats, b: Floats, along: float, share: float, mask: Floats, count: int) -> None:
    """`mix`, towards what lies `along` the way between two keys. `count` is that of the rotations."""
    one, p, q, amount = splat(1.0), splat(1.0 - along), splat(along), splat(share)
    for block in range(count // WIDTH):
        j = block * WIDTH
        own, taken = load_quad(pose, j, count), load(mask, j) * amount
        other = _sum(load_quad(a, j, count), p, load_quad(b, j, count), q)
        store_quad(pose, j, count, _sum(own, one - taken, other, taken * simd.signs(dot(own, other))))
    for block in range(4 * count // WIDTH, len(pose) // WIDTH):
        i = block * WIDTH
        value = load(pose, i)
        store(pose, i, value + (load(a, i) * p + load(b, i) * q - value) * (load(mask, i) * amount))


@kernel
def mix(pose: Floats, other: Floats, share: float, mask: Floats, sections: Sections) -> None:
    """Move `pose` towards `other` by `share` x `mask`, along the short arc. The rotations are left unnormalised."""
    mix_between(pose, other, other, 0.0, share, mask, sections.rotations)


@inline
def normalise(pose: Floats, count: int) -> None:
    """The `count` rotations that it starts with."""
    for block in range(count // WIDTH):
        store_quad(pose, block * WIDTH, count, unit(load_quad(pose, block * WIDTH, count)))


@kernel
def add(pose: Floats, extra: Floats, share: float, mask: Floats, sections: Sections) -> None:
    """Apply `share` x `mask` of the difference `extra`: translations and morphs add, rotations and scales multiply.

    The rotations of `extra` are spoilt.
    """
    count, one, amount = sections.rotations, splat(1.0), splat(share)
    is_chord = 0.0 <= share <= 1.0
    if not is_chord:
        _follow_arcs(extra, share, mask, count)
    for block in range(count // WIDTH):
        j = block * WIDTH
        turn, taken = load_quad(extra, j, count), load(mask, j) * amount if is_chord else one
        x, y, z, w = _scaled(turn, taken * simd.signs(turn[3]))
        store_quad(pose, j, count, _product(load_quad(pose, j, count), (x, y, z, w + (one - taken))))
    for block in range(4 * count // WIDTH, len(pose) // WIDTH):
        i = block * WIDTH
        value, change, taken = load(pose, i), load(extra, i), load(mask, i) * amount
        store(pose, i, value * (one + (change - one) * taken) if i < sections.offsets else value + change * taken)


@inline
def _follow_arcs(extra: Floats, share: float, mask: Floats, count: int) -> None:
    """Scales each turn. Past its ends a chord leaves the arc, and -1 would not undo 1, so there it is a slerp."""
    for j in range(count):
        w, amount = np.float64(extra[3 * count + j]), mask[j] * share
        half, of_identity, of_extra = np.arccos(min(abs(w), 1.0)), 1.0 - amount, amount
        if not (0.0 <= amount <= 1.0 or half < 1e-3):
            of_identity, of_extra = np.sin(of_identity * half) / np.sin(half), np.sin(amount * half) / np.sin(half)
        for axis in range(4):
            extra[axis * count + j] *= -of_extra if w < 0.0 else of_extra
        extra[3 * count + j] += of_identity


@kernel
def subtract(extra: Floats, goal: Floats, base: Floats, sections: Sections) -> None:
    """The difference that `add` must apply to `base` to reach `goal`. `extra` may be `goal` itself."""
    count = sections.rotations
    for block in range(count // WIDTH):
        j = block * WIDTH
        x, y, z, w = load_quad(base, j, count)
        turn = _product((x, y, z, splat(0.0) - w), load_quad(goal, j, count))
        store_quad(extra, j, count, _scaled(turn, simd.signs(turn[3])))
    for i in range(4 * count, len(extra)):
        if i >= sections.offsets:
            extra[i] = goal[i] - base[i]
        else:
            extra[i] = goal[i] / base[i] if abs(base[i]) > 1e-6 else 1.0
