"""Declaring a component, and what a handle does once its entity, component or world is gone."""

import contextlib
import re

import numpy as np
import pytest

from engine import (
    Agent,
    Animator,
    Character,
    Collider,
    Component,
    DataError,
    Entity,
    Follow,
    GoneError,
    Light,
    Phase,
    Positive,
    Simulation,
    Transform,
    link,
    scratch,
    setting,
    state,
)
from engine.ecs.handle import Handle
from tests.scene.samples import PREFABS, scene_of
from tests.support import DATA, ROOT, refusal


class Fuse(Component):
    shorthand = "seconds"

    seconds: Positive = setting(3.0, unit="s")
    sparks: list[int] = state([])
    lit_by: Entity | None = link()
    glow: float = scratch(0.0)


def fuses(registry):
    registry.component("fuse", Fuse)


def test_the_declaration_in_the_architecture_page_is_short_and_does_it_all(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    code = re.search(r"### A component\n.*?```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(code.splitlines()) < 30
    (tmp_path / "heat_from_the_docs.py").write_text(code, encoding="utf-8")
    (path := tmp_path / "main.yaml").write_text("plugins: heat_from_the_docs\nentities: {pot: {heat: {cooling: 6}}}")
    sim = Simulation.load(path)
    from heat_from_the_docs import Heat

    first = sim.state_hash()
    sim["pot"][Heat].degrees = 100
    assert sim.state_hash() != first
    sim.step(30)
    sim.save(tmp_path / "save.json")
    sim.step(30)
    sim.restore(tmp_path / "save.json")
    assert sim["pot"][Heat].degrees == pytest.approx(97)
    path.write_text(path.read_text().replace("6", "12.0"))
    sim.reload()
    sim.step(30)
    assert sim["pot"][Heat].degrees == pytest.approx(91)
    with pytest.raises(DataError, match="cooling must be more than 0"):
        sim["pot"][Heat].cooling = -1


def test_a_value_that_yaml_refuses_is_refused_from_python_and_from_wiring():
    assert "0" in refusal("entities: {a: {fuse: -1}}", plugins=[fuses]).message
    wired = "entities: {a: {fuse: 2, wiring: {on: start, do: {set: self.fuse.seconds, to: -1}}}}"
    assert "more than 0" in refusal(wired, plugins=[fuses]).message
    fuse = Simulation.from_yaml("entities: {a: {fuse: 2}}", plugins=[fuses])["a"][Fuse]
    for bad in -1, 0, float("nan"), "soon", None, [1]:
        with pytest.raises(DataError, match="seconds"):
            fuse.seconds = bad
    assert fuse.seconds == 2


def test_each_role_is_kept_as_it_says(tmp_path):
    sim = Simulation.from_yaml("entities: {a: {fuse: {}}, b: {fuse: {}}, match: {}}", plugins=[fuses])
    fuse, first = sim["a"][Fuse], sim.state_hash()
    fuse.glow = 1.0
    assert sim.state_hash() == first
    fuse.sparks.append(4)
    fuse.lit_by = sim["match"]
    sim.save(tmp_path / "save.json")
    sim.restore(tmp_path / "save.json")
    fuse = sim["a"][Fuse]
    assert (fuse.sparks, fuse.lit_by, fuse.glow, sim["b"][Fuse].sparks) == ([4], sim["match"], 0, [])
    sim.world.delete(sim["match"])
    sim.step()
    assert fuse.lit_by is None


@pytest.fixture
def everything():
    with Simulation.from_yaml(scene_of([(name, 0, 0) for name in PREFABS]), folder=DATA) as sim:
        sim.step(2)
        yield sim


def handles(sim, names):
    parts = (part for name in names for part in sim.world.store.components(sim[name].id))
    return [part for part in parts if isinstance(part, Handle)]


def test_a_misspelt_attribute_of_any_component_is_refused(everything):
    for entity in everything.world.entities.values():
        for part in everything.world.store.components(entity.id):
            with pytest.raises(AttributeError):
                part.colour = 1
                pytest.fail(f"{type(part).__name__} took it")


def test_writing_into_an_array_that_is_a_copy_says_so(everything):
    place = everything["lamp"][Transform]
    for name in "position", "rotation", "scale", "local_position", "quaternion":
        with pytest.raises((ValueError, TypeError), match=name):
            getattr(place, name)[0] = 5
    before = place.position
    place.position += (1, 0, 0)
    assert place.position == pytest.approx(before + np.array([1, 0, 0]))


def test_no_array_of_any_component_swallows_a_write(everything):
    swallowed = set()
    for part in handles(everything, everything.world.names):
        for name in (name for name in dir(type(part)) if name[0] != "_"):
            if isinstance(before := getattr(part, name, None), np.ndarray) and before.size:
                before = np.array(before)
                with contextlib.suppress(TypeError, ValueError):
                    getattr(part, name)[...] = before == 0
                    swallowed |= {f"{type(part).__name__}.{name}"} if (getattr(part, name) == before).all() else set()
    assert not swallowed, " ".join(sorted(swallowed))


@pytest.mark.parametrize("end", ["deleted", "closed", "restored"])
def test_every_handle_raises_once_its_entity_or_world_is_gone(everything, end, tmp_path):
    held = handles(everything, [name for name in everything.world.names if name.split("/")[0] in PREFABS])
    if end == "deleted":
        for name in PREFABS:
            everything.world.delete(everything[name])
        everything.step()
    elif end == "closed":
        everything.close()
    else:
        everything.restore(everything.save(tmp_path / "save.json"))
    assert len(held) > 40
    for handle in held:
        for name in {name for name in dir(type(handle)) if name[0] != "_"} - {"entity", "row"}:
            with pytest.raises(GoneError):
                getattr(handle, name)


def test_a_rigid_body_keeps_its_only_collider(everything):
    with pytest.raises(DataError, match="Collider of `crate` cannot go while the RigidBody"):
        everything["crate"].remove(Collider)


def test_an_entity_of_another_world_is_refused(everything):
    stranger = Simulation.from_yaml("entities: {x: {}, y: {character: {}}}")["y"]
    for use in (
        lambda: everything.world.delete(stranger),
        lambda: everything.world.spawn("lamp", parent=stranger),
        lambda: setattr(everything["camera"][Follow], "target", stranger),
        lambda: everything["follower"][Agent].follow(stranger),
        lambda: everything["lamp"][Transform].attach(stranger[Transform]),
    ):
        with pytest.raises(DataError, match="world"):
            use()
    with pytest.raises(ValueError, match="another entity"):
        everything["lamp"].add(stranger[Character])


def test_a_component_that_another_needs_cannot_be_removed(everything):
    for name, kind in ("camera", Transform), ("follower", Character):
        with pytest.raises(DataError, match="needs it"):
            everything[name].remove(kind)
    everything["follower"].remove(Agent)
    everything["lamp/bulb"].remove(Light)
    everything.step()


def test_any_component_can_be_removed_or_says_why_not(everything):
    world, removed = everything.world, 0
    for _ in range(3):  # what was needed may be free to go the next time round
        for entity in list(world.entities.values()):
            for part in list(world.store.components(entity.id)) if entity.alive else ():
                try:
                    entity.remove(type(part))
                except DataError:
                    continue
                removed += 1
                everything.step()
    assert removed > 50


def test_systems_run_before_and_after_others():
    ran = []

    def system(name):
        def run(_):
            ran.append(name)

        run.__name__ = name
        return run

    def plugin(registry):
        registry.system(Phase.LOGIC, system("last"), after="middle")
        registry.system(Phase.LOGIC, middle := system("middle"))
        registry.system(Phase.LOGIC, system("first"), before=middle)

    def circular(registry):
        registry.system(Phase.LOGIC, system("hen"), after="egg")
        registry.system(Phase.LOGIC, system("egg"), after="hen")

    Simulation.from_yaml("entities: {}", plugins=[plugin]).step()
    assert ran == ["first", "middle", "last"]
    with pytest.raises(ValueError, match="hen -> egg -> hen"):
        Simulation.from_yaml("entities: {}", plugins=[circular])


def test_a_registered_handler_hears_every_world(tmp_path):
    heard = []
    sim = Simulation.from_yaml("entities: {}", plugins=[lambda registry: registry.on("died", heard.append)])
    for _ in range(2):
        sim.events.emit("died")
        sim.step()
        assert heard.pop().world is sim.world
        sim.restore(sim.save(tmp_path / "save.json"))
    assert not heard


def test_a_handler_that_raises_costs_the_others_nothing():
    sim, heard = Simulation.from_yaml("entities: {a: {}}"), []
    sim.events.on("first", lambda _: 1 / 0)
    sim.events.on("*", lambda event: heard.append(event.name))
    sim.events.emit("first")
    sim.events.emit("second")
    with pytest.raises(ZeroDivisionError):
        sim.step()
    sim.step(2)
    assert heard == ["first", "second"]


def test_local_pose_is_relative_to_the_parent():
    sim = Simulation.from_yaml(
        "entities: {cart: {transform: {position: [10, 0, 0], rotation: [0, 90, 0], scale: 2}, children: {load: {}}}}"
    )
    load = sim["cart/load"][Transform]
    load.local_position, load.local_rotation = (0, 0, 1), (0, -30, 0)
    assert load.position == pytest.approx((12, 0, 0), abs=1e-5)
    assert load.rotation == pytest.approx((0, 60, 0), abs=1e-4)


def test_a_socketed_entity_keeps_what_is_assigned_as_an_offset_from_its_joint(everything):
    torch = everything["walker/torch"][Transform]
    torch.local_position = (0, 0.5, 0)
    everything.step(20)
    hand = everything["walker"][Animator].joint_position("right_hand")
    assert np.linalg.norm(torch.position - hand) == pytest.approx(0.5, abs=1e-3)
