"""Keeps on disk what is worked out from rigs, clips and arrays, by their contents."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from engine.assets.cache import cached_by_assets
from engine.assets.clip import Clip
from engine.assets.material import Material
from engine.assets.rig import Rig
from engine.core.disk_cache import cached_on_disk, content_key

Maker = TypeVar("Maker", bound=Callable[..., Any])

_REMEMBERED_KEYS = 512


def cached_by_contents(make: Maker) -> Maker:
    """`make` reads nothing but its arguments, and of a rig no more than `key_of` does."""

    @wraps(make)
    def make_once(*arguments: object) -> Any:
        return cached_on_disk([key_of(a) if isinstance(a, Rig | Clip) else a for a in arguments], make, *arguments)

    return cast(Maker, make_once)


def _key_of(asset: Rig | Clip) -> str:
    """Of a rig, all but its materials, where its file is, and its clips after the first, which may calibrate it."""
    if isinstance(asset, Clip):
        return content_key([asset])
    model, saved = replace(asset.model, clips=asset.model.clips[:1]), asset.saved and replace(asset.saved, clips=())
    return content_key([replace(asset, model=model, saved=saved)], ignoring=(Material, Path))


key_of = cached_by_assets(_key_of, _REMEMBERED_KEYS)
