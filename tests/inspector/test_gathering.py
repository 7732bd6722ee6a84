"""What the panels show, with no imgui and no window."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pytest
from pydantic import Field as Limits

from engine import Animator, Character, FogVolume, Light, Material, Simulation, Transform
from engine.config.values import Color, Number
from engine.ecs.component import Component
from engine.ecs.fields import setting, state
from engine.ecs.phases import Phase
from engine.inspector.fields import assign, components_of, fields_of
from engine.inspector.graph import Diagram, Playing
from engine.inspector.pacing import Timings
from engine.inspector.selection import Listing, Selection
from tests.graphics import scene
from tests.inspector.support import ACTOR
from tests.support import DATA


def field(component, name):
    return next(each for each in fields_of(component) if each.name == name)


def test_search_is_by_name_tag_and_component_and_follows_the_world():
    sim = scene({"Red_Lamp": {"light": {}}, "red_box": {"tags": ["loot"]}, "torch": {"light": {}}})
    listing = Listing()

    def names(search):
        return [entity.name for entity in listing.matching(sim.world, search)]

    assert names("RED") == ["Red_Lamp", "red_box"]
    assert names("loot") == ["red_box"]
    assert names("red light") == ["Red_Lamp"]
    assert names("light") == ["Red_Lamp", "torch"]
    assert listing.matching(sim.world, "light") is listing.matching(sim.world, "light")
    sim.world.delete_now(sim["torch"])
    sim.world.spawn(name="candle", light={})
    assert names("light") == ["Red_Lamp", "candle"]


def test_edits_reach_the_component_within_its_limits():
    sim = scene({"it": {"light": {}, "fog_volume": {"sphere": 1}, "character": {}}})
    transform, light, fog, character = (sim["it"][kind] for kind in (Transform, Light, FogVolume, Character))
    assert assign(transform, field(transform, "position"), [1.0, 2.0, 3.0]) is None
    assert assign(light, field(light, "range"), [-5.0]) is None
    assert assign(fog, field(fog, "color"), [1.0, 0.0, 0.0, 0.5]) is None
    assert (transform.position.tolist(), light.range, fog.color.tolist()) == ([1, 2, 3], 1e-9, [1, 0, 0, 0.5])
    assert "must not be 0" in assign(transform, field(transform, "scale"), [0.0, 1.0, 1.0])
    assert "finite" in assign(light, field(light, "range"), [np.nan])
    assert "cannot be changed" in assign(character, field(character, "platform"), True)
    assert transform.scale.tolist() == [1, 1, 1] and light.range == 1e-9


def test_widgets_ranges_units_and_help_come_from_the_declaration():
    class Kiln(Component):
        heat: Annotated[Number, Limits(ge=20, le=1300)] = setting(600.0, unit="°C")
        """How hot it burns."""
        glaze: Color = setting((1.0, 0.5, 0.0, 1.0))
        fuel: Literal["wood", "gas"] = setting("wood")
        fired: int = state(0, readonly=True)
        _secret: float = state(1.0)

    sim = scene({"it": {"material": {}, "shape": {"box": 1}}})
    kiln = sim["it"].add(Kiln(sim["it"]))
    heat, glaze, fuel, fired = fields_of(kiln)
    assert (heat.widget, heat.limits, heat.unit, heat.help) == ("numbers", (20, 1300), "°C", "How hot it burns.")
    assert (glaze.widget, fuel.choices, fired.limits) == ("color", ("wood", "gas"), None)
    assert (assign(kiln, heat, [5000.0]), assign(kiln, fuel, "gas"), kiln.heat, kiln.fuel) == (None, None, 1300, "gas")
    roughness = field(sim["it"][Material], "roughness")
    assert roughness.limits == (0, 1) and roughness.help


def test_a_games_own_component_is_shown_and_edited_in_its_own_types():
    @dataclass(slots=True)
    class Health:
        points: int = 3
        drift: tuple = (0.5, 1.0)
        owner: str = "nobody"

        @property
        def share(self):
            return 1 / 0

    health = Health()
    assign(health, field(health, "points"), 7)
    assign(health, field(health, "drift"), [2.0, 3.0])
    assert health == Health(7, (2.0, 3.0)) and type(health.points) is int
    assert field(health, "owner").limits is None and "ZeroDivisionError" in field(health, "share").value


@pytest.mark.parametrize("name", ["ik", "hud", "collision", "water"])
def test_looking_changes_nothing_and_whatever_is_editable_takes_its_own_value(name):
    sim = Simulation.load(DATA / "examples" / f"{name}.scene.yaml")
    before = sim.state_hash()
    found = [(c, f) for entity in sim.world.entities.values() for c in components_of(entity) for f in fields_of(c)]
    assert sim.state_hash() == before
    assert not [f for _, f in found if "Error" in str(f.value)]
    answers = {assign(c, f, f.value) for c, f in found if f.limits}
    assert {answer for answer in answers if "does not last" not in str(answer)} == {None}


def test_the_diagram_has_the_graphs_shape_weights_and_transitions():
    sim = scene({"it": ACTOR})
    animator = sim["it"][Animator]
    diagram = Diagram(animator.rows.program)
    assert [(node.name, node.column, node.row) for node in diagram.nodes] == [
        *[("states", 0, 1.75), ("move", 1, 0.5), ("idle", 2, 0), ("walk", 2, 1)],
        *[("strafe", 1, 3), ("idle", 2, 2), ("walk", 2, 3), ("run", 2, 4)],
    ]
    assert diagram.ranges == {"speed": (0, 2.4), "x": (0, 1), "y": (0, 1)}
    (route,), space = diagram.machines[0].routes, diagram.spaces[4]
    assert (route.source, route.target, route.text) == (1, 4, "move -> strafe\nwhen hop: smooth, 0.1 s")
    assert sorted(space.points[space.triangles[0]].tolist()) == [[0, 0], [0, 1], [1, 0]] and len(space.edges) == 3

    animator.set(speed=0.5)
    sim.step()
    playing = Playing(animator)
    assert playing.weights[:5] == [1, 1, 0.75, 0.25, 0] and (playing.state(0), playing.fired(0)) == (1, None)
    animator.trigger("hop")
    sim.step(12)
    playing = Playing(animator)
    assert (playing.state(0), playing.fired(0), playing.position(4).tolist()) == (4, 0, [0.25, 0.5])
    assert [playing.share(child) for child in space.children] == pytest.approx([0.25, 0.25, 0.5])
    sim.step(60)
    assert Playing(animator).fired(0) is None


def test_driving_by_hand_keeps_a_character_from_setting_parameters_until_it_ends():
    sim, selection = scene({"land": {"terrain": {}}, "it": ACTOR | {"character": {}}}), Selection()
    selection.choose_default(sim.world)
    animator, selection.by_hand = sim["it"][Animator], True
    animator.set(speed=1.5)
    selection.unlink(sim.world)
    sim.step()
    selection.relink()
    assert animator.get("speed") == 1.5
    sim.step()
    assert animator.get("speed") == 0


def test_time_goes_to_the_system_that_took_it_and_no_clock_is_read_unwatched(monkeypatch):
    sim, timings, now, readings = scene({}), Timings(), [0.0], []
    monkeypatch.setattr("engine.ecs.world.perf_counter", lambda: readings.append(1) or now[0])

    def slow(world):
        now[0] += 1 + 2 * (world.tick % 2)

    sim.world.add_system(Phase.LOGIC, slow)
    timings.watch(sim.world)
    sim.step(100)
    rows = timings.rows()
    assert [(row.phase, row.system, row.mean, row.worst) for row in rows if row.mean] == [(Phase.LOGIC, "slow", 2, 3)]
    assert rows[-1].phase is Phase.COMMANDS
    timings.watch(None)
    readings.clear()
    sim.step()
    assert not readings
