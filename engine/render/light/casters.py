"""What the sun's shadows and those of other lights share: a depth atlas, and the block that places a caster."""

from engine.render.blocks import packed
from engine.render.gl import GL, switch
from engine.render.objects import Buffer, Owner, Surface


class ShadowAtlas(Surface):
    """Square shadow maps in a grid, for a `sampler2DShadow`."""

    def __init__(self, owner: Owner, columns: int, rows: int, side: int) -> None:
        super().__init__(owner, (columns * side, rows * side), "depth16")
        self.layout = columns, rows, side
        self._block = Buffer(self)
        self.texture.edit()
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_FUNC, GL.GL_LEQUAL)

    def begin(self, column: int, row: int, matrix: bytes, sway: float, clear: bool) -> None:
        """Draw into one map, through a 4 x 4 `matrix` of float32."""
        side = self.layout[2]
        self.framebuffer.bind()
        GL.glViewport(column * side, row * side, side, side)
        if clear:
            GL.glScissor(column * side, row * side, side, side)
            switch(GL.GL_SCISSOR_TEST, True)
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            switch(GL.GL_SCISSOR_TEST, False)
        self._block.write(matrix + packed(sway, 0, 0, 0))
        self._block.bind_block("Caster")


def flatten_casters(on: bool) -> None:
    """What is nearer the light than a map's near plane is pressed onto it, not clipped."""
    switch(GL.GL_DEPTH_CLAMP, on)
    switch(GL.GL_POLYGON_OFFSET_FILL, on)
    GL.glPolygonOffset(0.5, 2.0)
