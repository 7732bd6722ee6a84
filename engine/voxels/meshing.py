"""A chunk to triangles, as blocks or as a smooth surface.

Both make geometry for each face between a solid cell of the chunk and one that is not solid, so the meshes of
neighbouring chunks meet exactly. They read `cells`: the chunk with a border of one cell, flattened to [18 ** 3, 5].
"""

from typing import NamedTuple

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats, Ints, Pixels
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.voxels.cells import CHUNK, DENSITY, MATERIAL, RED, SOLID, SURFACE

PADDED = CHUNK + 2
STRIDES = (PADDED * PADDED, PADDED, 1)
FIRST = sum(STRIDES)
"""The index of the chunk's own first cell."""
MAX_QUADS = 3 * CHUNK * CHUNK * (CHUNK + 1)
DARKEST = 0.72
"""The share of its colour that a fully occluded corner loses."""


class Workshop(NamedTuple):
    """Room for one chunk's mesh."""

    vertices: Floats
    """[count, 3, 3]: position in cells from the chunk's corner, normal, and linear colour."""
    triangles: Ints
    materials: Pixels
    """Of each triangle."""
    scratch: Ints
    linear: Floats
    """From an sRGB byte to linear light."""


@inline
def _is_solid(cells: Pixels, index: int) -> int:
    return 1 if cells[index, DENSITY] >= SOLID else 0


@inline
def _color(cells: Pixels, index: int, linear: Floats) -> Vec:
    return linear[cells[index, RED]], linear[cells[index, RED + 1]], linear[cells[index, RED + 2]]


@inline
def _along_axes(axis: int, depth: float, u: float, v: float) -> Vec:
    """(u, v, depth) is right-handed for every axis."""
    return (depth, u, v) if axis == 0 else (v, depth, u) if axis == 1 else (u, v, depth)


@inline
def _add_quad(out: Workshop, quad: int, corners: tuple[int, int, int, int], sign: int, material: int) -> None:
    """`corners` go anticlockwise about the positive axis. The diagonal joins the first and third."""
    a, b, c, d = corners if sign > 0 else (corners[0], corners[3], corners[2], corners[1])
    first, second = out.triangles[2 * quad], out.triangles[2 * quad + 1]
    first[0], first[1], first[2], second[0], second[1], second[2] = a, b, c, a, c, d
    out.materials[2 * quad] = out.materials[2 * quad + 1] = material


@inline
def _face_code(cells: Pixels, index: int, front: int, u_stride: int, v_stride: int) -> int:
    """Two bits of occlusion for each corner, then colour and material: faces merge if these are equal."""
    code = np.int64(cells[index, MATERIAL])
    for channel in range(RED, RED + 3):
        code = code << 8 | np.int64(cells[index, channel])
    for corner in range(3, -1, -1):
        u, v = u_stride if 0 < corner < 3 else -u_stride, v_stride if corner > 1 else -v_stride
        sides = _is_solid(cells, front + u) + _is_solid(cells, front + v)
        code = code << 2 | (3 if sides == 2 else sides + _is_solid(cells, front + u + v))
    return int(code)


@inline
def _take_rectangle(codes: Ints, u: int, v: int) -> tuple[int, int]:
    """Clears the widest, then tallest, run of equal codes from (u, v), and returns its size."""
    code, width, height = codes[u * CHUNK + v], 1, 1
    while v + height < CHUNK and codes[u * CHUNK + v + height] == code:
        height += 1
    while u + width < CHUNK:
        matching = 0
        while matching < height and codes[(u + width) * CHUNK + v + matching] == code:
            matching += 1
        if matching < height:
            break
        width += 1
    for i in range(u, u + width):
        for j in range(v, v + height):
            codes[i * CHUNK + j] = 0
    return width, height


@inline
def _merge_faces(out: Workshop, quads: int, axis: int, sign: int, plane: int) -> int:
    for at in range(CHUNK * CHUNK):
        code, u, v = out.scratch[at], at // CHUNK, at % CHUNK
        if code == 0:
            continue
        width, height = _take_rectangle(out.scratch, u, v)
        color = out.linear[code >> 24 & 255], out.linear[code >> 16 & 255], out.linear[code >> 8 & 255]
        for corner in range(4):
            vertex = out.vertices[4 * quads + corner]
            across, up = u + width * (0 < corner < 3), v + height * (corner > 1)
            vec.store(vertex[0], _along_axes(axis, float(plane), float(across), float(up)))
            vec.store(vertex[1], _along_axes(axis, float(sign), 0.0, 0.0))
            vec.store(vertex[2], vec.scale(color, 1.0 - DARKEST * (code >> 2 * corner & 3) / 3.0))
        # The diagonal joins the lighter pair of corners, which keeps a lone dark corner from streaking.
        a, turn = 4 * quads, 1 if (code & 3) + (code >> 4 & 3) > (code >> 2 & 3) + (code >> 6 & 3) else 0
        _add_quad(out, quads, (a + turn, a + turn + 1, a + turn + 2, a + (turn + 3) % 4), sign, code >> 32)
        quads += 1
    return quads


