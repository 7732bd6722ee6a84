"""Lets a checkout run on bare Python, by making `.venv` and starting again inside it. Standard library only."""

from __future__ import annotations  # so that an old Python gets as far as the version check

import contextlib
import importlib
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
OLDEST, NEWEST = (3, 11), (3, 13)
OPTIONAL_SECONDS = 120
"""The longest that a start waits for an extra it can do without."""

_PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
_REQUIREMENT = re.compile(r"([\w.-]+)(?:>=([\d.]+))?")


def extras_for(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The extras that a command line needs, and those that it is better with."""
    first = words[0] if words else "play"
    plays = (first == "play" or not first.isalpha()) and not {"-h", "--help"}.intersection(words)
    return ["bench"] if first == "bench" else [], ["inspector"] if plays else []


def run_where_installed(arguments: Sequence[str], extras: Sequence[str], optional: Sequence[str] = ()) -> None:
    """Returns if this Python has all that is needed. Otherwise runs `arguments` with one that does, and exits.

    The `optional` extras are added to `.venv` if that is where this runs. No other Python is touched or left for them.
    """
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(f"Fellwalk needs Python 3.11 to 3.13; this is {sys.version.split()[0]}.")
    needed = requirements(extras)
    missing = [requirement for requirement in needed if not is_installed(requirement)]
    python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if Path(sys.prefix).resolve() == VENV.resolve():
        if missing:
            print(f"Installing {', '.join(missing)} into {VENV} ...", file=sys.stderr, flush=True)
            _run([python, *_PIP_INSTALL, *needed], "Check the network.")
        for extra in optional:
            _try_extra(python, extra)
        importlib.invalidate_caches()
        return
    if not missing:
        return
    if not (python.exists() and any(VENV.glob("*/pip*"))):
        print(f"Making a virtual environment in {VENV} ...", file=sys.stderr, flush=True)
        _run([sys.executable, "-m", "venv", "--clear", VENV], "On Debian and Ubuntu, install python3-venv.")
    if os.name == "nt":  # there, exec would hand the terminal back while the program still runs
        sys.exit(subprocess.call([python, *arguments]))
    os.execv(python, [str(python), *arguments])


def requirements(extras: Sequence[str]) -> list[str]:
    import tomllib  # after the version check

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project["optional-dependencies"]
    return [*project["dependencies"], *(requirement for extra in extras for requirement in optional[extra])]


def is_installed(requirement: str) -> bool:
    parts = _REQUIREMENT.match(requirement)
    assert parts is not None
    try:
        return _numbers(metadata.version(parts[1])) >= _numbers(parts[2] or "")
    except metadata.PackageNotFoundError:
        return False


def _try_extra(python: Path, extra: str) -> None:
    """Wheels only, as a build from source takes many minutes. A failure is remembered until the requirements change."""
    wanted = [requirement for requirement in requirements([extra]) if not is_installed(requirement)]
    note, attempt = VENV / f"no-{extra}", " ".join(wanted)
    if not wanted or (note.is_file() and note.read_text("utf-8") == attempt and not os.environ.get("CI")):
        return
    print(f"Installing the {extra} into {VENV} (Ctrl-C skips it) ...", file=sys.stderr, flush=True)
    command = [str(python), *_PIP_INSTALL, "--only-binary=:all:", "--no-input", "--retries=1", *wanted]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=OPTIONAL_SECONDS)
    except (subprocess.SubprocessError, OSError, KeyboardInterrupt):
        print(f"Going on without the {extra}: no wheel could be installed. To retry, delete {note}", file=sys.stderr)
        with contextlib.suppress(OSError):
            note.write_text(attempt, "utf-8")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _run(command: Sequence[str | Path], advice: str) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Set-up failed. {advice} Then run the same command again.")
