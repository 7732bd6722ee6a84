import math

import numpy as np
import pytest
from pytest import approx

from engine import (
    Camera,
    Character,
    Collider,
    Component,
    DataError,
    DataWarning,
    Environment,
    Level,
    Light,
    Model,
    Simulation,
    Solids,
    Transform,
    load_model,
)
from engine.core import rotations
from engine.testing import scene
from tests.assets.documents import Document, puppet
from tests.support import DATA

FLOOR = [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [-1, 0, -1], [1, 0, 1], [1, 0, -1]]
QUARTER = [0, 0.5**0.5, 0, 0.5**0.5]
DOWN = [-(0.5**0.5), 0, 0, 0.5**0.5]


def file_of(*nodes, **keys):
    """Mesh 0 is a floor of 2 x 2."""
    document = Document(nodes=list(nodes), **keys)
    document.mesh(FLOOR)
    return document


def level(document, folder, keys="", rest="", **options):
    document.save(folder / "house.glb")
    return scene(f"entities:\n  house: {{level: house.glb, {keys}}}\n{rest}", folder=folder, **options)


def floor_at(sim, x, z):
    hit = sim.world.resource(Solids).raycast((x, 50, z), (0, -1, 0))
    return round(50 - float(hit.distance), 4) if hit.hit else None


def drawn(entity):
    rig, matrix = entity[Model].rig, entity[Transform].matrix
    return rig.model.pose().all_vertices() @ (matrix @ rig.root)[:3, :3].T + matrix[:3, 3]


def test_every_node_is_a_named_solid_entity_where_the_file_has_it(tmp_path):
    turned = rotations.about((1, 2, 3), 0.7).tolist()
    document = file_of(
        {"name": "room", "translation": [1, 2, 3], "rotation": QUARTER, "scale": [1, 2, -3], "children": [1, 2]},
        {"name": "a/b", "mesh": 0, "translation": [4, 0, 0], "rotation": turned, "scale": [2, -1, 1], "children": [3]},
        {"name": "room", "mesh": 0},
        {"mesh": 0, "rotation": turned, "translation": [0, 1, 0]},
    )
    sim = level(document, tmp_path, "transform: {position: [0, 0, 10]}")
    nodes, pose = sim["house"][Level].nodes, load_model(tmp_path / "house.glb").pose()
    assert list(nodes) == ["room", "a_b", "node3", "room.2"] and nodes["a_b"] == sim["house/a_b"]
    for name, index in (("a_b", 1), ("room.2", 2), ("node3", 3)):
        assert drawn(nodes[name]) == approx(np.add(pose.vertices(index), (0, 0, 10)), abs=1e-5)
    assert floor_at(sim, 1, 13) == 2
    nodes["room"][Transform].position += (0, 1, 0)
    assert floor_at(sim, 1, 13) == 3


def test_a_scene_overrides_wires_and_leaves_out_nodes(tmp_path):
    document = file_of(
        {"name": "Door.001", "mesh": 0},
        {"name": "shed", "mesh": 0, "translation": [5, 0, 0], "children": [2]},
        {"name": "shelf", "mesh": 0, "translation": [0, 1, 0]},
        {"name": "rug", "mesh": 0, "translation": [-5, 0, 0]},
    )
    keys = """without: shed, children: {rug: {without: collider}},
    wiring: {on: start, do: {tween: Door.001.transform.position, by: [0, 2, 0], seconds: 0.1}}"""
    sim = level(document, tmp_path, keys, overrides={"entities.house/Door.001.transform.position": [0, 1, 0]})
    sim.step(20)
    assert list(sim["house"][Level].nodes) == ["Door.001", "rug"]
    assert [floor_at(sim, x, 0) for x in (0, 5, -5)] == [3, None, None]


def test_custom_properties_name_a_prefab_or_give_components(tmp_path):
    document = file_of(
        {"name": "torch", "mesh": 0, "translation": [3, 0, 0], "extras": {"prefab": "torch", "light.range": 7}},
        {"name": "veil", "mesh": 0, "extras": {"solid": False, "tags": "cloth", "weight": 3}},
        {"name": "proxy", "mesh": 0, "translation": [6, 0, 0], "extras": {"visible": 0}},
        {"name": "zone", "mesh": 0, "translation": [9, 0, 0], "extras": {"trigger": True}},
        {"name": "glow", "extras": {"light": "{intensity: 9}"}},
    )
    sim = level(document, tmp_path, rest="prefabs: {torch: {shape: {sphere: 0.1}, light: {intensity: 2}}}")
    torch = sim["house/torch"]
    assert (torch[Light].intensity, torch[Light].range, Model in torch) == (2, 7, False)
    assert torch[Transform].position == approx((3, 0, 0)) and sim["house/glow"][Light].intensity == 9
    assert sim["house/veil"].has_tag("cloth") and sim["house"][Level].properties("veil")["weight"] == 3
    assert [floor_at(sim, x, 0) for x in (0, 6)] == [None, 0] and not sim["house/proxy"][Model].visible
    assert Collider not in sim["house/zone"] and not sim["house/zone"][Model].visible


