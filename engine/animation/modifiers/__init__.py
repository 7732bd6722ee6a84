"""The pose pipeline: the ordered list of modifiers that runs between a graph and its joint matrices."""
