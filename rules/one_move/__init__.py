"""Games whose turn is a single move: the immutable values, over the private board."""
