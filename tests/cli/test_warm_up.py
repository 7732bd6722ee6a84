"""What a first start does unseen."""

from engine import Simulation
from tests.support import DATA
from tools.cli.warm_up import spawn_each_prefab

SCENE = """
prefabs:
  a_part: {animator: {graph: {root: idle}}}
  guest:
    model: villager_1.glb
    animator: {graph: {clips: {stroll: {file: hero.glb, clip: walk}}, root: stroll}}
entities: {}
"""


def test_a_prefab_that_is_spawned_late_finds_its_clips_retargeted(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.core.disk_cache.derived_folder", lambda: tmp_path / "derived")
    for run in "unseen", "played":  # copies, so that only the disk can have what the first has made
        (tmp_path / run).mkdir()
        (tmp_path / run / "fair.scene.yaml").write_text(SCENE)
        for name in "villager_1.glb", "hero.glb":
            (tmp_path / run / name).write_bytes((DATA / "models" / name).read_bytes())
    spawn_each_prefab(str(tmp_path / "unseen/fair.scene.yaml"))
    made = set((tmp_path / "derived").rglob("*"))
    with Simulation.load(tmp_path / "played/fair.scene.yaml") as sim:
        sim.world.spawn("guest")
    assert set((tmp_path / "derived").rglob("*")) == made != set()
