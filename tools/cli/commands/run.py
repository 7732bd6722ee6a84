"""`fellwalk run`."""

import json
from argparse import Namespace

from engine.core.errors import escaped
from tools.cli.scenes import compile_progress, load_scene, scratch_user_data, ticks_to_run

DEFAULT_TICKS = 600


def run(arguments: Namespace) -> int:
    with compile_progress(), scratch_user_data():
        simulation = load_scene(arguments)
        simulation.step(ticks_to_run(arguments, arguments.ticks, DEFAULT_TICKS))
    events = dict(sorted(simulation.events.counts.items()))
    if arguments.json:
        print(json.dumps({"ticks": simulation.tick, "state_hash": simulation.state_hash(), "events": events}))
    else:
        print(f"{simulation.tick} tick{'s' * (simulation.tick != 1)}, state hash {simulation.state_hash()}")
        for name, count in events.items():
            print(f"{count:8} {escaped(name)}")
    return 0
