import gc
from dataclasses import dataclass

import esper
import pytest

from engine import Config, GoneError, Phase, Simulation, Transform
from engine.config.values import Number
from engine.ecs.bindings import InputSettings
from tests.support import refusal


class HeatConfig(Config):
    degrees: Number = 0.0


@dataclass
class Heat:
    degrees: float


@dataclass
class Mark:
    pass


def warm(world):
    for _, heat in world.query(Heat):
        heat.degrees += 1


def heating(registry):
    registry.component("heat", HeatConfig, lambda _, config: Heat(config.degrees))
    registry.system(Phase.LOGIC, warm)


def kitchen(**options):
    return Simulation.from_yaml(
        "entities: {pot: {heat: {degrees: 20}}, pan: {heat: }, lid: }", plugins=[heating], **options
    )


def test_systems_run_by_phase_and_then_by_registration():
    order = []

    def plugin(registry):
        for phase, name in ((Phase.CAMERA, "c"), (Phase.LOGIC, "a"), (Phase.EFFECTS, "d"), (Phase.LOGIC, "b")):
            registry.system(phase, lambda _, name=name: order.append(name))

    Simulation.from_yaml("entities:", plugins=[plugin]).step(2)
    assert "".join(order) == "abcdabcd"


def test_a_system_waits_for_the_resource_that_it_needs_but_not_a_tick_longer():
    class Stove:
        def __init__(self, world):
            pass

    ran = []

    def cooking(registry):
        registry.system(Phase.LOGIC, lambda world: world.tick == 2 and world.resource(Stove))
        registry.system(Phase.EFFECTS, lambda world: ran.append(world.tick), needs=Stove)

    Simulation.from_yaml("entities:", plugins=[cooking]).step(4)
    assert ran == [2, 3]


def test_a_query_follows_every_change_and_is_the_callers_own():
    sim = kitchen()
    world, pot, lid = sim.world, sim["pot"], sim["lid"]

    def names(*kinds):
        return [entity.name for entity, *_ in world.query(*kinds)]

    world.query(Heat).clear()
    assert (names(Heat), names(Heat, Mark)) == (["pot", "pan"], [])
    lid.add(Heat(1)), lid.add(Mark()), pot.add(Mark())
    assert (names(Heat), names(Heat, Mark)) == (["pot", "pan", "lid"], ["pot", "lid"])
    pot.add(Heat(99)), lid.remove(Mark)
    assert [heat.degrees for _, heat, _ in world.query(Heat, Mark)] == [99]
    world.delete_now(pot)
    assert (names(Heat), names(Heat, Mark)) == (["pan", "lid"], [])
    sim.close()
    for use in lambda: names(Heat), lambda: lid[Heat], sim.step:
        with pytest.raises(GoneError):
            use()


def test_a_plugin_cannot_be_added_twice():
    with pytest.raises(ValueError, match="twice"):
        Simulation.from_yaml("entities:", plugins=[heating, heating])


def test_simulations_in_one_process_do_not_mix():
    first, second = kitchen(), kitchen()
    for _ in range(3):
        first.step(2)
        second.step()
    assert (first["pot"][Heat].degrees, second["pot"][Heat].degrees) == (26, 23)
    assert first.state_hash() != second.state_hash()
    second.step(3)
    assert first.state_hash() == second.state_hash()
    second["pan"][Heat].degrees += 1e-9
    assert first.state_hash() != second.state_hash()


def test_a_world_is_freed_when_closed_or_dropped_but_not_under_a_live_handle():
    gc.collect()
    kitchen().close()
    before = len(esper.list_worlds())
    pot = kitchen()["pot"]
    for _ in range(5):
        kitchen().step()
    gc.collect()
    kitchen().close()
    assert len(esper.list_worlds()) == before + 1 and pot[Heat].degrees == 20


