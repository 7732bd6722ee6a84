import math
import subprocess
import sys

import numpy as np
import pytest

from engine import Collider, Config, DataError, RigidBody, Simulation, Solids, Transform, Voxels
from tests.dynamics.yard import FLOOR, G, ball, body, crate, heard, place
from tests.physics.props import box, placed, track
from tests.support import DATA, ROOT, refusal
from tests.terrain.grounds import FLAT, grid, ramp, rough, scene, simulate

FLOATING = "gravity_scale: 0, angular_damping: 0"


@pytest.mark.parametrize("time_scale", [1, 0.25, 3])
def test_a_projectile_has_the_range_of_its_parabola(time_scale):
    sim = simulate(None, shot=ball((0, 0, 0), "velocity: [12, 9, 0]"))
    sim.world.time_scale = time_scale
    path = track(sim, round(130 / time_scale), lambda: place(sim, "shot"))
    falling = path[path[:, 1].argmax() :][::-1]
    assert np.interp(0, falling[:, 1], falling[:, 0]) == pytest.approx(2 * 12 * 9 / G, rel=0.005)


def test_a_scene_sets_gravity():
    sim = Simulation.from_yaml("dynamics: {gravity: 1.62}\n" + scene(None, stone=ball((0, 0, 0))))
    sim.step(60)
    assert body(sim, "stone").velocity == pytest.approx((0, -1.62, 0), abs=1e-3)


@pytest.mark.parametrize("ground", ["terrain", "collider"])
@pytest.mark.parametrize("friction", [0.2, 0.5, 0.9])
def test_a_box_starts_to_slide_at_the_angle_of_friction(ground, friction):
    def slides(degrees):
        normal = np.array([0, math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))])
        slab = crate(normal * 0.1, f"friction: {friction}", (1, 0.2, 1), (-degrees, 0, 0))
        under = {} if ground == "terrain" else {"slope": box(-normal / 2, (50, 1, 50), (-degrees, 0, 0))}
        sim = simulate(ramp(degrees) if ground == "terrain" else None, slab=slab, **under)
        sim.step(90)
        return np.linalg.norm(place(sim, "slab") - normal * 0.1) > 0.03

    angle = math.degrees(math.atan(friction))
    assert (slides(angle - 1), slides(angle + 1)) == (False, True)


def test_a_stack_of_ten_stands_for_a_minute_and_sleeps():
    sim = simulate(**{f"c{i}": crate((0.02 * (i % 3), 0.5 + 1.001 * i, 0)) for i in range(10)})
    sim.step(3600)
    assert all(body(sim, f"c{i}").sleeping for i in range(10))
    assert place(sim, "c9") == pytest.approx((0, 9.5, 0), abs=0.03)


def test_a_ball_rebounds_to_the_square_of_its_bounce():
    sim = simulate(None, floor=FLOOR, ball=ball((0, 4.5, 0), "bounce: 0.7"))
    assert track(sim, 120, lambda: place(sim, "ball")[1])[60:].max() - 0.5 == pytest.approx(4 * 0.49, rel=0.05)


def test_damping_takes_speed_away_exponentially():
    spin = "angular_velocity: [0, 90, 0], angular_damping: 0.5"
    sim = simulate(None, ball=ball((0, 0, 0), f"gravity_scale: 0, velocity: [4, 0, 0], damping: 1, {spin}"))
    sim.step(60)
    assert body(sim, "ball").velocity[0] == pytest.approx(4 / math.e, rel=0.02)
    assert body(sim, "ball").angular_velocity[1] == pytest.approx(90 * math.exp(-0.5), rel=0.02)


def test_impulses_and_forces_follow_newton_and_euler():
    sim = simulate(None, bar=crate((1, 2, 3), f"mass: 6, {FLOATING}", (2, 1, 1), (0, 90, 0)))
    bar, inertia = body(sim, "bar"), 6 * (2**2 + 1) / 12
    bar.apply_impulse((3, 0, 0), at=(1, 2, 4))
    assert bar.velocity == pytest.approx((0.5, 0, 0))
    assert bar.angular_velocity == pytest.approx((0, math.degrees(3 / inertia), 0), abs=1e-3)
    bar.velocity = bar.angular_velocity = (0, 0, 0)
    for _ in range(30):
        bar.apply_force((0, 12, 0))
        bar.apply_torque((0, 5, 0))
        sim.step()
    sim.step(10)
    assert bar.velocity == pytest.approx((0, 1, 0), abs=1e-4)
    assert bar.angular_velocity == pytest.approx((0, math.degrees(2.5 / inertia), 0), abs=0.01)


