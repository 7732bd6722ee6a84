"""Batches to draw calls."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

from engine.render.gl import GL, switch
from engine.render.gpu import Gpu
from engine.render.light.zones import FULL, Zones
from engine.render.meshes.cache import Submesh
from engine.render.meshes.kernels import DISTANCE_STEPS
from engine.render.meshes.table import Selection
from engine.render.objects import Buffer, Owner
from engine.render.shaders import Program
from engine.render.surface.materials import GpuMaterial

SOFTWARE_DRAW_TRIANGLES = 200_000
"""llvmpipe sorts all of a draw into tiles before it fills any, and a larger one has left the CPU's cache by then."""
WALL_AREA = 100.0
"""Square metres of surface, from which a mesh is worth a pre-pass indoors."""

Draw: TypeAlias = tuple[float, Submesh, bool, int, int, int]
"""The distance of its nearest, what it shows, whether that is mirrored, its first instance, how many, and its tier."""
Variant: TypeAlias = bool | tuple[tuple[str, float], ...]
"""Which of a submesh's programs: the defines of its lighting or, for depth alone, whether a point light casts it."""


class DrawList(Owner):
    """The draws of one pass, and the buffer of the instances that they show."""

    def __init__(self, owner: Owner, gpu: Gpu) -> None:
        super().__init__(owner)
        self.gpu = gpu
        self.draws: list[Draw] = []
        self._instances = Buffer(self)

    def collect_casters(self, selections: list[Selection]) -> None:
        self._collect(selections, casters=True)

    def collect_opaque(self, selections: list[Selection]) -> None:
        """The nearest first, so that what is hidden fails the depth test before it is shaded."""
        self._collect(selections, casters=False)
        self.draws.sort(key=itemgetter(0))

    def split(self, metres: float) -> tuple[list[Draw], list[Draw]]:
        """The opaque draws that begin nearer than that, and the rest."""
        at = bisect_left(self.draws, metres**0.5 * DISTANCE_STEPS, key=itemgetter(0))
        return self.draws[:at], self.draws[at:]

    def draw_depth(self) -> None:
        draw = self.gpu.draw_instances
        for submesh, instances in self._bound(self.draws, False):
            mesh, material = submesh.mesh, submesh.material
            if mesh.solid_triangles and material.casts_with_fronts:
                if (solid := mesh.solid_triangles) < mesh.triangles:
                    draw(mesh.triangles - solid, instances, first_triangle=solid)
                switch(GL.GL_CULL_FACE, True)
                draw(solid, instances)
                switch(GL.GL_CULL_FACE, False)
            else:
                draw(mesh.triangles, instances)

    def draw_depth_near_light(self) -> None:
        """Both sides of everything: a wall may be a single sheet that faces away."""
        for submesh, instances in self._bound(self.draws, True):
            switch(GL.GL_CULL_FACE, False)
            switch(GL.GL_CLIP_DISTANCE0, submesh.material.glows)
            self.gpu.draw_instances(submesh.mesh.triangles, instances)
        switch(GL.GL_CLIP_DISTANCE0, False)

    def draw_prepass(self) -> None:
        """The depth of the large, plain things that have all the lighting. A building hides much of itself."""
        GL.glColorMask(False, False, False, False)
        self._issue((draw for draw in self.draws if draw[5] == FULL and _is_wall(draw[1])), (("PREPASS", True),))
        GL.glColorMask(True, True, True, True)

    def draw_color(self, draws: list[Draw], zones: Zones, multisampled: bool) -> None:
        tiers = [tuple(defines.items()) for defines in zones.defines]
        runs = groupby(draws, lambda draw: (tiers[draw[5]], multisampled and draw[1].material.look.alpha == "mask"))
        for (defines, covers), run in runs:
            switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, covers)
            self._issue(run, (*defines, ("ALPHA_TO_COVERAGE", True)) if covers else defines)
        switch(GL.GL_SAMPLE_ALPHA_TO_COVERAGE, False)

    def _collect(self, selections: list[Selection], casters: bool) -> None:
        self.draws, first = [], 0
        for records, _, batches in selections:
            self.draws += [
                (nearest, submesh, mirrored, first + start, end - start, tier)
                for nearest, level, mirrored, start, end, tier in batches
                for submesh in (level.casters if casters else level.opaque)
            ]
            first += len(records)
        if not self.draws:
            return
        self._instances.write(*[selection.records for selection in selections])
        largest = max([draw[4] * draw[1].mesh.triangles for draw in self.draws])
        if self.gpu.driver.software and largest > SOFTWARE_DRAW_TRIANGLES:
            self.draws = list(_in_pieces(self.draws))

    def _issue(self, draws: Iterable[Draw], variant: Variant) -> None:
        draw = self.gpu.draw_instances
        for submesh, instances in self._bound(draws, variant):
            draw(submesh.mesh.triangles, instances)

    def _bound(self, draws: Iterable[Draw], variant: Variant) -> Iterator[tuple[Submesh, int]]:
        """Each with its count of instances, once all that it needs is bound. What the last one left is kept."""
        material: GpuMaterial | None = None
        used = posed = None
        is_clockwise, is_depth = False, isinstance(variant, bool)
        for _, submesh, mirrored, first, instances, _ in draws:
            program, poses = submesh.programs.get(variant) or self._program(submesh, variant), submesh.poses
            if poses:
                if poses is not posed:
                    poses.bind()
                if program is not used or poses is not posed or submesh.mesh.uniforms:
                    program.use(**poses.uniforms, **submesh.mesh.uniforms)
                posed = poses
            elif program is not used:
                program.use()
            if submesh.material is not material:
                last, material = material, submesh.material
                if not (is_depth and last and material.plain_caster and material.plain_caster == last.plain_caster):
                    material.bind()
            if mirrored != is_clockwise:
                GL.glFrontFace(GL.GL_CW if mirrored else GL.GL_CCW)
            used, is_clockwise = program, mirrored
            submesh.mesh.bind(self._instances, first)
            yield submesh, instances
        if is_clockwise:
            GL.glFrontFace(GL.GL_CCW)

    def _program(self, submesh: Submesh, variant: Variant) -> Program:
        material = submesh.material
        defines: dict[str, float]
        if isinstance(variant, bool):
            defines = material.depth_defines | {
                "FLAT": False,
                "NEAR_LIGHT": variant,
                "FLAME": variant and material.glows,
            }
        else:
            defines = material.defines | dict(variant)
            if not _suits_vertex_light(submesh, defines):
                defines["VERTEX_LIT"] = False
            defines["TANGENTS"] = submesh.geometry.tangents is not None and material.follows_tangents
        shader = material.shader if defines.get("SHADER") else None
        program = submesh.programs[variant] = self.gpu.surface_program(
            "meshes/mesh.glsl", shader, **submesh.mesh.defines | defines, SCATTERED=submesh.scattered
        )
        return program


def _in_pieces(draws: list[Draw]) -> Iterator[Draw]:
    for nearest, submesh, mirrored, first, instances, tier in draws:
        most, end = max(SOFTWARE_DRAW_TRIANGLES // max(submesh.mesh.triangles, 1), 1), first + instances
        yield from ((nearest, submesh, mirrored, at, min(most, end - at), tier) for at in range(first, end, most))


def _is_wall(submesh: Submesh) -> bool:
    material = submesh.material
    is_plain = material.look.alpha == "opaque" and not (material.shader or submesh.poses or submesh.scattered)
    return is_plain and submesh.geometry.area > WALL_AREA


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
