"""Geometry and poses on the GPU."""

import math
from functools import cache

import numpy as np

from engine.core.arrays import Floats, Ints, Records
from engine.render.gl import GL, direct, driver
from engine.render.meshes.geometry import VERTEX, MeshData, Palette
from engine.render.meshes.kernels import RECORD_ROWS, list_morphs, pose_palettes
from engine.render.meshes.ordering import in_cache_order
from engine.render.meshes.shells import solids_first
from engine.render.objects import Buffer, DataTexture, Owner, VertexArray
from engine.visuals.poses import PoseBuffer

RECORD_BYTES = RECORD_ROWS * 16

_INSTANCE_LOCATIONS = range(4, 4 + RECORD_ROWS)
_INSTANCE_BINDING = _INSTANCE_LOCATIONS[0]
_FIRST_SKIN_LOCATION = 9
_TANGENT_LOCATION = 15


def fingerprints(numbers: Floats) -> Ints:
    """A hash of the bits of each row of float32 `numbers`."""
    bits = np.ascontiguousarray(numbers).reshape(len(numbers), math.prod(numbers.shape[1:])).view(np.int32)
    return np.asarray(bits @ _hash_factors(bits.shape[1]))


@cache
def _hash_factors(count: int) -> Ints:
    return np.random.default_rng(count).integers(1 << 62, size=count) | 1


class GpuMesh(Owner):
    def __init__(self, owner: Owner, geometry: MeshData) -> None:
        super().__init__(owner)
        geometry, self.solid_triangles = (
            (geometry, 0) if geometry.is_streamed else solids_first(in_cache_order(geometry))
        )
        self.version = 0
        """Counts the changes to its vertices, so that shadows which are kept follow."""
        self.triangles = len(geometry.indices)
        self.defines: dict[str, float] = {"FLAT": geometry.flat}
        self.uniforms: dict[str, int] = {}
        self._array = VertexArray(self)
        self._vertices = Buffer(self, geometry.vertices)
        self._array.attach(self._vertices, VERTEX, range(4))
        self._array.attach_indices(Buffer(self, geometry.indices))
        self._has_binding = driver().has_vertex_bindings
        for row, location in enumerate(_INSTANCE_LOCATIONS):
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribDivisor(location, 1)
            if self._has_binding:
                GL.glVertexAttribFormat(location, 4, GL.GL_FLOAT, False, row * 16)
                GL.glVertexAttribBinding(location, _INSTANCE_BINDING)
        self._attach_skin(geometry)
        if geometry.tangents is not None:
            tangents = Buffer(self, geometry.tangents.astype(np.float32))
            self._array.attach(tangents, np.dtype([("tangent", "4f4")]), [_TANGENT_LOCATION])
        self._morphs = None
        if geometry.morphs is not None:
            self._morphs = DataTexture(self, np.pad(geometry.morphs, [(0, 0)] * 3 + [(0, 1)]).astype(np.float32))
            targets, vertices = geometry.morphs.shape[:2]
            self.uniforms = {"first_morph": geometry.first_morph, "morph_count": targets, "vertex_count": vertices}
            self.defines["MORPHS"] = True

    def stream(self, vertices: Records) -> None:
        self._vertices.write(vertices)
        self.version += 1

    def bind(self, instances: Buffer, first: int) -> None:
        """OpenGL 3.3 cannot start a draw at an instance, so the attributes are pointed at it."""
        if self._morphs:
            self._morphs.bind("morph_offsets")
        GL.glBindVertexArray(self._array.id)
        if self._has_binding:
            direct.vertex_buffer(_INSTANCE_BINDING, instances.id, first * RECORD_BYTES, RECORD_BYTES)
            return
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, instances.id)
        for row, location in enumerate(_INSTANCE_LOCATIONS):
            direct.attribute(location, 4, GL.GL_FLOAT, False, RECORD_BYTES, first * RECORD_BYTES + row * 16)

    def _attach_skin(self, geometry: MeshData) -> None:
        if geometry.slots is None or geometry.weights is None:
            return
        count, influences = geometry.slots.shape
        sets = -(-influences // 4)
        table = np.zeros((count, 2, 4 * sets), np.float32)
        table[:, 0, :influences], table[:, 1, :influences] = geometry.slots, geometry.weights
        layout = np.dtype([(f"{kind}{i}", "4f4") for i in range(sets) for kind in ("slots", "weights")])
        interleaved = table.reshape(count, 2, sets, 4).swapaxes(1, 2)
        self._array.attach(
            Buffer(self, interleaved), layout, range(_FIRST_SKIN_LOCATION, _FIRST_SKIN_LOCATION + 2 * sets)
        )
        self.defines["INFLUENCES"] = influences


class GpuPoses(Owner):
    """The joint matrices and morph weights of every instance of one rig."""

    def __init__(self, owner: Owner, buffer: PoseBuffer, palette: Palette) -> None:
        super().__init__(owner)
        self.buffer, self.palette = buffer, palette
        self.bounds = np.zeros((0, 4), np.float32)
        """A sphere around each instance as it is posed, in its entity's space."""
        self.uniforms = {"slot_count": len(palette.nodes), "morph_stride": 1}
        self._matrices = np.zeros((0, len(palette.nodes), 3, 4), np.float32)
        self._listed = np.zeros((0, 4), np.float32)
        self._joints, self._weights = DataTexture(self), DataTexture(self)

    def update(self, blend: float) -> None:
        buffer, palette, count = self.buffer, self.palette, len(self.buffer.data)
        if len(self._matrices) != count:
            self._matrices = np.zeros((count, *self._matrices.shape[1:]), np.float32)
            self.bounds = np.zeros((count, 4), np.float32)
        slots = palette.nodes, palette.inverse_binds, palette.spheres
        pose_palettes(buffer.previous, buffer.matrices, float(blend), *slots, self._matrices, self.bounds)
        self._joints.write(self._matrices)
        if buffer.morphs.size:
            self._write_morphs(count)

    def moved(self, point: Floats, slot: int, rows: Ints) -> Floats:
        """[rows, 3]: where (x, y, z, 1), carried by that slot, is in the space of each of those instances."""
        return np.asarray(self._matrices[rows, slot] @ point)

    def fingerprints(self) -> Ints:
        """For each instance, a number that changes with its pose."""
        return fingerprints(self._matrices) + fingerprints(self.buffer.morphs[: len(self._matrices)])

    def bind(self) -> None:
        self._joints.bind("joint_matrices")
        if len(self._listed):
            self._weights.bind("morph_weights")

    def _write_morphs(self, count: int) -> None:
        """Each instance lists the targets that it uses first, so the shader stops at the first weight of 0."""
        weights = self.buffer.morphs[:count]
        if len(self._listed) != weights.size:
            self._listed = np.zeros((weights.size, 4), np.float32)
        stride = self.uniforms["morph_stride"] = list_morphs(weights, self._listed)
        self._weights.write(self._listed[: count * stride])
