"""All that imports Rapier. Nothing imports this folder until a scene has something to simulate."""
