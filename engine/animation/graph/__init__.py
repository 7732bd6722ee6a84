"""Animation graphs: their YAML, and the compiler that turns it into the evaluator's tables."""
