"""From a clip in some file to keys that the evaluator can play on a given rig."""
