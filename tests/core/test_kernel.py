import os
import subprocess
import sys

import pytest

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


@pytest.mark.parametrize("module", ["sums.inner", ".inner"])
def test_an_edit_to_a_kernel_in_another_file_is_noticed(tmp_path, module):
    (tmp_path / "sums").mkdir()
    (tmp_path / "sums/outer.py").write_text(CALLER.replace("sums.inner", module))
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


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "garbage": lambda data: data[::-1],
    "flipped": lambda data: data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 4]) + data[len(data) // 2 + 1 :],
}


def test_damaged_cache_files_are_compiled_and_written_again(tmp_path):
    cases = [f"{damage}_{suffix}" for damage in DAMAGE for suffix in ("nbi", "nbc")]
    names = [*cases, "sound"]
    (tmp_path / "many.py").write_text(
        "from engine.core.kernel import kernel, on_compile\n"
        + "".join(f"@kernel\ndef {name}(x):\n    return x + {n}\n" for n, name in enumerate(names))
        + "compiled = []\nwith on_compile(compiled.append):\n"
        + f"    print([each(100) for each in ({', '.join(names)})], compiled)\n"
    )

    def start():
        return python("-c", "import many", folder=tmp_path, FELLWALK_CACHE=str(tmp_path / "cache"))

    sums = list(range(100, 100 + len(names)))
    assert start() == f"{sums} {names}"
    for case in cases:
        damage, suffix = case.split("_")
        (file,) = tmp_path.rglob(f"many.{case}-*.{suffix}")
        file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [start(), start()] == [f"{sums} {cases}", f"{sums} []"]


def test_what_kernels_call_is_kept_and_gives_the_same_machine_code(tmp_path):
    script = (
        "from engine.core import quat; from engine.core.kernel import on_compile\n"
        "with on_compile(print): quat.rotate((0.0, 0.6, 0.0, 0.8), (1.0, 2.0, 3.0))\n"
        "(compiled,) = quat.rotate._for_python.overloads.values()\n"
        "lines = compiled.library.get_asm_str().splitlines()\n"
        "print('#', [line for line in lines if '_ZN' not in line and '.' not in line])"
    )

    def start():
        for file in tmp_path.rglob("quat.rotate*"):
            file.unlink()
        names, _, code = python("-c", script, FELLWALK_CACHE=str(tmp_path)).partition("#")
        return set(names.split()), code

    fresh, code = start()
    assert "cross" in fresh
    (part,) = tmp_path.rglob("*cross_*")
    part.write_bytes(DAMAGE["flipped"](part.read_bytes()))
    assert start() == ({"rotate", "cross"}, code)


def test_one_signatures_code_is_never_run_for_another(tmp_path):
    (tmp_path / "twice.py").write_text(
        "from engine.core.kernel import kernel\n@kernel\ndef twice(x):\n    return 2 * x\n"
    )

    def start(value):
        script = f"from twice import twice; print(twice({value}))"
        return python("-c", script, folder=tmp_path, FELLWALK_CACHE=str(tmp_path / "cache"))

    assert start(1.25) == "2.5"
    (index,) = tmp_path.rglob("*.nbi")
    of_floats = index.read_bytes()
    index.unlink()
    assert start(3) == "6"
    index.write_bytes(of_floats)  # as when two processes compile at once, and each takes the first file's name
    assert start(1.25) == "2.5"


def test_kernels_give_the_same_pose_as_plain_python():
    script = (
        "from engine import *\n"
        f"sim = Simulation.load({str(DATA / 'examples' / 'ik.scene.yaml')!r})\n"
        "sim.input.hold(move=(0.3, 1)); sim.step(20); sim.input.press('jump'); sim.step(8)\n"
        "print(*sim['hero'][Animator].joint_position('left_foot'), *sim['hero'][Animator].joint_position('head'))"
    )
    compiled, plain = (list(map(float, python("-c", script, NUMBA_DISABLE_JIT=off).split())) for off in "01")
    assert max(abs(a - b) for a, b in zip(compiled, plain, strict=True)) < 1e-3
