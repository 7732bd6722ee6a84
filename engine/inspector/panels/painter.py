"""Draws imgui's triangles and the debug lines, with the engine's own GL objects.

imgui-bundle's native backend calls a private copy of the GL loader, which knows nothing of SDL's context.
"""

import ctypes
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from engine.core.arrays import Floats, Records
from engine.inspector.layers.strokes import Rgb
from engine.render.gl import GL, set_state, switch
from engine.render.gpu import Gpu
from engine.render.objects import Buffer, Canvas, Owner, Texture, VertexArray

_PANELS, _LINES = Path(__file__).with_name("panels.glsl"), Path(__file__).with_name("lines.glsl")
_VERTEX = np.dtype([("position", "2f4"), ("uv", "2f4"), ("tint", "4u1")])
_LINE = np.dtype([("ends", "4f4"), ("color", "3f4")])
_INDEX = GL.GL_UNSIGNED_SHORT if imgui.INDEX_SIZE == 2 else GL.GL_UNSIGNED_INT


class Painter(Owner):
    """For the current imgui context."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self._gpu = gpu
        self._textures: dict[int, Texture] = {}
        self._vertices, self._indices, self._lines = Buffer(self), Buffer(self), Buffer(self)
        self._triangle_array, self._line_array = VertexArray(self), VertexArray(self)
        self._triangle_array.attach(self._vertices, _VERTEX, (0, 1, 2))
        self._triangle_array.attach_indices(self._indices)
        self._line_array.attach(self._lines, _LINE, (0, 1), instanced=True)
        imgui.get_io().backend_flags |= imgui.BackendFlags_.renderer_has_textures

    def draw_lines(self, lines: list[tuple[Rgb, Floats]], width: float, canvas: Canvas) -> None:
        """Segments are [count, 2, 2], in pixels from the top left."""
        if not (count := sum(len(segments) for _, segments in lines)):
            return
        table = np.empty(count, _LINE)
        table["ends"] = np.concatenate([segments for _, segments in lines]).reshape(-1, 4)
        table["color"] = np.repeat([color for color, _ in lines], [len(segments) for _, segments in lines], axis=0)
        self._lines.write(table)
        set_state(blend="premultiplied")
        self._gpu.program(_LINES).use(size=canvas.size, width=float(width))
        self._line_array.bind()
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, count)

    def draw_panels(self, data: imgui.ImDrawData, canvas: Canvas) -> None:
        for texture in imgui.get_platform_io().textures:
            self._update(texture)
        set_state(blend="premultiplied")
        self._gpu.program(_PANELS).use(size=(data.display_size.x, data.display_size.y))
        self._triangle_array.bind()
        across, down = canvas.size[0] / data.display_size.x, canvas.size[1] / data.display_size.y
        switch(GL.GL_SCISSOR_TEST, True)
        for shapes in data.cmd_lists:
            vertices, indices = shapes.vtx_buffer, shapes.idx_buffer
            self._vertices.write(_bytes_at(vertices.data_address(), vertices.size() * imgui.VERTEX_SIZE))
            self._indices.write(_bytes_at(indices.data_address(), indices.size() * imgui.INDEX_SIZE))
            for command in shapes.cmd_buffer:
                clip = command.clip_rect
                left, right = round(clip.x * across), round(clip.z * across)
                top, bottom = round(clip.y * down), round(clip.w * down)
                if right > left and bottom > top:
                    GL.glScissor(left, canvas.size[1] - bottom, right - left, bottom - top)
                    self._textures[command.tex_ref.get_tex_id()].bind("source_image")
                    first = ctypes.c_void_p(command.idx_offset * imgui.INDEX_SIZE)
                    GL.glDrawElements(GL.GL_TRIANGLES, command.elem_count, _INDEX, first)
        switch(GL.GL_SCISSOR_TEST, False)

    def _update(self, data: imgui.ImTextureData) -> None:
        """The font atlas, which grows as new letters and sizes are used."""
        status = imgui.ImTextureStatus
        if data.status == status.want_create:
            texture = Texture(self, (data.width, data.height), "rgba8", [data.get_pixels_array()])
            self._textures[texture.id] = texture
            data.set_tex_id(texture.id)
            data.set_status(status.ok)
        elif data.status == status.want_updates:
            self._textures[data.get_tex_id()].write(data.get_pixels_array())
            data.set_status(status.ok)
        elif data.status == status.want_destroy:
            if unwanted := self._textures.pop(data.get_tex_id(), None):
                unwanted.release()
            data.set_tex_id(0)
            data.set_status(status.destroyed)


def _bytes_at(address: int, count: int) -> Records:
    return np.frombuffer(ctypes.string_at(address, count) if count else b"", np.uint8)
