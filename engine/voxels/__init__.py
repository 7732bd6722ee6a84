"""Sparse voxel grids: filling, meshing and ray casts."""
