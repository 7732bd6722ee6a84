"""Two knights, their sword, and their swordplay."""
