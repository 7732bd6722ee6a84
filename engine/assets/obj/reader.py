"""Puts an OBJ file's statements together as a `Model`, with a node for each object and each group."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.assets import limits
from engine.assets.mesh import Part
from engine.assets.model import Model
from engine.assets.obj.materials import Materials
from engine.assets.obj.statements import Script
from engine.assets.polygons import Polygons
from engine.assets.skeleton import Skeleton
from engine.assets.text import as_text
from engine.core import rotations
from engine.core.arrays import Floats, Ints
from engine.core.color import to_linear
from engine.core.errors import DataError, warn

_READ = (b"v", b"vt", b"vn", b"f", b"o", b"g", b"s", b"usemtl", b"mtllib")
_UNDRAWN = {b"l": "lines", b"p": "points", b"curv": "a free-form curve", b"surf": "a free-form surface"}
_PASSED_OVER = (
    *(b"vp", b"cstype", b"deg", b"bmat", b"step", b"curv2", b"parm", b"trim", b"hole", b"scrv", b"sp", b"end", b"con"),
    *(b"mg", b"bevel", b"c_interp", b"d_interp", b"lod", b"maplib", b"usemap", b"shadow_obj", b"ctech", b"stech"),
)
_COLORED = 6
"""Numbers in a `v` that has a colour."""


def read_obj(data: bytes, path: Path) -> Model:
    script = Script(data, path, limits.Budget(path))
    _check_keywords(script)
    undrawn = [what for keyword, what in _UNDRAWN.items() if keyword in script.by_keyword]
    lines, materials = np.array(script[b"f"].lines), Materials(script, undrawn)
    used = [(0, ""), *script[b"usemtl"]]
    slots = {name: slot for slot, (_, name) in reversed(list(enumerate(used)))}
    whole = _polygons(script, np.array([slots[name] for _, name in used])[script[b"usemtl"].latest(lines)])
    skeleton, nodes = _nodes(script, lines)
    order, parts, count = np.argsort(nodes, kind="stable"), [], 0
    for faces in np.split(order, np.flatnonzero(np.diff(nodes[order])) + 1):
        primitives = tuple(
            replace(primitive, material=materials.named(used[slot][1], used[slot][0]))
            for slot, primitive, _ in whole.only(faces).primitives(script.budget)
        )
        limits.check_limit("primitives", count := count + len(primitives), limits.MAX_PRIMITIVES, path)
        parts.append(Part(int(nodes[faces[0]]), primitives))
    return Model(path, skeleton, parts=tuple(parts), undrawn=tuple(dict.fromkeys(undrawn)))


def _check_keywords(script: Script) -> None:
    if not len(script[b"f"]):
        hint = "export it as a mesh" if len(script[b"v"]) else "is it a Wavefront OBJ file?"
        raise DataError("the file has no faces", script.path, hint)
    known = {*_READ, *_UNDRAWN, *_PASSED_OVER}
    if odd := next((keyword for keyword in script.by_keyword if keyword not in known), None):
        warn(
            f"`{as_text(odd)[:40]}` is not read, so lines like this are passed over", script.place(script[odd].lines[0])
        )


def _polygons(script: Script, slots: Ints) -> Polygons:
    faces = script[b"f"]
    written, owners = faces.corners()
    sizes, lines = np.bincount(owners, minlength=len(faces)), np.array(faces.lines)[owners]
    faces.require(sizes >= 3, "a face should have at least three corners")

    def indices(keyword: bytes, column: int, is_needed: bool = False) -> Ints:
        """From 0, with -1 for none. A negative one in the file counts back from its own line."""
        given, count = written[:, column] * (is_needed or len(script[keyword]) > 0), len(script[keyword])
        found = np.where(given < 0, given + script[keyword].latest(lines), given - 1)
        holds = (found < count) & ((found >= 0) | ((given == 0) & (not is_needed)))
        faces.require(holds, f"this names a `{keyword.decode()}` that is not there: there are {count:,}", owners)
        return found

    def spread(keyword: bytes, column: int, least: int, width: int) -> Floats | None:
        """A corner that has none gets zeros, as does a NaN."""
        rows, chosen = script[keyword].rows(least, width)[0], indices(keyword, column)
        rows = np.concatenate([np.where(abs(rows) <= limits.MAX_MAGNITUDE, rows, 0), np.zeros((1, width))])
        return rows.astype(np.float32)[chosen] if chosen.max() >= 0 else None

    rows, counts = script[b"v"].rows(3, _COLORED)
    limit = f"a point should be finite, and within the limit of ±{limits.MAX_MAGNITUDE:g}"
    script[b"v"].require(abs(rows).max(axis=1, initial=0) <= limits.MAX_MAGNITUDE, limit)
    corners, uvs, colors = indices(b"v", 0, is_needed=True), spread(b"vt", 1, 1, 2), _colors(rows[:, 3:], counts)
    polygons = Polygons(
        rows[:, :3],
        corners,
        sizes,
        slots,
        spread(b"vn", 2, 3, 3),
        uvs=() if uvs is None else (uvs,),
        colors=None if colors is None else colors[corners],
    )
    return _with_normals(polygons, script, owners)


def _colors(written: Floats, counts: Ints) -> Floats | None:
    """Scanners write them after a point's place, out of 1 or out of 255."""
    if not (has_color := counts >= _COLORED).any():
        return None
    srgb = np.where(has_color[:, None], written / (255 if written[has_color].max() > 2 else 1), 1)
    return np.column_stack([to_linear(srgb.clip(0, 1)), np.ones(len(srgb))]).astype(np.float32)


