"""Drawing terrain: a quadtree of patches over a height texture, covered in layers."""
