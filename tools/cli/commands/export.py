"""`fellwalk export`."""

import importlib.util
import sys
from argparse import Namespace
from pathlib import Path

from engine import DataError
from engine.core.extras import how_to_install
from tools.cli.project import current_project
from tools.cli.scenes import compile_progress, scratch_user_data
from tools.export.bundle import export


def run(arguments: Namespace) -> int:
    if importlib.util.find_spec("PyInstaller") is None:
        raise DataError("exporting needs PyInstaller", hint=how_to_install("export"))
    project = current_project()
    out = arguments.out or Path("dist") / project.name
    with compile_progress(), scratch_user_data():
        archive = export(project, out, lambda step: print(step, file=sys.stderr))
    print(out / project.name, archive, sep="\n")
    return 0
