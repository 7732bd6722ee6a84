"""Seeded forests, grass and rocks: where each copy stands."""
