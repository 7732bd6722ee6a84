"""A file's nodes as entities."""
