"""The names of humanoid roles."""

SIDES = ("left", "right")
TRUNK = ("hips", "spine", "chest", "neck", "head")
LEG = ("upper_leg", "lower_leg", "foot", "toes")
ARM = ("shoulder", "upper_arm", "lower_arm", "hand")
ROLES = (*TRUNK, *(f"{side}_{part}" for side in SIDES for part in (*LEG, *ARM, "eye")))
ESSENTIAL = ("hips", *(f"{side}_{part}" for side in SIDES for part in ("upper_leg", "upper_arm")))
"""A rig that has these counts as a humanoid."""
