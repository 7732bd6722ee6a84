"""A key that would do nothing says so, where it is written."""

import pytest

from engine import Config, DataWarning, Light, Material, Simulation
from engine.config.needs import Needs

pytestmark = pytest.mark.filterwarnings("error::engine.DataWarning")

# `^` marks where the warning points, and `<wrong|right>` what puts it right.
ENTITIES = [
    "particles: {rate: 1, bounce: ^0.9, on_terrain: <die|bounce>}",
    "particles: {rate: 1, turbulence_size: ^7<|, turbulence: 0>}",
    "particles: {rate: 1, cone: ^7<|, speed: 2>}",
    "particles: {rate: 1, spin: ^7, stretch: <1|0>}",
    "fog_volume: {sphere: 1, noise_size: ^7<|, noise: 0.5>}",
    "terrain: {height: ^7<|, heights: [[0, 1], [0, 1]]>}",
    "light: {color: ^[1, 1, 1, <0.5|1>]}",
    "voxels: {steps: {box: 1}, materials: {a: {random_yaw: ^<no|yes>}}}",
    "shape: {box: 1}, material: {tiling: ^7<|, texture: checker>}",
    "shape: {box: 1}, material: {alpha_cutoff: ^0.7<|, alpha: mask>}",
    "shape: {box: 1}, material: {normal_strength: ^7<|, normal_map: checker>}",
    "shape: {box: 1}, material: {color: ^[1, 1, 1, 0.5], alpha: <opaque|mask>}",
    "shape: {box: 1}, material: {metallic: ^1, unlit: <yes|no>}",
    "shape: {box: 1}, material: {only: ^<coat|[]>}",
    "material: {layers: ^[{}]}, <shape: {box: 1}|terrain: {}>",
    "material: {color: ^[1, 1, 1, 0.5]}, <terrain: {}|shape: {box: 1}>",
    "material: {texture: ^checker}, <voxels: {steps: {box: 1}}|shape: {box: 1}>",
    "material: ^{glow: 2}, children: {a: {}}<|, shape: {box: 1}>",
    "material: ^{glow: 2}, <water: {}|terrain: {}>",
    "terrain: {}, material: {splat: ^checker, layers: [{}, {<|splat: red>}]}",
    "terrain: {}, material: {layers: [<|{}, >{slope: ^[9, 90]}]}",
    "terrain: {}, material: {layers: [{}, {ragged: ^1<|, height: [0, 1]>}]}",
]
SETTINGS = [
    "environment: {fog: {height_falloff: ^7<|, height_density: 0.1>}}",
    "environment: {sky: {clouds: ^0.7}<, background: [0, 0, 0]|>}",
    "render: {shadow_size: ^512, shadow_cascades: <0|1>}",
    "animation: {unseen: ^7<|, lod: yes>}",
    "navigation: {center: ^[7, 7]<|, size: [9, 9]>}",
]


@pytest.mark.parametrize("case", [*(f"entities: {{it: {{{entity}}}}}" for entity in ENTITIES), *SETTINGS])
def test_an_idle_key_is_a_located_warning_until_it_is_put_to_use(case):
    before, _, rest = case.partition("<")
    choices, _, after = rest.partition(">")
    wrong, right = (before + choice + after for choice in choices.split("|"))
    with pytest.warns(DataWarning, match=f":1:{wrong.index('^') + 1}: .*nothing") as caught:
        Simulation.from_yaml(wrong.replace("^", ""))
    assert len(caught) == 1
    Simulation.from_yaml(right.replace("^", ""))


def test_an_alpha_that_cannot_show_is_a_warning_in_play_too():
    it = Simulation.from_yaml("entities: {it: {terrain: {}, material: {}, light: {}}}")["it"]
    for kind in (Material, Light):
        with pytest.warns(DataWarning, match="alpha.* does nothing"):
            it[kind].color = "#ffffff80"


def test_every_condition_names_a_key_of_its_own_mapping():
    waiting, conditions = [Config], []
    while waiting:
        waiting += (kind := waiting.pop()).__subclasses__()
        rules = [rule for field in kind.model_fields.values() for rule in field.metadata if isinstance(rule, Needs)]
        conditions += [(kind, each) for rule in rules for each in rule.conditions]
    assert len(conditions) > 20
    assert not [c for kind, c in conditions if c.removeprefix("no ").partition(":")[0] not in kind.model_fields]
