"""What a pass is, and how a list of them is run."""

from collections.abc import Iterable
from typing import ClassVar

from engine.render.frame import Frame
from engine.render.gpu import Gpu
from engine.render.objects import Owner
from engine.render.targets import Targets


class Pass(Owner):
    """One step of drawing the scene. It owns the GL objects that it makes, and outlives any one world."""

    name: ClassVar[str]
    reads: ClassVar[tuple[str, ...]] = ()
    """With "depth" or "color", `draw` finds an up-to-date copy of it bound: see `glsl/scene.glsl`."""
    writes: ClassVar[tuple[str, ...]] = ("color",)

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu

    def prepare(self, frame: Frame) -> bool:
        """Once a frame, before any pass draws: gather and upload. False leaves the pass out of this frame."""
        return True

    def draw(self, frame: Frame, targets: Targets) -> None:
        """Draw into `targets.scene`, which is bound. Supersampling calls this once for each sample of a frame."""
        raise NotImplementedError


def run_passes(passes: Iterable[Pass], frame: Frame, targets: Targets) -> None:
    """Depth and colour are copied only when a pass reads one that has changed since its last copy."""
    copiers = {"depth": targets.copy_depth, "color": targets.copy_color}
    stale = set(copiers)
    for step in passes:
        for image in stale.intersection(step.reads):
            copiers[image]()
        stale = stale.difference(step.reads) | copiers.keys() & step.writes
        step.gpu.current_pass = step.name
        targets.scene.bind()
        step.draw(frame, targets)
