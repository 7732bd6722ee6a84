import os
import subprocess
import sys

from tests.support import DATA, ROOT

CALLER = """
from engine.core.kernel import kernel, on_compile
from sums.inner import inner

@kernel
def outer():
    return inner() + 1

compiled = []
with on_compile(compiled.append):
    print(outer(), compiled)
"""
INNER = "from engine.core.kernel import kernel\n\n@kernel\ndef inner():\n    return {}\n"


def python(*arguments, folder=ROOT, **environment):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"} | environment
    done = subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_an_edit_to_a_kernel_in_another_file_is_noticed(tmp_path):
    (tmp_path / "sums").mkdir()
    (tmp_path / "sums/outer.py").write_text(CALLER)
    printed = []
    for value in (1, None, 5):
        if value:
            (tmp_path / "sums/inner.py").write_text(INNER.format(value))
        printed.append(python("-c", "import sums.outer", folder=tmp_path, FELLWALK_CACHE=str(tmp_path / "cache")))
    assert printed == ["2 ['outer', 'inner']", "2 []", "6 ['outer', 'inner']"]


def test_a_games_kernel_may_call_the_engines_and_use_more_of_numba(tmp_path):
    (tmp_path / "own.py").write_text(
        "from engine.core import vec\n"
        "from engine.core.kernel import kernel\n"
        "@kernel\n"
        "def hypotenuse(a, b):\n"
        "    def side(length):\n"
        "        return 1.0 * length\n"
        "    return vec.length((side(a), side(b), 0.0))\n"
        "print(hypotenuse(3, 4))\n"
    )
    runs = [python("-c", "import own", folder=tmp_path, FELLWALK_CACHE=str(tmp_path / "cache")) for _ in range(2)]
    assert runs == ["5.0", "5.0"]


def test_a_cache_that_cannot_be_written_is_no_failure(tmp_path):
    (tmp_path / "sums").mkdir()
    (tmp_path / "sums/outer.py").write_text(CALLER)
    (tmp_path / "sums/inner.py").write_text(INNER.format(1))
    assert python(
        "-c", "import sums.outer", folder=tmp_path, FELLWALK_CACHE=str(tmp_path / "sums/inner.py")
    ).startswith("2")


def test_kernels_give_the_same_pose_as_plain_python():
    script = (
        "from engine import *\n"
        f"sim = Simulation.load({str(DATA / 'examples' / 'ik.scene.yaml')!r})\n"
        "sim.input.hold(move=(0.3, 1)); sim.step(20); sim.input.press('jump'); sim.step(8)\n"
        "print(*sim['hero'][Animator].joint_position('left_foot'), *sim['hero'][Animator].joint_position('head'))"
    )
    compiled, plain = (list(map(float, python("-c", script, NUMBA_DISABLE_JIT=off).split())) for off in "01")
    assert max(abs(a - b) for a, b in zip(compiled, plain, strict=True)) < 1e-3
