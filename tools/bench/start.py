"""From the command to the sample game's first frame, by the wall clock, with and without what a first run keeps."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tools.bench.measure import Inputs, Result, UnavailableError
from tools.bootstrap import ROOT

_COMMAND = "import sys; from tools.cli.main import main; sys.exit(main())"
_WARM_RUNS = 5


def run(_: Inputs) -> Iterator[Result]:
    warm, first = min(islice(turns([ROOT], is_warm=True), _WARM_RUNS)), next(turns([ROOT], is_warm=False))
    yield Result("Start to first frame of the sample game: warm", warm, "s", target=3, goal="at most")
    yield Result("Start to first frame of the sample game: first run", first, "s", target=30, goal="at most")


def turns(paths: list[Path], is_warm: bool) -> Iterator[float]:
    """Seconds for each start, with the code that is found along `paths`. A warm one uses the user's own caches."""
    with tempfile.TemporaryDirectory() as bytecode:
        # Bytecode is kept, as pip and Python do by default, even where that is turned off.
        settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        settings["PYTHONPATH"] = os.pathsep.join(map(str, paths))
        _seconds_to_first_frame(settings, True)
        while True:
            yield _seconds_to_first_frame(settings, is_warm)


def _seconds_to_first_frame(settings: dict[str, str], is_warm: bool) -> float:
    """Drawn offscreen at the size and preset that software GL starts with, until the process says that it is saved."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--out", "first.bmp", "--size", "1280x720", "--set", "render.quality=low"]
        caches = {} if is_warm else {"FELLWALK_CACHE": folder, "MESA_SHADER_CACHE_DIR": folder}
        command, pipe = [sys.executable, "-u", "-c", _COMMAND, "shot", *options], subprocess.PIPE
        environment, start = os.environ | settings | caches, time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=pipe, stderr=pipe, text=True) as process:
            assert process.stdout is not None
            process.stdout.readline()
            seconds, errors = time.perf_counter() - start, process.communicate()[1]
    if process.returncode:
        raise UnavailableError(errors.strip())
    return seconds