def _with_normals(polygons: Polygons, script: Script, owners: Ints) -> Polygons:
    """Where the file gives none, faces of one smoothing group share theirs, and any other face is flat."""
    given = polygons.normals
    if given is not None and given.any(axis=1).all():
        return polygons
    numbers = {"off": 0, "0": 0, "": 0}
    stated = [0, *(numbers.setdefault(text.lower(), len(numbers)) for _, text in script[b"s"])]
    groups = np.array(stated)[script[b"s"].latest(np.array(script[b"f"].lines))][owners]
    keys = np.where(groups > 0, groups * len(polygons.points) + polygons.corners, -1 - owners)
    shared = np.unique(keys, return_inverse=True)[1]
    sums = np.stack([np.bincount(shared, axis) for axis in polygons.facings[owners].T], axis=-1)
    normals = rotations.unit(sums).astype(np.float32)[shared]
    return replace(
        polygons, normals=normals if given is None else np.where(given.any(axis=1, keepdims=True), given, normals)
    )


def _nodes(script: Script, lines: Ints) -> tuple[Skeleton, Ints]:
    """With each face's node. A group hangs from its object, and one that has no faces is left out."""
    changes = sorted((line, key, name) for key in (b"o", b"g") for line, name in script[key])
    states = [("", "")]
    for _, key, name in changes:
        owner = states[-1][0]
        states.append((name, "") if key == b"o" else (owner, "" if name in (owner, "default", "(null)") else name))
    used, faces = np.unique(np.searchsorted([line for line, *_ in changes], lines), return_inverse=True)
    paths = [tuple(filter(None, states[state])) or (script.path.stem,) for state in used.tolist()]
    tree: dict[str, dict[tuple[str, ...], None]] = {}
    for path in paths:
        tree.setdefault(path[0], {path[:1]: None})[path] = None
    index = {path: node for node, path in enumerate(path for family in tree.values() for path in family)}
    limits.check_limit("nodes", count := len(index), limits.MAX_NODES, script.path)
    skeleton = Skeleton(
        tuple(path[-1] for path in index),
        np.array([index.get(path[:-1], -1) for path in index]),
        np.zeros((count, 3)),
        np.tile((0.0, 0.0, 0.0, 1.0), (count, 1)),
        np.ones((count, 3)),
        np.arange(count),
    )
    return skeleton, np.array([index[path] for path in paths])[faces]
