"""Cameras, and the one that follows a target."""
