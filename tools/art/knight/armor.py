"""What a knight wears over the common figure's coat: helm, plume, plate and cape. And the sword."""

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.figure import rig
from tools.art.figure.build import Build
from tools.art.gltf import Material, Part
from tools.art.mesh import Mesh, join, pair
from tools.art.shapes import ball, chain, lathe, loft, ramp, spline, stack, tube, vectors

STEEL = Material("steel", roughness=0.42, metallic=0.35)
CAPE_STRIPS = {"right": -0.75, "back": 0.0, "left": 0.75}
"""Where each chain of joints hangs, across a cape that runs from -1 to 1."""
CAPE_JOINTS = np.array([0.1, 0.33, 0.55, 0.78])
"""How far down it each joint is."""
PLUME = np.array([(0, 1.69, -0.01), (0, 1.81, -0.07), (0, 1.8, -0.2), (0, 1.68, -0.29), (0, 1.54, -0.3)])


def plate(build: Build, steel: Floats) -> Mesh:
    return join([_helm(steel), _cuirass(steel), pair(_pauldron(build, steel)), pair(_knee(steel))])


def _helm(steel: Floats) -> Mesh:
    """A sugarloaf with a ridge down the face, and a slit to see by."""
    rows = [  # y, radius, and the colour from there up
        (1.335, 0.112, palette.BRASS),
        (1.352, 0.122, steel),
        (1.43, 0.138, steel),
        (1.492, 0.142, palette.LASH),
        (1.494, 0.128, palette.LASH),
        (1.522, 0.128, palette.LASH),
        (1.524, 0.147, palette.BRASS),
        (1.548, 0.146, steel),
        (1.61, 0.124, steel),
        (1.665, 0.072, steel),
        (1.69, 0.024, palette.BRASS),
        (1.72, 0.02, palette.BRASS),
    ]
    y, radius, colors = zip(*rows, strict=True)
    rings = stack(vectors(y, np.multiply(radius, 0.94), radius, 0), 12)
    rings[:8, 0, 2] += 0.028
    paint = np.repeat(np.array(colors[:-1])[:, None], 24, axis=1)
    paint[3:6, 6:18] = steel
    rings[4:6, 3:10] = stack([(1.494, 0.134, 0.142, 0), (1.522, 0.136, 0.145, 0)], 12)[:, 3:10]
    nasal = tube([(0, 1.4, 0.163), (0, 1.5, 0.172), (0, 1.55, 0.174)], [0.006, 0.011, 0.013], palette.BRASS, 4)
    return join([loft(rings, paint), nasal]).faceted().bound("head")


def _cuirass(steel: Floats) -> Mesh:
    rows = [(1.02, 0.158, 0.124, 0.006), (1.04, 0.168, 0.134, 0.008), (1.15, 0.178, 0.15, 0.014)]
    rows += [(1.24, 0.168, 0.128, 0.004), (1.295, 0.125, 0.098, -0.003), (1.335, 0.075, 0.075, -0.004)]
    rings = stack(rows, 12, 0.12)
    rings[1:4, 0, 2] += (0.01, 0.022, 0.012)
    shell = loft(rings, [palette.BRASS, steel, steel, steel, palette.IRON]).faceted()
    badge = ball((0.034, 0.05, 0.014), palette.BRASS, 4).faceted().placed((0, 1.18, 0.176))
    cuirass = join([shell, badge])
    return cuirass.bound(chain(cuirass.positions[:, 1], "spine", [("chest", 1.0, 1.16)]))


def _pauldron(build: Build, steel: Floats) -> Mesh:
    """With the cuff of the gauntlet below it."""
    profile = [
        (-0.125, 0.068),
        (-0.075, 0.072),
        (-0.078, 0.086),
        (-0.06, 0.088),
        (0.0, 0.084),
        (0.045, 0.055),
        (0.06, 0.015),
    ]
    cap = lathe(profile, [steel * 0.7, steel, palette.BRASS, steel, steel, steel], 9).faceted().bound("left_upper_arm")
    cuff = lathe([(-0.445, 0.04), (-0.42, 0.057), (-0.32, 0.068), (-0.305, 0.068)], [steel, steel, palette.BRASS], 8)
    return join([cap, cuff.faceted().bound("left_lower_arm")]).placed(rig.shoulder(build), rig.ARM_SPREAD)


