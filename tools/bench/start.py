"""From the command to the sample game's first frame, by the wall clock, with and without compiled kernels."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tools.bench.measure import Inputs, Result, UnavailableError

_COMMAND = "import sys; from tools.cli.main import main; sys.exit(main())"
_ROOT = Path(__file__).parents[2]
_WARM_RUNS = 5


def run(_: Inputs) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        first = _seconds_to_first_frame(Path(folder), {})
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}  # kept, even where it usually is not
        warm = [_seconds_to_first_frame(Path(folder), bytecode) for _ in range(1 + _WARM_RUNS)]
    yield Result("Start to first frame of the sample game: warm", min(warm), "s", target=3, goal="at most")
    yield Result("Start to first frame of the sample game: first run", first, "s", target=30, goal="at most")


def _seconds_to_first_frame(folder: Path, settings: dict[str, str]) -> float:
    """Drawn offscreen at the size and preset that software GL starts with, until the process says that it is saved."""
    options = ["--out", str(folder / "first.bmp"), "--size", "1280x720", "--set", "render.quality=low"]
    environment = os.environ | settings | {"FELLWALK_CACHE": str(folder), "MESA_SHADER_CACHE_DIR": str(folder)}
    command, pipe = [sys.executable, "-u", "-c", _COMMAND, "shot", *options], subprocess.PIPE
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=_ROOT, env=environment, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdout is not None
        process.stdout.readline()
        seconds, errors = time.perf_counter() - start, process.communicate()[1]
    if process.returncode:
        raise UnavailableError(errors.strip())
    return seconds
