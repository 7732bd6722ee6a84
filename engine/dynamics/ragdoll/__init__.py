"""Ragdolls: a humanoid as rigid segments, which take over its pose and hand it back."""
