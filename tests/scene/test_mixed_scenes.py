import json
import os
import shutil
import subprocess
import sys

import numpy as np

from tests.scene import mixed
from tests.support import DATA, ROOT

SEEDS = range(int(os.environ.get("FELLWALK_MIXED_SCENES", "8")))


def test_any_scene_saved_at_any_tick_goes_on_alike_in_another_process_and_folder(tmp_path):
    here, stories = shutil.copytree(DATA, tmp_path / "here"), []
    for seed in SEEDS:
        (path := here / f"{seed}.yaml").write_text(mixed.mixed_scene(seed), encoding="utf-8")
        with mixed.load(path) as sim:
            mixed.play(sim, int(np.random.default_rng(seed).integers(1, 130)))
            sim.save(path.with_suffix(".json"))
            if mixed.has_weight(seed):
                saved = sim.state_hash()
                sim.restore(path.with_suffix(".json"))
                assert sim.state_hash() == saved, f"seed {seed}"
            stories.append(mixed.story(sim))
    (tmp_path / "moved").mkdir()
    there = here.rename(tmp_path / "moved/there")
    command = [sys.executable, "-m", "tests.scene.mixed", *(str(there / f"{seed}.yaml") for seed in SEEDS)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    for seed, story, line in zip(SEEDS, stories, result.stdout.splitlines(), strict=True):
        for wanted, got in zip(story, json.loads(line), strict=True):
            assert got == wanted, f"seed {seed}, saved at tick {story[0][0]}"
    assert len({name for story in stories for _, _, events in story for name, _ in events}) > 5
