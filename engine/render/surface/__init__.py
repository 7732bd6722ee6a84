"""Materials and their textures on the GPU."""
