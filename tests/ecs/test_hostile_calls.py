"""No call of the public API may crash or hang a kernel. Under test, one that strays out of bounds raises."""

import faulthandler
import inspect
import random
import warnings

import numpy as np
import pytest
from numba.core.errors import NumbaError  # noqa: TID251

import engine
from engine import Simulation, Transform
from tests.scene.samples import PREFABS, scene_of
from tests.support import DATA

NAN, INF = float("nan"), float("inf")
NUMBERS = [NAN, INF, -INF, -1, 0, 0.5, 2, 1e9, -1e30, 1e300, 2**62]
ARRAYS = [(), (1, 2), (1, 2, 3), (0, 0, 0), (1, 2, 3, 4), np.zeros((0, 3)), np.ones((2, 3)), np.ones((3, 2))]
VALUES = [*NUMBERS, *ARRAYS, *((each, 1, each) for each in NUMBERS), None, True, "", "hero", "right_hand"]
NOT_CALLED = {"changed", "reconfigure", "overruled_by", "after_edit", "detach", "restore", "saved", "state"}
"""The hooks, which only the engine calls."""
EXPORTED = tuple(kind for name in engine.__all__ if inspect.isclass(kind := getattr(engine, name)))
RESOURCES = (engine.Solids, engine.Navigation, engine.Sounds, engine.Air)


def attempts(holder, values, dice):
    for name in sorted(set(dir(type(holder))) - NOT_CALLED):
        member = inspect.getattr_static(holder, name)
        if name[0] == "_":
            continue
        if inspect.isfunction(member):
            parameters = list(inspect.signature(member).parameters.values())[1:]
            named = [each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
            for _ in range(40 if named else 1):
                given = [each.name for each in named if each.default is each.empty or dice.random() < 0.3]
                arguments = {key: dice.choice(values if dice.random() < 0.6 else [(1, 2, 3), 0.5]) for key in given}
                yield f"{name}({arguments})", lambda name=name, arguments=arguments: getattr(holder, name)(**arguments)
        elif hasattr(member, "__set__") and getattr(member, "fset", True):
            for value in dice.sample(values, 14):
                yield f"{name} = {value}", lambda name=name, value=value: setattr(holder, name, value)


def abuse(sim, holder, values):
    for what, attempt in attempts(holder, values, random.Random(1)):
        try:
            attempt()
        except NumbaError:
            pytest.fail(f"{type(holder).__name__}.{what} reached a kernel with a type that it does not take")
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            assert "index is out of bounds" not in str(error), f"{type(holder).__name__}.{what}"
            continue
        try:
            sim.step()
        except Exception as error:
            error.add_note(f"after {type(holder).__name__}.{what}")
            raise
        for entity, place in sim.world.query(Transform):
            assert np.isfinite(place.position).all(), f"`{entity.name}` after {type(holder).__name__}.{what}"


@pytest.mark.parametrize("name", [*PREFABS, "the hero, the camera, the land and the resources"])
def test_any_argument_is_taken_or_refused(name):
    text = scene_of([(name if name in PREFABS else "lift", 3, 2)])
    with Simulation.from_yaml(text, folder=DATA) as sim:
        owners = [each for each in sim.world.names if (each.split("/")[0] == name) == (name in PREFABS)]
        found = {type(part): each for each in owners for part in sim.world.store.components(sim[each].id)}
    targets = [(kind, owner) for kind, owner in found.items() if issubclass(kind, EXPORTED)]
    targets = [(kind, owner) for kind, owner in targets if kind is not Transform or name in ("walker", "lift")]
    stranger = Simulation.from_yaml("entities: {x: {}}")["x"]
    faulthandler.dump_traceback_later(900, exit=True)
    try:
        for kind, owner in targets + [(kind, None) for kind in RESOURCES if name not in PREFABS]:
            with Simulation.from_yaml(text, folder=DATA) as sim, warnings.catch_warnings(action="ignore"):
                sim.world.delete(dead := sim.world.spawn(light={}))
                sim.step(2)
                holder = sim[owner][kind] if owner else sim.world.resource(kind)
                abuse(sim, holder, [*VALUES, sim["hero"], dead, stranger])
    finally:
        faulthandler.cancel_dump_traceback_later()
