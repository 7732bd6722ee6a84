"""Copies of every object that a root reaches, which can be written back in place.

Objects keep their identity, so links, caches and scratch come back with the rest and none of it has to be declared.
An image is a list of shallow copies, one for each container, object or page of an array. It shares those that have
not changed with the image before it, so taking one is mostly comparing.
"""

import random
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from operator import is_
from types import CellType, FunctionType, MemberDescriptorType, MethodType, SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from engine.core.errors import warn

PAGE = 1 << 15
"""Bytes. A large array that changes in one place is copied only there."""
GROWTH = 1.5
"""What has become garbage is compared too, until there are so many times as many copies as at the last whole walk."""

_UNSET = object()
_ATOMS = frozenset({type(None), bool, int, float, str, bytes, type, np.float64, np.int64})
_OVERHEAD = 120
"""Bytes of a copy that holds nothing."""


class Copy:
    """One mutable thing, and what it held."""

    __slots__ = ("held", "target")

    def __init__(self, target: Any) -> None:
        self.target = target
        self.held: Any = self.read()

    def read(self) -> Any:
        return tuple(self.target)

    def is_current(self) -> bool:
        now = self.read()
        return len(now) == len(self.held) and all(map(is_, now, self.held))

    def write(self) -> None:
        self.target.clear()
        self.target.extend(self.held)

    def reached(self) -> Iterable[Any]:
        return self.held  # type: ignore[no-any-return]

    @property
    def size(self) -> int:
        return _OVERHEAD + 16 * len(self.held)


class _Set(Copy):
    __slots__ = ()

    def write(self) -> None:
        self.target.clear()
        self.target.update(self.held)


