"""Changing a game's files, and going back in its time, with no window. A game that only plays imports none of it."""
