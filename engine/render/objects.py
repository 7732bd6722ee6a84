"""GL objects. Each belongs to an `Owner`, and goes when its owner is released.

Textures and uniform blocks are bound by the name that shaders give them. A name has the same unit in every program, so
whatever an included file declares is bound once for all who include it.
"""

import ctypes
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any, ClassVar

import numpy as np

from engine.core.arrays import Pixels, Records
from engine.render.gl import GL, direct, driver

live_objects: Counter[str] = Counter()
"""How many GL objects of each kind exist, for finding leaks."""

SMALL_BYTES = 16_384
"""Copying this much out of an array is quicker than asking for its address."""

_texture_units, _block_bindings = count(1), count()  # unit 0 is kept for uploads

_FORMATS = {
    "r8": (GL.GL_R8, GL.GL_RED, GL.GL_UNSIGNED_BYTE),
    "rgba8": (GL.GL_RGBA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE),
    "bgra8": (GL.GL_RGBA, GL.GL_BGRA, GL.GL_UNSIGNED_BYTE),  # Mesa keeps this order only for an unsized format
    "srgba8": (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE),
    "r32f": (GL.GL_R32F, GL.GL_RED, GL.GL_FLOAT),
    "rgba16f": (GL.GL_RGBA16F, GL.GL_RGBA, GL.GL_FLOAT),
    "rgba32f": (GL.GL_RGBA32F, GL.GL_RGBA, GL.GL_FLOAT),
    "depth16": (GL.GL_DEPTH_COMPONENT16, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT),
    "depth": (GL.GL_DEPTH_COMPONENT32F, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT),
}
_ATTRIBUTE_TYPES = {"f4": GL.GL_FLOAT, "u1": GL.GL_UNSIGNED_BYTE, "u2": GL.GL_UNSIGNED_SHORT}


@cache
def texture_unit(name: str) -> int:
    return next(_texture_units)


@cache
def block_binding(name: str) -> int:
    return next(_block_bindings)


def address(array: Records) -> ctypes.c_void_p:
    """A contiguous array as a pointer, which PyOpenGL passes on without inspecting it."""
    return ctypes.c_void_p(array.ctypes.data)


class Owner:
    """Holds GL objects and other owners."""

    def __init__(self, owner: "Owner | None" = None) -> None:
        self._owner = owner
        self._owned: dict[Owner, None] = {}
        if owner is not None:
            owner._owned[self] = None

    def release_owned(self) -> None:
        for owned in reversed(list(self._owned)):
            owned.release()

    def release(self) -> None:
        self.release_owned()
        if self._owner is not None:
            del self._owner._owned[self]
            self._owner = None


class GlObject(Owner):
    plural: ClassVar[str]
    """As in glGenBuffers and glDeleteBuffers."""

    def __init__(self, owner: Owner) -> None:
        super().__init__(owner)
        self.id = self._create()
        live_objects[self.plural] += 1

    def release(self) -> None:
        super().release()
        if self.id:
            self._delete()
            live_objects[self.plural] -= 1
            self.id = 0

    def _create(self) -> int:
        return int(getattr(GL, f"glGen{self.plural}")(1))

    def _delete(self) -> None:
        getattr(GL, f"glDelete{self.plural}")(1, [self.id])


