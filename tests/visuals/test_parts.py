"""`hide` and `node`, in everything that takes a model."""

import itertools

import numpy as np
import pytest
from pytest import approx

from engine import Animator, DataError, Model, Solids, Transform, Voxels
from engine.app.offscreen import studio
from engine.inspector.picking import pick
from engine.testing import screenshot
from tests.assets.documents import Document
from tests.graphics import needs_gl, scene
from tests.inspector.support import frame_of
from tools.cli.main import main

CUBE = np.array(list(itertools.product((-0.4, 0.4), repeat=3)))
FACES = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]
PLACES = {"body": -3, "sword": -1, "gem": 1, "shield": 3}
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]
AHEAD = {"position": [0, 0, -8]}
GRAPH = {"root": {"clip": "rise"}}


@pytest.fixture
def kit(tmp_path):
    """Cubes along x. The body is skinned, the sword hangs from a joint that is turned, and the gem from the sword."""
    file = Document()
    faces = file.accessor(FACES, "uint16")
    cube = file.mesh(CUBE, indices=faces)
    skinned = {"JOINTS_0": file.accessor([[0] * 4] * 8, "uint8"), "WEIGHTS_0": file.accessor([[1, 0, 0, 0]] * 8)}
    file.add("skins", joints=[1, 2])
    file.add("nodes", name="body", mesh=file.mesh(CUBE, skinned, indices=faces), skin=0)
    file.add("nodes", name="spine", translation=[-3, 0, 0])
    file.add("nodes", name="hand", translation=[-1, 0, 0], rotation=QUARTER_TURN, children=[3])
    file.add("nodes", name="sword", mesh=cube, children=[4])
    file.add("nodes", name="gem", mesh=cube, translation=[0, -2, 0])
    file.add("nodes", name="shield", mesh=cube, translation=[3, 0, 0], scale=[1, 2, 1])
    file.animate([0, 1], {(5, "translation"): [[3, 0, 0], [3, 6, 0]]}, "rise")
    (tmp_path / "kit.glb").write_bytes(file.glb())
    return str(tmp_path / "kit.glb")


def solid(sim):
    solids = sim.world.resource(Solids)
    return {name for name, x in PLACES.items() if solids.raycast((x, 0, 0), (0, 0, -1))}


def picked(sim):
    return {name for name, x in PLACES.items() if pick(frame_of(sim), (0.5 + x / 16, 0.5))}


def drawn(sim):
    row = screenshot(sim, (64, 64))[31]
    return {name for name, x in PLACES.items() if row[32 + 4 * x].any()}


@pytest.mark.parametrize("sense", [solid, picked, pytest.param(drawn, marks=needs_gl)])
@pytest.mark.parametrize("animated", [{}, {"animator": {"graph": GRAPH}}])
def test_what_is_hidden_is_gone_with_what_hangs_from_it(kit, tmp_path, sense, animated):
    it = {"transform": AHEAD, "model": {"file": kit, "hide": "hand"}, "collider": {}} | animated
    sim = scene({"it": it})
    assert sense(sim) == {"body", "shield"}
    before = sim.state_hash()
    sim["it"][Model].hidden = {"gem", "body"}
    assert sense(sim) == {"sword", "shield"} and sim.state_hash() != before
    sim.save(tmp_path / "a.save.json")
    sim["it"][Model].hidden -= {"body"}
    assert sense(sim) == {"body", "sword", "shield"}
    sim.restore(tmp_path / "a.save.json")
    assert sense(sim) == {"sword", "shield"}


@pytest.mark.filterwarnings("ignore:.*the collider stays in the rest pose")
def test_a_node_is_at_the_origin_with_its_size_and_its_clips(kit):
    shield = {"transform": AHEAD, "model": {"file": kit, "node": "shield"}, "collider": {}}
    sim = scene({"it": shield | {"animator": {"graph": GRAPH}}})
    assert solid(sim) == set()
    assert sim.world.resource(Solids).raycast((0, 5, -8), (0, -1, 0)).point == approx((0, 0.8, -8))
    sim.step(30)
    assert sim["it"][Animator].joint_position("shield") == approx((0, 3, -8), abs=1e-4)


def test_a_node_from_a_joint_fits_a_socket_on_that_joint_though_it_is_hidden(kit):
    own = {"model": {"file": kit, "node": "sword"}, "socket": {"entity": "it", "joint": "sword"}, "collider": {}}
    sim = scene({"it": {"transform": AHEAD, "model": {"file": kit, "hide": "sword"}}, "own": own})
    sim.step()
    assert solid(sim) == {"sword", "gem"} and sim["own"][Transform].position == approx((-1, 0, -8))


def test_colliders_and_voxels_take_parts_too(kit):
    model = {"file": kit, "hide": ["body", "gem"]}
    assert solid(scene({"it": {"transform": AHEAD, "collider": {"mesh": model}}})) == {"sword", "shield"}
    sim = scene({"it": {"transform": AHEAD, "voxels": {"cell": 0.2, "steps": {"model": model}}}})
    assert solid(sim) == {"sword", "shield"} and Voxels in sim["it"]


@needs_gl
def test_a_scatter_plants_one_node(kit):
    plant = {"model": {"file": kit, "node": "gem"}, "count": 1, "area": [0.01, 0.01], "scale": [1, 1]}
    sim = scene({"it": {"transform": {"position": [3, 0, -8]}, "scatter": plant}})
    assert drawn(sim) == {"shield"}  # the place, not the part


@needs_gl
def test_a_crowd_costs_a_draw_for_each_part_not_for_each_combination(kit):
    outfits = [names for count in range(4) for names in itertools.combinations(("body", "gem", "shield"), count)]
    crowd = {f"e{i}": {"transform": AHEAD, "model": {"file": kit, "hide": each}} for i, each in enumerate(outfits)}
    screenshot(scene(crowd), (16, 16))
    gpu = studio().renderer.gpu
    assert (gpu.draw_calls["opaque"], gpu.triangles["opaque"]) == (4, 12 * (8 + 3 * 4))


@pytest.mark.parametrize(
    ("written", "at", "said"),
    [
        ("hide: [gem, sord]", "sord", "did you mean `sword`?"),
        ("node: sheild", "sheild", "did you mean `shield`?"),
        ("hide: spine", "spine", "has no mesh"),
        ("node: sword, hide: shield", "shield", "has no part `shield`"),
    ],
)
def test_a_name_that_would_hide_nothing_is_refused_where_it_stands(kit, tmp_path, capsys, written, at, said):
    line = f"entities: {{it: {{model: {{file: kit.glb, {written}}}}}}}"
    (tmp_path / "a.scene.yaml").write_text(line)
    assert main(["check", str(tmp_path / "a.scene.yaml")]) == 1
    message = capsys.readouterr().err
    assert f"a.scene.yaml:1:{line.index(at) + 1}: " in message and said in message


def test_a_refused_assignment_changes_nothing(kit):
    sim = scene({"it": {"transform": AHEAD, "model": kit, "collider": {}}})
    for names, said in [({"sord"}, "did you mean `sword`"), (set(PLACES), "no triangles to collide with")]:
        with pytest.raises(DataError, match=said):
            sim["it"][Model].hidden = names
    assert sim["it"][Model].hidden == set() and solid(sim) == set(PLACES)


def test_inspect_lists_the_parts(kit, capsys):
    main(["inspect", kit])
    lines = capsys.readouterr().out.partition("parts (4)")[2].splitlines()[1:5]
    assert [line.split()[0] for line in lines] == list(PLACES)
