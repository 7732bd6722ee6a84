"""What a component or a resource does to be saved, where declared fields or those of a dataclass do not say it all.

To open a save, the scene is built as its files now stand, the deleted entities go, the spawned ones are built again,
and then each `restore` is handed what its `saved` returned: components first, oldest entity first, then resources.
So `saved` covers only what play can change, and says it in names, never in row numbers or raw records.

- `saved` may return whatever `scene/encoding.py` holds. It comes back as it was, but for a deleted entity, which comes
  back as one that is not `alive`. It is hashed too, with whatever more a `state()` method returns.
- The save may be older than the code or the scene: `restore` keeps what it has for a key that is missing, and ignores
  one that it does not know. If it raises `ValueError`, `KeyError`, `IndexError` or `TypeError`, the player is warned
  and the rest of the save still opens. Whatever reaches a kernel as an index must be checked.
- A component is filed under its YAML key. A resource, or a component with no key, is filed under the name of its class,
  or under its `saved_as` attribute if it has one. The engine's own have `engine.` in front, so no game's can clash.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np

from engine.core.arrays import Record, Records

Saved: TypeAlias = dict[str, Any]


@runtime_checkable
class Saveable(Protocol):
    def saved(self) -> Saved: ...

    def restore(self, saved: Saved) -> None: ...


def saved_fields(records: Record | Records, names: Iterable[str]) -> Saved:
    """The named fields of one record, as numbers and lists, or of an array of records, as arrays."""
    is_array = isinstance(records, np.ndarray)
    return {name: np.array(records[name]) if is_array else records[name].tolist() for name in names}


def restore_fields(records: Record | Records, saved: Mapping[str, Any], names: Iterable[str]) -> None:
    """Write back those of `names` that `saved` has. Raises `ValueError`, having written none, if one does not fit."""
    fitted = {name: fit(saved[name], records[name], name) for name in names if name in saved}
    for name, value in fitted.items():
        records[name] = value


def fit(value: Any, like: Any, name: str) -> Any:
    """`value` as an array with the shape and type of `like`, and no NaN."""
    array = np.asarray(value)
    if array.shape != like.shape or array.dtype.kind not in "biuf" or np.isnan(array).any():
        raise ValueError(f"`{name}` is not {'numbers of shape ' + str(like.shape) if like.shape else 'a number'}")
    return array.astype(like.dtype)


def is_frozen(component: object) -> bool:
    """Whether it is a dataclass whose fields cannot be assigned."""
    return bool(getattr(getattr(component, "__dataclass_params__", None), "frozen", False))
