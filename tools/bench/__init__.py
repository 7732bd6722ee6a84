"""`fellwalk bench`: each workload beside its peer, in one run. This file is read before anything is installed."""

from __future__ import annotations

from collections.abc import Sequence

WORKLOADS = (
    "foxes",
    "mannequins",
    "threads",
    "matching",
    "scaling",
    "particles",
    "terrain_rays",
    "voxel_carve",
    "dynamics",
    "navigation",
    "loading",
    "drawing",
    "textures",
    "game",
    "frame",
    "start",
    "reload",
    "rewind",
    "soak",
)
"""Modules of this package."""
WITH_THE_EXTRA = {"foxes", "mannequins", "particles", "terrain_rays", "dynamics", "frame", "soak"}
"""Those that run a peer or measure a process's memory."""


def needs_the_extra(words: Sequence[str]) -> bool:
    """Whether `bench` with these words after it runs a workload that needs the `bench` extra, a large download."""
    if {"-h", "--help", "--against"}.intersection(word.partition("=")[0] for word in words):
        return False
    return not WITH_THE_EXTRA.isdisjoint([word for word in words if word in WORKLOADS] or WORKLOADS)
