"""Batches to draw calls."""

import sys
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.render.gl import GL, switch
from engine.render.gpu import Gpu
from engine.render.meshes.cache import Submesh
from engine.render.meshes.table import Batch
from engine.render.objects import Buffer, Owner
from engine.render.shaders import Program

SOFTWARE_DRAW_TRIANGLES = 200_000
"""llvmpipe sorts all of a draw into tiles before it fills any, and a larger one has left the CPU's cache by then."""


class Draw(NamedTuple):
    submesh: Submesh
    mirrored: bool
    first: int
    instances: int


class DrawList(Owner):
    """The draws of one pass, and the buffer of the instances that they show."""

    def __init__(self, owner: Owner, gpu: Gpu) -> None:
        super().__init__(owner)
        self.gpu = gpu
        self.draws: list[Draw] = []
        self._instances = Buffer(self)

    def collect_casters(self, batches: list[Batch]) -> None:
        self._collect(batches)
        self.draws = [draw for draw in self.draws if draw.submesh.material.look.casts_shadows]

    def collect_opaque(self, batches: list[Batch]) -> None:
        """The nearest first, so that what is hidden fails the depth test before it is shaded."""
        self._collect(sorted(batches, key=lambda batch: batch.distances[0]))
        self.draws = [draw for draw in self.draws if draw.submesh.material.look.alpha != "blend"]

    def collect_blended(self, batches: list[Batch]) -> None:
        """The farthest first. Neighbours in that order that look the same still share a draw."""
        found = [
            (submesh, batch)
            for batch in batches
            for submesh in batch.submeshes
            if submesh.material.look.alpha == "blend"
        ]
        self.draws = []
        if not found:
            return
        order = np.argsort(-np.concatenate([batch.distances for _, batch in found]), kind="stable")
        owners = np.repeat(np.arange(len(found)), [len(batch.records) for _, batch in found])[order]
        self._instances.write(np.concatenate([batch.records for _, batch in found])[order])
        first = 0
        for owner, run in groupby(owners.tolist()):
            (submesh, batch), count = found[owner], len(list(run))
            self.draws.append(Draw(submesh, batch.mirrored, first, count))
            first += count

    def draw_depth(self) -> None:
        for draw in self.draws:
            mesh, look = draw.submesh.mesh, draw.submesh.material.look
            solid = mesh.solid_triangles if look.two_sided and look.alpha == "opaque" else 0
            self._bind(draw, self._program(draw.submesh, None))
            if solid < mesh.triangles:
                self.gpu.draw_instances(mesh.triangles - solid, draw.instances, first_triangle=solid)
            if solid:
                switch(GL.GL_CULL_FACE, True)
                self.gpu.draw_instances(solid, draw.instances)
        GL.glFrontFace(GL.GL_CCW)

    def draw_color(self, lighting: Mapping[str, float], multisampled: bool) -> None:
        defines = tuple(lighting.items())
        for draw in self.draws:
            if multisampled and draw.submesh.material.look.alpha == "mask":
                switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, True)
                self._issue(draw, self._program(draw.submesh, (*defines, ("ALPHA_TO_COVERAGE", True))))
                switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, False)
            else:
                self._issue(draw, self._program(draw.submesh, defines))
        GL.glFrontFace(GL.GL_CCW)

    def _collect(self, batches: list[Batch]) -> None:
        self.draws, first = [], 0
        for batch in batches:
            end = first + len(batch.records)
            for submesh in batch.submeshes:
                most = self._most_instances(submesh)
                self.draws += [Draw(submesh, batch.mirrored, at, min(most, end - at)) for at in range(first, end, most)]
            first = end
        if batches:
            self._instances.write(np.concatenate([batch.records for batch in batches]))

    def _most_instances(self, submesh: Submesh) -> int:
        if not self.gpu.driver.software:
            return sys.maxsize
        return max(SOFTWARE_DRAW_TRIANGLES // max(submesh.mesh.triangles, 1), 1)

    def _program(self, submesh: Submesh, lighting: tuple[tuple[str, float], ...] | None) -> Program:
        """With no lighting, the one that draws only depth."""
        if lighting not in submesh.programs:
            defines = submesh.mesh.defines | {"SCATTERED": submesh.scattered}
            if lighting is None:
                defines |= submesh.material.depth_defines | {"FLAT": False}
            else:
                defines |= submesh.material.defines | dict(lighting)
                if defines["FLAT"] or (submesh.is_coarse and "POINT_LIGHTS" in defines):
                    defines["VERTEX_LIT"] = False
            submesh.programs[lighting] = self.gpu.program("meshes/mesh.glsl", **defines)
        return submesh.programs[lighting]

    def _issue(self, draw: Draw, program: Program) -> None:
        self._bind(draw, program)
        self.gpu.draw_instances(draw.submesh.mesh.triangles, draw.instances)

    def _bind(self, draw: Draw, program: Program) -> None:
        submesh = draw.submesh
        if submesh.poses:
            submesh.poses.bind()
            program.use(**submesh.poses.uniforms, **submesh.mesh.uniforms)
        else:
            program.use()
        submesh.material.bind()
        GL.glFrontFace(GL.GL_CW if draw.mirrored else GL.GL_CCW)
        submesh.mesh.bind(self._instances, draw.first)
