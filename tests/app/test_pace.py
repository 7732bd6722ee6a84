"""The tick clock and the automatic quality, on made-up frame times."""

import math

import numpy as np
import pytest
from pytest import approx

from engine.app.clock import MAX_TICKS_PER_FRAME, TickClock
from engine.app.governor import Governor, preset_for
from engine.visuals.quality import RenderSettings


def test_ticks_keep_to_real_time_at_any_frame_rate():
    clock, frames = TickClock(), np.random.default_rng(0).uniform(0.001, 0.06, 500)
    assert sum(map(clock.advance, frames)) + clock.blend == approx(frames.sum() * 60)
    assert clock.advance(30.0) == MAX_TICKS_PER_FRAME and clock.advance(0) == 0


def test_the_preset_suits_the_machine():
    names = ("llvmpipe (LLVM 15)", "Mesa Intel(R) UHD Graphics 620", "NVIDIA GeForce RTX 3060")
    assert [preset_for(name, "llvm" in name) for name in names] == ["low", "medium", "high"]


def scales(governor, cost, frames=3000):
    seen = []
    for _ in range(frames):
        governor.record(cost(governor.scale))
        seen.append(governor.scale)
    return np.array(seen)


@pytest.mark.parametrize(("full_size", "settled"), [(0.01, 1), (0.08, 0.5), (0.12, 0.4), (9, 0.3)])
def test_the_scale_settles_on_the_largest_that_holds_thirty_frames(full_size, settled):
    seen = scales(Governor("llvmpipe", True), lambda scale: 0.011 + full_size * scale**2)
    assert np.mean(seen[100:] == settled) > 0.95


def test_under_vertical_sync_it_recovers_once_the_load_is_gone():
    governor = Governor("GeForce", False)
    assert np.median(scales(governor, lambda scale: math.ceil(2.5 * scale**2) / 60, 600)) == 0.6
    assert scales(governor, lambda _: 1 / 60, 6000)[-1] == 1


def test_a_hitch_changes_nothing():
    times = iter([1 / 60] * 7 + [0.5] + [1 / 60] * 99)
    assert (scales(Governor("GeForce", False), lambda _: next(times), 100) == 1).all()


def test_only_auto_is_scaled():
    governor = Governor("llvmpipe", True)
    auto, chosen = (governor.quality(RenderSettings.parse({"quality": name})) for name in ("auto", "high"))
    assert (auto.preset, auto.scale, chosen.preset, chosen.scale) == ("low", governor.scale, "high", 1)


@pytest.mark.parametrize(
    ("software", "seconds", "has_shadows"), [(True, 0.05, False), (True, 0.03, True), (False, 0.05, True)]
)
def test_shadows_go_only_when_software_is_too_slow_at_the_smallest_scale(software, seconds, has_shadows):
    governor = Governor("a driver", software)
    for _ in range(300):
        governor.record(seconds)
    assert bool(governor.quality(RenderSettings.parse({})).shadow_cascades) == has_shadows


def test_shadows_return_once_the_crowd_has_gone():
    governor = Governor("llvmpipe", True)
    scales(governor, lambda _: 0.05, 300)
    assert not governor.shadows
    scales(governor, lambda scale: 0.011 + 0.05 * scale**2, 300)
    assert governor.shadows
