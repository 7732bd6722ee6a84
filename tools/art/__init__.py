"""Generators for everything in data/: `python -m tools.art [NAME...]`."""
