"""A prefab for each kind of component, doing something. A new component needs one, and is then tested with the rest.

Paths start from data/. Each may be placed anywhere on the ground, and may name `hero`.
"""

import re

import yaml

SAMPLES = """
lamp:
  tags: [lamp, tall]
  shape: {cylinder: {radius: 0.1, height: 2}}
  material: {color: "#886644", emissive: "#ffcc88", glow: 1, shader: examples/shaders/flash.glsl}
  children:
    bulb: {transform: {position: [0, 2, 0]}, light: {intensity: 1, spot: 120, shadows: true}}
  wiring: {on: beat, every: 2, do: {tween: bulb.light.intensity, by: 0.5, seconds: 0.3}}
lift:
  shape: {box: [3, 0.3, 3]}
  collider: {}
  wiring: {on: start, do: {tween: self.transform.position, by: [1, 1, 0], seconds: 0.8, repeat: back_and_forth}}
gate:
  trigger: {sphere: 4}
  wiring: {on: trigger_entered, after: 0.1, do: {emit: beat}}
dig:
  voxels: {cell: 0.5, materials: {rock: "#888888"}, steps: [{sphere: 1.2}]}
grove:
  scatter: {model: models/pine_far.glb, count: 4, area: [6, 6], trunk_radius: 0.2}
crate:
  shape: {box: 0.6}
  collider: {}
  rigid_body: {mass: 8, velocity: [1, 3, 0], angular_velocity: [90, 0, 20]}
swing:
  children:
    seat:
      transform: {position: [1, 2, 0]}
      collider: {sphere: 0.2}
      rigid_body: {}
      joint: {hinge: parent, axis: [0, 0, 1], limits: [-90, 90], motor_speed: 20, motor_force: 50, break_force: 9000}
jelly:
  shape: {box: [0.8, 0.6, 0.8]}
  soft_body: {cell: 0.4, young: 2e4, bounce: 0.5}
flag:
  children:
    banner: {transform: {position: [0, 2, 0]}, cloth: {size: [1, 0.6], cell: 0.3, pin: left}}
walker:
  model: models/hero.glb
  character: {}
  agent: {wander: 5, wait: [0.1, 0.4]}
  animator:
    graph:
      parameters: {speed: 0}
      root:
        states: {still: idle, going: walk}
        start: still
        transitions:
          - {from: still, to: going, when: speed > 0.1, fade: 0.4, mode: inertial}
          - {from: going, to: still, when: speed < 0.1, fade: 0.3}
      ik: [{feet: auto}]
  face: {blink: 0.3}
  children:
    torch: {socket: {entity: parent, joint: right_hand}, particles: {rate: 20, life: 0.4}}
rambler:
  model: models/hero.glb
  character: {}
  agent: {wander: 5, wait: [0.1, 0.4]}
  animator: {graph: {root: {match: [takes/walk.bvh, takes/run.bvh, takes/walk_turn.bvh], idle: idle}}}
dummy:
  model: models/hero.glb
  character: {}
  animator: {graph: {root: walk}}
  ragdoll: {strength: 0.2}
  wiring:
    - {on: start, do: {impulse: [0, 0, 30], joint: head}}
    - {on: start, after: 0.1, do: {set: self.ragdoll.active, to: true}}
    - {on: start, after: 0.9, do: {set: self.ragdoll.active, to: false}}
follower:
  character: {radius: 0.2, height: 0.6}
  align_to_ground: {}
  agent: {follow: hero, distance: 1}
sentry:
  sight: {of: [hero, lamp], range: 6, angle: 270, memory: 0.2}
  wiring: {on: spotted, do: {emit: beat}}
hurdle:
  nav_link: {jump: [0, 0, 3], cost: 0}
fire:
  particles: {rate: 30, life: {between: [0.3, 0.8]}, speed: 2, gravity: 3, turbulence: 1, burst: 5, burst_on: {beat: 4}}
  sound: [{file: sounds/fire.wav, loop: true}, {on: beat, file: [sounds/dig_1.wav, sounds/dig_2.wav], vary: 2}]
mist:
  fog_volume: {sphere: 2, noise: 1, drift: [1, 0, 0]}
pond:
  water: {size: [4, 4], wave_height: 0.1}
burrow:
  level: {file: models/fox.glb}
tripod:
  camera: {active: false}
board:
  panel: {size: [300, 100]}
  children:
    name: {text: {text: Find the cairn, inside: parent}}
    icon: {image: {file: textures/rock.png, size: [20, 20]}}
    gauge: {bar: {value: 0.5}}
    help: {hints: {actions: {jump: Jump}}}
  wiring: {on: beat, do: {tween: gauge.bar.value, to: 1, seconds: 1}}
sign:
  marker: {text: Sign}
  prompt: {text: Read, range: 30}
  dialogue: {lines: [Few come this far., {text: Fewer go on., event: beat}]}
options:
  menu: {action: pause, items: [{slider: Volume, value: 0.5}, {toggle: Invert}, {button: Back, close: true}]}
"""
PREFABS = yaml.load(SAMPLES, yaml.BaseLoader)
WEIGHTY = [name for name, prefab in PREFABS.items() if re.search("rigid_body|soft_body|cloth|ragdoll", str(prefab))]
"""Saves hold no contacts. So with these, two restores go on alike, but not just as the game that was saved did."""


def scene_of(places, wiring=()):
    """The text of a scene with a hero, and a sample for each `(name, x, z)`."""
    entities = {
        "land": {"terrain": {"size": [40, 40]}},
        "hero": {"character": {}, "player": {}},
        "camera": {"camera": {}, "follow": {"target": "hero"}},
    }
    for name, x, z in places:
        entities[name] = {"prefab": name, "transform": {"position": [x, "ground", z]}}
    beat = [{"on": "start", "do": {"emit": "beat"}}, {"on": "beat", "once": True, "after": 0.4, "do": {"emit": "beat"}}]
    used = {name: PREFABS[name] for name, _, _ in places}
    document = {"prefabs": used, "entities": entities, "wiring": [*beat, *wiring]}
    return yaml.dump(document, Dumper=_Plain, sort_keys=False)


class _Plain(yaml.SafeDumper):
    """Leaves "3" and "true" unquoted, as they were written above."""

    def resolve(self, kind, value, implicit):
        return yaml.BaseDumper.resolve(self, kind, value, implicit)
