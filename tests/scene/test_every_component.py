"""What must hold for every field of every registered component and resource."""

import copy
import shutil
from typing import get_args

import numpy as np
import pytest

from engine import DataError, Entity, Simulation
from engine.ecs.component import Declared
from engine.ecs.fields import Role
from tests.scene.samples import PREFABS, WEIGHTY, scene_of
from tests.scene.snapshots import assert_alike
from tests.support import DATA

pytestmark = pytest.mark.filterwarnings("ignore:.*alpha does nothing")
each_sample = pytest.mark.parametrize("name", PREFABS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(DATA, tmp_path_factory.mktemp("samples") / "data")


@pytest.fixture
def path(folder, name):
    (path := folder / f"{name}.scene.yaml").write_text(scene_of([(name, 3, 2)]), encoding="utf-8")
    return path


@pytest.fixture
def sim(path):
    with Simulation.load(path) as sim:
        sim.input.hold(move=(0.3, 1))
        sim.step(12)
        yield sim


def fields_of(sim):
    """`(where, holder, field)` for all that is not scratch."""
    world = sim.world
    holders = [(entity.name, part) for entity in world.entities.values() for part in world.store.components(entity.id)]
    holders += [("", resource) for resource in world.resources.values()]
    return [
        (f"{owner}.{type(holder).__name__}.{key}", holder, field)
        for owner, holder in holders
        if isinstance(holder, Declared)
        for key, field in holder.fields.items()
        if field.role is not Role.SCRATCH
    ]


def other_values(sim, field, value):
    """Candidates, none of them far from `value`."""
    if field.role is Role.LINK:
        return [sim.world.names[name] for name in ("hero", "land") if sim.world.names[name] != value]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, str) and not value.endswith(".glsl"):
        return [*(word for word in get_args(field.base) if word != value), f"{value}s"]
    if isinstance(value, np.ndarray) and value.dtype.kind in "bi":
        return [~value if value.dtype.kind == "b" else value + 1]
    if is_numbers(value):
        plain = np.where(np.isfinite(value), value, 1.0)
        candidates = plain * 0.875 + 0.0625, plain * 0.875, plain + 0.125
        return [type(value)(each.tolist()) if isinstance(value, tuple | float) else each for each in candidates]
    return []


def is_numbers(value):
    if isinstance(value, tuple):
        return bool(value) and all(isinstance(each, float) for each in value)
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size > 0)


def text_of(value):
    return value.name if isinstance(value, Entity) else repr(np.asarray(value).tolist() if is_numbers(value) else value)


def test_every_component_has_a_sample(folder):
    with Simulation.from_yaml(scene_of([(name, 0, 0) for name in PREFABS]), folder=folder) as sim:
        used = {key for built in sim.world.host.ledger.built.values() for key in built.configs}
        assert set(sim.registry.components) - used == set(), "add one to tests/scene/samples.py"


@each_sample
def test_changing_any_field_changes_the_hash(sim):
    first, tried = sim.state_hash(), 0
    for where, holder, field in fields_of(sim):
        value = copy.copy(field.load(holder)) if field.in_row else field.load(holder)
        for other in [each for each in other_values(sim, field, value) if text_of(each) != text_of(value)][:1]:
            field.store(holder, other)
            assert sim.state_hash() != first, where
            field.store(holder, value)
            tried += 1
    assert sim.state_hash() == first
    assert tried > 80


def assign_all(sim):
    """Gives every public field another value that it takes."""
    changed = []
    for where, holder, field in fields_of(sim):
        value = getattr(holder, field.name)
        for other in other_values(sim, field, value) if field.name[0] != "_" and not field.readonly else ():
            try:
                setattr(holder, field.name, other)
            except DataError:
                assert text_of(getattr(holder, field.name)) == text_of(value), f"{where} was refused, yet changed"
            else:
                changed.append(where)
                break
    assert len(changed) > 25
    return values_of(sim, changed)


def values_of(sim, places):
    return {where: text_of(field.load(holder)) for where, holder, field in fields_of(sim) if where in places}


@each_sample
def test_what_play_assigns_survives_a_save(sim, path, name):
    assigned = assign_all(sim)
    sim.save()
    with Simulation.load(path) as other:
        other.input.hold(move=(0.3, 1))
        other.restore()
        assert values_of(other, assigned) == assigned
        for _ in range(1 if name in WEIGHTY else 3):
            assert_alike(sim, other)
            sim.step()
            other.step()


@each_sample
@pytest.mark.parametrize("edit", ["a new entity", "the terrain"])
def test_what_play_assigns_survives_a_reload(sim, path, edit):
    assigned, world = assign_all(sim), sim.world
    text = path.read_text(encoding="utf-8")
    old, new = ("\nwiring:", "\n  added: {}\nwiring:") if edit == "a new entity" else ("- 40\n", "- 40.5\n")
    path.write_text(text.replace(old, new), encoding="utf-8")
    sim.reload()
    assert (sim.world is world) == (edit == "a new entity")
    assert values_of(sim, assigned) == assigned


@each_sample
def test_no_field_takes_a_number_outside_its_range(sim):
    first, tried = sim.state_hash(), 0
    for where, holder, field in fields_of(sim):
        value = getattr(holder, field.name)
        if not is_numbers(value):
            continue
        low, high = field.limits
        for number in np.nan, np.inf, low - 1 - abs(low), high + 1 + abs(high):
            bad = np.full(np.shape(value), number).tolist()
            if field.name[0] != "_" and not field.readonly and not field.tidy:
                with pytest.raises(DataError, match=field.key):
                    setattr(holder, field.name, bad)
                    pytest.fail(f"{where} took {bad}")
                tried += 1
        if field.in_row:
            with pytest.raises(DataError):
                holder.restore({field.key: np.full(np.shape(value), np.nan)})
                pytest.fail(f"{where} took NaN from a save")
    assert sim.state_hash() == first
    assert tried > 80
