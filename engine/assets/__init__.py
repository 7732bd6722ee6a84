"""Third-party formats read to plain arrays: glTF, BVH, heightmaps and images."""
