"""Tells a misspelt event in wiring from one that some code emits."""

import re
import sys
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from types import CodeType
from typing import Any

from engine.core.errors import warn
from engine.ecs.world import World, is_built_in
from engine.gameplay.schema import WireConfig

_ALIKE = 0.8


def check_event_names(world: World, wires: Iterable[WireConfig]) -> None:
    """Any name may be emitted from Python, so one that is not known is suspicious only if it is nearly another."""
    known = {"start", *world.events.declared, *world.host.registry.events}
    if strangers := [wire for wire in wires if wire.on and wire.on not in known]:
        known.update(_words_near_emit(world.host.registry.plugins))
        for wire in strangers:
            rivals = sorted(name for name in known if _stem(name) != _stem(wire.on or ""))
            if wire.on not in known and (close := get_close_matches((wire.on or "").lower(), rivals, 1, _ALIKE)):
                warn(f"nothing is known to emit `{wire.on}`", wire.where("on"), f"did you mean `{close[0]}`?")


def _stem(name: str) -> str:
    """`wave_1` and `wave_2` are two events, not a slip."""
    return re.sub(r"\d+", "", name)


def _words_near_emit(plugins: Iterable[Any]) -> Iterator[str]:
    """The text constants of a game's own functions that call `emit`, which spares most games `registry.emits`."""
    spaces = [getattr(plugin, "__globals__", {}) for plugin in plugins if not is_built_in(plugin)]
    packages = {space.get("__name__", "").partition(".")[0] for space in spaces}
    spaces += [vars(module) for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages]
    members = [member for space in spaces for member in space.values() if not is_built_in(member)]
    members += [member for kind in members if isinstance(kind, type) for member in vars(kind).values()]
    codes = [code for member in members if isinstance(code := getattr(member, "__code__", None), CodeType)]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        if "emit" in code.co_names:
            yield from (word for word in code.co_consts if isinstance(word, str) and word.isidentifier())
