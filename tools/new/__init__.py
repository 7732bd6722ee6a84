"""`fellwalk new`: the files of a small game, from `template`."""
