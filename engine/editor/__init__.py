"""The window of `fellwalk edit`. Every change that it makes goes through `engine.editing`."""
