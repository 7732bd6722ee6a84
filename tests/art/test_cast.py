"""The keeper, the villagers and their dances."""

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from engine import Animator, Simulation
from engine.assets.loading import load_model
from tests.support import DATA

DANCES = ["jig", "sway", "clap", "spin"]


@pytest.mark.parametrize(
    ("file", "name"),
    [*(("dances", name) for name in DANCES), *(("keeper", name) for name in ("idle", "talk", "point"))],
)
def test_a_clip_moves_smoothly_and_ends_where_it_began(file, name):
    model = load_model(DATA / f"models/{file}.glb")
    clip = model.find_clip(name)
    nodes = [
        model.find_node(f"{side}_{joint}")
        for side in ("left", "right")
        for joint in ("hand", "lower_arm", "foot", "lower_leg")
    ]
    frames = model.trace(clip, np.linspace(0, clip.duration, round(60 * clip.duration) + 1), nodes)
    assert_allclose(frames[-1], frames[0], atol=5e-4)
    assert np.ptp(frames[..., :3, 3], axis=0).max() > 0.02
    assert np.linalg.norm(np.diff(frames[..., :3, 3], axis=0), axis=-1).max() < 0.09


def test_the_hands_meet_on_every_beat():
    model = load_model(DATA / "models/dances.glb")
    wrists = model.trace(
        model.find_clip("clap"), np.arange(16) / 4, [model.find_node("left_hand"), model.find_node("right_hand")]
    )
    gaps = np.linalg.norm(wrists[:, 0, :3, 3] - wrists[:, 1, :3, 3], axis=-1)
    assert gaps[::2].max() < 0.08 < 0.4 < gaps[1::2].min()


@pytest.mark.parametrize("number", range(1, 7))
def test_a_villager_is_cheap_and_dances_on_the_ground(number):
    path = DATA / f"models/villager_{number}.glb"
    ((mesh,),) = (part.primitives for part in load_model(path).parts)
    assert len(mesh.indices) < 650
    graphs = {
        name: {"root": name, "clips": {name: {"file": str(DATA / "models/dances.glb"), "clip": name}}}
        for name in DANCES
    }
    dancers = {name: {"model": str(path), "animator": {"graph": graph}} for name, graph in graphs.items()}
    with Simulation.from_yaml(yaml.safe_dump({"version": 1, "entities": dancers})) as sim:
        heights = []
        for _ in range(24):
            sim.step(5)
            heights.append(
                [
                    [sim[name][Animator].joint_position(f"{side}_toes")[1] for side in ("left", "right")]
                    for name in DANCES
                ]
            )
    assert_allclose(np.min(heights, axis=0), 0.018, atol=0.015)
    assert (np.max(heights, axis=0) > 0.035).all()


def test_the_keepers_beard_moves_with_his_jaw():
    keeper = load_model(DATA / "models/keeper.glb")
    shut, agape = (keeper.pose(morphs={"jawOpen": amount}).vertices("face") for amount in (0, 1))
    assert shut[:, 1].min() - agape[:, 1].min() > 0.015
