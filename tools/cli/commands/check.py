"""`fellwalk check`."""

import sys
from argparse import Namespace

from tools.check.checker import check_paths
from tools.cli.project import default_scene
from tools.cli.scenes import compile_progress, scratch_user_data


def run(arguments: Namespace) -> int:
    with compile_progress(), scratch_user_data():
        report = check_paths(arguments.paths or [default_scene().parent])
    for line in report.lines():
        print(line, file=sys.stderr)
    print(report.summary())
    return int(bool(report.problems))
