"""The head as a function of its expression. A morph target is the face with one control at 1, less the rest face."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats, Ints
from tools.art import palette
from tools.art.figure import eyes, hair, mouth, skull
from tools.art.figure.build import Build
from tools.art.mesh import MIRROR, Mesh, join, pair
from tools.art.shapes import ball, bump, fan, globe, loft, outline, ramp, vectors

_PAIRED = (
    *("eyeBlink", "eyeWide", "eyeSquint", "browDown", "browOuterUp", "cheekSquint", "noseSneer"),
    *("mouthSmile", "mouthFrown", "mouthStretch", "mouthDimple", "mouthPress", "mouthUpperUp", "mouthLowerDown"),
)
MORPHS = (
    *(name + side for name in _PAIRED for side in ("Left", "Right")),
    *("browInnerUp", "jawOpen", "mouthFunnel", "mouthPucker", "mouthClose", "cheekPuff"),
    *("mouthLeft", "mouthRight", "mouthShrugLower"),
)

_PULLS = {
    # Muscles that drag a patch of the left half of the face: its middle, its spread, and how far the middle moves.
    "mouthSmile": ((16, -31), (12, 13), (5.5, 5.8, 0.002)),
    "mouthFrown": ((15, -33), (9, 13), (0.5, -7.5, 0)),
    "mouthStretch": ((16, -34), (12, 13), (6.0, -2.5, 0)),
    "mouthDimple": ((16, -32), (10, 11), (3.5, 0.8, -0.003)),
    "cheekSquint": ((32, -24), (16, 9), (0.5, 2.0, 0.003)),
    "noseSneer": ((5, -21), (8, 8), (0, 3.2, 0.001)),
    "cheekPuff": ((38, -31), (19, 15), (0, 0, 0.017)),
}
_FRECKLES = (27, -19), (32, -21.5), (35.5, -18)
_LINES = [  # the middle, half size and slope of each: crow's feet, and a crease under the eye
    ((41, -2.5), (3.6, 0.45), 0.4),
    ((41.5, -5.5), (4, 0.45), -0.05),
    ((40.5, -8.5), (3.6, 0.45), -0.5),
    ((29, -15.5), (5.5, 0.45), 0.2),
]


def face(build: Build) -> Mesh:
    if build.crowd:
        return _distant_head(build)
    rest = _head(build, {})
    targets = {name: _head(build, {name: 1.0}) for name in MORPHS}
    morphs = {
        name: np.stack([target.positions - rest.positions, target.normals - rest.normals], axis=1)
        for name, target in targets.items()
    }
    head = replace(rest, morphs={name: _trimmed(offsets) for name, offsets in morphs.items()})
    return join([head, eyes.eyeball(build, "left"), eyes.eyeball(build, "right")])


def _distant_head(build: Build) -> Mesh:
    """Two dots and a smile."""
    spots, arc = _scattered(36), np.linspace(np.pi, 2 * np.pi, 5)
    smile = Mesh.of(vectors(11 * np.cos(arc), 7 * np.sin(arc) - 27, 0.002), fan(5), palette.MOUTH)
    marks = [pair(_dot((22, -5), (5, 7.5), palette.LASH, 0.002)), smile]
    head = _wrapped(
        join([Mesh.of(spots, globe(skull.direction(spots)), build.colors.skin), *marks]), defaultdict(float)
    )
    return join([_flushed(head, build), *([hair.beard(build, np.asarray)] if build.beard else [])]).bound("head")


def _trimmed(offsets: Floats) -> Floats:
    """Without movements too small to see, which keeps the targets sparse."""
    return np.asarray(offsets * (np.abs(offsets[:, :1]).max(axis=2, keepdims=True) > 5e-5))


def _head(build: Build, controls: Mapping[str, float]) -> Mesh:
    shape, colors = defaultdict(float, controls), build.colors
    lips = mouth.lips(shape)
    spots, faces = _skin()
    skin = [Mesh.of(_jawed(spots, shape), faces, colors.skin), _patch(lips, mouth.lip_colors(build))]
    details = []
    for side in "Left", "Right":
        half = defaultdict(float, {name.removesuffix(side): value for name, value in controls.items()})
        if build.old:
            half["eyeBlink"] += 0.1 * (1 - half["eyeBlink"])
            half["eyeSquint"] += 0.55
            half["browInnerUp"] += 0.25
        lids, brow = (
            _patch(eyes.lids(half), eyes.lid_colors(build)),
            loft(eyes.brow(build, half), colors.hair * (0.36 if build.old else 0.5)),
        )
        skin.append(lids if side == "Left" else lids.mirrored())
        details.append(brow if side == "Left" else brow.mirrored())
    details += [_patch(mouth.teeth(shape), palette.IVORY), _patch(mouth.tongue(shape), palette.TONGUE)]
    marks = _LINES if build.old else [(spot, (0.65, 0.65), 0) for spot in _FRECKLES]
    details += [pair(_dot(spot, size, colors.skin * (0.68, 0.5, 0.4), 0.0007, slope)) for spot, size, slope in marks]
    on_skull = _wrapped(join(skin + details), shape)
    ear = ball((0.013, 0.03, 0.022), colors.skin * (1, 0.86, 0.82), 8)
    ears = pair(ear.placed(skull.point((88, -12, 0.01)), rotations.from_euler((-12, -48, -14))))
    beard = [hair.beard(build, lambda at: _dragged(_jawed(at, shape), shape))] if build.beard else []
    return join([_flushed(on_skull, build), _nose(build, shape), ears, *beard]).bound("head")


@cache
def _skin() -> tuple[Floats, Ints]:
    """Spots all over the head, and their triangles, with holes whose rims are those of the lids and lips."""
    rest: Mapping[str, float] = defaultdict(float)
    eye = eyes.lids(rest)[-1]
    rims = [eye, eye * MIRROR, mouth.lips(rest)[-1]]
    spots = _scattered(12.5)
    for middle, reach in (eyes.MIDDLE, eyes.REACH), (mouth.MIDDLE, mouth.REACH):
        folded = np.column_stack([np.abs(spots[:, 0]), spots[:, 1]])
        spots = spots[np.linalg.norm((folded - middle[:2]) / (reach + 3.5), axis=1) > 1]
    owner = np.repeat(np.arange(4), [len(part) for part in (spots, *rims)])
    spots = np.concatenate([spots, *rims])

    faces = globe(skull.direction(spots))
    in_hole = (owner[faces] == owner[faces[:, :1]]).all(axis=1) & (owner[faces[:, 0]] > 0)
    return spots, faces[~in_hole]


def _scattered(step: float) -> Floats:
    """Rows of spots about `step` degrees apart on the face, and further apart where hair grows."""
    rows = [np.array([[0.0, -90, 0], [0, 90, 0]])]
    for up in [*np.arange(-76, 32, step), 46, 66]:
        count = max(round(100 * np.cos(np.radians(up)) / step), 2)
        t = np.linspace(-1, 1, 2 * count, endpoint=False)
        rows.append(vectors(180 * t * (0.6 + 0.4 * t**4), up, 0))
    return np.concatenate(rows)


def _patch(rings: Floats, colors: ArrayLike) -> Mesh:
    """A piece of the map from rings that spread outward."""
    return loft(rings[:, ::-1], colors, closed=False)


def _dot(spot: tuple[float, float], size: tuple[float, float], color: Floats, lift: float, slope: float = 0) -> Mesh:
    corners = vectors(*(outline(6) * size @ [(1, slope), (0, 1)] + spot).T, lift)
    return Mesh.of(corners, fan(6), color)


def _jawed(spots: Floats, shape: Mapping[str, float]) -> Floats:
    return mouth.open_jaw(spots, mouth.jaw_share(spots) * shape["jawOpen"])


def _dragged(spots: Floats, shape: Mapping[str, float]) -> Floats:
    """Spots after the broad pulls of the cheeks and mouth."""
    moved = spots.copy()
    for name, (middle, spread, pull) in _PULLS.items():
        for side, flip in ("Left", np.ones(3)), ("Right", MIRROR):
            near = bump((spots * flip)[..., :2], middle, spread).prod(axis=-1)
            moved += np.multiply.outer(near * (shape[name + side] + shape[name]), flip * pull)
    near = bump(spots[..., :2], mouth.MIDDLE[:2], (28, 12)).prod(axis=-1)
    shift = 7 * (shape["mouthLeft"] - shape["mouthRight"])
    shrug = bump(spots[..., :2], (0, -37), (10, 11)).prod(axis=-1) * shape["mouthShrugLower"]
    return moved + vectors(near * shift, 3 * shrug, 0.004 * shrug)


def _wrapped(flat: Mesh, shape: Mapping[str, float]) -> Mesh:
    """From the map onto the head. The skull's own normals light every feature evenly, as if painted on."""
    spots = _dragged(flat.positions, shape)
    return Mesh(skull.point(spots), flat.faces, skull.normal(spots), flat.colors)


def _flushed(head: Mesh, build: Build) -> Mesh:
    """With colour in the cheeks, and shade under the hair and chin."""
    x, y, z = (head.positions - skull.CENTER).T
    cheeks = bump(np.abs(x), 0.078, 0.03) * bump(y, -0.052, 0.024) * (z > 0)
    shade = 0.3 * ramp(y, -0.105, -0.145) + 0.4 * ramp(y, 0.035, 0.1) * (build.hair != "bald")
    head = head.painted(head.colors * palette.BLUSH * 1.15, 0.62 * cheeks)
    return head.painted(head.colors * (0.62, 0.45, 0.42), shade)


def _nose(build: Build, shape: Mapping[str, float]) -> Mesh:
    size = np.multiply((0.016, 0.0125, 0.017), 1.6 if build.beard else 1)
    nose = ball(size, build.colors.skin * (1, 0.8, 0.72), 8)
    return nose.placed(skull.point(_dragged(np.array([0, -18.0, -0.001]), shape)))
