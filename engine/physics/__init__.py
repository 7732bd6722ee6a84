"""Queries against solid things, placing things on the ground, and the character."""
