"""The arrays that attributes hand out. They are copies, so `transform.position[0] = x` could only be lost."""

import sys
from typing import Any

import numpy as np


class Copied(np.ndarray[Any, Any]):
    """An ordinary array, but that writing to it while nothing holds it is an error. Arithmetic gives plain arrays."""

    __slots__ = ("attribute",)
    __array_priority__ = -1.0  # so that arithmetic with a plain array has no call of `__array_wrap__`
    attribute: str

    def __setitem__(self, index: Any, value: Any) -> None:
        holders = sys.getrefcount(self)
        if not _unheld:
            _unheld.append(holders)
        elif holders <= _unheld[0] and hasattr(self, "attribute") and not self._is_local():
            raise TypeError(f"`{self.attribute}` gives a copy, so this would change nothing: assign the whole of it")
        super().__setitem__(index, value)

    def _is_local(self) -> bool:
        """To the code that is writing to it. From Python 3.14, such a variable may not be counted as a reference."""
        return any(local is self for local in sys._getframe(2).f_locals.values())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        if return_scalar:
            return array[()]
        return array if array is self else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def copied(values: Any, attribute: str) -> Copied:
    array = np.array(values).view(Copied)
    array.attribute = attribute
    return array


_unheld: list[int] = []
"""The count of references to an array that nothing holds, which the next line measures."""
copied([0], "")[0] = 0
