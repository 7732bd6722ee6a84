import numpy as np
import pytest

from engine.camera.camera import Camera, active_camera
from engine.camera.follow import Follow
from engine.camera.follow_kernels import smoothed
from engine.ecs.transform import Transform, Transforms
from engine.physics.queries import Solids
from engine.render.framing import camera_view
from tests.physics.props import box
from tests.support import refusal
from tests.terrain.grounds import FLAT, profile, rough, scene, simulate

HERO = "transform: {position: [0, ground, 0]}, character: {height: 2}, player: {}"


def following(terrain=FLAT, settings="", hero=HERO, lens="{}"):
    sim = simulate(terrain, eye=f"camera: {lens}, follow: {{target: hero, {settings}}}", hero=hero)
    return sim, sim["eye"][Transform], sim["hero"][Transform]


def reach(eye, hero):
    return np.linalg.norm(eye.position - hero.position - (0, 1.6, 0))


def assert_clear(sim, eye, hero):
    solids, lens = sim.world.resource(Solids), sim["eye"][Camera]
    half = lens.near * np.tan(np.radians(lens.fov / 2))
    corners = [
        (x * half * aspect, y * half, -lens.near, 1) for x in (-1, 1) for y in (-1, 1) for aspect in (16 / 9, 32 / 9)
    ]
    points = (np.array([*corners, (0, 0, 0, 1)]) @ eye.matrix.T)[:, :3]
    assert (points[:, 1] > solids.ground_height(points[:, 0], points[:, 2])).all()
    line = hero.position + np.array((0, 1.6, 0)) - eye.position
    assert not solids.raycast(eye.position, line, np.linalg.norm(line))


def test_the_first_camera_is_active_unless_told_otherwise_and_the_next_takes_over():
    sim = simulate(off="camera: {active: false}", a="camera: {}", b="camera: {}", c="camera: {active: true}")
    assert active_camera(sim.world).name == "c"
    sim["b"][Camera].active = True
    for name in "bca":
        assert active_camera(sim.world).name == name
        assert sim[name][Camera].active
        sim.world.delete(sim[name])
        sim.step()
    assert active_camera(sim.world) is None


def test_it_is_behind_its_target_before_the_first_tick_and_stays_there():
    sim, eye, _ = following(
        settings="distance: 4, pitch: 30", hero="transform: {rotation: [0, 90, 0]}, character: {height: 2}"
    )
    for _ in range(2):
        assert np.allclose(eye.position, (-4 * np.cos(np.pi / 6), 3.6, 0))
        assert np.allclose(eye.forward, (np.cos(np.pi / 6), -0.5, 0))
        sim.step(30)


@pytest.mark.parametrize(("settings", "sign"), [("", 1), ("invert_x: true, invert_y: true", -1)])
def test_look_turns_it_right_and_up(settings, sign):
    sim, eye, _ = following(settings=f"sensitivity: 90, pitch: 0, {settings}")
    sim.input.hold(look=(1, 0.1))
    sim.step(60)
    assert np.allclose(eye.forward, (-sign * np.cos(np.radians(9)), sign * np.sin(np.radians(9)), 0))


def test_pitch_and_zoom_stop_at_their_limits():
    sim, eye, hero = following(settings="min_distance: 2, max_distance: 9, max_pitch: 60")
    for zoom, distance in [(1, 2), (-1e9, 9)]:
        sim.input.hold(look=(0, -1), zoom=zoom)
        sim.step(200)
        assert reach(eye, hero) == pytest.approx(distance)
        assert eye.forward[1] == pytest.approx(-np.sin(np.pi / 3))


@pytest.mark.parametrize(("settings", "turns"), [("", False), ("recenter: 1", True)])
def test_movement_turns_it_only_when_asked(settings, turns):
    sim, eye, _ = following(settings=settings)
    sim.input.hold(move=(1, 0))
    sim.step(60)
    assert (eye.forward[0] < -0.3) if turns else eye.forward[0] == pytest.approx(0)


