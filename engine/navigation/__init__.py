"""Paths over the ground, and agents that follow, patrol and wander."""
