"""Short cuts to the part of the game that a test is about."""

from engine import Follow, Terrain, Transform
from game.hero import Hero


def set_out(sim):
    """As after the keeper's errand."""
    sim.events.emit("begin")
    sim.events.emit("set_out")
    sim["hero"][Hero].flame = 1.0
    sim.step(100)
    return sim


def put(sim, x, z, yaw=180, y=None):
    hero = sim["hero"][Transform]
    hero.teleport((x, sim["valley"][Terrain].height_at(x, z) if y is None else y, z))
    hero.rotation, sim["camera"][Follow].yaw = (0, yaw, 0), yaw
    sim.step(10)


def tap(sim, *actions):
    for action in actions:
        sim.input.press(action)
        sim.step(3)


def until(sim, event, seconds):
    """Whether `event` came again within that time."""
    count = sim.events.counts[event]
    for _ in range(round(60 * seconds)):
        sim.step()
        if sim.events.counts[event] > count:
            return True
    return False


def light(sim, beacon, side=(0, 2.6)):
    x, y, z = sim[beacon][Transform].position
    put(sim, x + side[0], z + side[1], y=y)
    tap(sim, "interact")
    assert until(sim, "admired", 14)
    sim.step(5)


def follow(sim, plan, seconds):
    """Plays a part of the autopilot's plan, which must end within that time."""
    end = sim.tick + 60 * seconds
    for _ in plan:
        sim.step()
        assert sim.tick < end, f"stuck at {sim['hero'][Transform].position}"
