"""A figure's body: capsules fitted to its skin, and the modifiers that keep it clear of itself and in balance."""
