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


@pytest.mark.parametrize(
    ("preset", "names"),
    [
        ("low", ["llvmpipe (LLVM 15)"]),
        ("medium", ["Mesa Intel(R) UHD Graphics 620", "Intel(R) Arc(TM) Graphics", "Intel(R) Arc(TM) 140V GPU"]),
        ("medium", ["AMD Radeon(TM) Graphics", "AMD Radeon 780M Graphics", "AMD Radeon(TM) 680M", "AMD Radeon 890M"]),
        ("medium", ["AMD Radeon(TM) RX Vega 11 Graphics", "AMD Radeon (TM) Vega 3 Graphics", "AMD Radeon R7 Graphics"]),
        ("medium", ["AMD RENOIR (DRM 3.42.0, LLVM 13.0.1)", "AMD Custom GPU 0405 (radeonsi, vangogh, LLVM 15.0.7)"]),
        ("high", ["NVIDIA GeForce RTX 3060", "Intel(R) Arc(TM) A770 Graphics", "AMD Radeon RX 7900 XTX"]),
        ("high", ["AMD Radeon RX 6600M", "Radeon RX Vega 56", "AMD Radeon Pro 5500M OpenGL Engine"]),
    ],
)
def test_the_preset_suits_the_machine(preset, names):
    assert {name: preset_for(name, "llvmpipe" in name) for name in names} == dict.fromkeys(names, preset)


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


@pytest.mark.parametrize(("software", "seconds", "jitter"), [(False, 1 / 30, 0), (False, 0.025, 0.1), (True, 0.05, 0)])
def test_a_cap_or_the_cpu_costs_no_pixels(software, seconds, jitter):
    governor, random = Governor("a driver", software), np.random.default_rng(0)
    seen = scales(governor, lambda _: seconds * (1 + jitter * random.uniform(-1, 1)), 20_000)
    assert np.mean(seen[3000:] == 1) > 0.97 and seen[200] >= seen[0] and governor.shadows


def test_the_scale_falls_only_as_far_as_that_gains():
    seen = scales(Governor("GeForce", False), lambda scale: max(0.025, 0.04 * scale**2))
    assert np.mean(seen[600:] == 0.75) > 0.9


def test_a_step_that_vertical_sync_hides_is_followed_by_one_that_shows():
    seen = scales(Governor("GeForce", False), lambda scale: math.ceil(0.7 + 0.9 * scale**2) / 60)
    assert np.mean(seen[300:] == 0.55) > 0.9


@pytest.mark.parametrize(("full_size", "frames"), [(3.5, 100), (2, 3000)])
def test_a_load_on_the_gpu_is_still_met_after_the_cpu_was_the_limit(full_size, frames):
    governor = Governor("GeForce", False)
    assert scales(governor, lambda _: 1 / 30, 300)[-1] == 1
    seen = scales(governor, lambda scale: math.ceil(full_size * scale**2) / 60, frames)
    assert full_size * np.median(seen[-50:]) ** 2 <= 1


def crowded(governor, seconds=0.05):
    return lambda scale: seconds * (0.4 + 0.1 * governor.shadows + 0.5 * (scale / 0.35) ** 2)


@pytest.mark.parametrize(
    ("software", "seconds", "has_shadows"), [(True, 0.05, False), (True, 0.03, True), (False, 0.05, True)]
)
def test_shadows_go_only_when_software_is_too_slow_at_the_smallest_scale(software, seconds, has_shadows):
    governor = Governor("a driver", software)
    scales(governor, crowded(governor, seconds), 300)
    assert bool(governor.quality(RenderSettings.parse({})).shadow_cascades) == has_shadows


def test_shadows_return_once_the_crowd_has_gone():
    governor = Governor("llvmpipe", True)
    scales(governor, crowded(governor), 300)
    assert not governor.shadows
    scales(governor, lambda scale: 0.011 + 0.05 * scale**2, 300)
    assert governor.shadows