class _Dict(Copy):
    __slots__ = ()

    def read(self) -> Any:
        return (*self.target, *self.target.values())

    def write(self) -> None:
        self.target.clear()
        for key, value in zip(self.held[: len(self.held) // 2], self.held[len(self.held) // 2 :], strict=True):
            self.target[key] = value


class _Instance(Copy):
    """Its class is part of it, since a handle is retired by a change of class."""

    __slots__ = ()

    def __init__(self, target: Any) -> None:
        super().__init__(target)
        if sys.version_info < (3, 12):
            self.write()  # asking for `__dict__` has made its attributes slow to read, until the dict is filled anew

    def read(self) -> Any:
        attributes = self.target.__dict__
        return (type(self.target), *attributes, *attributes.values())

    def write(self) -> None:
        attributes, middle = self.target.__dict__, len(self.held) // 2 + 1
        attributes.clear()
        attributes.update(zip(self.held[1:middle], self.held[middle:], strict=True))
        if type(self.target) is not self.held[0]:
            object.__setattr__(self.target, "__class__", self.held[0])


class _Slots(Copy):
    __slots__ = ()

    def read(self) -> Any:
        return [getattr(self.target, slot.__name__, _UNSET) for slot in _slots_of(self.target.__class__)]

    def write(self) -> None:
        for slot, value in zip(_slots_of(self.target.__class__), self.held, strict=True):
            if value is not _UNSET:
                slot.__set__(self.target, value)
            elif hasattr(self.target, slot.__name__):
                slot.__delete__(self.target)


class _Cell(Copy):
    """A variable of a closure."""

    __slots__ = ()

    def read(self) -> Any:
        with suppress(ValueError):
            return (self.target.cell_contents,)
        return ()

    def write(self) -> None:
        if self.held:
            self.target.cell_contents = self.held[0]
        else:
            del self.target.cell_contents


class _ObjectArray(Copy):
    __slots__ = ()

    def write(self) -> None:
        for index, value in enumerate(self.held):
            self.target[index] = value


class _Page(Copy):
    __slots__ = ()

    def read(self) -> Any:
        return bytes(self.target)

    def is_current(self) -> bool:
        return self.held.startswith(self.target)  # type: ignore[no-any-return]  # unlike `==`, this is a memcmp

    def write(self) -> None:
        self.target[:] = self.held

    def reached(self) -> Iterable[Any]:
        return ()

    @property
    def size(self) -> int:
        return _OVERHEAD + len(self.held)


class _Random(Copy):
    """Python's generator of random numbers, or one of NumPy's."""

    __slots__ = ()

    def read(self) -> Any:
        return self.target.getstate() if isinstance(self.target, random.Random) else self.target.state

    def is_current(self) -> bool:
        return False

    def write(self) -> None:
        if isinstance(self.target, random.Random):
            self.target.setstate(self.held)
        else:
            self.target.state = self.held

    def reached(self) -> Iterable[Any]:
        return ()


Image: TypeAlias = Sequence[Copy]
_CONTAINERS = {dict: _Dict, list: Copy, deque: Copy, set: _Set, bytearray: Copy}
_GENERATORS = {random.Random: _Random, np.random.BitGenerator: _Random}


class Heap:
    """`is_followed` is asked of each function, and of each class but Python's containers and NumPy's arrays."""

    def __init__(self, is_followed: Callable[[type | FunctionType], bool]) -> None:
        self._is_followed = is_followed
        self._copiers: Callable[[type], list[type[Copy]] | None] = cache(self._copiers_of)
        self._root: object = None
        self._seen: dict[int, object] = {}
        self._latest: list[Copy] = []
        self._most = 0.0

    def take(self, root: object) -> Image:
        if root is self._root and len(self._latest) < self._most:
            changed = [at for at, copy in enumerate(self._latest) if not copy.is_current()]
            for at in changed:
                self._latest[at] = copy = type(self._latest[at])(self._latest[at].target)
                self._walk(copy.reached(), copy.target, {})
        else:
            known = {(id(copy.target), type(copy)): copy for copy in self._latest if copy.is_current()}
            pages = {_address(copy.target): copy for copy in known.values() if type(copy) is _Page}
            self._root, self._seen, self._latest = root, {}, []
            self._walk([root], None, known | pages)
            self._most = GROWTH * len(self._latest) + 100
        return list(self._latest)

    def _walk(self, objects: Iterable[Any], holder: object, known: dict[Any, Copy]) -> None:
        """Watch all that is new among them and beyond. `known` are copies that may be used again."""
        seen, waiting = self._seen, [(objects, holder)]
        while waiting:
            objects, holder = waiting.pop()
            for each in objects:
                if type(each) in _ATOMS or id(each) in seen or (copiers := self._copiers(type(each))) is None:
                    continue
                seen[id(each)] = each
                for copier in copiers:
                    self._latest.append(copy := known.get((id(each), copier)) or copier(each))
                    waiting.append((copy.reached(), each))
                if isinstance(each, np.ndarray | np.void):
                    waiting.append((self._array(each, known), holder))
                elif isinstance(each, Iterator) and not copiers and not hasattr(holder, "restore"):
                    what = f"the {type(each).__name__} in a {type(holder).__name__} cannot be rewound"
                    warn(what, hint="keep plain data there, or give the class `saved` and `restore` methods")
                else:
                    waiting.append((self._fixed_parts(each), holder))

    def _array(self, array: Any, known: dict[Any, Copy]) -> Iterable[Any]:
        """A view is copied with the array that owns its memory."""
        for base in (array.base, getattr(array.base, "base", None)):  # the second is for `as_strided`
            if isinstance(base, np.ndarray):
                return (base,)
        if not (isinstance(array, np.ndarray) and array.flags.writeable and array.nbytes):
            return ()
        if array.dtype.hasobject:
            self._latest.append(copy := _ObjectArray(array.ravel("K")))
            return copy.reached()
        memory = np.asarray(array).ravel("K").view(np.uint8).data
        for page in (memory[start : start + PAGE] for start in range(0, len(memory), PAGE)):
            self._latest.append((known and known.get(_address(page))) or _Page(page))
        return ()

    def _fixed_parts(self, each: Any) -> Iterable[Any]:
        match each:
            case tuple() | frozenset():
                return each
            case FunctionType() if self._is_followed(each):
                return (*(each.__closure__ or ()), *(each.__defaults__ or ()))
            case MethodType():
                return each.__self__, each.__func__
            case partial():
                return each.func, *each.args, *each.keywords.values()
            case np.random.Generator():
                return (each.bit_generator,)
            case np.random.RandomState():
                return (each._bit_generator,)
        return ()

    def _copiers_of(self, kind: Any) -> list[type[Copy]] | None:
        """None for what is neither copied nor looked into."""
        is_plain = kind.__module__ in ("builtins", "collections", "functools", "itertools", "random")
        is_numpy = kind.__module__.partition(".")[0] == "numpy"
        is_own = kind is SimpleNamespace or (not (is_plain or is_numpy) and self._is_followed(kind))
        if issubclass(kind, type | Enum | str) or not (is_plain or is_numpy or is_own):
            return None
        copiers: list[type[Copy]] = [
            copier for base, copier in (_CONTAINERS | _GENERATORS | {CellType: _Cell}).items() if issubclass(kind, base)
        ]
        if is_own and kind.__dictoffset__ and not issubclass(kind, tuple):
            copiers.append(_Instance)
        if is_own and _slots_of(kind):
            copiers.append(_Slots)
        return copiers


def put_back(image: Image) -> None:
    for copy in image:
        if not copy.is_current():
            copy.write()


def size_beside(image: Image, other: Image) -> int:
    """The bytes that it takes, beyond what it shares with the other."""
    return 8 * len(image) + sum(copy.size for copy in set(image).difference(other))


def _address(page: memoryview) -> tuple[int, int]:
    return np.frombuffer(page, np.uint8).ctypes.data, len(page)


@cache
def _slots_of(kind: type) -> list[MemberDescriptorType]:
    members = (member for base in kind.__mro__ if "__slots__" in vars(base) for member in vars(base).values())
    return [member for member in members if isinstance(member, MemberDescriptorType)]
