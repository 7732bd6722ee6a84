"""Soft bodies and cloth: their nodes, how a surface is filled with them, and how it then rides them."""
