"""Volumes to test with, and .vox files written byte by byte."""

import struct

import numpy as np

from engine.visuals.mesh import Mesh
from engine.voxels.voxels import Voxels
from tests.terrain.grounds import simulate

MATERIALS = "materials: {rock: '#808080', red: '#ff0000', lamp: {color: '#ffffff', glow: 2}}"


def volume(steps="", settings="cell: 1", pose="{}"):
    sim = simulate(None, v=f"transform: {pose}, voxels: {{{settings}, {MATERIALS}, steps: [{steps}]}}")
    return sim, sim["v"][Voxels]


def solid_cells(voxels):
    low, high = voxels.bounds
    return np.argwhere(voxels.region(low, high).solid) + low


def triangles_of(sim):
    return np.concatenate([piece.positions[piece.indices] for piece in sim["v"][Mesh].pieces.values()]).astype(float)


def enclosed_volume(triangles):
    return np.linalg.det(triangles).sum() / 6


def chunk(kind, *parts):
    body = b"".join(map(_packed, parts))
    return kind.encode() + struct.pack("<2i", len(body), 0) + body


def _packed(part):
    if isinstance(part, dict):
        return _packed(len(part)) + b"".join(
            _packed(len(text)) + text.encode() for pair in part.items() for text in pair
        )
    return struct.pack("<i", part) if isinstance(part, int) else part


def model(size, *voxels):
    return chunk("SIZE", *size) + chunk("XYZI", len(voxels), bytes(np.ravel(voxels).tolist()))


def vox_file(*chunks):
    body = b"".join(chunks)
    return b"VOX " + struct.pack("<i", 150) + b"MAIN" + struct.pack("<2i", 0, len(body)) + body
