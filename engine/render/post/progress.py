"""The screen that is shown while the engine starts."""

from engine.core.arrays import Pixels
from engine.render.gl import set_state
from engine.render.gpu import Gpu
from engine.render.objects import Canvas, Texture


def draw_progress(gpu: Gpu, canvas: Canvas, caption: Pixels, done: float) -> None:
    """`caption` is [rows, columns] of coverage, and `done` goes from 0 to 1."""
    text = Texture(gpu, caption.shape[::-1], "r8", [caption], smooth=False)
    text.bind("source_image")
    canvas.bind()
    set_state()
    gpu.program("post/progress.glsl").use(size=canvas.size, done=done)
    gpu.draw_screen()
    text.release()
