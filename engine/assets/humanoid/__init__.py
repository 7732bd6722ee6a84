"""Recognising a humanoid: which joint plays which role, and its units and axes."""
