"""Batches to draw calls."""

import sys
from collections.abc import Mapping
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
        self.draws = [draw for draw in self.draws if draw.submesh.casts]

    def collect_opaque(self, batches: list[Batch]) -> None:
        """The nearest first, so that what is hidden fails the depth test before it is shaded."""
        self._collect(sorted(batches, key=lambda batch: batch.distances[0]))
        self.draws = [draw for draw in self.draws if draw.submesh.material.look.alpha != "blend"]

    def draw_depth(self) -> None:
        for draw in self.draws:
            mesh, look = draw.submesh.mesh, draw.submesh.material.look
            is_whole = look.alpha == "opaque" and not draw.submesh.material.shader_cuts
            solid = mesh.solid_triangles if look.two_sided and is_whole else 0
            self._bind(draw, self._depth_program(draw.submesh))
            if solid < mesh.triangles:
                self.gpu.draw_instances(mesh.triangles - solid, draw.instances, first_triangle=solid)
            if solid:
                switch(GL.GL_CULL_FACE, True)
                self.gpu.draw_instances(solid, draw.instances)
        GL.glFrontFace(GL.GL_CCW)

    def draw_depth_near_light(self) -> None:
        """Both sides of everything: a wall may be a single sheet that faces away."""
        for draw in self.draws:
            self._bind(draw, self._depth_program(draw.submesh, near_light=True))
            switch(GL.GL_CULL_FACE, False)
            switch(GL.GL_CLIP_DISTANCE0, draw.submesh.material.glows)
            self.gpu.draw_instances(draw.submesh.mesh.triangles, draw.instances)
        switch(GL.GL_CLIP_DISTANCE0, False)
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

    def _depth_program(self, submesh: Submesh, near_light: bool = False) -> Program:
        if near_light not in submesh.programs:
            defines = submesh.material.depth_defines | {"FLAT": False, "NEAR_LIGHT": near_light}
            defines["FLAME"] = near_light and submesh.material.glows
            submesh.programs[near_light] = self._compile(submesh, defines)
        return submesh.programs[near_light]

    def _program(self, submesh: Submesh, lighting: tuple[tuple[str, float], ...]) -> Program:
        if lighting not in submesh.programs:
            defines = submesh.material.defines | dict(lighting)
            if not _suits_vertex_light(submesh, defines):
                defines["VERTEX_LIT"] = False
            defines["TANGENTS"] = submesh.geometry.tangents is not None and submesh.material.follows_tangents
            submesh.programs[lighting] = self._compile(submesh, defines)
        return submesh.programs[lighting]

    def _compile(self, submesh: Submesh, defines: dict[str, float]) -> Program:
        shader = submesh.material.shader if defines.get("SHADER") else None
        return self.gpu.surface_program(
            "meshes/mesh.glsl", shader, **submesh.mesh.defines | defines, SCATTERED=submesh.scattered
        )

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


def _suits_vertex_light(submesh: Submesh, defines: Mapping[str, float]) -> bool:
    """The edge of a cone or a shadow needs pixels, but on a figure or a plant, whose triangles are small."""
    if has_edges(defines) and (submesh.is_coarse or not (submesh.poses or submesh.scattered)):
        return False
    if "AMBIENT_OCCLUSION" in defines:
        return False
    return not (submesh.mesh.defines["FLAT"] or (submesh.is_coarse and "POINT_LIGHTS" in defines))


def has_edges(lighting: Mapping[str, float]) -> bool:
    """Whether the light other than the sun's changes too sharply for vertices to catch."""
    return not lighting.keys().isdisjoint(("SPOT_LIGHTS", "SHADOWED_LIGHTS", "INTERIORS", "AMBIENT_OCCLUSION"))
