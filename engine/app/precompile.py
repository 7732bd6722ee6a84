"""Other processes compile the declared kernels into the cache, so that this one has only to load them."""

import contextlib
import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import numba

from engine.animation.animator import Animator
from engine.animation.face.schema import FaceConfig
from engine.animation.graph.schema import Match
from engine.animation.ik import schema as ik
from engine.animation.modifiers import schema as modifiers
from engine.animation.sockets import SocketConfig
from engine.atmosphere.fog_volume import FogVolume
from engine.atmosphere.water import Water
from engine.camera.follow import FollowConfig
from engine.config.schema import classes_read
from engine.core.disk_cache import content_key
from engine.core.kernel import on_compile
from engine.core.kernel_cache import cache_folder, source_digest
from engine.core.signatures import Signature, declared
from engine.core.threads import cores
from engine.dynamics.ragdoll.ragdoll import Ragdoll
from engine.dynamics.soft.cloth import Cloth
from engine.dynamics.soft.soft_body import SoftBody
from engine.level.motion import LevelMotion
from engine.navigation.config import AgentConfig
from engine.navigation.sight import Sight
from engine.particles.config import EmitterConfig
from engine.physics.character import Character
from engine.terrain.config import TerrainConfig
from engine.voxels.config import VoxelsConfig

MAX_WORKERS = 4
_COLD = 3
"""Kernels that compile before it is plain that the cache is empty, and not just short of one."""
_FIRST_OF_A_TICK = "ecs.transform_kernels.remember_poses"
_USED_BY: dict[str, list[type]] = {
    "animation.body.avoidance.": [modifiers.AvoidConfig],
    "animation.body.balancing.": [modifiers.BalanceConfig],
    "animation.body.twisting.": [modifiers.TwistConfig],
    "animation.face.": [FaceConfig],
    "animation.ik.ccd.": [ik.CcdConfig],
    "animation.ik.fabrik.": [ik.FabrikConfig],
    "animation.ik.feet.": [ik.FeetConfig],
    "animation.ik.jacobian.": [ik.JacobianConfig],
    "animation.ik.look.": [ik.LookAtConfig],
    "animation.ik.two_bone.": [ik.TwoBoneConfig],
    "animation.matching.": [Match],
    "animation.socket_kernels.": [SocketConfig],
    "animation.springs.": [modifiers.SpringConfig],
    "animation.": [Animator],
    "atmosphere.": [FogVolume, Water],
    "camera.": [FollowConfig],
    "dynamics.ragdoll.": [Ragdoll],
    "dynamics.soft.": [Cloth, SoftBody],
    "level.": [LevelMotion],
    "navigation.sight_kernels.": [Sight],
    "navigation.": [AgentConfig],
    "particles.": [EmitterConfig],
    "physics.character_kernels.": [Character],
    "terrain.": [TerrainConfig],
    "voxels.": [VoxelsConfig],
}
"""How kernels' names start, and the YAML that calls for them. The first that fits counts. It is only a forecast."""


def spare_cores() -> int:
    """None where there is no Python to start, as in an exported game, or nothing to compile."""
    if getattr(sys, "frozen", False) or numba.config.DISABLE_JIT:
        return 0
    return cores() - 1


@contextlib.contextmanager
def sharing_the_start() -> Iterator[Callable[[], bool]]:
    """Around a start. This process meets its kernels in the order of need, so spare cores work from the other end.

    What it gives says whether they are at work. If so, draw once before the first tick: only this process can
    compile its shaders, and at the end they would leave the other cores idle.
    """
    compiled = 0

    def notice(_: str) -> None:
        nonlocal compiled
        compiled += 1
        if compiled == _COLD:
            workers.enter_context(
                compiling(_from_far_ends(), lambda each: is_expected(each) and not each.has_been_called)
            )

    with contextlib.ExitStack() as workers, on_compile(notice):
        yield lambda: compiled >= _COLD and spare_cores() > 0


