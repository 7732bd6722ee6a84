"""Gaits: where feet are planted, how fast a clip travels, and one stride cut from a long take."""