@pytest.mark.parametrize(
    ("components", "volume"),
    [
        ("collider: {box: [1, 2, 3]}", 6),
        ("collider: {sphere: 0.5}, transform: {scale: 2}", 4 / 3 * math.pi),
        ("collider: {capsule: {radius: 1, height: 4}}", (2 + 4 / 3) * math.pi),
        ("shape: {cone: {radius: 1, height: 3}}, collider: {}", math.pi),
    ],
)
def test_mass_is_density_times_volume(components, volume):
    sim = simulate(None, thing=f"{components}, rigid_body: {{density: 800}}")
    thing = body(sim, "thing")
    assert thing.mass == pytest.approx(800 * volume, rel=0.005)
    thing.mass = 2
    assert thing.density == pytest.approx(2 / volume, rel=0.005)


def test_children_make_one_body_about_their_common_centre():
    head = "head: {transform: {position: [2, 0, 0]}, collider: {box: [1, 3, 1]}}"
    sensor = "sensor: {transform: {position: [-5, 0, 0]}, trigger: {box: 3, enabled: false}}"
    sim = simulate(hammer=f"{crate((0, 3, 0))}, children: {{{head}, {sensor}}}")
    assert body(sim, "hammer").mass == pytest.approx(4 * 500)
    assert body(sim, "hammer").center_of_mass == pytest.approx((1.5, 3, 0))
    sim.step(60)
    assert place(sim, "hammer/head")[1] == pytest.approx(1.5, abs=0.1)
    sim.world.delete(sim["hammer/head"])
    sim.step(120)
    assert place(sim, "hammer")[1] == pytest.approx(0.5, abs=0.01)


def test_a_model_rests_on_its_hull():
    lantern = f"model: {next(DATA.rglob('lantern.glb'))}, collider: {{}}, rigid_body: {{angular_damping: 2}}"
    sim = simulate(lantern=f"{placed((0, 1, 0), (70, 0, 30))}, {lantern}")
    sim.step(400)
    solids, matrix = sim.world.resource(Solids), sim["lantern"][Transform].matrix
    corners = solids.bodies.pieces(sim["lantern"][Collider].row) @ matrix[:3, :3].T + matrix[:3, 3]
    assert body(sim, "lantern").sleeping
    assert corners[..., 1].min() == pytest.approx(0, abs=0.006)


WALLS = {
    "box": box((5, 0, 0), (0.02, 9, 9)),
    "triangles": f"{placed((5, 0, 0), scale=(0.02, 9, 9))}, shape: {{cylinder: {{}}}}, collider: {{}}",
    "plane": f"{placed((5, 0, 0), (0, 0, 90))}, shape: {{plane: [9, 9]}}, collider: {{}}",
    "body": crate((5, 0, 0), "mass: 1000, gravity_scale: 0", (0.02, 9, 9)),
}


@pytest.mark.parametrize("wall", WALLS)
def test_bullets_do_not_pass_through_a_thin_wall(wall):
    for speed in (35, 120, 400, 1000):
        thrown = f"mass: 0.01, gravity_scale: 0, velocity: [{speed}, 0, 0]"
        shots = {f"b{i}": ball((i / 7, i / 2 - 2, 0.1), thrown, 0.01) for i in range(8)}
        sim = simulate(None, wall=WALLS[wall], **shots)
        events = heard(sim)
        sim.step(15)
        assert max(place(sim, name)[0] for name in shots) < place(sim, "wall")[0] + 0.003
        assert {event.entity.name for event in events} == {"wall", *shots}


def test_a_bullet_flies_through_a_gap_untouched():
    sides = {f"side{i}": box((20, 0, 1.05 * i), (0.2, 9, 2)) for i in (-1, 1)}
    sim = simulate(None, shot=ball((0, 0, 0), "gravity_scale: 0, velocity: [700, 0, 0]", 0.02), **sides)
    sim.step(6)
    assert body(sim, "shot").velocity == pytest.approx((700, 0, 0))


