"""`fellwalk bench`: each workload beside its peer, in one run."""
