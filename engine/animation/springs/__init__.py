"""Spring chains: hair, tails and capes that swing."""
