"""Menus: their items, their geometry, and how input drives them."""
