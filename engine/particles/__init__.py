"""Particle emitters, simulated as arrays."""
