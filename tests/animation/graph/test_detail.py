import numpy as np

from engine import Animator, Simulation, Transform


def crowd(puppet, lod):
    clips = {"stride": {"root_motion": True, "events": {"step": 0.3}}}
    layers = [{"play": "stride"}, {"play": "wiggle1", "mask": "spine"}]
    graph = {
        "clips": clips,
        "root": {"layers": layers},
        "ik": [{"ccd": ["spine", "hand"], "target": "camera", "weight": 0.5}],
    }
    places = {"near": -8, "middle": -40, "far": -500, "behind": 30}
    entities = {
        name: {"model": str(puppet), "transform": {"position": [0, 0, z]}, "animator": {"graph": graph}}
        for name, z in places.items()
    }
    sim = Simulation.from_yaml(
        "entities:", overrides={"entities": entities | {"camera": {"camera": {}}}, "animation.lod": lod}
    )
    return sim, list(places)


def pose_of(entity):
    model = entity[Animator].model
    return model.rows.matrices[model.row].copy()


def test_distant_and_unseen_characters_hold_their_pose_but_keep_their_events_and_root_motion(puppet):
    (exact, names), (thrifty, _) = crowd(puppet, False), crowd(puppet, True)
    posed, last = dict.fromkeys(names, 0), {name: pose_of(thrifty[name]) for name in names}
    for _ in range(120):
        exact.step()
        thrifty.step()
        for name in names:
            pose = pose_of(thrifty[name])
            if not np.array_equal(pose, last[name]):
                np.testing.assert_array_equal(pose, pose_of(exact[name]))
                posed[name], last[name] = posed[name] + 1, pose
    assert posed == {"near": 120, "middle": 40, "far": 20, "behind": 6}
    assert thrifty.events.counts == exact.events.counts == {"step": 8}
    assert all(np.array_equal(thrifty[name][Transform].position, exact[name][Transform].position) for name in names)
