"""Work and memory grow with the size of the job. Work is counted in Python calls, which no busy machine changes."""

import cProfile
import pstats

import numpy as np
import pytest

from engine import Animator, DataError, DataWarning, Simulation
from engine.animation.crowd import Crowds
from tests.animation.puppets import playing, staged
from tests.assets.figures import SPEED, Figure

pytestmark = pytest.mark.filterwarnings("ignore::engine.DataWarning")


def machine(count, route):
    transitions = [dict(zip(("from", "to", "when"), route(n), strict=True)) for n in range(1, count)]
    return {"states": {f"s{n}": "x" for n in range(count)}, "transitions": transitions}


GRAPHS = {
    "chain": lambda count: machine(count, lambda n: (f"s{n - 1}", f"s{n}", "k > 0")),
    "star": lambda count: machine(count, lambda n: ("s0", f"s{n}", f"go and k == {n}")),
    "bands": lambda count: machine(count, lambda n: ("s0", f"s{n}", f"k > {n} and k < {n + 1}")),
    "machines": lambda count: {"layers": [{"play": {"states": {"only": "x"}}}] * count},
    "events": lambda count: {
        "blend1d": "k",
        "sync": False,
        "points": [{"at": n, "play": "x"} for n in range(count)],
    },
}


def calls(work):
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("kind", GRAPHS)
def test_loading_and_restoring_a_graph_is_linear(puppet, kind):
    def work(count):
        _, animator = playing(puppet, GRAPHS[kind](count), {"k": 0, "go": False}, clips={"x": {"events": {"e": 0.5}}})
        animator.restore(animator.saved())

    work(2)
    assert calls(lambda: work(240)) < 4.4 * calls(lambda: work(60))


def test_a_shadowed_transition_is_found_among_many(puppet):
    root = GRAPHS["star"](100)
    root["transitions"].append({"from": "s0", "to": "s1", "when": "k == 70 and time > 1 and go"})
    with pytest.warns(DataWarning, match="shadowed") as caught:
        playing(puppet, root, {"k": 0, "go": False})
    assert len(caught) == 1


def test_graphs_that_all_differ_load_in_linear_time_and_share_their_keys(puppet):
    def crowds(count):
        graphs = ({"root": {"clip": "slide", "speed": 1 + n}} for n in range(count))
        sim = staged({f"e{n}": {"model": str(puppet), "animator": {"graph": g}} for n, g in enumerate(graphs)})
        return sim.world.resource(Crowds).all

    assert len({id(crowd.program.pose_tables.keys) for crowd in crowds(3)}) == 1
    assert calls(lambda: crowds(160)) < 4.2 * calls(lambda: crowds(40))


def test_a_graph_that_python_gives_many_entities_is_held_once_unless_an_override_enters_it(puppet):
    def animators(**changes):
        member = {"model": str(puppet), "animator": {"graph": {"root": {"clip": "x"}}}}
        sim = Simulation.from_yaml("entities:", overrides={"entities": dict.fromkeys("ab", member), **changes})
        return sim["a"][Animator], sim["b"][Animator]

    a, b = animators()
    assert a.config is b.config and a.row != b.row
    a, b = animators(**{"entities.a.animator.graph.root.clip": "y"})
    assert (a.weights, b.weights) == ({"y": 1}, {"x": 1})


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    return str(Figure().document(walking=True).save(tmp_path_factory.mktemp("walker") / "walker.glb"))


def sized(walker, root, sizes):
    member = {"model": walker, "animator": {"graph": {"root": root}}}
    return staged({f"e{n}": member | {"transform": {"scale": size}} for n, size in enumerate(sizes)})


@pytest.mark.parametrize("flat", [True, False])
@pytest.mark.parametrize(("written", "most_crowds"), [(0, 1), (1.52 * SPEED, 2)])
def test_entities_of_any_size_share_a_crowd_and_each_blends_by_its_own(walker, flat, written, most_crowds):
    sizes, asked = np.linspace(1, 2, 21), 0.5 * SPEED
    still = sorted({0, written})
    points = [{"at": "auto", "play": "Walk"}, *({"at": at if flat else [0, at], "play": "rest"} for at in still)]
    sim = sized(walker, {"blend1d" if flat else "blend2d": asked if flat else [0, asked], "points": points}, sizes)
    sim.step()
    expected = [asked / (size * SPEED) if not written or size * SPEED < written else 0 for size in sizes]
    assert [sim[f"e{n}"][Animator].weights.get("Walk", 0) for n in range(21)] == pytest.approx(expected, abs=1e-3)
    assert len(sim.world.resource(Crowds).all) == most_crowds


def test_a_parent_s_scale_counts_towards_size(walker):
    root = {"blend1d": SPEED, "points": [{"at": 0, "play": "rest"}, {"at": "auto", "play": "Walk"}]}
    child = {"model": walker, "animator": {"graph": {"root": root}}}
    sim = staged({"giant": {"transform": {"scale": 4}, "children": {"body": child}}})
    assert sim["giant/body"][Animator].weights["Walk"] == pytest.approx(0.25, abs=1e-3)


def test_a_size_that_puts_two_points_together_is_refused(walker):
    speed = playing(walker, "Walk")[1].rows.program.symbols.takes[0].gait().speed
    root = {"blend1d": 1, "points": [{"at": 2 * speed, "play": "rest"}, {"at": "auto", "play": "Walk"}]}
    with pytest.raises(DataError, match="two points"):
        sized(walker, root, [1, 2])
