"""The program of an exported game. It imports nothing slow until it has said where the kernels are."""

import contextlib
import io
import json
import os
import platform
import shutil
import sys
import traceback
from pathlib import Path
from typing import Any, TextIO

import platformdirs

COMMANDS = ("play", "run", "shot", "doctor")
TARGETS = {"x86_64": "x86-64-v3", "amd64": "x86-64-v3", "arm64": "apple-m1"}
"""The oldest processor that kernels are compiled for, by kind of machine."""
_X86_64_V3 = ("avx2", "bmi2", "fma", "movbe")


def kernel_target() -> dict[str, str]:
    """The environment in which Numba compiles for any recent processor of this kind, and loads what it compiled so."""
    return {"NUMBA_CPU_NAME": TARGETS.get(platform.machine().lower(), "generic"), "NUMBA_CPU_FEATURES": ""}


def main() -> int:
    home = Path(vars(sys)["_MEIPASS"])
    about = json.loads((home / "game.json").read_text("utf-8"))
    command = sys.argv[1] if sys.argv[1:2] and sys.argv[1] in COMMANDS else "play"
    log = _Log(Path(platformdirs.user_log_dir("fellwalk", appauthor=False)) / f"{about['name']}.log")
    with contextlib.redirect_stderr(log), contextlib.closing(log):
        try:
            _use_shipped_kernels(home, about)
            status = _run(command, home, about)
        except SystemExit as end:
            status = end.code if isinstance(end.code, int) else int(end.code is not None)
            if isinstance(end.code, str):
                print(end.code, file=sys.stderr)
        except Exception:
            traceback.print_exc()
            status = 1
        if status == 1 and command == "play":
            _tell_the_player(about["title"], log)
    return status


def _run(command: str, home: Path, about: dict[str, Any]) -> int:
    from tools.cli import project
    from tools.cli.main import main as run_command

    scene, icon = home / about["scene"], home / "icon.png"
    project.shipped = project.Project(scene, home, about["name"], about["title"], icon)
    if not {command, "-h", "--help"}.intersection(sys.argv[1:2]):
        sys.argv.insert(1, command)
    return run_command()


def _use_shipped_kernels(home: Path, about: dict[str, Any]) -> None:
    """From a copy in the player's cache, since the game's own folder may not be writable."""
    import llvmlite.binding

    target, features = kernel_target(), llvmlite.binding.get_host_cpu_features()
    if target["NUMBA_CPU_NAME"] != "x86-64-v3" or all(map(features.get, _X86_64_V3)):
        os.environ.update(target)
    else:
        print("This processor has no AVX2, so the first start compiles the game for it.", file=sys.stderr)
    cache = Path(platformdirs.user_cache_dir("fellwalk")) / "games" / about["name"]
    try:
        if not (receipt := cache / about["build"]).exists():
            shutil.rmtree(cache, ignore_errors=True)
            shutil.copytree(home / "kernels", cache / "kernels", copy_function=shutil.copyfile, dirs_exist_ok=True)
            receipt.touch()
    except OSError:
        cache = home
    os.environ["FELLWALK_CACHE"] = str(cache)


def _tell_the_player(title: str, log: "_Log") -> None:
    lines = log.getvalue().strip().splitlines()
    cause = lines[-1:] if any(line.startswith("Traceback") for line in lines) else lines[-8:]
    message = "\n".join([f"{title} has had to stop.", "", *cause, "", f"The details are in {log.path}"])
    print(f"{title} has had to stop. The details are in {log.path}", file=sys.stderr)
    with contextlib.suppress(Exception):  # whatever failed may be SDL itself
        from engine.platform.context import has_display
        from engine.platform.sdl import pygame

        if has_display():
            pygame.display.message_box(title, message, "error")


class _Log(io.StringIO):
    """Stands in for stderr. It writes to the file too, where it can, and keeps the last run's beside it."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path, self._copies = path, list[TextIO](filter(None, [sys.stderr]))
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                path.replace(path.with_suffix(".previous.log"))
            self._copies.append(path.open("w", encoding="utf-8", errors="backslashreplace"))

    def write(self, text: str) -> int:
        for copy in self._copies:
            with contextlib.suppress(OSError, UnicodeError):
                copy.write(text)
                copy.flush()
        return super().write(text)


if __name__ == "__main__":
    sys.exit(main())
