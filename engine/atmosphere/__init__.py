"""Fog and water."""
