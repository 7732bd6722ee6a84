"""`load_model`: one door for every model format."""

from pathlib import Path

from engine.assets.cache import cached_by_file
from engine.assets.model import Model
from engine.core.errors import DataError


@cached_by_file
def load_model(path: Path) -> Model:
    raise DataError("this kind of file cannot be read as a model", path)