@pytest.mark.parametrize("steps", [1, 30, 240])
def test_smoothing_is_the_same_at_any_rate(steps):
    value = (0.0, 0.0, 0.0)
    for step in range(steps):
        value = smoothed(value, (step / steps, 0.0, 0.0), ((step + 1) / steps, 0.0, 0.0), 1 / steps, 0.5)
    assert value[0] == pytest.approx(1 - 0.5 * (1 - np.exp(-2)))  # the solution of x' = (t - x) / 0.5


@pytest.mark.parametrize(("seed", "lens"), [(1, "{}"), (2, "{fov: 90, near: 0.3}"), (3, "{}")])
def test_it_is_never_under_or_behind_wild_ground(seed, lens):
    sim, eye, hero = following(rough(seed, 5, 15, 30), "distance: 8, pitch: -20, smoothing: 0.3", lens=lens)
    random = np.random.default_rng(seed)
    for tick in range(500):
        assert_clear(sim, eye, hero)
        if tick % 20 == 0:
            sim.input.hold(move=random.normal(size=2), look=random.normal((0, 0.3), 2), run=True, jump=tick % 40 == 0)
        sim.step()


def test_it_is_clear_when_it_starts_in_a_slot_narrower_than_its_near_plane():
    assert_clear(*following(profile([9, 0, 9], 0.5), "yaw: 90"))


def test_it_pulls_in_at_once_rests_and_eases_back_out():
    sim, eye, hero = following(profile([0] * 24 + [9] * 17, 40))
    sim["eye"][Follow].yaw = 180
    sim.step()
    pulled, place = reach(eye, hero), eye.position
    assert 3 < pulled < 3.5
    sim.step(60)
    assert np.allclose(eye.position, place, atol=0.002)
    sim["eye"][Follow].yaw = 0
    reaches = [pulled] + [(sim.step(), reach(eye, hero))[1] for _ in range(180)]
    assert 0 < np.diff(reaches).min() < np.diff(reaches).max() < 0.1
    assert reaches[-1] == pytest.approx(4.5, abs=0.01)


def test_it_cuts_when_its_target_teleports():
    sim, eye, hero = following()
    offset = eye.position - hero.position
    hero.position = (40, 0, 40)
    sim.step()
    assert np.allclose(eye.position - hero.position, offset)
    assert not eye.record.has_previous


def test_it_outlives_its_target_and_can_take_another():
    sim, eye, _ = following()
    place = eye.position
    sim.world.delete(sim["hero"])
    sim.step()
    stranger = sim.world.create("stranger")
    stranger.add(Transform(stranger)).position = (50, 0, 0)
    sim.step(10)
    assert sim["eye"][Follow].target is None
    assert np.allclose(eye.position, place)
    sim["eye"][Follow].target = stranger
    sim.step()
    assert np.allclose(eye.position - place, (50, 0, 0))


def test_the_same_input_gives_the_same_hash_and_other_input_another():
    hashes = []
    for look in (1, 1, 0.5):
        sim, *_ = following(rough(1, 1))
        sim.input.hold(move=(0, 1), look=(look, 0))
        sim.step(30)
        hashes.append(sim.state_hash())
    assert hashes[0] == hashes[1] != hashes[2]


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ("camera: {}, follow: hreo", "did you mean `hero`"),
        ("camera: {}, follow: eye", "itself"),
        ("follow: hero", "needs the `camera`"),
        ("camera: {}, follow: {target: hero, distance: 2, min_distance: 3}", "`min_distance`"),
        ("camera: {near: 5, far: 2}", "`far`"),
        ("camera: {fov: 180}", "`fov`"),
    ],
)
def test_bad_cameras_are_refused(components, words):
    problem = refusal(scene(eye=components, hero=HERO))
    assert words in str(problem)
    assert problem.location.line == 2


