"""`fellwalk doctor`."""

import platform
from argparse import Namespace
from importlib import metadata

from engine.app.doctor import audio_report, graphics_report
from engine.core.kernel_cache import cache_folder
from tools.cli.graphics import needs_graphics

_PACKAGES = ("numpy", "numba", "pygame-ce", "PyOpenGL")
_EXTRAS = {"compressed": "DracoPy", "bench": "panda3d"}


@needs_graphics()
def run(arguments: Namespace) -> int:
    _show({"Python": f"{platform.python_version()} on {platform.platform()}", "kernel cache": str(cache_folder())})
    _show({name: _version(name) for name in _PACKAGES})
    _show({f"extra `{extra}`": _version(name) for extra, name in _EXTRAS.items()})
    _show(audio_report())
    _show(graphics_report())
    return 0


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"


def _show(findings: dict[str, str]) -> None:
    for label, finding in findings.items():
        print(f"{label:20}{finding}", flush=True)
