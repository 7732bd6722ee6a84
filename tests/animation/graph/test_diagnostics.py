"""What a graph says about itself: errors and warnings as it loads, and `why` as it plays."""

import numpy as np
import pytest

from engine import Animator, DataError, DataWarning
from tests.animation.puppets import playing, problems_in, staged, trace, written

MACHINE = """\
parameters: {speed: 0, grounded: true}
root:
  states: {move: x, air: y}
  transitions:
    - {from: move, to: air, when: not grounded}
    - {from: air, to: move, when: grounded and speed > 1}
"""


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message", "hint"),
    [
        ("move: x", "move: slidee", 3, "unknown clip `slidee`", "`slide`"),
        ("to: air", "to: aer", 5, "unknown state `aer`", "`air`"),
        ("from: air", "from: [air, moov]", 6, "unknown state `moov`", "`move`"),
        ("from: air", "from: '*'", 6, "unknown state `*`", "from: any"),
        ("from: air", "from: *", 6, "not valid YAML", "from: any"),
        ("not grounded", "not groundd", 5, "unknown parameter `groundd`", "`grounded`"),
        ("not grounded", "speed", 5, "`speed` is a number", "speed > 0"),
        ("not grounded", "grounded > 1", 5, "`grounded` is true or false", "1 if grounded else 0"),
        ("not grounded", "'!grounded'", 5, "cannot read", "`not grounded`"),
        ("not grounded", "!grounded ", 5, "type tag", "`not grounded`"),
        ("and speed > 1", "&& speed = 1", 6, "cannot read", "`grounded and speed == 1`"),
        ("not grounded", "\"__import__('os')\"", 5, "unknown function", "abs"),
        ("not grounded", "'speed[2] > 0'", 5, "cannot index", "`speed.z`"),
        ("not grounded", "speed.real.imag > 0", 5, "cannot read", "write it like"),
        ("not grounded", "-" * 500 + "1 > 0", 5, "limit of 400", None),
        ("move: x", "move: {lerp: time, of: [x, y]}", 3, "only a transition", None),
        ("move: x", "move: {lerpp: 1, of: [x, y]}", 3, "unknown key `lerpp`", "`lerp`"),
        ("move: x", "move: {lerp: 1, add: 1, of: [x, y]}", 3, "one kind", None),
        ("move: x", "move: {lerp: 1, of: [x, y, z]}", 3, "at most 2", None),
        ("move: x", "move: {layers: [{play: x, mask: spin}]}", 3, "no joint `spin`", "`spine`"),
        ("move: x", "move: {blend2d: [0, 0], points: [{at: 1, play: x}]}", 3, "[x, y]", None),
        ("when: not grounded", "curve: ease_inout", 5, "ease_in_out", "`ease_in_out`"),
        ("when: not grounded", "curve: [[0, 0], [0.5, 1]]", 5, "to [1, 1]", None),
        ("speed: 0", "speed: 0, time: 1", 1, "cannot be a parameter's name", "keywords"),
        ("root:", "clips: {a: {clip: x, events: {late: 3}}}\nroot:", 2, "past the clip's end", None),
        ("root:", "clips: {a: {clip: x, range: [0, 3]}}\nroot:", 2, "only 1.000 s long", None),
        ("root:", "ik: [{ccd: [base, hand], target: nowhere}]\nroot:", 2, "unknown parameter or entity", "speed"),
        ("root:", "ik: [{ccd: [hand, base], target: hero}]\nroot:", 2, "does not hang below", "nearer the body"),
        ("root:", "ik: [{two_bone: [arm, hand], target: hero}]\nroot:", 2, "a joint between", None),
        ("root:", "ik: [{fabrik: [base, hand], target: speed}]\nroot:", 2, "is not a point", "[0, 0, 0]"),
    ],
)
def test_one_fault_gives_one_located_message(puppet, right, wrong, line, message, hint):
    (problem,) = problems_in(puppet, MACHINE.replace(right, wrong))
    assert (problem.location.path.name, problem.location.line) == ("hero.graph.yaml", line)
    assert message in problem.message and (hint is None or hint in problem.hint)


def test_every_fault_is_reported_at_once(puppet):
    broken = MACHINE.replace("move: x", "move: nope").replace("to: air", "to: aer").replace("speed > 1", "sped > 1")
    assert [problem.location.line for problem in problems_in(puppet, broken)] == [3, 5, 6]


@pytest.mark.parametrize(
    ("right", "wrong", "warning"),
    [
        ("air: y", "air: y, swim: z", "3:.*`swim` is unreachable"),
        ("speed: 0", "speed: 0, mood: 0", "1:.*`mood` is unused"),
        ("> 1}", "> 1}\n    - {from: air, to: air, when: speed >= 2 and grounded}", "7:.*shadowed.*yaml:6"),
        ("> 1}", "> 1}\n    - {from: any, to: air, when: not grounded, exit_time: 1}", "7:.*shadowed.*yaml:5"),
    ],
)
def test_warnings(puppet, right, wrong, warning):
    with pytest.warns(DataWarning, match=f"hero.graph.yaml:{warning}") as caught:
        written(puppet, MACHINE.replace(right, wrong))
    assert len(caught) == 1


def test_a_looser_condition_further_down_is_not_shadowed(puppet):
    sim = written(puppet, MACHINE + "    - {from: air, to: air, when: grounded and speed >= 1}")
    assert sim["hero"][Animator].state == "move"


