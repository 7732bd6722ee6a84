"""Draws the HUD over the finished picture, at the window's own resolution."""