@pytest.mark.parametrize(
    ("extras", "cause"),
    [
        ({"plugins": ["os"]}, "cannot name `plugins`"),
        ({"children": {"inner": {"plugins": ["os"]}}}, "unknown key `plugins`"),
        ({"light": {"range": -1}}, "greater than 0"),
        ({"prefab": "../outside.yaml"}, "outside the model's folder"),
        ({"light": "{range: "}, ""),
    ],
)
def test_a_bad_property_is_refused_with_its_node(tmp_path, extras, cause):
    (tmp_path / "outside.yaml").write_text("tags: a")
    (folder := tmp_path / "art").mkdir()
    with pytest.raises(DataError, match=rf"house.glb: node `odd`.*{cause}"):
        level(file_of({"name": "odd", "extras": extras}), folder)


def test_a_level_that_holds_itself_is_refused(tmp_path):
    with pytest.raises(DataError, match="nested deeper"):
        level(file_of({"extras": {"level": "house.glb"}}), tmp_path)


def lit(*lights, generator=""):
    nodes = [
        {"name": light["type"], "rotation": DOWN, "extensions": {"KHR_lights_punctual": {"light": n}}}
        for n, light in enumerate(lights)
    ]
    document = file_of(*nodes, extensions={"KHR_lights_punctual": {"lights": lights}})
    document["asset"]["generator"] = generator
    return document


def test_lights_are_as_bright_as_in_blender(tmp_path):
    watts, cone = 683 / (4 * math.pi), {"innerConeAngle": math.radians(15), "outerConeAngle": math.radians(20)}
    lights = (
        {"type": "point", "intensity": 100 * watts, "color": [1, 0.2140, 0], "range": 6},
        {"type": "spot", "intensity": 10 * watts, "spot": cone},
        {"type": "directional", "intensity": 683 * math.pi},
    )
    sim = level(lit(*lights, generator="Khronos glTF Blender I/O v4.2"), tmp_path)
    point, spot, sun = sim["house/point"][Light], sim["house/spot"][Light], sim.world.setting(Environment).sun
    assert (point.intensity, point.range, *point.color) == approx((100 / (4 * math.pi**2), 6, 1, 0.5, 0), abs=1e-3)
    assert (spot.spot, spot.spot_blend, spot.shadows) == (approx(40), approx(0.25), True)
    assert (*sun.direction, sun.intensity) == approx((0, -1, 0, 1), abs=1e-6)
    own = level(lit(*lights), tmp_path, rest="environment: {sun: {intensity: 0.3}}")
    assert own.world.setting(Environment).sun.intensity == 0.3
    with pytest.warns(DataWarning, match="KHR_lights_punctual"):
        scene("entities: {a: {model: house.glb}}", folder=tmp_path)


def test_its_camera_serves_only_a_scene_with_none(tmp_path):
    cameras = [{"type": "perspective", "perspective": {"yfov": math.radians(30), "znear": 0.5}}]
    document = file_of({"name": "eye", "camera": 0, "rotation": DOWN}, cameras=cameras)
    eye = level(document, tmp_path)["house/eye"]
    assert (eye[Camera].active, eye[Camera].fov, eye[Camera].near) == (True, approx(30), 0.5)
    assert eye[Transform].forward == approx((0, -1, 0), abs=1e-6)
    assert level(document, tmp_path, rest="  own: {camera: {}}")["own"][Camera].active


def lift():
    document = file_of(
        {"name": "shaft", "rotation": QUARTER, "scale": [2, 1, 2], "children": [1]},
        {"name": "lift", "mesh": 0, "children": [2]},
        {"name": "fan", "mesh": 0, "translation": [0, 9, 4], "scale": [-1, 1, 1]},
    )
    document.animate([0, 2], {(1, "translation"): [[0, 0, 0], [1, 3, 0]]}, "rise")
    document.animate(
        [0, 0.5], {(2, "rotation"): [[0, 0, 0, 1], QUARTER], (2, "scale"): [[-1, 1, 1], [-2, 2, 2]]}, "spin"
    )
    return document


