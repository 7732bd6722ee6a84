"""Debug drawing. Each module here that has `LAYERS`, a dict of `Layer` by its switch's label, joins the Draw menu."""

import importlib
import pkgutil
from functools import cache

from engine.inspector.layers.strokes import Layer


@cache
def all_layers() -> dict[str, Layer]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return {label: layer for module in modules for label, layer in getattr(module, "LAYERS", {}).items()}