@pytest.mark.parametrize(("settings", "pulled_in"), [("", True), ("ignore: [glass]", False)])
def test_a_collider_pulls_it_in_unless_ignored_and_its_target_and_characters_never_do(settings, pulled_in):
    sim = simulate(
        eye=f"camera: {{}}, follow: {{target: ball, pitch: 0, height: 0, {settings}}}",
        ball="transform: {position: [0, 1, 0]}, collider: {sphere: 1}",
        bystander="transform: {position: [0, 0, -1.5]}, character: {}",
        wall="transform: {position: [0, 0, -3.5]}, collider: {box: [9, 9, 1], layer: glass}",
    )
    places = [(sim.step(), sim["eye"][Transform].position[2])[1] for _ in range(20)]
    assert places == pytest.approx([-2.92 if pulled_in else -4.5] * 20, abs=2e-3)
    assert np.ptp(places) < 1e-3


@pytest.mark.parametrize("size", [(640, 360), (300, 900)])
def test_picking_agrees_with_the_renderers_projection(size):
    sim = simulate(
        rough(1, 2),
        eye="transform: {position: [3, 9, 12], rotation: [-40, 10, 20], scale: 2}, camera: {fov: 40}",
        hero="transform: {position: [1, ground, 3]}, character: {}",
        zone="trigger: {sphere: 9}",
    )
    view = camera_view(sim.world, sim.world.resource(Transforms).matrices(), size[0] / size[1])

    def on_screen(points):
        clip = np.insert(points, 3, 1, axis=-1) @ view.view_projection.T
        return (clip[..., :2] / clip[..., 3:] * (1, -1) + 1) / 2 * size

    pixels = np.random.default_rng(0).uniform(0.3, 0.9, (50, 2)) * size
    hits = sim["eye"][Camera].pick(pixels, size)
    assert hits.hit.all()
    assert np.allclose(on_screen(hits.point), pixels, atol=0.01)
    head = on_screen(sim["hero"][Transform].position + np.array((0, 1.5, 0)))
    assert sim["eye"][Camera].pick(head, size).entity == sim["hero"].id
    assert sim["eye"][Camera].pick(head, size, ignore="characters").entity == sim["land"].id
    sim["eye"][Camera].far = 3
    assert not sim["eye"][Camera].pick(pixels, size)


@pytest.mark.parametrize(("name", "value"), [("fov", 0), ("fov", 180), ("fov", np.nan), ("near", 0), ("far", 0.05)])
def test_code_cannot_set_a_lens_that_a_scene_could_not(name, value):
    lens = following()[0]["eye"][Camera]
    with pytest.raises(ValueError, match=name):
        setattr(lens, name, value)
    assert (lens.fov, lens.near, lens.far) == (55, 0.1, 2000)


@pytest.mark.parametrize("width", [0.3, 0.06, 0.01])
def test_the_near_plane_never_cuts_into_a_post(width):
    places = [(2 * np.sin(turn), 2, 2 * np.cos(turn)) for turn in range(6)]
    posts = {f"post{i}": box(place, (width, 4, width)) for i, place in enumerate(places)}
    sim = simulate(eye="camera: {}, follow: hero", hero=HERO, **posts)
    follow, lens = sim["eye"][Follow], sim["eye"][Camera]
    half = lens.near * np.tan(np.radians(lens.fov / 2))
    plane = [(x * half * 32 / 9, y * half, -lens.near, 1) for x in np.linspace(-1, 1, 75) for y in (-1, 0, 1)]
    for tick in range(400):
        follow.yaw, follow.pitch = tick * 2.3, 20 + 50 * np.sin(tick / 37)
        sim.step()
        points = (plane @ sim["eye"][Transform].matrix.T)[:, None, :3]
        assert not (abs(points - places) < (width / 2, 2, width / 2)).all(axis=2).any()
