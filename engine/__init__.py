"""Fellwalk: a 3D entity-component game engine."""