def test_a_blow_is_reported_once_to_each_side_with_its_point_and_impulse():
    sim = simulate(ball=ball((3, 2.5, 4), "mass: 2"))
    events = heard(sim)
    sim.step(200)
    by_name, speed = {event.entity.name: event.data for event in events}, math.sqrt(2 * G * 2)
    assert len(events) == 2
    assert (by_name["ball"]["other"].name, by_name["land"]["other"].name) == ("land", "ball")
    assert by_name["ball"]["point"] == pytest.approx((3, 0, 4), abs=0.05)
    assert by_name["ball"]["normal"] == pytest.approx((0, 1, 0), abs=1e-4)
    assert by_name["land"]["normal"] == pytest.approx((0, -1, 0), abs=1e-4)
    assert by_name["ball"]["impulse"] == pytest.approx(2 * speed, rel=0.05)
    assert by_name["ball"]["speed"] == pytest.approx(speed, rel=0.05)


def test_wiring_hears_a_collision_and_throws_a_body():
    wire = "wiring: {on: collided, data: {other: floor}, do: {set: self.rigid_body.velocity, to: [3, 5, 0]}}"
    sim = simulate(None, floor=FLOOR, crate=f"{crate((0, 1, 0))}, {wire}")
    sim.step(60)
    assert place(sim, "crate")[0] > 1.5


def test_a_box_glides_over_the_seams_of_terrain_in_silence():
    sim = simulate(grid(np.zeros((101, 101)), (200, 200)), puck=PUCK)
    events = heard(sim)
    heights = track(sim, 600, lambda: place(sim, "puck")[1])
    assert np.ptp(heights) < 0.005
    assert body(sim, "puck").velocity == pytest.approx((10, 0, 7), abs=0.05)
    assert not events


PUCK = crate((-60, 0.5, -50), "friction: 0, velocity: [10, 0, 7]")


