"""`fellwalk run`."""

import json
from argparse import Namespace

from tools.cli.scenes import compile_progress, load_scene

DEFAULT_TICKS = 600


def run(arguments: Namespace) -> int:
    with compile_progress():
        simulation = load_scene(arguments)
        simulation.step(DEFAULT_TICKS if arguments.ticks is None else arguments.ticks)
    events = dict(sorted(simulation.events.counts.items()))
    if arguments.json:
        print(json.dumps({"ticks": simulation.tick, "state_hash": simulation.state_hash(), "events": events}))
    else:
        print(f"{simulation.tick} ticks, state hash {simulation.state_hash()}")
        for name, count in events.items():
            print(f"{count:8} {name}")
    return 0