def test_collision_follows_animated_nodes_and_carries_a_rider(tmp_path):
    keys = "animator: {graph: {root: {clip: rise, loop: false}}}"
    sim = level(lift(), tmp_path, keys, "  rider: {character: {}}")
    sim.step(60)
    assert sim["rider"][Transform].position == approx(sim["house/lift"][Transform].position, abs=0.02)
    sim.step(90)
    assert sim["rider"][Transform].position == approx((0, 3, -2), abs=0.02)
    with pytest.warns(DataWarning, match="collider stays in the rest pose.*`lift`"):
        scene(f"entities: {{a: {{model: house.glb, collider: {{}}, {keys}}}}}", folder=tmp_path)


def test_with_no_animator_all_clips_loop_each_at_its_own_length(tmp_path):
    sim = level(lift(), tmp_path, "children: {lift: {transform: {position: [0, 10, 0]}}}")
    sim.step(46)
    model = load_model(tmp_path / "house.glb")
    risen = np.add(model.pose("rise", 0.75).position("lift"), (0, 10, 0))
    assert drawn(sim["house/fan"]) == approx(model.pose("spin", 0.25).vertices("fan") + risen, abs=1e-4)
    sim.save("middle")
    sim.step(5)
    later = sim.state_hash()
    sim.restore("middle")
    sim.step(5)
    assert sim.state_hash() == later
    still = level(lift(), tmp_path, "without: animator")
    still.step(10)
    assert floor_at(still, 0, 0) == 0


def test_of_every_action_on_every_object_each_plays_its_own(tmp_path):
    document = file_of({"name": "Lift", "mesh": 0})
    for name, height in (("Lift|DoorAction", -2), ("Lift|LiftAction", 2)):
        document.animate([0, 2], {(0, "translation"): [[0, 0, 0], [0, height, 0]]}, name)
    sim = level(document, tmp_path)
    sim.step(61)
    assert floor_at(sim, 0, 0) == 1


def test_a_skinned_mesh_is_posed_by_the_level(tmp_path):
    sim = level(puppet(), tmp_path)
    sim.step(61)
    assert len(sim["house"][Model].model.parts) == 1 and Model not in sim["house/skin"]
    assert sim["house/tip"][Transform].position == approx((2, 0, 0), abs=1e-4)


def test_exporting_again_reloads_it_and_keeps_what_play_has_changed(tmp_path):
    document = file_of({"name": "crate", "mesh": 0}, {"name": "wall", "mesh": 0, "translation": [5, 0, 0]})
    document.save(tmp_path / "house.glb")
    (tmp_path / "a.scene.yaml").write_text("entities: {house: {level: house.glb}}")
    sim = Simulation.load(tmp_path / "a.scene.yaml")
    sim["house/crate"][Transform].position = (0, 1, 0)
    document["nodes"][1]["translation"] = [5, 2, 0]
    document.add("nodes", name="step", mesh=0, translation=[9, 3, 0])
    document.save(tmp_path / "house.glb")
    assert [path.name for path in sim.edited_files()] == ["house.glb"]
    sim.reload()
    assert [floor_at(sim, x, 0) for x in (0, 5, 9)] == [1, 2, 3]
    wall = sim["house/wall"][Model]
    (tmp_path / "a.scene.yaml").write_text("entities: {house: {level: house.glb, children: {step: {tags: new}}}}")
    sim.reload()
    assert sim["house/wall"][Model] is wall and sim["house/step"].has_tag("new")


def test_the_example_is_walked_from_the_yard_to_the_bedroom():
    sim = Simulation.load(DATA / "examples" / "house.scene.yaml", overrides={"entities.hero.without": "player"})
    hero = sim["hero"]
    for stop in ((0, 3.2), (-1, 2.6), (-3, 3.7), (-4.35, 3.7), (-4.35, -2.7), (2.5, -2.7)):
        for _ in range(600):
            way = stop - hero[Transform].position[::2]
            if np.linalg.norm(way) < 0.15:
                break
            hero[Character].move(way / np.linalg.norm(way))
            sim.step()
    assert hero[Transform].position == approx((2.5, 3, -2.7), abs=0.15)


def test_a_game_may_have_a_component_of_its_own_called_level():
    class Rank(Component):
        pass

    sim = scene("entities: {hero: {level: {}}}", plugins=[lambda registry: registry.component("level", Rank)])
    assert Rank in sim["hero"]
