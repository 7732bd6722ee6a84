"""Draws worlds in the current GL context."""

import logging
from collections.abc import Callable
from typing import TypeAlias

from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.render.effects.passes import effect_passes
from engine.render.extraction import extract
from engine.render.frame import Frame
from engine.render.frame_block import frame_block
from engine.render.framing import camera_view, overview
from engine.render.gl import GL, check_errors
from engine.render.gpu import Gpu
from engine.render.gpu_scene import GpuScene
from engine.render.hud.overlay import HudOverlay
from engine.render.light.occlusion import OcclusionPass
from engine.render.light.sky import SkyPass
from engine.render.objects import Buffer, Canvas
from engine.render.passes import Pass, run_passes
from engine.render.plugin_passes import PluginPasses
from engine.render.post.post_process import PostProcess
from engine.render.surfaces import BlendedPass, OpaquePass
from engine.render.targets import Targets
from engine.render.view import View
from engine.visuals.environment import Environment
from engine.visuals.quality import Quality

Overlay: TypeAlias = Callable[[Frame, Canvas], None]
"""Draws over the finished picture, in sRGB and at the canvas's own size, whatever the render scale."""

log = logging.getLogger("fellwalk")


class Renderer:
    """It keeps its programs from one world to the next, and everything else only while that is drawn."""

    def __init__(self) -> None:
        self.gpu = gpu = Gpu()
        self.scene = GpuScene(gpu)
        opaque = OpaquePass(gpu, self.scene)
        self.passes: list[Pass] = [
            opaque,
            OcclusionPass(opaque),
            SkyPass(gpu),
            *effect_passes(gpu, BlendedPass(gpu, opaque)),
        ]
        self.overlays: list[Overlay] = [HudOverlay(gpu)]
        self.view: View | None = None
        """In place of the active camera's, for a tool that has a camera of its own."""
        self._plugins = PluginPasses(gpu)
        self._block = Buffer(gpu)
        self._post: PostProcess | None = None
        self._sample_counts = {1: 1}

    def draw(
        self,
        world: World,
        quality: Quality,
        canvas: Canvas,
        blend: float = 1.0,
        on_prepared: Callable[[], None] = lambda: None,
    ) -> Frame:
        """Show `world` as it is `blend` of the way from its previous tick to its latest.

        `on_prepared` is called once the passes have gathered what they need, and before any of them draws.
        """
        self.gpu.drawn.clear()
        frame = self._describe(world, quality, canvas, blend)
        post = self._post_for(frame.size, self._samples(quality.antialias.msaa))
        self._write_block(frame, quality.antialias.pattern[0])
        self.scene.choose_patches(frame)
        self._plugins.follow(world)
        passes = [step for step in self._plugins.among(self.passes) if step.prepare(frame)]
        on_prepared()
        for number, jitter in enumerate(quality.antialias.pattern):
            if number:
                self._write_block(frame, jitter)
            run_passes(passes, frame, post.targets)
            post.resolve(quality, number, canvas)
        self.gpu.current_pass = "overlay"
        for overlay in (*self._plugins.overlays(), *self.overlays):
            canvas.bind()
            overlay(frame, canvas)
        check_errors("drawing a frame")
        return frame

    def release(self) -> None:
        self.gpu.release()

    def _describe(self, world: World, quality: Quality, canvas: Canvas, blend: float) -> Frame:
        matrices = world.resource(Transforms).matrices(blend)
        self.scene.update(world, quality, matrices, blend)
        aspect = canvas.size[0] / canvas.size[1]
        view = self.view or camera_view(world, matrices, aspect) or overview(self.scene.spheres(matrices), aspect)
        width, height = (
            min(max(round(side * quality.scale), 1), self.gpu.driver.max_texture_size) for side in canvas.size
        )
        return Frame(world, blend, matrices, view, (width, height), quality, world.setting(Environment), extract(world))

    def _write_block(self, frame: Frame, jitter: tuple[float, ...]) -> None:
        self._block.write(frame_block(frame, jitter))
        self._block.bind_block("Frame")

    def _post_for(self, size: tuple[int, int], samples: int) -> PostProcess:
        if self._post is None or (self._post.targets.size, self._post.targets.samples) != (size, samples):
            if self._post:
                self._post.targets.release()
            self._post = PostProcess(self.gpu, Targets(self.gpu, size, samples))
        return self._post

    def _samples(self, wanted: int) -> int:
        """What the driver gives when asked for `wanted`: it may have fewer, or round up."""
        if wanted not in self._sample_counts:
            probe = Targets(self.gpu, (1, 1), min(wanted, self.gpu.driver.max_samples))
            self._sample_counts[wanted] = given = max(int(GL.glGetIntegerv(GL.GL_SAMPLES)), 1)
            probe.release()
            if given != wanted:
                log.warning("this driver has no %dx MSAA; using %dx", wanted, given)
        return self._sample_counts[wanted]
