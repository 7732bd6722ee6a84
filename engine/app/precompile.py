"""Other processes compile the declared kernels into the cache, so that this one has only to load them."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numba

from engine.core.disk_cache import content_key
from engine.core.kernel import on_compile
from engine.core.kernel_cache import cache_folder, source_digest
from engine.core.signatures import Signature, declared
from engine.core.threads import cores

MAX_WORKERS = 4
_COLD = 3
"""Kernels that compile before it is plain that the cache is empty, and not just short of one."""


def spare_cores() -> int:
    """None where there is no Python to start, as in an exported game, or nothing to compile."""
    if getattr(sys, "frozen", False) or numba.config.DISABLE_JIT:
        return 0
    return cores() - 1


@contextlib.contextmanager
def sharing_the_start() -> Iterator[None]:
    """Around a start. This process meets its kernels in the order of need, so spare cores work from the other end."""
    compiled = 0

    def notice(_: str) -> None:
        nonlocal compiled
        compiled += 1
        if compiled == _COLD:
            wanted = [signature.line for signature in reversed(declared()) if signature.is_for_first_frame]
            count = min(spare_cores(), MAX_WORKERS)
            for first in range(count):
                workers.enter_context(running(__name__, lines=wanted[first::count]))

    with contextlib.ExitStack() as workers, on_compile(notice):
        yield


@contextlib.contextmanager
def finishing_in_background() -> Iterator[None]:
    """Around play: compile whatever else the features in use may come to need, unless an earlier run has."""
    wanted = [signature for signature in declared() if signature.module in sys.modules] if spare_cores() else []
    if not wanted or (receipt := _receipt(wanted)).exists():
        yield
        return
    with running(__name__, str(receipt), lines=[signature.line for signature in wanted]):
        yield


@contextlib.contextmanager
def running(module: str, *arguments: str, lines: Sequence[str] = ()) -> Iterator[None]:
    """`python -m module`, unseen and with `lines` for its input, until the block ends."""
    quiet, root = subprocess.DEVNULL, Path(__file__).parents[2]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as given:
        given.write("\n".join(lines))
        given.seek(0)
        command = [sys.executable, "-m", module, *arguments]
        worker = subprocess.Popen(command, cwd=root, stdin=given, stdout=quiet, stderr=quiet)
    try:
        yield
    finally:
        worker.kill()  # safe: each file of the cache is written under another name first
        worker.wait()


def _receipt(wanted: list[Signature]) -> Path:
    """A file that says that all of these are in the cache."""
    build = sys.version, numba.__version__, numba.config.BOUNDSCHECK, numba.config.CPU_NAME
    key = content_key([*build, *((each.line, source_digest(each.module)) for each in wanted)])
    return cache_folder() / f"{key}.all"


if __name__ == "__main__":
    receipts = [Path(name) for name in sys.argv[1:]]
    if receipts and hasattr(os, "nice"):
        os.nice(10)  # the game is playing by now
    for line in sys.stdin.read().splitlines():
        Signature(line).compile()
    for path in receipts:
        path.touch()