def test_deleting_waits_for_the_end_of_the_tick_and_may_be_asked_twice():
    sim = kitchen()
    pot, handle = sim["pot"], sim["pot"][Transform]
    pot.add(Mark())
    sim.world.delete(pot)
    sim.world.delete(pot)
    assert [entity.name for entity, *_ in sim.world.query(Transform, Heat, Mark)] == ["pot"]
    sim.step()
    assert not pot.alive and not sim.world.query(Transform, Heat, Mark)
    sim.world.delete(pot)
    sim.step(2)
    with pytest.raises(RuntimeError, match="was removed"):
        handle.position = (1, 2, 3)


def test_events_arrive_in_order_to_handlers_that_nothing_else_holds():
    sim, heard = kitchen(), []
    for listener in "ab":
        sim.events.on("boil", lambda event, listener=listener: heard.append((listener, event.data["n"])))
    sim.events.on("boil", lambda _: sim.events.emit("whistle"))
    gc.collect()
    for n in range(2):
        sim.events.emit("boil", sim["pot"], n=n)
    sim.step()
    assert heard == [("a", 0), ("b", 0), ("a", 1), ("b", 1)] and sim.events.counts["whistle"] == 0
    sim.step()
    assert sim.events.counts["whistle"] == 2


FAMILY = """
entities:
  hand: {transform: {position: [0, 0, 1], parent: arm}}
  arm: {transform: {position: [1, 0, 0], rotation: [0, 90, 0], parent: body}}
  body: {transform: {position: [10, 0, 0], rotation: [0, 0, 90], scale: 2}}
"""


def test_children_follow_their_parents_at_once_and_go_with_them():
    sim = Simulation.from_yaml(FAMILY)
    hand = sim["hand"][Transform]
    assert hand.position == pytest.approx((10, 4, 0)) and hand.forward == pytest.approx((0, 1, 0))
    sim["body"][Transform].position += (0, 0, 5)
    assert hand.position == pytest.approx((10, 4, 5))
    hand.position, hand.rotation = (1, 2, 3), (10, 20, 30)
    assert [*hand.position, *hand.rotation] == pytest.approx([1, 2, 3, 10, 20, 30])
    sim.world.delete(sim["body"])
    sim.step()
    assert not sim.world.entities


def test_drawing_blends_between_ticks_except_after_a_teleport():
    sim = Simulation.from_yaml(FAMILY)
    body = sim["body"][Transform]
    sim.step()
    body.position = (14, 0, 0)
    assert body.rows.matrices(0.25)[sim["hand"][Transform].row, :, 3] == pytest.approx((11, 4, 0))
    body.teleport((14, 0, 0))
    assert body.rows.matrices(0.25)[sim["hand"][Transform].row, :, 3] == pytest.approx((14, 4, 0))


def test_bad_transforms_are_refused():
    assert "cycle" in refusal("entities: {a: {transform: {parent: b}}, b: {transform: {parent: a}}}").message
    with pytest.raises(ValueError, match="finite"):
        kitchen()["pot"][Transform].position = (float("nan"), 0, 0)


def test_input_is_fixed_for_a_tick_and_a_press_lasts_one():
    sim, seen = kitchen(), []
    sim.world.add_system(
        Phase.LOGIC, lambda w: seen.append((w.input.vector("move"), w.input.pressed("jump"), w.input.pressed("run")))
    )
    sim.input.hold(move=(0, 1), run=True)
    for _ in range(2):
        sim.input.press("jump")
        sim.step()
    sim.step()
    sim.input.release()
    sim.step()
    assert seen == [((0, 1), True, True), ((0, 1), True, False), ((0, 1), False, False), ((0, 0), False, False)]
    with pytest.raises(ValueError, match="did you mean `jump`"):
        sim.input.press("jmup")


def test_actions_are_bound_in_yaml():
    sim = Simulation.from_yaml("input: {actions: {jump: [J, pad_b], lean: {positive: e, negative: q}}}")
    levels = {"j": 1, "q": 1, "w": 1, "left_stick_right": 0.5}
    values = {name: binding.read(levels) for name, binding in sim.world.setting(InputSettings).bindings().items()}
    assert (values["jump"], values["lean"], values["move"], values["run"]) == (1, -1, (0.5, 1), 0)
    assert refusal("input: {actions: {jump: spaec}}").hint == "did you mean `space`?"
