"""How each kind of node becomes rows of the evaluator's tables."""
