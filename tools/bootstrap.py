"""Lets a checkout run on bare Python, by making `.venv` and starting again inside it. Standard library only."""

from __future__ import annotations  # so that an old Python gets as far as the version check

import contextlib
import importlib
import os
import platform
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from tools.bench import needs_the_extra

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
OLDEST, NEWEST = (3, 11), (3, 14)
NEWEST_ON_INTEL_MACS = (3, 13)
"""Numba had stopped making wheels for them before it supported 3.14."""
OPTIONAL_SECONDS = 120
"""The longest that a start waits for an extra it can do without."""

# An older wheel is better than a newer release that would have to be built.
_PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary")
_REQUIREMENT = re.compile(r"([\w.-]+)(?:>=([\w.]+),?)?(?:<([\d.]+))?")


def extras_for(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The extras that a command line needs, and those that it is better with."""
    first = words[0] if words else "play"
    plays = (first == "play" or not first.isalpha()) and not {"-h", "--help"}.intersection(words)
    needed = {"bench": ["bench"] if needs_the_extra(words[1:]) else [], "export": ["export"], "edit": ["inspector"]}
    return needed.get(first, []), ["inspector"] if plays else []


def run_where_installed(arguments: Sequence[str], extras: Sequence[str], optional: Sequence[str] = ()) -> None:
    """Returns if this Python has all that is needed. Otherwise runs `arguments` with one that does, and exits.

    The `optional` extras are added to `.venv` if that is where this runs. No other Python is touched or left for them.
    """
    _check_python()
    needed = requirements(extras)
    missing = [requirement for requirement in needed if not is_installed(requirement)]
    python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if Path(sys.prefix).resolve() == VENV.resolve():
        if missing:
            print(f"Installing {', '.join(missing)} into {VENV} ...", file=sys.stderr, flush=True)
            machine = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
            advice = f"pip says why above: the network, or a package that has no wheel for {machine}."
            _run([python, *_PIP_INSTALL, "--only-binary=numba,llvmlite", *needed], advice)
        for extra in optional:
            _try_extra(python, extra)
        importlib.invalidate_caches()
        return
    if not missing:
        return
    if not (python.exists() and any(VENV.glob("*/pip*"))):
        print(f"Making a virtual environment in {VENV} ...", file=sys.stderr, flush=True)
        _run([sys.executable, "-m", "venv", "--clear", VENV], "On Debian and Ubuntu, install python3-venv.")
    if sys.platform == "win32":  # there, exec would hand the terminal back while the program still runs
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the program too, and means what it decides
        sys.exit(subprocess.call([python, *arguments]))
    os.execv(python, [str(python), *arguments])


def requirements(extras: Sequence[str]) -> list[str]:
    """Those that apply to this machine, without their markers."""
    import tomllib  # after the version check

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project["optional-dependencies"]
    written = [*project["dependencies"], *(requirement for extra in extras for requirement in optional[extra])]
    return [wanted for wanted, _, marker in (each.partition(";") for each in written) if _holds(marker)]


def lowest_versions() -> list[str]:
    """Each dependency, pinned to the oldest version that is declared to work."""
    return [f"{name}=={floor}" for name, floor, _ in map(_bounds, requirements([])) if floor]


def is_installed(requirement: str) -> bool:
    name, floor, cap = _bounds(requirement)
    try:
        version = _numbers(metadata.version(name))
    except metadata.PackageNotFoundError:
        return False
    return version >= _numbers(floor) and (not cap or version < _numbers(cap))


def _check_python() -> None:
    is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
    newest, where = (NEWEST_ON_INTEL_MACS, " on an Intel Mac") if is_intel_mac else (NEWEST, "")
    if not OLDEST <= sys.version_info[:2] <= newest:
        sys.exit(f"Fellwalk needs Python 3.{OLDEST[1]} to 3.{newest[1]}{where}; this is {sys.version.split()[0]}.")


def _bounds(requirement: str) -> tuple[str, ...]:
    """Its name, floor and cap. `packaging` would read more forms, but nothing is installed yet."""
    parts = _REQUIREMENT.fullmatch(requirement)
    assert parts is not None, f"write `{requirement}` as NAME>=FLOOR,<CAP"
    return parts.groups("")


def _holds(marker: str) -> bool:
    """For markers that are `==` and `!=` tests, joined by `and` and `or` with no brackets."""
    facts = {"sys_platform": sys.platform, "platform_machine": platform.machine()}

    def is_true(test: str) -> bool:
        name, operator, value = test.split()
        return (facts[name] == value.strip("'")) == (operator == "==")

    return not marker or any(all(map(is_true, either.split(" and "))) for either in marker.split(" or "))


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
    except (subprocess.SubprocessError, OSError, KeyboardInterrupt) as error:
        cause = "you skipped it" if isinstance(error, KeyboardInterrupt) else "no wheel could be installed"
        print(f"Going on without the {extra}: {cause}. To retry, delete {note}", file=sys.stderr)
        with contextlib.suppress(OSError):
            note.write_text(attempt, "utf-8")


def _numbers(version: str) -> list[int]:
    """Those of the release, so that an alpha counts as the version that it leads to."""
    return [int(number) for number in re.findall(r"\d+", re.split("[a-z+]", version)[0])]


def _run(command: Sequence[str | Path], advice: str) -> None:
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit(f"Set-up failed. {advice} When that is mended, run the same command again.")
