"""The reader of Wavefront OBJ, with MTL."""
