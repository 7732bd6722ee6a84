"""What a file uses that is not drawn. It matters only once the file is shown, not when it lends its clips."""

from collections.abc import Iterable
from pathlib import Path

from engine.assets.cache import cached_by_assets
from engine.assets.model import Model
from engine.core.errors import warn

MAX_WARNINGS = 50


def warn_of_undrawn(features: Iterable[str], path: Path) -> None:
    for feature in list(features)[:MAX_WARNINGS]:
        warn(f"this file uses {feature}, which is not drawn", path, "the rest is shown without it")


@cached_by_assets
def warn_once(model: Model) -> None:
    warn_of_undrawn(model.undrawn, model.path)
