"""Lanterns in the Mist, the sample game. Its content is the YAML in data/; this is what YAML cannot say."""
