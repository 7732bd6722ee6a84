"""Small scenes, and ways to drive and to watch them."""

from engine import Simulation

PLAYER = {"ground": {"terrain": {}}, "hero": {"character": {}, "player": {}}}


def load(entities, **sections):
    return Simulation.from_yaml("entities:", overrides={"entities": entities, **sections})


def tap(sim, *actions):
    for action in actions:
        sim.input.press(action)
        sim.step(2)


def listen(sim, *names):
    """A list that fills with each event's name and the values of its data."""
    heard = []
    for name in names:
        sim.events.on(name, lambda event: heard.append((event.name, *event.data.values())))
    return heard


def click(sim, point):
    sim.input.hold(pointer=point)
    tap(sim, "click")
