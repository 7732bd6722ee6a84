"""Things with weight, on Rapier. Components hold the state; `mirror/` copies it into Rapier and back, each tick."""
