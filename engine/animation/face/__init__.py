"""Faces: action units, expressions, blinking and speech, over a model's morph targets."""
