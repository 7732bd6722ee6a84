"""PyOpenGL, set up for speed, and the fixed-function state that passes choose."""

import ctypes
import logging
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any, Literal, Self, TypeAlias

import OpenGL

from engine.platform.context import GraphicsError

# A check after every call would double its cost. `check_errors` asks once a frame instead.
OpenGL.ERROR_CHECKING = False
OpenGL.ERROR_LOGGING = False
logging.getLogger("OpenGL.acceleratesupport").setLevel(logging.WARNING)

from OpenGL import GL, platform  # noqa: E402 - reads the flags above
from OpenGL.error import NullFunctionError  # noqa: E402

__all__ = ["GL", "Blend", "Driver", "check_errors", "direct", "driver", "set_state", "switch"]

Blend: TypeAlias = Literal["none", "premultiplied", "add"]

_MAX_ANISOTROPY = 0x84FF
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def _unwrapped(name: str, extension: str, *kinds: Any) -> Any:
    names = [f"argument{number}" for number in range(len(kinds))]
    return platform.nullFunction(name, platform.PLATFORM.GL, None, kinds, argNames=names, extension=extension)


_UINT, _INT, _POINTER = ctypes.c_uint, ctypes.c_int, ctypes.c_size_t
direct = SimpleNamespace(
    attribute=_unwrapped(
        "glVertexAttribPointer", "GL_VERSION_GL_2_0", _UINT, _INT, _UINT, ctypes.c_ubyte, _INT, _POINTER
    ),
    vertex_buffer=_unwrapped("glBindVertexBuffer", "GL_ARB_vertex_attrib_binding", _UINT, _UINT, _POINTER, _INT),
    allocate=_unwrapped("glBufferData", "GL_VERSION_GL_1_5", _UINT, _POINTER, _POINTER, _UINT),
    upload=_unwrapped("glBufferSubData", "GL_VERSION_GL_1_5", _UINT, _POINTER, _POINTER, ctypes.c_char_p),
    draw=_unwrapped("glDrawElementsInstanced", "GL_VERSION_GL_3_1", _UINT, _INT, _UINT, _POINTER, _INT),
)
"""The calls that every draw makes, taking addresses as plain integers. PyOpenGL's own spend longer on their arguments
than the driver does on the call."""


@dataclass(frozen=True)
class Driver:
    """What the current context can do."""

    name: str
    version: str
    software: bool
    max_samples: int
    max_texture_size: int
    max_anisotropy: int
    """1 where the sampler has no anisotropic filter worth using: a software rasteriser's is slower than shader taps."""
    has_vertex_bindings: bool
    """Whether one call can point several attributes at a buffer, as in OpenGL 4.3."""

    @classmethod
    def current(cls) -> Self:
        try:
            name, version = (GL.glGetString(key).decode() for key in (GL.GL_RENDERER, GL.GL_VERSION))
        except (NullFunctionError, AttributeError):
            raise GraphicsError("there is a context, but no OpenGL cache that reaches it") from None
        software = any(word in name.lower() for word in _SOFTWARE)
        extensions = [GL.glGetStringi(GL.GL_EXTENSIONS, i) for i in range(_integer(GL.GL_NUM_EXTENSIONS))]
        anisotropic = not software and any(found.endswith(b"texture_filter_anisotropic") for found in extensions)
        samples = min(_integer(GL.GL_MAX_COLOR_TEXTURE_SAMPLES), _integer(GL.GL_MAX_DEPTH_TEXTURE_SAMPLES))
        anisotropy = _integer(_MAX_ANISOTROPY) if anisotropic else 1
        has_bindings = b"GL_ARB_vertex_attrib_binding" in extensions
        return cls(name, version, software, samples, _integer(GL.GL_MAX_TEXTURE_SIZE), anisotropy, has_bindings)


@cache
def driver() -> Driver:
    """Of this process's contexts, for objects that have no `Gpu` at hand."""
    return Driver.current()


def set_state(depth_test: bool = False, depth_write: bool = False, blend: Blend = "none", cull: bool = False) -> None:
    """Every pass sets all of this before it draws, so none has to put anything back."""
    switch(GL.GL_DEPTH_TEST, depth_test)
    switch(GL.GL_CULL_FACE, cull)
    switch(GL.GL_BLEND, blend != "none")
    GL.glDepthFunc(GL.GL_LEQUAL)
    GL.glDepthMask(depth_write)
    GL.glFrontFace(GL.GL_CCW)
    GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE if blend == "add" else GL.GL_ONE_MINUS_SRC_ALPHA)


def switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)


def check_errors(doing: str) -> None:
    if error := GL.glGetError():
        raise RuntimeError(f"OpenGL error 0x{error:04x} while {doing}")


def _integer(key: int) -> int:
    value = GL.GLint()
    GL.glGetIntegerv(key, value)
    return int(value.value)