@kernel
def mesh_blocks(cells: Pixels, out: Workshop) -> tuple[int, int]:
    """Greedy meshing, with ambient occlusion in the colours. Returns the counts of vertices and triangles."""
    quads = 0
    for side in range(6):
        axis, sign = side >> 1, 1 - 2 * (side & 1)
        stride, u_stride, v_stride = STRIDES[axis], STRIDES[(axis + 1) % 3], STRIDES[(axis + 2) % 3]
        for depth in range(CHUNK):
            faces = 0
            for u in range(CHUNK):
                for v in range(CHUNK):
                    index, code = FIRST + depth * stride + u * u_stride + v * v_stride, 0
                    if _is_solid(cells, index) > _is_solid(cells, index + sign * stride):
                        code, faces = _face_code(cells, index, index + sign * stride, u_stride, v_stride), faces + 1
                    out.scratch[u * CHUNK + v] = code
            if faces:
                quads = _merge_faces(out, quads, axis, sign, depth + (sign > 0))
    return 4 * quads, 2 * quads


@inline
def _place_vertex(cells: Pixels, low: int, vertex: Floats, linear: Floats) -> None:
    """Between the centres of the eight cells from `low` on: the mean of where the surface cuts the edges."""
    position, outward, color, cuts, solids = vec.ZERO, vec.ZERO, vec.ZERO, 0, 0
    for corner in range(8):
        index = low + (corner >> 2) * STRIDES[0] + (corner >> 1 & 1) * STRIDES[1] + (corner & 1)
        offset, density = (
            ((corner >> 2) - 0.5, (corner >> 1 & 1) - 0.5, (corner & 1) - 0.5),
            float(cells[index, DENSITY]),
        )
        outward = vec.along(outward, offset, -density)
        if density < SOLID:
            continue
        color, solids = vec.add(color, _color(cells, index, linear)), solids + 1
        for axis in range(3):
            way = 1 if offset[axis] < 0.0 else -1
            other = float(cells[index + way * STRIDES[axis], DENSITY])
            if other < SOLID:
                cut = _along_axes(axis, way * (density - SURFACE) / (density - other), 0.0, 0.0)
                position, cuts = vec.add(position, vec.add(offset, cut)), cuts + 1
    lattice = float(low // STRIDES[0]), float(low // PADDED % PADDED), float(low % PADDED)
    vec.store(vertex[0], vec.along(lattice, position, 1.0 / cuts))
    vec.store(vertex[1], vec.unit(outward, vec.Y))
    vec.store(vertex[2], vec.scale(color, 1.0 / solids))


@kernel
def mesh_smooth(cells: Pixels, out: Workshop) -> tuple[int, int]:
    """Surface nets: the faces of the blocks, with each corner moved onto the surface."""
    numbers, vertices, quads = out.scratch, 0, 0
    for index in range(len(cells)):
        numbers[index] = -1
    for at in range(CHUNK**3):
        low = at // (CHUNK * CHUNK) * STRIDES[0] + at // CHUNK % CHUNK * STRIDES[1] + at % CHUNK
        for side in range(6 * _is_solid(cells, FIRST + low)):
            axis, sign = side >> 1, 1 - 2 * (side & 1)
            if _is_solid(cells, FIRST + low + sign * STRIDES[axis]):
                continue
            a, u, v = low + STRIDES[axis] * (sign > 0), STRIDES[(axis + 1) % 3], STRIDES[(axis + 2) % 3]
            for corner in (a, a + u, a + u + v, a + v):
                if numbers[corner] < 0:
                    _place_vertex(cells, corner, out.vertices[vertices], out.linear)
                    numbers[corner], vertices = vertices, vertices + 1
            corners = numbers[a], numbers[a + u], numbers[a + u + v], numbers[a + v]
            _add_quad(out, quads, corners, sign, int(cells[FIRST + low, MATERIAL]))
            quads += 1
    return vertices, 2 * quads
