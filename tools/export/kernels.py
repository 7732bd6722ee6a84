"""`python -m tools.export.kernels FOLDER SCENE...`: compiles a staged game's kernels into that folder.

It is a process of its own, since Numba chooses its target as it is imported.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from engine import DataError, Simulation
from engine.config.packages import PACKAGED
from engine.config.versions import absolute
from engine.core.kernel import _Kernel
from engine.core.kernel_cache import cache_folder
from engine.core.signatures import declared
from tools.bootstrap import ROOT
from tools.cli.scenes import compile_progress, scratch_user_data

PLAYED_TICKS = 240
"""For the kernels of the game's own code, which are declared nowhere."""


def main(folder: Path, scenes: list[Path]) -> None:
    """Prints the top-level modules that were in use."""
    with compile_progress(), scratch_user_data():
        for scene in scenes:
            with Simulation.load(scene) as simulation:
                simulation.check_spawns()
                _refuse_strays(simulation, folder.parent)
                simulation.input.hold(move=(0, 1))
                simulation.step(PLAYED_TICKS)
        in_use = sorted({name.partition(".")[0] for name in sys.modules})
        for signature in declared():
            if "rapier3d" in in_use or not signature.module.startswith("engine.dynamics."):
                signature.compile()
    members = [member for module in list(sys.modules.values()) for member in getattr(module, "__dict__", {}).values()]
    compiled = [vars(each)["_for_python"] for each in members if type(each) is _Kernel and "_for_python" in vars(each)]
    for path in {Path(dispatcher.stats.cache_path) for dispatcher in compiled}:
        shutil.copytree(path, folder / path.relative_to(cache_folder()))
    print(json.dumps(in_use))


def _refuse_strays(simulation: Simulation, staged: Path) -> None:
    for path in sorted({*map(absolute, simulation.versions())} - PACKAGED.keys()):
        if os.path.lexists(path) and not any(path.is_relative_to(home) for home in (staged, ROOT / "engine")):
            hint = "write its path from the file that names it"
            raise DataError(f"{path} is named by its absolute path, which a player's machine will not have", hint=hint)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), [Path(word) for word in sys.argv[2:]])
    except DataError as error:
        sys.exit(str(error))
