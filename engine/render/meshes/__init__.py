"""Shapes, meshes and models: merged, simplified, culled and drawn as instances."""