def test_a_sub_graph_brings_its_parameters_and_sees_the_outer_clips(puppet):
    (puppet.parent / "sway.graph.yaml").write_text("parameters: {w: 0.25}\nroot: {lerp: w, of: [side, z]}")
    sim = written(puppet, "clips: {side: x}\nroot: {lerp: 0.5, of: [y, {graph: sway.graph.yaml}]}")
    assert trace(sim, sim["hero"][Animator], 1)[0] == pytest.approx((0.375, 0.5, 0.125))
    sim["hero"][Animator].set(w=1)
    assert trace(sim, sim["hero"][Animator], 1)[0] == pytest.approx((0, 0.5, 0.5))


def test_a_cycle_of_sub_graphs_is_named(puppet):
    (puppet.parent / "other.graph.yaml").write_text("root: {graph: hero.graph.yaml}")
    (problem,) = problems_in(puppet, "root: {graph: other.graph.yaml}")
    assert "hero.graph.yaml -> other.graph.yaml -> hero.graph.yaml" in problem.message


def test_sub_graphs_that_multiply_are_refused_at_the_limit(puppet):
    for level in range(12):
        below = f"{{graph: level{level + 1}.graph.yaml}}" if level < 11 else "x"
        (puppet.parent / f"level{level}.graph.yaml").write_text(
            f"root: {{lerp3: [0, 0], of: [{below}, {below}, {below}]}}"
        )
    assert "limit of 4,096 nodes" in problems_in(puppet, "root: {graph: level0.graph.yaml}")[0].message


def test_states_may_be_named_like_booleans_and_numbers(puppet):
    sim = written(puppet, "root:\n  states: {no: x, 1: y}\n  transitions: [{from: no, to: 1, when: yes}]")
    sim.step()
    assert sim["hero"][Animator].state == "1"


def test_setting_a_parameter_wrongly_says_what_is_right(puppet):
    _, animator = playing(puppet, {"lerp": "goal.x", "of": ["x", "y"]}, {"goal": [0, 0, 0]})
    for mistake, message in (
        ({"gaol": 1}, "did you mean `goal`"),
        ({"goal": 1}, "3 numbers"),
        ({"goal": "abc"}, "3 numbers"),
    ):
        with pytest.raises(DataError, match=message):
            animator.set(**mistake)
    animator.set(goal=np.array([1, 2, 3]))
    assert animator.get("goal").tolist() == [1, 2, 3]


def test_why_gives_each_verdict_with_the_values_that_decided_it(puppet):
    sim = written(puppet, MACHINE)
    animator = sim["hero"][Animator]
    sim.step()
    assert "move -> air did not fire: `not grounded` is false (grounded = true), hero.graph.yaml:5" in animator.why()
    animator.set(grounded=False)
    assert "(grounded = true)" in animator.why()  # until a tick has seen the change
    sim.step()
    assert "move -> air fired: `not grounded` is true (grounded = false), hero.graph.yaml:5" in animator.why()
    animator.set(grounded=True, speed=0.5)
    sim.step(2)
    before, told = sim.state_hash(), animator.why()
    assert "air -> move did not fire: `speed > 1` is false (speed = 0.5), hero.graph.yaml:6" in told
    assert "move: x at 0.07 of 1.00 s, weight 0.75" in told and "air: y at 0.05 of 1.00 s, weight 0.25" in told
    assert sim.state_hash() == before


def test_why_tells_of_priority_exit_time_and_triggers(puppet):
    ways = [
        {"from": "a", "to": "c", "exit_time": 0.5},
        {"from": "a", "to": "b", "when": "go and time > 0"},
        {"from": "a", "to": "c", "when": "go"},
    ]
    sim, animator = playing(puppet, {"states": {"a": "x", "b": "y", "c": "z"}, "transitions": ways}, {"go": "trigger"})
    sim.step(6)
    animator.trigger("go")
    sim.step()
    assert "exit_time is 0.5, and the clip has played 0.10" in animator.why()
    assert "a -> c did not fire: `go` is true (go = true), but a -> b comes first" in animator.why()


def test_equal_graphs_share_one_crowd_but_explain_their_own_lines(puppet):
    for name, text in (("one", MACHINE), ("two", "\n\n" + MACHINE)):
        (puppet.parent / f"{name}.graph.yaml").write_text(text)
    sim = staged(
        {name: {"model": str(puppet), "animator": str(puppet.parent / f"{name}.graph.yaml")} for name in ("one", "two")}
    )
    sim.step()
    assert sim["one"][Animator].rows is sim["two"][Animator].rows
    assert "two.graph.yaml:7" in sim["two"][Animator].why()


def test_a_graph_in_place_of_the_animator_is_shown_where_to_go(puppet):
    with pytest.raises(DataError, match="goes under `graph`"):
        staged({"hero": {"model": str(puppet), "animator": {"root": "x"}}})


def test_a_file_in_place_of_a_clip_is_shown_its_key(puppet):
    (problem,) = problems_in(puppet, "clips: {walk: takes/Walk.BVH}\nroot: walk")
    assert problem.hint == "write `{file: takes/Walk.BVH}`"


def test_a_joint_is_found_by_its_index_as_in_a_pose(puppet):
    sim, animator = playing(puppet, "lift")
    sim.step()
    assert [animator.joint_position(node)[1] for node in np.arange(5)] == pytest.approx([1, 2, 3, 4, 2])
    with pytest.raises(DataError, match="no node 99"):
        animator.joint_position(99)


@pytest.mark.parametrize(
    ("entry", "message", "hint"), [("y", "two points", "speed over the ground"), ("{file: no.bvh}", "no such file", "")]
)
def test_measured_points_that_coincide_give_one_message_with_the_cause(puppet, entry, message, hint):
    points = "[{at: auto, play: x}, {at: auto, play: walk}]"
    (problem,) = problems_in(puppet, f"clips: {{walk: {entry}}}\nroot: {{blend1d: 0, points: {points}}}")
    assert message in problem.message and hint in problem.hint