def _knee(steel: Floats) -> Mesh:
    cop = ball((0.062, 0.072, 0.05), steel, 7).faceted().placed((rig.LEG_X, 0.46, 0.055))
    greave = lathe([(0.2, 0.058), (0.31, 0.082), (0.365, 0.091), (0.385, 0.09)], [steel, steel, palette.BRASS], 8)
    return join([cop, greave.faceted().placed((rig.LEG_X, 0, 0.004))]).bound("left_lower_leg")


def plume(color: Floats) -> Mesh:
    along = np.linspace(0, 1, 10)
    swell = np.interp(along, (0, 0.2, 0.5, 0.8, 1), (0.3, 0.85, 1, 0.7, 0.08))
    mesh = tube(spline(PLUME, len(along)), np.outer(swell, (0.034, 0.058)), color, 6)
    along = np.repeat(along, 6)
    joints = [("plume_1", 0.1, 0.3), ("plume_2", 0.4, 0.6), ("plume_3", 0.65, 0.85)]
    return mesh.shaded(0.75 + 0.35 * along).bound(chain(along, "head", joints))


def cape_point(across: Floats | float, down: Floats | float) -> Floats:
    """It leaves the collar, clears the shoulder blades, and flares."""
    heights = (0, 0.1, 0.33, 1)
    half_width, behind = (
        np.interp(down, heights, (0.11, 0.18, 0.23, 0.33)),
        np.interp(down, heights, (0.095, 0.16, 0.2, 0.27)),
    )
    wrap = np.interp(down, heights, (0.075, 0.055, 0.06, 0.1))
    return vectors(half_width * across, 1.33 - 0.86 * np.asarray(down), wrap * np.square(across) - behind)


def cape(cloth: Floats, lining: Floats) -> Mesh:
    """Two sheets, back to back, in soft pleats and with a border at the hem."""
    columns, rows = np.linspace(-1, 1, 13), np.array([0, 0.05, 0.1, 0.21, 0.33, 0.44, 0.55, 0.67, 0.78, 0.87, 0.93, 1])
    across, down = np.meshgrid(columns, rows)
    pleats = np.cos(3 * np.pi * across)
    points = cape_point(across, down) - vectors(0, 0.02 * pleats * down**3, 0.022 * pleats * down)
    index = np.arange(across.size).reshape(across.shape)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
    faces = quads[..., [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
    colors = np.where(down.ravel()[faces].min(axis=1, keepdims=True) > 0.9, palette.BRASS, cloth)
    outside = Mesh.of(points.reshape(-1, 3), faces).patterned(colors)
    inside = Mesh.of(points.reshape(-1, 3) + vectors(0, 0, 0.005), faces[:, ::-1], lining)
    sheets = join([outside, inside])

    x, y, _ = sheets.positions.T
    down = np.clip((1.33 - y) / 0.86, 0, 1)
    across, weights = x / cape_point(1.0, down)[:, 0], {"chest": 1 - ramp(down, 0.04, 0.18)}
    for strip, share in zip(CAPE_STRIPS, np.eye(len(CAPE_STRIPS)), strict=True):
        joints = [(f"cape_{strip}_{n}", at - 0.1, at + 0.1) for n, at in enumerate(CAPE_JOINTS[1:], 2)]
        pull = np.interp(across, list(CAPE_STRIPS.values()), share) * ramp(down, 0.04, 0.18)
        weights |= {name: pull * part for name, part in chain(down, f"cape_{strip}_1", joints).items()}
    return sheets.bound(weights)


def sword() -> list[Part]:
    """Its origin is the middle of the grip. The blade runs along +Y, with its edges towards ±Z."""
    rows = [(0.075, 0.009, 0.03, 0), (0.16, 0.011, 0.04, 0), (0.72, 0.008, 0.034, 0), (0.86, 0.001, 0.001, 0)]
    blade = loft(stack(rows, 4), palette.IVORY)
    bar = np.linspace(-1, 1, 5)
    guard = tube(vectors(0, 0.068 + 0.028 * bar**2, 0.115 * bar), (0.016, 0.012, 0.022, 0.012, 0.016), palette.BRASS, 4)
    grip = lathe([(-0.075, 0.014), (0, 0.018), (0.06, 0.015)], palette.LEATHER, 6)
    pommel = ball((0.018, 0.028, 0.028), palette.BRASS, 6).placed((0, -0.092, 0))
    return [Part("sword", join([blade, guard, grip, pommel]).faceted(), STEEL)]
