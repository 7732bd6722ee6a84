"""Foot IK. `solver.py` gives the order of its stages, and docs/ik.md the method."""
