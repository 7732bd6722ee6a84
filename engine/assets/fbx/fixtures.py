"""An FBX file's lights and cameras, and its word on units and axes."""

import math

import numpy as np

from engine.assets.fbx.objects import Document, FbxObject
from engine.assets.fixtures import Convention, Lamp, Lens

_LAMP_TURN = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
_LENS_TURN = np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]])
"""Lights shine along their -Y, and cameras look along their +X."""
_POINT, _SUN, _SPOT = range(3)
_BOTH_ANGLES, _WIDTH_ANGLE, _HEIGHT_ANGLE, _FOCAL_LENGTH = range(4)
_FITS_WIDTH = 2
_USUAL_LAMP = 4.0
"""What a light of 100% shows from one metre, where it is in no physical unit."""
_INCH = 25.4


def read_convention(document: Document) -> Convention:
    table = document.settings
    axes = [
        (table.number(name, axis), table.number(name + b"Sign", 1))
        for name, axis in ((b"CoordAxis", 0), (b"UpAxis", 1), (b"FrontAxis", 2))
    ]
    if sorted(axis for axis, _ in axes) != [0, 1, 2]:
        axes = [(0, 1), (1, 1), (2, 1)]
    _, up, facing = (f"{'-' if sign < 0 else '+'}{'xyz'[int(axis)]}" for axis, sign in axes)
    hand = np.linalg.det([np.eye(3)[int(axis)] * math.copysign(1, sign) for axis, sign in axes])
    centimetres = table.number(b"UnitScaleFactor", 1)
    return Convention(float(f"{centimetres / 100:.7g}") if centimetres > 1e-9 else 0.01, up, facing, bool(hand < 0))


def read_lamp(light: FbxObject, document: Document) -> Lamp | None:
    """Blender's are in watts, or for a sun in watts to the square metre."""
    table = light.properties
    kind, power = table.number(b"LightType", _POINT), max(table.number(b"Intensity", 100), 0) / 100
    if kind not in (_POINT, _SUN, _SPOT):
        document.undrawn.append("an area or volume light")
    if kind not in (_POINT, _SUN, _SPOT) or not table.number(b"CastLight", 1):
        return None
    lamp, sun = (1 / (4 * math.pi**2), 1 / math.pi) if document.is_from_blender else (_USUAL_LAMP, 1.0)
    return Lamp(
        kind="sun" if kind == _SUN else "spot" if kind == _SPOT else "point",
        color=tuple(table.numbers(b"Color", (1, 1, 1))),
        intensity=power * (sun if kind == _SUN else lamp),
        cone=(table.number(b"InnerAngle", 0), table.number(b"OuterAngle", 45)),
        shadows=bool(table.number(b"CastShadows", 1)),
        turn=_LAMP_TURN,
    )


def read_lens(camera: FbxObject, units: float) -> Lens:
    table = camera.properties
    mode, angle = table.number(b"ApertureMode", _HEIGHT_ANGLE), table.number(b"FieldOfView", 40)
    shape = table.number(b"AspectHeight", 9) / max(table.number(b"AspectWidth", 16), 1e-9)
    if mode == _BOTH_ANGLES:
        angle = table.number(b"FieldOfViewY", angle)
    elif mode == _WIDTH_ANGLE:
        angle = 2 * math.degrees(math.atan(math.tan(math.radians(angle) / 2) * shape))
    elif mode == _FOCAL_LENGTH:
        fits_width = table.number(b"GateFit", 0) == _FITS_WIDTH
        height = table.number(b"FilmWidth", 0.816) * shape if fits_width else table.number(b"FilmHeight", 0.612)
        angle = 2 * math.degrees(math.atan2(height * _INCH / 2, table.number(b"FocalLength", 35)))
    near, far = (max(table.number(name, 0), 0) * units or None for name in (b"NearPlane", b"FarPlane"))
    return Lens(None if table.number(b"CameraProjectionType", 0) else angle, near, far, _LENS_TURN)
