"""Scenes: YAML to entities, and the `Simulation` that steps them."""