class Buffer(GlObject):
    plural = "Buffers"

    def __init__(self, owner: Owner, data: Records | None = None) -> None:
        super().__init__(owner)
        self._capacity = 16 if data is None else data.nbytes
        self.stores = 0
        """How often it has been given a new one."""
        self._held: bytes | None = None
        contents = np.zeros(4, np.float32) if data is None else np.ascontiguousarray(data)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.id)
        direct.allocate(GL.GL_ARRAY_BUFFER, self._capacity, contents.ctypes.data, GL.GL_STATIC_DRAW)

    def write(self, *parts: Records | bytes) -> None:
        """Replace the contents with `parts`, end to end. A small write that changes nothing is skipped."""
        sizes = [len(part) if isinstance(part, bytes) else part.nbytes for part in parts]
        size, held, self._held = sum(sizes), self._held, None
        if size <= SMALL_BYTES:
            self._held = b"".join([part if isinstance(part, bytes) else part.tobytes() for part in parts])
            if self._held == held:
                return
            parts, sizes = (self._held,), [size]
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self.id)
        # A new store spares waiting on draws that read the old one. A software driver has read it already.
        if size > self._capacity or not driver().software:
            self._capacity = max(self._capacity, 1 << (size - 1).bit_length())
            direct.allocate(GL.GL_ARRAY_BUFFER, self._capacity, 0, GL.GL_STREAM_DRAW)
            self.stores += 1
        start = 0
        for part, size in zip(parts, sizes, strict=True):
            data = part if isinstance(part, bytes) else np.ascontiguousarray(part)
            source = data if isinstance(data, bytes) else ctypes.c_char_p(data.ctypes.data)
            direct.upload(GL.GL_ARRAY_BUFFER, start, size, source)
            start += size

    def bind_block(self, name: str) -> None:
        """Be the std140 uniform block called `name`."""
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, block_binding(name), self.id)


class VertexArray(GlObject):
    plural = "VertexArrays"

    def bind(self) -> None:
        GL.glBindVertexArray(self.id)

    def attach(self, buffer: Buffer, layout: np.dtype[Any], locations: Sequence[int], instanced: bool = False) -> None:
        """Feed each field of `layout` to a float attribute. Bytes read from 0 to 1; other integers keep their value."""
        self.bind()
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer.id)
        for location, (field, offset, *_) in zip(locations, (layout.fields or {}).values(), strict=True):
            code, width = field.base.str[1:], math.prod(field.shape)
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribDivisor(location, int(instanced))
            start = ctypes.c_void_p(offset)
            GL.glVertexAttribPointer(location, width, _ATTRIBUTE_TYPES[code], code == "u1", layout.itemsize, start)

    def attach_indices(self, buffer: Buffer) -> None:
        self.bind()
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, buffer.id)


class Sampler(GlObject):
    plural = "Samplers"


class _Bindable(GlObject):
    plural = "Textures"
    target: int

    def bind(self, name: str, sampler: Sampler | None = None) -> None:
        """Be the sampler uniform called `name`."""
        unit = texture_unit(name)
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(self.target, self.id)
        GL.glBindSampler(unit, sampler.id if sampler else 0)

    def edit(self) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindTexture(self.target, self.id)


