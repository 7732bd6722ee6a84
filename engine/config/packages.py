"""Files that a scene names inside an installed distribution, as `package:NAME/PATH`. None of its code is run."""

import re
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import DataError, suggest

PREFIX = "package:"
_FORM = re.compile(r"([A-Za-z0-9][A-Za-z0-9._-]*)/(.+)")


@dataclass(frozen=True)
class Packaged:
    distribution: str
    member: str
    """Its path from the folder that packages are installed in."""


PACKAGED: dict[Path, Packaged] = {}
"""Each that this process has found, so that an export can take it along as part of its package."""


def packaged_file(reference: str) -> Path:
    """PATH may leave out leading folders, so long as one file ends that way."""
    from importlib import metadata

    if not (parts := _FORM.fullmatch(reference.removeprefix(PREFIX))):
        raise DataError(f"`{reference}` names no file", hint=f"write {PREFIX}NAME/FILE")
    name, ending = parts.groups()
    try:
        distribution = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        raise DataError(f"the package `{name}` is not installed", hint="add it to the project's dependencies") from None
    members = [file for file in distribution.files or () if ".." not in file.parts]
    matches = [file.as_posix() for file in members if f"/{file.as_posix()}".endswith(f"/{ending}")]
    if not matches:
        raise DataError(f"`{name}` has no file `{ending}`", hint=suggest(ending, [file.name for file in members]))
    if len(matches) > 1:
        raise DataError(
            f"`{name}` has {len(matches)} files called `{ending}`", hint=f"write one whole, as {matches[0]}"
        )
    path = Path(str(distribution.locate_file(matches[0]))).resolve()
    PACKAGED[path] = Packaged(distribution.name, matches[0])
    return path
