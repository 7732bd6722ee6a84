"""Drawing fog, water and particles."""
