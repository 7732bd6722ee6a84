"""`fellwalk bench`."""

import json
import os
import sys
from argparse import Namespace
from pathlib import Path
from unittest import mock

from rich.console import Console

from engine.core.errors import suggest
from tools.bench import WORKLOADS
from tools.bench.against import ROWS, checked_out
from tools.bench.measure import Inputs
from tools.bench.suite import run_suite
from tools.bootstrap import ROOT
from tools.cli.scenes import compile_progress


def run(arguments: Namespace) -> int:
    known = list(ROWS if arguments.against else WORKLOADS)
    for name in arguments.workloads:
        if name not in known:
            print(f"unknown workload `{name}`; {suggest(name, known)}", file=sys.stderr)
            return 2
    beside_checkout = ROOT.parent / "shared"
    shared = arguments.shared or (beside_checkout if beside_checkout.is_dir() else Path("../shared"))
    if arguments.against:
        with checked_out(arguments.against) as rivals:
            report = run_suite(arguments.workloads or known, Inputs(shared), rivals.run)
    else:
        with compile_progress(), mock.patch.dict(os.environ, FELLWALK_THREADS="1"):
            report = run_suite(arguments.workloads or known, Inputs(shared))
    if arguments.json:
        print(json.dumps(report.as_json(), indent=2))
    else:
        Console(width=None if sys.stdout.isatty() else 160).print(report.as_table())
        for verdict, reasons in (("skipped", report.skipped), ("FAILED", report.failed)):
            for name, reason in reasons.items():
                print(f"{name} {verdict}: {reason}")
    return 1 if report.failed else 0
