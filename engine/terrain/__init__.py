"""Heightmap terrain, and exact queries against it."""
