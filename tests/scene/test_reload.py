"""`Simulation.reload`: edits show, play goes on, and a bad edit changes nothing."""

import gc
import weakref
from dataclasses import dataclass

import esper
import numpy as np
import pytest

from engine import Animator, Character, DataError, Simulation, Terrain, Transform
from engine.animation.crowd import KEPT_EMPTY_CROWDS, Crowds
from engine.assets.cache import frozen_files
from engine.assets.images import load_image
from engine.atmosphere.air import Air
from engine.audio.sounds import Sounds
from engine.camera.camera import active_camera
from engine.camera.follow import Follow
from engine.config.schema import Config
from engine.config.values import Number
from engine.core.errors import DataWarning
from engine.particles.emitter import Emitter
from engine.scatter.scatter import Scatter
from engine.scene.history import REMEMBERED_TICKS
from engine.visuals.material import Material
from engine.visuals.model import Model
from engine.visuals.quality import RenderSettings
from tests.scene.projects import FILES, Project
from tests.scene.snapshots import assert_alike
from tests.support import DATA

MAIN, PROPS = "main.scene.yaml", "props.scene.yaml"
ASSETS = ["hero.glb", "land.png", "paint.png", "hum.wav"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def played(project):
    sim = project.load()
    sim.input.hold(move=(0, 1))
    sim["hero"][Animator].set(mood=0.7)
    sim["hero"][Animator].trigger("go")
    sim.world.spawn("ball", "thrown", position=(1, 5, 1))
    sim.world.carried["score"] = 3
    sim.step(60)
    return sim


@pytest.fixture
def sim(project):
    with played(project) as sim:
        yield sim


def test_a_reload_leaves_no_trace_in_the_game(project, sim):
    twin = played(project)
    for _ in range(3):
        sim.reload()
        for each in (sim, twin):
            each.step(20)
        assert_alike(sim, twin)


@pytest.mark.parametrize("name", [*FILES, *ASSETS])
def test_every_file_is_watched(project, sim, name):
    assert not sim.edited_files()
    project.touch(name)
    assert sim.edited_files() == {project.folder / name}
    sim.reload()
    assert not sim.edited_files()


def test_edits_to_each_kind_of_yaml_show_while_play_goes_on(project, sim):
    stood, alive = sim["hero"][Transform].position, sim["smoke"][Emitter].count
    project.edit(MAIN, "walk_speed: 2", "walk_speed: 1")
    project.edit(PROPS, "[9, ground, 9]", "[7, ground, 9]")
    project.edit("wood.material.yaml", "#804000", "#0000ff")
    project.edit("smoke.emitter.yaml", "rate: 60", "rate: 120")
    project.edit("hero.graph.yaml", "{mood: 0, haste: 1,", "{calm: 4, mood: 0.2, haste: 2,")
    project.edit("hero.graph.yaml", "{still: idle,", "{still: idle, rushing: run,")
    project.edit("hero.graph.yaml", "0.1}", "0.1}, {from: going, to: rushing, when: mood > calm}")
    sim.reload()
    animator = sim["hero"][Animator]
    assert np.array_equal(sim["hero"][Transform].position, stood) and np.linalg.norm(stood) > 1
    assert (animator.state, *map(animator.get, ("mood", "haste", "calm"))) == ("going", 0.7, 2, 4)
    assert sim["crate"][Transform].position[0] == 7 and sim["crate"][Material].color == pytest.approx((0, 0, 1, 1))
    assert (sim.tick, sim.world.carried, sim["thrown"][Transform].position[1]) == (60, {"score": 3}, 5)
    sim.step(60)
    assert sim["smoke"][Emitter].count == pytest.approx(alive + 120, abs=1)
    assert np.linalg.norm(sim["hero"][Character].velocity) == pytest.approx(1, abs=0.01)


def test_an_edit_wins_over_play_but_only_for_the_value_edited(project, sim):
    sim["crate"][Material].color, sim["crate"][Material].glow = "#00ff00", 3
    sim["camera"][Follow].distance = 9
    turned = sim["hero"][Transform].quaternion
    project.edit("wood.material.yaml", "#804000", "#0000ff")
    project.edit(MAIN, "[0, ground, 0]", "[5, ground, 5]")
    project.edit(MAIN, "distance: 4", "distance: 6")
    project.edit(MAIN, "animator: hero.graph.yaml", "animator: {graph: hero.graph.yaml, parameters: {mood: 0.1}}")
    sim.reload()
    assert sim["crate"][Material].color == pytest.approx((0, 0, 1, 1)) and sim["crate"][Material].glow == 3
    assert sim["hero"][Transform].position == pytest.approx((5, 0, 5))
    assert sim["hero"][Transform].quaternion == pytest.approx(turned)
    assert (sim["camera"][Follow].distance, sim["hero"][Animator].get("mood")) == (6, 0.1)


def test_what_was_spawned_follows_its_prefab_through_many_edits(project, sim):
    sim.world.spawn("ball", "held", position=(0, 2, 0), parent="hero")
    sim["thrown"][Transform].position, sim["thrown"][Material].glow = (2, 2, 2), 5
    for old, new, color in [("#ff0000", "#00ff00", (0, 1, 0, 1)), ("#00ff00", "#0000ff", (0, 0, 1, 1))]:
        project.edit(MAIN, old, new)
        sim.reload()
        assert sim["thrown"][Material].color == pytest.approx(color) and sim["thrown"][Material].glow == 5
        assert sim["thrown"][Transform].position == pytest.approx((2, 2, 2))
        assert sim["held"][Transform].position - sim["hero"][Transform].position == pytest.approx((0, 2, 0))


def test_a_fault_in_a_prefab_that_only_play_spawned_is_refused(project, sim):
    project.write("bee.prefab.yaml", "model: hero.glb\nanimator: {graph: {root: idle}}\n")
    sim.world.spawn("bee.prefab.yaml", "bee")
    for broken in ("modle: hero.glb\n", "model: hero.glb\nanimator: {graph: {root: buzz}}\n"):
        project.write("bee.prefab.yaml", broken)
        assert sim.edited_files()
        with pytest.raises(DataError, match=r"bee\.prefab\.yaml:\d"):
            sim.reload()
        assert Animator in sim["bee"]


def test_what_was_spawned_goes_with_its_prefab(project, sim):
    project.edit(MAIN, "  ball:", "  globe:")
    with pytest.warns(DataWarning, match="thrown"):
        sim.reload()
    assert "thrown" not in sim


def test_entities_come_and_go_and_the_deleted_stay_so(project, sim):
    sim.world.delete(sim["crate"])
    sim.step()
    project.edit(PROPS, "  smoke:", "  steam:")
    sim.reload()
    assert "steam" in sim and "smoke" not in sim and "crate" not in sim


@pytest.mark.filterwarnings("ignore::engine.core.errors.DataWarning")
@pytest.mark.parametrize("name", list(FILES))
def test_a_file_read_half_written_loses_nothing(project, sim, name):
    """Cut at every line, which often leaves a file that loads, and in the middle of some."""
    sim.world.delete(sim["crate"])
    sim.world.delete(sim["thrown"])
    sim.step()
    stood, text = sim["hero"][Transform].position, FILES[name]
    for end in sorted({0, *(i for i, letter in enumerate(text) if letter == "\n" or i % 97 == 0)}):
        project.write(name, text[:end])
        try:
            sim.reload()
        except DataError as error:
            assert error.problems[0].location
    project.write(name, text)
    sim.reload()
    assert np.array_equal(sim["hero"][Transform].position, stood) and "crate" not in sim
    assert (sim["hero"][Animator].state, sim["hero"][Animator].get("mood")) == ("going", 0.7)


def test_an_entity_that_comes_back_much_later_starts_afresh(project, sim):
    sim["crate"][Transform].position = (1, 1, 1)
    project.edit(PROPS, "  crate:", "  #crate:")
    sim.reload()
    sim.step(REMEMBERED_TICKS + 1)
    project.edit(PROPS, "  #crate:", "  crate:")
    sim.reload()
    assert sim["crate"][Transform].position == pytest.approx((9, 0, 9))


@pytest.mark.parametrize("name", [*FILES, *ASSETS])
@pytest.mark.parametrize("damage", ["empty", "missing", "cut"])
def test_a_bad_edit_changes_nothing_until_it_is_mended(project, sim, name, damage):
    world, before, good = sim.world, sim.state_hash(), (project.folder / name).read_bytes()
    if damage == "missing":
        (project.folder / name).unlink()
    else:
        cut = good + b"\nx: [" if name in FILES else good[: 20 if name == "hum.wav" else -30]
        project.write(name, cut if damage == "cut" else b"")
    with pytest.raises(DataError, match=name):
        sim.reload()
    assert sim.world is world and sim.state_hash() == before and not sim.edited_files()
    sim.step()
    project.write(name, good)
    assert sim.edited_files()
    sim.reload()


def test_a_newly_named_file_is_waited_for(project, sim):
    project.edit("crate.prefab.yaml", "wood.material.yaml", "later/gold.material.yaml")
    with pytest.raises(DataError, match="no such file"):
        sim.reload()
    (project.folder / "later").mkdir()
    assert not sim.edited_files()
    project.write("later/gold.material.yaml", "color: [1, 1, 0]")
    assert sim.edited_files() == {project.folder / "later/gold.material.yaml"}
    sim.reload()
    assert sim["crate"][Material].color == pytest.approx((1, 1, 0, 1))


def test_a_new_heightmap_lifts_what_stands_on_it(project, sim):
    x, _, z = sim["hero"][Transform].position
    project.paint("land.png", 51)
    sim.input.release()
    sim.reload()
    assert sim["land"][Terrain].height_at(0, 0) == pytest.approx(2)
    assert sim["crate"][Transform].position[1] == pytest.approx(2)
    assert sim["grass"][Scatter].positions[:, 1] == pytest.approx(2)
    assert sim["hero"][Transform].position[::2] == pytest.approx((x, z))
    sim.step(10)
    assert sim["hero"][Transform].position[1] == pytest.approx(2, abs=0.01)


def test_only_what_changed_is_made_again(project, sim):
    def made():
        return sim["grass"][Scatter], sim["hero"][Model].rig

    first = made()
    project.edit("wood.material.yaml", "#804000", "#0000ff")
    sim.reload()
    assert made() == first
    project.edit(MAIN, "count: 50", "count: 60")
    sim.reload()
    assert len(made()[0].positions) == 60 and made()[1] is first[1]


def test_a_new_model_is_worn_and_the_old_one_let_go(project, sim):
    old = [weakref.ref(each) for each in (sim["hero"][Model].model, sim["hero"][Model].rig, sim.world)]
    contexts, joints = len(esper.list_worlds()), len(old[1]().skeleton.names)
    project.write("hero.glb", (DATA / "models/fox.glb").read_bytes())
    sim.reload()
    sim.step()
    assert len(sim["hero"][Model].rig.skeleton.names) != joints and sim["hero"][Animator].state == "going"
    gc.collect()
    assert [each() for each in old] == [None] * 3 and len(esper.list_worlds()) <= contexts


def test_crowds_that_have_emptied_do_not_pile_up(sim):
    for number in range(3 * KEPT_EMPTY_CROWDS):
        graph = {"root": {"clip": "idle", "speed": 1 + number}}
        sim.world.delete(sim.world.spawn(model="hero.glb", animator={"graph": graph}))
        sim.step()
    assert len(sim.world.resource(Crowds).all) <= KEPT_EMPTY_CROWDS + 2


def test_play_keeps_to_the_last_good_files(project, sim):
    picture = load_image(project.folder / "paint.png")
    project.write("paint.png", b"")
    with frozen_files():
        sim.world.spawn("crate.prefab.yaml", "another")
        assert load_image(project.folder / "paint.png") is picture
    assert sim.edited_files() == {project.folder / "paint.png"}


def test_settings_that_play_changed_last_unless_edited(project, sim):
    sim.world.settings[RenderSettings] = sim.world.setting(RenderSettings).model_copy(update={"quality": "high"})
    sim.world.resource(Air).set(density=0.5, height=7)
    project.edit(MAIN, "prefabs:", "environment: {fog: {density: 0.25}}\nprefabs:")
    sim.reload()
    fog = sim.world.resource(Air).fog
    assert (sim.world.setting(RenderSettings).quality, fog.density, fog.height) == ("high", 0.25, 7)


def test_a_camera_that_an_edit_makes_active_takes_over(project, sim):
    for old, new, active in [
        ("  smoke:", "  drone: {camera: {}}\n  smoke:", "camera"),
        ("camera: {}", "camera: {active: true}", "drone"),
        ("true}}\n  smoke", "false}}\n  smoke", "camera"),
    ]:
        project.edit(PROPS, old, new)
        sim.reload()
        assert active_camera(sim.world).name == active


def test_new_music_and_new_loops_start(project, sim):
    project.write("tune.wav", (project.folder / "hum.wav").read_bytes())
    project.edit(PROPS, "{file: hum.wav, loop: true}", "[{file: hum.wav, loop: true}, {file: tune.wav, loop: true}]")
    for music in ("hum.wav", "tune.wav"):
        project.write(MAIN, FILES[MAIN] + f"audio: {{music: {music}}}")
        sim.reload()
        sounds = sim.world.resource(Sounds)
        assert sounds.music.path.name == music and sum(not voice.stopped for voice in sounds.voices) == 3


class HealthConfig(Config):
    most: Number = 10
    armour: Number = 0


@dataclass
class Health:
    left: float
    armour: float


def plugin(registry):
    registry.component("health", HealthConfig, lambda entity, config: Health(config.most, config.armour))


def test_a_games_own_components_and_overrides_last(project):
    def reloaded(health):
        project.write("own.scene.yaml", f"entities: {{orc: {{health: {health}}}}}")
        sim.reload()
        return sim["orc"][Health]

    project.write("own.scene.yaml", "entities: {orc: {health: {}}}")
    overrides = {"entities.orc.transform.scale": 2}
    sim = Simulation.load(project.folder / "own.scene.yaml", overrides=overrides, plugins=[plugin])
    sim["orc"][Health].left = 4
    assert reloaded("{armour: 2}") == Health(4, 2)
    assert reloaded("{armour: 2, most: 50}") == Health(50, 2)
    assert sim["orc"][Transform].scale[0] == 2
