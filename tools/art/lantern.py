"""The storm lantern. Its origin is the top of its handle, so that it hangs from wherever it is put."""

import numpy as np

from engine.core import rotations
from tools.art import palette
from tools.art.gltf import Material, Part
from tools.art.mesh import join
from tools.art.shapes import lathe, tube, turns, vectors

_SIDES = 6


def lantern() -> list[Part]:
    iron, brass = palette.IRON, palette.BRASS
    base = lathe([(-0.33, 0.072), (-0.318, 0.076), (-0.3, 0.058), (-0.288, 0.064)], [iron, iron, brass], _SIDES)
    roof = [(-0.162, 0.078), (-0.15, 0.094), (-0.108, 0.036), (-0.088, 0.032), (-0.085, 0.044), (-0.07, 0.012)]
    bar = tube([(0, -0.29, 0.057), (0, -0.16, 0.075)], (0.007, 0.007), iron, 4)
    bars = [bar.placed(turn=rotations.about((0, 1, 0), angle)) for angle in turns(_SIDES)]
    arc = np.linspace(-2.3, 2.3, 9)
    handle = tube(vectors(0.06 * np.sin(arc), 0.072 * (np.cos(arc) - 1), 0), [0.006] * 9, brass, 4, across=(0, 0, 1))
    frame = join([base, lathe(roof, [brass, iron, brass, iron, iron], _SIDES), *bars]).faceted()
    glass = lathe([(-0.29, 0.055), (-0.16, 0.073)], palette.FLAME, _SIDES).faceted()
    return [
        Part("frame", join([frame, handle]), Material("metal", roughness=0.5, metallic=0.3)),
        Part("glass", glass, Material("glow", roughness=0.4, emissive=tuple(palette.FLAME))),
    ]