class Texture(_Bindable):
    """`size` is (width, height), or (width, height, depth) for a 3D texture or, if `layered`, an array.

    `levels` are its pixels, the full size first and then any mip levels: bytes for 8-bit formats, else float32.
    """

    def __init__(
        self,
        owner: Owner,
        size: tuple[int, ...],
        format: str,
        levels: Sequence[Records] = (),
        *,
        smooth: bool = True,
        repeat: bool = False,
        samples: int = 1,
        layered: bool = False,
    ) -> None:
        super().__init__(owner)
        self.size, self.format, self.samples = size, format, samples
        flat = GL.GL_TEXTURE_2D_MULTISAMPLE if samples > 1 else GL.GL_TEXTURE_2D
        self.target = flat if len(size) == 2 else GL.GL_TEXTURE_2D_ARRAY if layered else GL.GL_TEXTURE_3D
        self.edit()
        if samples > 1:
            GL.glTexImage2DMultisample(self.target, samples, _FORMATS[format][0], *size, True)
            return
        for level in range(len(levels) or 1):
            self._fill(level, np.ascontiguousarray(levels[level]) if levels else None)
        magnify = GL.GL_LINEAR if smooth else GL.GL_NEAREST
        GL.glTexParameteri(self.target, GL.GL_TEXTURE_MAX_LEVEL, max(len(levels) - 1, 0))
        GL.glTexParameteri(self.target, GL.GL_TEXTURE_MAG_FILTER, magnify)
        minify = GL.GL_LINEAR_MIPMAP_NEAREST if len(levels) > 1 else magnify
        GL.glTexParameteri(self.target, GL.GL_TEXTURE_MIN_FILTER, minify)
        for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T, GL.GL_TEXTURE_WRAP_R):
            GL.glTexParameteri(self.target, axis, GL.GL_REPEAT if repeat else GL.GL_CLAMP_TO_EDGE)

    def write(self, pixels: Records) -> None:
        """Replace the full-size level."""
        self.edit()
        self._fill(0, np.ascontiguousarray(pixels))

    def generate_mips(self) -> None:
        """Plain averages, made by the driver."""
        self.edit()
        GL.glTexParameteri(self.target, GL.GL_TEXTURE_MAX_LEVEL, max(self.size).bit_length() - 1)
        GL.glTexParameteri(self.target, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
        GL.glGenerateMipmap(self.target)

    def _fill(self, level: int, pixels: Records | None) -> None:
        stored, channels, kind = _FORMATS[self.format]
        size = [max(extent >> level, 1) for extent in self.size]
        if self.target == GL.GL_TEXTURE_2D_ARRAY:
            size[2] = self.size[2]
        needed = np.prod(size) * (4 if channels in (GL.GL_RGBA, GL.GL_BGRA) else 1) * (4 if kind == GL.GL_FLOAT else 1)
        if pixels is not None and pixels.nbytes != needed:
            raise ValueError(f"{pixels.dtype} {pixels.shape} does not fill a {self.format} texture of {size}")
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        upload = GL.glTexImage2D if len(size) == 2 else GL.glTexImage3D
        upload(self.target, level, stored, *size, 0, channels, kind, None if pixels is None else address(pixels))


class DataTexture(_Bindable):
    """float32 values that a shader reads four at a time, with `texelFetch` on a `samplerBuffer`."""

    target = GL.GL_TEXTURE_BUFFER

    def __init__(self, owner: Owner, data: Records | None = None) -> None:
        super().__init__(owner)
        self._buffer = Buffer(self, data)
        self.edit()
        GL.glTexBuffer(self.target, GL.GL_RGBA32F, self._buffer.id)

    def bind(self, name: str, sampler: Sampler | None = None) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + texture_unit(name))
        GL.glBindTexture(self.target, self.id)

    def write(self, data: Records) -> None:
        stores = self._buffer.stores
        self._buffer.write(data)
        if self._buffer.stores != stores:  # not every driver notices that by itself
            self.edit()
            GL.glTexBuffer(self.target, GL.GL_RGBA32F, self._buffer.id)


class Canvas:
    """Somewhere to draw. By itself, with an id of 0, it is the window."""

    def __init__(self, size: tuple[int, ...]) -> None:
        self.id, self.size = 0, size

    def bind(self) -> None:
        """Draw here, over the whole of it."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        GL.glViewport(0, 0, *self.size)

    def copy_to(self, other: "Canvas", buffers: int = GL.GL_COLOR_BUFFER_BIT) -> None:
        """`other` has the same size."""
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.id)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, other.id)
        GL.glBlitFramebuffer(0, 0, *self.size, 0, 0, *other.size, buffers, GL.GL_NEAREST)

    def read(self) -> Pixels:
        """[height, width, 3], the top row first."""
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.id)
        GL.glReadPixels(0, 0, *self.size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        return pixels[::-1, :, :3].copy()


class Framebuffer(GlObject, Canvas):
    plural = "Framebuffers"

    def __init__(self, owner: Owner, color: Texture | None = None, depth: Texture | None = None) -> None:
        super().__init__(owner)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        for attachment, texture in ((GL.GL_COLOR_ATTACHMENT0, color), (GL.GL_DEPTH_ATTACHMENT, depth)):
            if texture is not None:
                GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, texture.target, texture.id, 0)
                self.size = texture.size
        if color is None:
            GL.glDrawBuffer(GL.GL_NONE)
            GL.glReadBuffer(GL.GL_NONE)
        if (status := GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER)) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise RuntimeError(f"the driver refused a framebuffer of {self.size}: status 0x{status:04x}")


class Surface(Owner):
    """A texture that can be drawn to."""

    def __init__(self, owner: Owner, size: tuple[int, ...], format: str, smooth: bool = True) -> None:
        super().__init__(owner)
        self.texture = Texture(self, size, format, smooth=smooth)
        is_depth = format.startswith("depth")
        self.framebuffer = Framebuffer(self, depth=self.texture) if is_depth else Framebuffer(self, self.texture)