def test_boxes_come_to_rest_on_the_triangles_of_turned_and_scaled_terrain():
    land = f"{rough(3, 0.4)}, {placed((5, 2, -3), (0, 35, 0), (1.5, 2, 0.8))}"
    crates = {f"c{i}": crate((i % 5 * 3 - 1, 4, i // 5 * 3 - 7), "friction: 1") for i in range(15)}
    sim = simulate(land, pebble=ball((5, 3.2, 5), "angular_damping: 20, friction: 2", 0.05), **crates)
    sim.step(420)
    assert all(body(sim, name).sleeping for name in crates)
    solids = sim.world.resource(Solids)
    assert solids.overlap(place(sim, "pebble"), 0.06, layers="terrain").distance == pytest.approx([-0.01], abs=0.005)
    assert all(0.45 < place(sim, name)[1] - solids.ground_height(*place(sim, name)[::2]) < 1.1 for name in crates)


def test_a_body_under_the_terrain_comes_up_and_one_off_its_edge_falls():
    sim = simulate(buried=crate((0, -5, 0)), half=crate((5, 0, 0)), off=crate((120, 1, 0)))
    sim.step(120)
    assert (place(sim, "buried")[1], place(sim, "half")[1]) == pytest.approx((0.5, 0.5), abs=0.01)
    assert place(sim, "off")[1] < -10


def test_a_trunk_stops_a_ball():
    tree = "{shape: {box: [1, 5, 1]}, count: 1, area: [0.01, 0.01], scale: [1, 1], trunk_radius: 0.4}"
    sim = simulate(wood=f"scatter: {tree}", ball=ball((-20, 0.5, 0), "velocity: [20, 0, 0], friction: 0"))
    sim.step(70)
    assert place(sim, "ball")[0] == pytest.approx(-0.9, abs=0.05)


def test_a_platform_carries_a_sleeping_crate_along_and_up():
    sim = simulate(None, lift=box((0, -0.5, 0), (4, 1, 4)), crate=crate((0, 0.5, 0)))
    sim.step(60)
    assert body(sim, "crate").sleeping
    for tick in range(120):
        sim["lift"][Transform].position += np.array((1, 0.5, 0)) * min(tick / 30, 1) / 60
        sim.step()
    assert place(sim, "crate") - place(sim, "lift") == pytest.approx((0, 1, 0), abs=0.02)
    assert body(sim, "crate").velocity == pytest.approx((1, 0.5, 0), abs=0.02)


@pytest.mark.parametrize("smooth", [False, True])
def test_a_sleeper_falls_when_the_voxels_under_it_are_dug_away(smooth):
    rock = f"voxels: {{cell: 0.5, smooth: {smooth}, steps: [{{box: [8, 4, 8], at: [0, -2, 0]}}]}}"
    sim = simulate(None, rock=rock, crate=crate((0, 1, 0)))
    sim.step(120)
    assert body(sim, "crate").sleeping
    assert place(sim, "crate")[1] == pytest.approx(0.5, abs=0.05)
    sim["rock"][Voxels].carve((0, 0, 0), box=[4, 4, 4])
    sim.step(120)
    assert place(sim, "crate")[1] == pytest.approx(-1.5, abs=0.05)


@pytest.mark.parametrize("change", ["disable", "delete", "teleport", "shrink"])
def test_a_sleeper_falls_when_its_shelf_goes(change):
    sim = simulate(shelf=box((0, 2, 0), (2, 0.2, 2)), crate=crate((0, 2.6, 0)))
    sim.step(60)
    shelf = sim["shelf"]
    if change == "disable":
        shelf[Collider].enabled = False
    elif change == "delete":
        sim.world.delete(shelf)
    elif change == "teleport":
        shelf[Transform].teleport((30, 2, 0))
    else:
        shelf[Transform].scale = (1, 0.1, 1)
    sim.step(90)
    assert place(sim, "crate")[1] == pytest.approx(2.51 if change == "shrink" else 0.5, abs=0.01)


def test_a_body_passes_through_the_layers_that_it_ignores():
    net = box((0, 2, 0), (9, 0.2, 9), more="layer: net")
    sim = simulate(net=net, held=crate((2, 3, 0)), free=crate((0, 3, 0), "ignore: net"))
    sim.step(90)
    assert (place(sim, "held")[1], place(sim, "free")[1]) == pytest.approx((2.6, 0.5), abs=0.01)


def test_moving_a_sleeper_wakes_it_and_one_that_starts_asleep_waits():
    sim = simulate(crate=crate((0, 0.5, 0)), hanging=crate((5, 3, 0), "sleeping: true"))
    sim.step(60)
    sim["crate"][Transform].position = (5, 6, 0)
    sim.step(20)
    assert place(sim, "hanging")[1] == 3
    sim.step(150)
    assert (place(sim, "hanging")[1], place(sim, "crate")[1]) == pytest.approx((0.5, 1.5), abs=0.02)


def test_a_carried_body_pushes_others_and_flies_on_when_let_go():
    sim = simulate(bat=crate((0, 0.6, 0), "kinematic: true"), ball=ball((1.2, 0.5, 0)))
    sim.step()
    for _ in range(20):
        sim["bat"][Transform].position += (0.05, 0, 0)
        sim.step()
    assert place(sim, "bat") == pytest.approx((1, 0.6, 0))
    assert place(sim, "ball")[0] > 1.95
    body(sim, "bat").kinematic = False
    sim.world.delete_now(sim["ball"])
    sim.step()
    assert body(sim, "bat").velocity == pytest.approx((3, -G / 60, 0), abs=0.01)


def test_a_body_that_hangs_from_another_goes_its_own_way():
    child = "{transform: {position: [3, 0, 0]}, collider: {box: 1}, rigid_body: {}}"
    sim = simulate(cart=f"{crate((0, 0.5, 0), 'friction: 0, velocity: [0, 0, 2]')}, children: {{load: {child}}}")
    sim.step(120)
    assert place(sim, "cart") == pytest.approx((0, 0.5, 4), abs=0.01)
    assert place(sim, "cart/load") == pytest.approx((3, 0.5, 0), abs=0.01)


def test_a_body_whose_rotation_is_locked_does_not_tip():
    sim = simulate(pole=crate((0, 2, 0), "lock_rotation: true", (0.2, 2, 0.2), (0, 0, 30)))
    sim.step(120)
    assert sim["pole"][Transform].rotation == pytest.approx((0, 0, 30), abs=0.01)


def test_bodies_come_and_go_in_play():
    sim = simulate(first=crate((0, 0.5, 0)))
    sim.step(40)
    second = sim.world.spawn(position=(0, 3, 0), collider={"box": 1}, rigid_body={})
    sim.step(120)
    assert second[Transform].position[1] == pytest.approx(1.5, abs=0.02)
    sim["first"].remove(RigidBody)
    sim.step(30)
    assert second[Transform].position[1] == pytest.approx(1.5, abs=0.02)
    sim.world.delete(sim["first"])
    sim.step(90)
    assert second[Transform].position[1] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ("collider: {box: 1}, rigid_body: {mass: 0}", "`mass` should be"),
        ("collider: {box: 1}, rigid_body: {mass: .nan}", "expected a number"),
        ("collider: {box: 1}, rigid_body: {mass: 1, density: 1}", "not both"),
        ("collider: {box: 1}, rigid_body: {bounce: 2}", "`bounce` should be"),
        ("collider: {box: 1}, rigid_body: {velocity: [5000, 0, 0]}", "1000"),
        ("collider: {box: 1}, rigid_body: {sleeping: true, velocity: [1, 0, 0]}", "no velocity"),
        ("collider: {box: 1}, rigid_body: {ignore: characters}", "characters choose"),
        ("collider: {box: 1e9}, rigid_body: {}", "limit"),
        ("rigid_body: {}", "needs the `collider`"),
        ("shape: {plane: [1, 1]}, collider: {}, rigid_body: {}", "is flat"),
        ("shape: {cone: {}}, transform: {scale: [1, 1e-6, 1]}, collider: {}, rigid_body: {}", "is flat"),
        ("character: {}, rigid_body: {}", "cannot be a rigid body"),
        (f"terrain: {FLAT}, rigid_body: {{}}", "cannot be part"),
    ],
)
def test_bad_bodies_are_refused_where_they_are_written(components, words):
    problem = refusal(scene(None, thing=components))
    assert words in problem.message
    assert problem.location.line == 2


def test_bad_numbers_from_code_never_reach_the_solver():
    sim = simulate(crate=crate((0, 0.5, 0)))
    for misuse in (
        lambda it: it.apply_impulse((math.nan, 0, 0)),
        lambda it: it.apply_force((0, 1, 0), at=(0, math.inf, 0)),
        lambda it: setattr(it, "velocity", (0, math.nan, 0)),
        lambda it: setattr(it, "mass", -1),
    ):
        with pytest.raises(DataError):
            misuse(body(sim, "crate"))
    sim.step(30)
    assert place(sim, "crate") == pytest.approx((0, 0.5, 0), abs=0.01)


def test_only_a_scene_that_simulates_imports_rapier():
    program = f"""
import sys, engine
engine.Simulation.from_yaml("entities: {{a: {{}}}}").step()
engine.Simulation.from_yaml({scene(None, crate=crate((0, 0, 0)))!r})
assert "rapier3d" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)


def test_a_game_may_have_its_own_component_of_that_name():
    class Own(Config):
        weight: int = 0

    def plugin(registry):
        registry.component("rigid_body", Own, lambda entity, config: config)
        registry.setting("dynamics", Own)

    sim = Simulation.from_yaml("dynamics: {weight: 1}\nentities: {a: {rigid_body: {weight: 3}}}", plugins=[plugin])
    sim.step()
    assert sim["a"][Own].weight == 3


def test_a_barrel_stands_on_the_whole_of_its_end():
    sim = Simulation.from_yaml("""
        entities:
          ground: {terrain: {size: [20, 20]}}
          barrel:
            transform: {position: [0.1, 0.52, 0.2]}
            shape: {cylinder: {radius: 0.4, height: 1}}
            collider: {}
            rigid_body: {}
    """)
    for _ in range(60):
        sim.step()
        assert sim["barrel"][Transform].matrix[1, 1] > math.cos(math.radians(1))
    assert place(sim, "barrel") == pytest.approx((0.1, 0.5, 0.2), abs=0.005)


@pytest.mark.parametrize(("mass", "bounce"), [(5, 0), (250, 0.3), (5000, 0)])
def test_a_body_strikes_a_character_at_the_speed_that_it_had(mass, bounce):
    sim = Simulation.from_yaml(f"""
entities:
  land: {{terrain: {{size: [40, 40]}}}}
  walker: {{character: {{}}}}
  ball:
    transform: {{position: [0, 1, -2]}}
    collider: {{sphere: 0.5}}
    rigid_body: {{mass: {mass}, bounce: {bounce}, gravity_scale: 0, velocity: [0, 0, 5]}}
""")
    speeds = []
    sim.world.events.on("collided", lambda event: speeds.append(event.data["speed"]))
    sim.step(20)
    assert speeds[:2] == pytest.approx([5, 5], abs=0.1)
