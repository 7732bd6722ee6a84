"""What a check has found, each thing once."""

import os
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.core.errors import DataWarning, Location, Problem, Problems


@dataclass
class Report:
    files: int = 0
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def about(self, path: Path, only: Collection[Path] | None = None) -> Iterator[None]:
        """Keep the block's `DataError` and warnings; with `only`, just those that lie in these files."""
        problems = Problems()
        with warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught:  # noqa: SIM117
            with problems.collect(Location(path)):
                yield
        said = [str(warning.message) for warning in caught if issubclass(warning.category, DataWarning)]
        kept = [problem for problem in problems.found if only is None or _file_of(problem) in only]
        if problems.found and not kept:
            self.warnings.append(f"{path}: this uses a file that was checked, and has problems of its own")
        self.problems += kept
        self.warnings += [text for text in said if only is None or text.startswith(tuple(map(str, only)))]

    def lines(self) -> Iterator[str]:
        """By file and line, with paths from the working folder where they lie under it."""
        here = f"{Path.cwd()}{os.sep}"
        yield from (f"warning: {text.removeprefix(here)}" for text in self.distinct_warnings())
        yield from (str(problem).removeprefix(here) for problem in self.distinct_problems())

    def distinct_warnings(self) -> list[str]:
        return list(dict.fromkeys(self.warnings))

    def distinct_problems(self) -> list[Problem]:
        """A fault that is met by two roads may come with two hints, or both at its file and at a line that names it."""
        found: dict[tuple[str, int, int, str], Problem] = {}
        at_lines = {problem.message for problem in self.problems if problem.location and problem.location.line}
        for problem in self.problems:
            place = replace(problem.location or Location(""), path=_file_of(problem))
            if place.line or problem.message not in at_lines or Path(place.path).name not in problem.message:
                found.setdefault((str(place.path), place.line, place.column, problem.message), problem)
        return [found[key] for key in sorted(found)]

    def summary(self) -> str:
        counts = {"problem": len(self.distinct_problems()), "warning": len(self.distinct_warnings())}
        found = ", ".join(_counted(count, noun) for noun, count in counts.items() if count or noun == "problem")
        return f"checked {_counted(self.files, 'file')}: {found}"


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"


def _file_of(problem: Problem) -> Path | str:
    path = problem.location.path if problem.location else ""
    return Path(os.path.abspath(path)) if isinstance(path, Path) else path  # noqa: PTH100 - it may be no valid path