def _from_far_ends() -> list[Signature]:
    """Those of loading, then of drawing, then of the first tick, and each stage's backward."""
    first = [each for each in declared() if each.is_for_first_frame]
    tick = [each.name for each in first].index(_FIRST_OF_A_TICK)
    drawing = [each for each in first[tick:] if each.name.startswith("render.")]
    stages = first[:tick], drawing, [each for each in first[tick:] if each not in drawing]
    return [each for stage in stages for each in reversed(stage)]


@contextlib.contextmanager
def finishing_in_background() -> Iterator[None]:
    """Around play: compile whatever else it may come to need, the likeliest first, unless an earlier run has."""
    wanted = [each for each in declared() if is_expected(each) or each.module in sys.modules] if spare_cores() else []
    if not wanted or (receipt := _receipt(wanted)).exists():
        yield
        return
    wanted.sort(key=lambda each: (not is_expected(each), each.is_for_first_frame and each.has_been_called))
    with compiling(wanted, is_urgent=False, when_done=receipt.touch):
        yield


def is_expected(signature: Signature) -> bool:
    """Whether the scenes that have been read are likely to call it."""
    for start, users in _USED_BY.items():
        if signature.name.startswith(start):
            return not classes_read.isdisjoint(users)
    return signature.name.startswith("render.") or signature.module in sys.modules


@contextlib.contextmanager
def compiling(
    signatures: list[Signature],
    is_wanted: Callable[[Signature], bool] = lambda _: True,
    is_urgent: bool = True,
    when_done: Callable[[], None] = lambda: None,
) -> Iterator[None]:
    """Until the block ends, each spare core that falls idle is given the first of those that `is_wanted` by then."""
    waiting, left, lock = list(signatures), len(signatures), threading.Lock()

    def take() -> Signature | None:
        with lock:
            if signature := next(filter(is_wanted, waiting), None):
                waiting.remove(signature)
            return signature

    def feed(worker: subprocess.Popen[bytes]) -> None:
        nonlocal left
        assert worker.stdin is not None and worker.stdout is not None
        with contextlib.suppress(OSError), worker.stdin, worker.stdout:
            is_ready = worker.stdout.readline()
            while is_ready and (signature := take()):
                worker.stdin.write(f"{signature.line}\n".encode())
                is_ready = worker.stdout.readline()
                with lock:
                    if not (left := left - bool(is_ready)):
                        when_done()

    with contextlib.ExitStack() as workers:
        for _ in range(min(spare_cores(), MAX_WORKERS)):
            worker = workers.enter_context(running(__name__, "now" if is_urgent else "idly", talk=subprocess.PIPE))
            threading.Thread(target=feed, args=(worker,), daemon=True).start()
        yield


@contextlib.contextmanager
def running(module: str, *arguments: str, talk: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen[bytes]]:
    """`python -m module`, unseen and with `talk` for its input and output, until the block ends."""
    command, root = [sys.executable, "-m", module, *arguments], Path(__file__).parents[2]
    worker = subprocess.Popen(command, bufsize=0, cwd=root, stdin=talk, stdout=talk, stderr=subprocess.DEVNULL)
    try:
        yield worker
    finally:
        worker.kill()  # safe: each file of the cache is written under another name first
        worker.wait()


def _receipt(wanted: list[Signature]) -> Path:
    """A file that says that all of these are in the cache."""
    build = sys.version, numba.__version__, numba.config.BOUNDSCHECK, numba.config.CPU_NAME
    key = content_key([*build, *((each.line, source_digest(each.module)) for each in wanted)])
    return cache_folder() / f"{key}.all"


def _work(is_urgent: bool) -> None:
    """Writes a line whenever it is ready to read a signature."""
    if not is_urgent and hasattr(os, "nice"):
        os.nice(10)  # the game is playing by now
    gc.freeze()
    gc.set_threshold(700, 10, 1000)  # what outlives a kernel's compilation is kept for good
    print(flush=True)
    for line in sys.stdin:
        Signature(line.strip()).compile()
        print(flush=True)


if __name__ == "__main__":
    _work("idly" not in sys.argv)
