"""`fellwalk check`: everything that loading or drawing would find wrong, with no GL."""
