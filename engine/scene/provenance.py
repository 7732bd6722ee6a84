"""What a state hash depends on besides the game: the engine's build, and the machine."""

import hashlib
import os
import platform
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import llvmlite.binding
import numba
import numpy as np


@cache
def build_id() -> str:
    """By its source, since a checkout changes between releases."""
    engine = Path(__file__).resolve().parents[1]
    sources = (path.read_bytes() for path in sorted(engine.rglob("*.py")))
    return _digest([*sources, np.__version__.encode(), numba.__version__.encode()])


@cache
def machine_id() -> str:
    """What decides the last bits of a sine or a sum: the processor's instructions, and the system's maths library."""
    processor = llvmlite.binding.get_host_cpu_name(), platform.machine()
    target = (os.environ.get(f"NUMBA_{name}", "") for name in ("CPU_NAME", "CPU_FEATURES", "DISABLE_JIT"))
    return _digest(part.encode() for part in (*processor, *target, platform.system(), *platform.libc_ver()))


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.blake2b(b"\0".join(parts), digest_size=6).hexdigest()
