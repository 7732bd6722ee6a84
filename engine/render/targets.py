"""The images that the scene is drawn into, at the render size."""

from functools import cached_property

from engine.render.gl import GL
from engine.render.objects import Framebuffer, Owner, Surface, Texture


class Targets(Owner):
    """Made afresh when the size or the number of samples changes. A pass may hang images of its own from it."""

    def __init__(self, owner: Owner, size: tuple[int, int], samples: int) -> None:
        super().__init__(owner)
        self.size, self.samples = size, samples
        self.color = Texture(self, size, "rgba16f", samples=samples)
        self.depth = Texture(self, size, "depth", smooth=False, samples=samples)
        self.scene = Framebuffer(self, self.color, self.depth)
        """Linear light and depth, multisampled under MSAA."""

    @cached_property
    def depth_copy(self) -> Surface:
        return Surface(self, self.size, "depth", smooth=False)

    @cached_property
    def color_copy(self) -> Surface:
        return Surface(self, self.size, "rgba16f")

    @cached_property
    def with_spare_depth(self) -> Framebuffer:
        """The scene's colour, with a depth buffer that a pass may spoil."""
        return Framebuffer(self, self.color, Texture(self, self.size, "depth", smooth=False, samples=self.samples))

    def copy_depth(self) -> None:
        """Bind one sample a pixel of the depth so far as `scene_depth`."""
        self.scene.copy_to(self.depth_copy.framebuffer, GL.GL_DEPTH_BUFFER_BIT)
        self.depth_copy.texture.bind("scene_depth")

    def copy_color(self) -> None:
        """Bind the resolved colour so far as `scene_color`."""
        self.scene.copy_to(self.color_copy.framebuffer, GL.GL_COLOR_BUFFER_BIT)
        self.color_copy.texture.bind("scene_color")
