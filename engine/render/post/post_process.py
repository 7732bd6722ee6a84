"""Turns the samples of a frame into its picture."""

from functools import cached_property, lru_cache

import numpy as np

from engine.core.arrays import Floats
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.objects import Canvas, Owner, Surface, Texture
from engine.render.post.bloom import Bloom
from engine.render.targets import Targets
from engine.visuals.antialias import Pattern, Resolve, resolve_weights
from engine.visuals.quality import Quality


class PostProcess(Owner):
    """Belongs to one set of targets. Its images are made on first use."""

    def __init__(self, gpu: Gpu, targets: Targets) -> None:
        super().__init__(targets)
        self.gpu, self.targets = gpu, targets

    def resolve(self, quality: Quality, number: int, canvas: Canvas) -> None:
        """Take in what was drawn for one point of the sample pattern. After the last, `canvas` holds the picture."""
        pattern, fxaa = quality.antialias.pattern, quality.antialias.fxaa
        if quality.bloom and number == 0:
            self._bloom.draw(2.0**quality.exposure)
        self.gpu.current_pass = "post"
        finished = canvas if canvas.size == self.targets.size else self._finished.framebuffer
        if len(pattern) == 1:
            set_state()
            weights = _weights(self._sample_positions, quality.resolve)
            self._tonemap(quality, weights, self._aliased.framebuffer if fxaa else finished, encode=True)
        else:
            set_state(blend="add" if number else "none")
            weights = _weights(pattern, quality.resolve)[number : number + 1]
            self._tonemap(quality, weights, self._sum.framebuffer, encode=False)
            if number < len(pattern) - 1:
                return
            self._filter("post/encode.glsl", self._sum.texture, finished)
        if fxaa:
            self._filter("post/fxaa.glsl", self._aliased.texture, finished)
        if finished is not canvas:
            self._stretch(canvas)

    def _tonemap(self, quality: Quality, weights: Floats, to: Canvas, encode: bool) -> None:
        targets, wide = self.targets, quality.resolve != "box"
        to.bind()
        targets.color.bind("light_image" if targets.samples == 1 else "light_samples")
        defines = {f"TONEMAP_{quality.tonemap.upper()}": True, "BLOOM": quality.bloom > 0, "ENCODE": encode}
        self.gpu.program("post/tonemap.glsl", SAMPLES=targets.samples, REACH=int(wide), **defines).use(
            weights=(weights if wide else weights[:, 1, 1]).reshape(-1, 1),
            exposure=2.0**quality.exposure,
            bloom=quality.bloom / len(self._bloom.levels) if quality.bloom else 0.0,
            last_pixel=(targets.size[0] - 1, targets.size[1] - 1),
        )
        self.gpu.draw_screen()

    def _filter(self, shader: str, source: Texture, to: Canvas) -> None:
        set_state()
        to.bind()
        source.bind("source_image")
        self.gpu.program(shader).use(pixel=(1 / to.size[0], 1 / to.size[1]))
        self.gpu.draw_screen()

    def _stretch(self, canvas: Canvas) -> None:
        set_state()
        canvas.bind()
        self._finished.texture.bind("source_image")
        self.gpu.program("post/stretch.glsl").use()
        self.gpu.draw_quad()

    @cached_property
    def _sample_positions(self) -> Pattern:
        if self.targets.samples == 1:
            return ((0.0, 0.0),)
        self.targets.scene.bind()
        positions = np.zeros((self.targets.samples, 2), np.float32)
        for i, position in enumerate(positions):
            GL.glGetMultisamplefv(GL.GL_SAMPLE_POSITION, i, position)
        return tuple(map(tuple, (positions - 0.5).tolist()))

    @cached_property
    def _bloom(self) -> Bloom:
        return Bloom(self.gpu, self.targets)

    @cached_property
    def _sum(self) -> Surface:
        return Surface(self, self.targets.size, "rgba32f", smooth=False)

    @cached_property
    def _aliased(self) -> Surface:
        return Surface(self, self.targets.size, "rgba8")

    @cached_property
    def _finished(self) -> Surface:
        return Surface(self, self.targets.size, "bgra8")


@lru_cache(8)
def _weights(points: Pattern, resolve: Resolve) -> Floats:
    return resolve_weights(points, resolve)
