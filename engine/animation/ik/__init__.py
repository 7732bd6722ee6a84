"""The IK pass: solvers that adjust posed joints, after the graph. All work in the entity's own space."""
