"""The list of workloads, and their table."""

import importlib
import os
import platform
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from rich.table import Table

from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError


@dataclass
class Report:
    results: list[Result] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        rows = [asdict(result) | {"ratio": result.ratio, "met": result.met} for result in self.results]
        return {"machine": machine(), "results": rows, "skipped": self.skipped, "failed": self.failed}

    def as_table(self) -> Table:
        table = Table("Workload", "Fellwalk", "Peer", "Ratio", "Target", caption=machine())
        for row in self.results:
            peer, ratio = (
                (f"{row.peer}: {_rounded(row.theirs or 0)} {row.unit}", f"{row.ratio:.3g}x") if row.ratio else ("", "")
            )
            target = f"{row.goal} {row.target or 0:g}{'x' if row.ratio else ' ' + row.unit}"
            verdict = {None: "", True: f"{target}: met", False: f"{target}: MISSED"}[row.met]
            table.add_row(row.workload, f"{_rounded(row.ours)} {row.unit}", peer, ratio, verdict)
        return table


def run_workload(name: str, inputs: Inputs) -> Iterable[Result]:
    return importlib.import_module(f"tools.bench.{name}").run(inputs)  # type: ignore[no-any-return]


def run_suite(
    names: Iterable[str], inputs: Inputs, run: Callable[[str, Inputs], Iterable[Result]] = run_workload
) -> Report:
    report = Report()
    for name in names:
        try:
            for result in run(name, inputs):
                report.results.append(result)
        except UnavailableError as reason:
            report.skipped[name] = str(reason)
        except UnequalWorkError as reason:
            report.failed[name] = str(reason)
    return report


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
