"""`needs_gl`, for tests that draw."""

import os

import pytest

from engine.app.offscreen import studio
from engine.platform.context import GraphicsError


def _why_not():
    try:
        studio()
    except GraphicsError as error:
        return str(error).splitlines()[0]
    return ""


_REASON = _why_not()

# In CI the tests run regardless, and fail with the message that says what to install.
needs_gl = pytest.mark.skipif(bool(_REASON) and not os.environ.get("CI"), reason=_REASON)
IS_LLVMPIPE = not _REASON and "llvmpipe" in studio().renderer.gpu.driver.name
